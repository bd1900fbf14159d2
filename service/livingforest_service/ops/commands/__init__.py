"""`forest-server user` and `forest-server game`. Each command imports what it needs, as those of cli.py do."""
