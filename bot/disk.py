"""Noticing that one of the bot's own disks is full, which must never be taken for a result."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.errors import TriageError
from bot.settings import MB

# With less than this, a program's small writes can fail without a word and leave no trace.
RESERVE_BYTES = 8 * MB
RESERVE_FILES = 32

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
NO_ROOM_MESSAGES = tuple(map(os.strerror, _NO_ROOM))


class DiskFull(Exception):
    """One of the bot's disks is full, so the job must end and be tried again.

    It is no TriageError, since those can become a comment's text.
    """

    def __init__(self, setting: str) -> None:
        """`setting` is the one that names the folder."""
        super().__init__(f"the disk that holds {setting} is full")


def free_bytes(folder: Path) -> float:
    """The room in a folder: none if no more files fit, and no bound if it is missing or its disk does not say."""
    try:
        disk = os.statvfs(folder)
    except OSError:
        return float("inf")
    if disk.f_files and disk.f_favail < RESERVE_FILES:
        return 0
    return disk.f_bavail * disk.f_frsize if disk.f_blocks else float("inf")


def require_room(folder: Path, setting: str) -> None:
    """Raise DiskFull if the folder, which `setting` names, has almost no room."""
    if free_bytes(folder) < RESERVE_BYTES:
        raise DiskFull(setting)


def is_lack_of_room(error: OSError) -> bool:
    return error.errno in _NO_ROOM


@contextmanager
def writing_to(setting: str) -> Iterator[None]:
    """Turns a failed write into one line, which names the setting that chose the folder."""
    try:
        yield
    except OSError as error:
        if is_lack_of_room(error):
            raise DiskFull(setting) from None
        raise TriageError(f"cannot write to {setting}: {error.strerror}") from None


def write_atomically(path: Path, content: str | bytes, mode: int = 0o644) -> None:
    """Write a file of the cache, so that no reader finds a part of it."""
    with writing_to("TRIAGE_CACHE_DIR"):
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                os.fchmod(descriptor, mode)
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)
