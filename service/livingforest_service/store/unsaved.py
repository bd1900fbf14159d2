"""Writes that stay in Redis's memory. With `appendfsync always` any other costs a block on the disk, however small."""

# Begins a script, or the rest of one. Its writes reach neither the append-only file nor a replica.
UNSAVED = "redis.set_repl(redis.REPL_NONE)"
