"""The folder of installed compilers, shared by any number of processes.

Each release has a folder, which appears whole or not at all, and two locks. Whoever uses it holds the first
shared, and eviction needs it alone. Whoever installs it holds the second.
"""

import fcntl
import os
import shutil
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from isal import isal_zlib

from bot.errors import TriageError

_CHUNK = 1 << 20


class CompilerCache:
    def __init__(self, root: Path, max_bytes: int) -> None:
        self._root = root / "compilers"
        self._locks = root / "locks"
        self._max_bytes = max_bytes

    @contextmanager
    def using(self, name: str, fill: Callable[[Path], None]) -> Iterator[Path]:
        """The folder of that name, made by `fill` if need be, and safe from eviction until the block ends."""
        folder = self._root / name
        with self._lock(f"{name}.use", fcntl.LOCK_SH):
            if not folder.is_dir():
                with self._lock(f"{name}.install", fcntl.LOCK_EX):
                    self._install(folder, fill)
                self.evict()
            with suppress(OSError):
                os.utime(folder)
            yield folder

    def evict(self) -> None:
        """Remove the compilers that were used longest ago, until the rest fit."""
        folders = sorted(filter(None, map(_measured, self._root.glob("*"))))
        excess = sum(size for _, size, _ in folders) - self._max_bytes
        for _, size, folder in folders:
            name = folder.name.removesuffix(".partial")
            if excess <= 0 and name == folder.name:
                continue
            with suppress(OSError), self._lock(f"{name}.use", fcntl.LOCK_EX | fcntl.LOCK_NB):
                # Renamed first, so that a kill halfway leaves nothing that looks installed.
                shutil.rmtree(folder.rename(self._root / f"{name}.partial"))
                excess -= size

    def _install(self, folder: Path, fill: Callable[[Path], None]) -> None:
        if folder.is_dir():
            return
        partial = folder.with_name(f"{folder.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        try:
            partial.mkdir(parents=True)
            fill(partial)
            (partial / "size").write_text(str(_size_of(partial)))
            partial.rename(folder)
        except (OSError, zipfile.BadZipFile, zlib.error) as error:
            raise TriageError(f"cannot install {folder.name}: {getattr(error, 'strerror', None) or error}") from None
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    @contextmanager
    def _lock(self, name: str, mode: int) -> Iterator[None]:
        try:
            self._locks.mkdir(parents=True, exist_ok=True)
            file = (self._locks / name).open("a")
        except OSError as error:
            raise TriageError(f"cannot write to TRIAGE_CACHE_DIR: {error.strerror}") from None
        with file:
            fcntl.flock(file, mode)
            yield


def unpack_wheel(wheel: Path, folder: Path) -> None:
    with zipfile.ZipFile(wheel) as archive, wheel.open("rb") as raw:
        for member in archive.infolist():
            path = (folder / member.filename).resolve()
            if member.is_dir() or not path.is_relative_to(folder.resolve()):
                continue
            if member.compress_type == zipfile.ZIP_DEFLATED and member.file_size > 8 * _CHUNK:
                path.parent.mkdir(parents=True, exist_ok=True)
                _inflate(raw, member, path)
            else:
                archive.extract(member, folder)
            if path.parent.name == "_mlir_libs":
                path.chmod(0o755)


def _inflate(raw: IO[bytes], member: zipfile.ZipInfo, path: Path) -> None:
    """Nearly all of a wheel is one library, which ISA-L inflates in a third of the time that zipfile takes."""
    raw.seek(member.header_offset + 26)
    raw.seek(sum(struct.unpack("<HH", raw.read(4))), os.SEEK_CUR)
    inflater, checksum = isal_zlib.decompressobj(-15), 0
    # A damaged stream ends the loop early, and the checksum then tells of it.
    with path.open("wb") as file, suppress(isal_zlib.error):  # type: ignore[arg-type]
        for start in range(0, member.compress_size, _CHUNK):
            chunk = inflater.decompress(raw.read(min(_CHUNK, member.compress_size - start)))
            checksum = isal_zlib.crc32(chunk, checksum)
            file.write(chunk)
    if checksum != member.CRC:
        raise zipfile.BadZipFile(f"{member.filename} is damaged")


def _measured(folder: Path) -> tuple[float, int, Path] | None:
    try:
        size = folder / "size"
        return folder.stat().st_mtime, int(size.read_text()) if size.exists() else 0, folder
    except (OSError, ValueError):
        return None  # another process is removing it


def _size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
