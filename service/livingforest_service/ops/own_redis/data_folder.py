"""FOREST_DATA: the private folder, its lock, and where its Redis listens."""

import errno
import fcntl
import hashlib
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from livingforest_service.errors import SetupError

LONGEST_SOCKET_PATH = 100
LEAST_ROOM = 2**20


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def lock_file(self) -> Iterator[int]:
        """Make the folder if need be, and open its lock. A lock once taken lasts until every heir has closed it."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self.path.chmod(0o700)
            descriptor = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            raise SetupError(
                f"Cannot keep data in {self.path}: {error.strerror}. Set FOREST_DATA to a folder of your own."
            ) from None
        try:
            yield descriptor
        finally:
            os.close(descriptor)

    def try_lock(self, descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError as error:
            raise SetupError(f"Cannot lock {self.path}: {error.strerror}. Put FOREST_DATA on a local disk.") from None
        return True

    def lack_of_room(self) -> str | None:
        """In words, if the disk is full. By writing, since a quota does not show as a lack of free space."""
        try:
            with tempfile.TemporaryFile(dir=self.path, buffering=0) as file:
                left = LEAST_ROOM
                while left:
                    left -= file.write(bytes(left))
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                return f"The disk that holds {self.path} is full. Free some space on it: no accepted move is lost."
        return None

    def socket_path(self, name: str) -> Path:
        """The same path each time, so that other commands find it, and find it again after a restart."""
        path = self.path / f"{name}.sock"
        if len(os.fsencode(path)) <= LONGEST_SOCKET_PATH:
            return path
        return _short_private_folder() / f"{hashlib.sha256(os.fsencode(path)).hexdigest()[:24]}.sock"


def _short_private_folder() -> Path:
    # Not TMPDIR, which is long on macOS and can differ between two shells.
    folder = Path(f"/tmp/living-forest-{os.getuid()}")
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        private = stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077
    except OSError:
        private = False
    if not private:
        raise SetupError(
            f"The path of FOREST_DATA is too long for a socket, and {folder} is not a folder private to you. "
            "Remove that, or choose a shorter FOREST_DATA."
        )
    return folder
