"""Redis's files in FOREST_DATA, and which server may open them.

Redis starts empty, without a word, when it does not find the files it expects. Its next write would bury the games.
"""

import os
from pathlib import Path

from livingforest_service.errors import SetupError
from livingforest_service.ops.own_redis.redis_program import NoRedis, Program, Release, installed_programs

WRITER_FILE = "written-by"
SINGLE_LOG = "appendonly.aof"
MANIFEST = "appendonlydir/appendonly.aof.manifest"
FIRST_WITH_MANIFEST = Release("Redis", (7, 0, 0))


def claim(folder: Path) -> Program:
    """Choose an installed server that will load all that is in the folder, and record it as the writer."""
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        program = _program_for(folder)
        _record(folder, program.release)
    except OSError as error:
        raise SetupError(f"Cannot keep Redis's files in {folder}: {error.strerror}.") from None
    return program


def _program_for(folder: Path) -> Program:
    writer = _writer(folder)
    too_old = []
    for program in installed_programs():
        if writer is None or program.release.reads_files_of(writer):
            return program
        too_old.append(str(program.release))
    if not too_old:
        raise NoRedis
    raise SetupError(
        f"The games in {folder} were written by {writer}, which {too_old[0]} cannot read. "
        f"Put {writer} or later on PATH, or try `forest-server install-redis --force`. Nothing was changed."
    )


def _writer(folder: Path) -> Release | None:
    """The oldest release known to read the data, or None if any will."""
    has_manifest = (folder / MANIFEST).exists()
    if not has_manifest and not (folder / SINGLE_LOG).exists():
        for file in folder.rglob("*"):
            if file.suffix in (".rdb", ".aof") and file.stat().st_size:
                raise SetupError(
                    f"{file} holds data, but {MANIFEST} is missing, so Redis would start empty. "
                    f"Put back a whole copy of {folder}, or move it away to start afresh."
                )
        return None
    record = folder / WRITER_FILE
    recorded = Release.parse(record.read_text(errors="replace")) if record.exists() else None
    return recorded or (FIRST_WITH_MANIFEST if has_manifest else None)


def _record(folder: Path, release: Release) -> None:
    # Before the server starts, since it may convert the files at once.
    draft = folder / f"{WRITER_FILE}.new"
    with draft.open("w") as file:
        print(release, file=file, flush=True)
        os.fsync(file.fileno())
    draft.replace(folder / WRITER_FILE)
