"""The folder of installed compilers, which processes share, and whether its files are still those of their wheels.

Each release has a folder, which appears whole or not at all, and two locks. Whoever uses it holds the first
shared, and eviction needs it alone. Whoever installs it holds the second.
"""

import base64
import csv
import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from bot import disk
from bot.errors import TriageError
from bot.settings import MB

COMPILER_BYTES = 400 * MB  # as recent releases unpack
RUNTIME_BYTES = 50 * MB
LARGEST_INSTALL_BYTES = 600 * MB  # of a real build, with its archive beside it

# Keeps a build in the cache for the length of a block, and installs it again if it was evicted since its last use.
Hold = Callable[[], AbstractContextManager[object]]

# A disk can spoil a file and leave its size and times as they were.
TRUSTED_SECONDS = 24 * 3600


class Damaged(TriageError):
    """An installed build's files are not those of its wheel, so nothing that it did can be believed."""

    def __init__(self, how: str) -> None:
        super().__init__(f"the installed copy is damaged: {how}")


class _Entry(NamedTuple):
    used_at: float
    size: int
    folder: Path


class CompilerCache:
    """The installed builds, each in a folder, kept within a size limit by evicting the least recently used."""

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
        """The bytes of each folder, by its name."""
        return {entry.folder.name: entry.size for entry in self._entries()}

    def installed_at(self, name: str) -> float:
        """When a folder was installed, or 0 if it is not."""
        try:
            return (self._root / name / "size").stat().st_mtime
        except OSError:
            return 0

    def remove(self, name: str) -> bool:
        """Remove a folder unless it is in use, and say whether it was removed."""
        folder = self._root / name
        name = name.removesuffix(".partial")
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
                partial = folder.with_name(f"{name}.partial")
                shutil.rmtree(partial, ignore_errors=True)
                with suppress(OSError):
                    folder.rename(partial)
                self._install(folder, fill)

    def evict(self, spare_bytes: int = 0) -> None:
        """Remove the unused compilers that were used longest ago, until the rest fit with that much to spare."""
        entries = sorted(self._entries())
        excess = sum(entry.size for entry in entries) + spare_bytes - self._max_bytes
        for entry in entries:
            is_unwanted = excess > 0 or entry.folder.name.endswith(".partial")
            if is_unwanted and self.remove(entry.folder.name):
                excess -= entry.size

    def _entries(self) -> list[_Entry]:
        return [entry for folder in self._root.glob("*") if (entry := _measured(folder))]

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


@dataclass(frozen=True)
class _Listed:
    """A file as its wheel's RECORD lists it."""

    path: str
    algorithm: str
    digest: str
    size: int

    @classmethod
    def from_row(cls, path: str, hash: str, size: str) -> "_Listed":
        algorithm, _, digest = hash.partition("=")
        return cls(path, algorithm, digest, int(size))

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class BuildFiles:
    """Checks the files of an installed wheel against its RECORD.

    Hashing a build takes longer than most compiles, so it is repeated only when a file was touched.
    """

    site: Path
    notes: Path
    package: str = "compiler"  # or "runtime"

    def verify(self, thoroughly: bool = False) -> str:
        """Raises Damaged, or returns a stamp that changes whenever a file does."""
        stamp = self._stamp()
        proof = self.notes / "verified" / stamp
        if thoroughly:
            proof.unlink(missing_ok=True)
        if not _is_fresh(proof):
            for listed in self._listed:
                self._compare(listed)
            _renew(proof)
        return stamp

    def is_sound(self) -> bool:
        try:
            self.verify()
        except Damaged:
            return False
        return True

    def accept(self) -> None:
        """Take the files as verified. For those that were just unpacked, and so passed their archive's checksums."""
        _renew(self.notes / "verified" / self._stamp())

    @cached_property
    def _listed(self) -> list[_Listed]:
        """The files to check. A build may come without a RECORD, as a distribution's package does, and has none."""
        folder = next(self.site.glob(f"iree*_{self.package}-*.dist-info"), None)
        if folder is None or not (self.site == self.notes or (folder / "RECORD").exists()):
            return []
        with suppress(OSError, ValueError, csv.Error):
            rows = list(csv.reader((folder / "RECORD").read_text().splitlines()))
            if [f"{folder.name}/RECORD", "", ""] in rows:  # which one that was cut short lacks
                return [
                    _Listed.from_row(path, digest, size)
                    for path, digest, size in rows
                    if digest and path.startswith("iree") and ".dist-info/" not in path
                ]
        raise Damaged("its list of files is missing or cut short")

    @cached_property
    def _paths(self) -> list[Path]:
        """The listed files' paths, kept because joining them costs more than each compile's check does."""
        return [self.site / listed.path for listed in self._listed]

    def _stamp(self) -> str:
        facts = []
        for listed, path in zip(self._listed, self._paths, strict=True):
            try:
                found = path.stat()
            except OSError as error:
                raise Damaged(f"{listed.name} cannot be read: {error.strerror}") from None
            if found.st_size != listed.size:
                raise Damaged(f"{listed.name} has {found.st_size} bytes instead of {listed.size}")
            if listed.path.rpartition("/_mlir_libs/")[2].startswith("iree-") and not found.st_mode & 0o100:
                raise Damaged(f"{listed.name} is not executable")
            facts.append((found.st_ino, found.st_mtime_ns, found.st_ctime_ns))
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]

    def _compare(self, listed: _Listed) -> None:
        try:
            with (self.site / listed.path).open("rb") as file:
                digest = hashlib.file_digest(file, listed.algorithm).digest()
        except (OSError, ValueError):
            raise Damaged(f"{listed.name} cannot be read") from None
        if base64.urlsafe_b64encode(digest).decode().rstrip("=") != listed.digest:
            raise Damaged(f"{listed.name} differs from the wheel's")


def _fill_whole(folder: Path, fill: Callable[[Path], None]) -> None:
    """Fill a folder under another name and then rename it, so that it appears whole or not at all."""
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


def _measured(folder: Path) -> _Entry | None:
    try:
        with os.scandir(folder) as entries:
            files = {entry.name: entry.stat().st_size for entry in entries if entry.is_file()}
        unpacked = int((folder / "size").read_text()) if files.pop("size", None) is not None else 0
        # The other files are notes. They are added after the install, and an index of symbols has many MB.
        return _Entry(folder.stat().st_mtime, unpacked + sum(files.values()), folder)
    except (OSError, ValueError):
        return None  # another process is removing it


def _size_of_subfolders(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob("*/**/*") if path.is_file())


def _is_fresh(proof: Path) -> bool:
    try:
        return time.time() - proof.stat().st_mtime < TRUSTED_SECONDS
    except OSError:
        return False


def _renew(proof: Path) -> None:
    with suppress(OSError):  # without it, the next use hashes again
        proof.parent.mkdir(exist_ok=True)
        proof.touch()
        for other in proof.parent.iterdir():
            if not _is_fresh(other):
                other.unlink()
