"""The folder of installed compilers, shared by any number of processes.

Each release has a folder, which appears whole or not at all, and two locks. Whoever uses it holds the first
shared, and eviction needs it alone. Whoever installs it holds the second.
"""

import fcntl
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from bot import disk
from bot.errors import TriageError
from bot.settings import MB

COMPILER_BYTES, RUNTIME_BYTES = 400 * MB, 50 * MB  # as recent releases unpack
LARGEST_INSTALL_BYTES = 600 * MB  # of a real build, with its archive beside it

# Keeps a build in the cache for the length of a block, and installs it again if it was evicted since its last use.
Hold = Callable[[], AbstractContextManager[object]]


class CompilerCache:
    def __init__(self, root: Path, max_bytes: int) -> None:
        self._root = root / "compilers"
        self._locks = root / "locks"
        self._too_little = root / "too-little-room"  # the free bytes with which an install last failed
        self._max_bytes = max_bytes

    @contextmanager
    def using(self, name: str, fill: Callable[[Path], None], expected_bytes: int = 0) -> Iterator[Path]:
        """The folder of that name, made by `fill` if need be, and safe from eviction until the block ends.

        Room for `expected_bytes` is made first, so that the limit also holds during the download.
        """
        folder = self._root / name
        with self._lock(f"{name}.use", fcntl.LOCK_SH):
            if not folder.is_dir():
                self.evict(expected_bytes)
                with self._lock(f"{name}.install", fcntl.LOCK_EX):
                    self._install(folder, fill)
                self.evict()
            with suppress(OSError):
                os.utime(folder)
            yield folder

    def require_room(self) -> None:
        """Raises DiskFull if the disk is full, or has hardly more room than an install has failed with."""
        try:
            too_little = float(self._too_little.read_text())
        except (OSError, ValueError):
            too_little = 0
        if disk.free_bytes(self._root.parent) < too_little + disk.RESERVE_BYTES:
            raise disk.DiskFull("TRIAGE_CACHE_DIR")

    def sizes(self) -> dict[str, int]:
        return {folder.name: size for _, size, folder in filter(None, map(_measured, self._root.glob("*")))}

    def installed_at(self, name: str) -> float:
        try:
            return (self._root / name / "size").stat().st_mtime
        except OSError:
            return 0

    def remove(self, name: str) -> bool:
        """Unless it is in use."""
        folder, name = self._root / name, name.removesuffix(".partial")
        with suppress(OSError, TriageError, disk.DiskFull), self._lock(f"{name}.use", fcntl.LOCK_EX | fcntl.LOCK_NB):
            # Renamed first, so that a kill halfway leaves nothing that looks installed.
            shutil.rmtree(folder.rename(self._root / f"{name}.partial"))
            return True
        return False

    def reinstall(self, name: str, fill: Callable[[Path], None], is_sound: Callable[[], bool]) -> None:
        """Replace a folder that the caller is using, unless another of its users has just done so."""
        folder = self._root / name
        with self._lock(f"{name}.install", fcntl.LOCK_EX):
            if not is_sound():
                shutil.rmtree(partial := folder.with_name(f"{name}.partial"), ignore_errors=True)
                with suppress(OSError):
                    folder.rename(partial)
                self._install(folder, fill)

    def evict(self, spare_bytes: int = 0) -> None:
        """Remove the unused compilers that were used longest ago, until the rest fit with that much to spare."""
        folders = sorted(filter(None, map(_measured, self._root.glob("*"))))
        excess = sum(size for _, size, _ in folders) + spare_bytes - self._max_bytes
        for _, size, folder in folders:
            if (excess > 0 or folder.name.endswith(".partial")) and self.remove(folder.name):
                excess -= size

    def _install(self, folder: Path, fill: Callable[[Path], None]) -> None:
        if folder.is_dir():
            return
        free = disk.free_bytes(self._root.parent)
        try:
            _fill_whole(folder, fill)
        except disk.DiskFull:
            with suppress(OSError):
                # With more than any build needs, something else filled the disk, and may be gone already.
                self._too_little.write_text(str(free if free < LARGEST_INSTALL_BYTES else 0))
            raise

    @contextmanager
    def _lock(self, name: str, mode: int) -> Iterator[None]:
        with disk.writing_to("TRIAGE_CACHE_DIR"):
            self._locks.mkdir(parents=True, exist_ok=True)
            file = (self._locks / name).open("a")
        with file:
            fcntl.flock(file, mode)
            yield


def _fill_whole(folder: Path, fill: Callable[[Path], None]) -> None:
    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    try:
        partial.mkdir(parents=True)
        fill(partial)
        (partial / "size").write_text(str(_size_of_subfolders(partial)))
        partial.rename(folder)
    except OSError as error:
        if disk.is_lack_of_room(error):
            raise disk.DiskFull("TRIAGE_CACHE_DIR") from None
        raise TriageError(f"cannot install {folder.name}: {error.strerror}") from None
    except TriageError:
        disk.require_room(partial, "TRIAGE_CACHE_DIR")  # an installer may word a full disk in any way
        raise
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _measured(folder: Path) -> tuple[float, int, Path] | None:
    try:
        size = folder / "size"
        unpacked = int(size.read_text()) if size.exists() else 0
        # Notes are added after the install, and an index of symbols has many MB.
        notes = sum(path.stat().st_size for path in folder.iterdir() if path.is_file() and path != size)
        return folder.stat().st_mtime, unpacked + notes, folder
    except (OSError, ValueError):
        return None  # another process is removing it


def _size_of_subfolders(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob("*/**/*") if path.is_file())
