"""Unpacks archives in memory. A member's path is only ever a name, and nothing is written to disk."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any

from bot.model.files import File
from bot.report.formats import PARAMETERS, SIGNATURE_BYTES, format_named, format_of
from bot.report.prose import base_name
from bot.settings import MB
from bot.triage.materials.no_file import NoFile, OverLimit, Why

MAX_MEMBERS = 2000
MAX_DEPTH = 3

_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# What is neither read nor worth a word.
_CLUTTER = re.compile(
    r"""
    (?:^|/) (?:__MACOSX|\.git|__pycache__|\.?venv) /
    | (?:^|/) \._   # macOS's resource forks
    | \.DS_Store $
    | \. (?:npz|so|o|png|jpe?g|pyc|tracy) $
    """,
    re.VERBOSE,
)
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_TAR_MAGIC, _TAR_MAGIC_AT = b"ustar", 257
_DAMAGED = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    tarfile.TarError,
)


class Stub(File):
    """Only the start of a file that is of no use, which is enough to say what it is."""


class Unpacker:
    """Unpacks one issue's archives, within one allowance, so that many or nested archives cannot multiply it.

    A new format must also be added to the script that repeats this for the reader, in `comment/script_steps.py`.
    """

    def __init__(self, megabytes: float, with_values: bool = False, everything: bool = False) -> None:
        """`with_values` also unpacks the weights and arrays that a run may read, and `everything` even `.git`."""
        self._with_values = with_values
        self._everything = everything
        self._megabytes = megabytes
        self._room = int(megabytes * MB)
        self._members = 0

    def unpack(self, file: File, depth: int = 0) -> list[File]:
        """An archive's files, or the file itself if it is none. The content decides, since names mislead."""
        try:
            members = self._members_of(file) if depth < MAX_DEPTH else None
            if members is None:
                return [file]
            return [inner for member in members for inner in self.unpack(member, depth + 1)]
        except _DAMAGED:
            raise NoFile(Why.UNREADABLE) from None

    def members(self, archive: File) -> list[File]:
        """An archive's files, with any archives among them left packed."""
        return self.unpack(archive, MAX_DEPTH - 1)

    def _members_of(self, file: File) -> Iterator[File] | None:
        """An archive's files, or None if the file is no archive."""
        if isinstance(file, Stub) or format_of(file.content):  # a checkpoint or a module is a zip too
            return None
        if file.content.startswith(_ZIP_MAGIC):
            return self._zip(file)
        if file.content.startswith(_TAR_MAGIC, _TAR_MAGIC_AT):
            return self._tar(io.BytesIO(file.content))
        opener = next((opener for magic, opener in _COMPRESSED.items() if file.content.startswith(magic)), None)
        if opener is None:
            return None
        stream = opener(io.BytesIO(file.content))
        is_tar = stream.read(_TAR_MAGIC_AT + len(_TAR_MAGIC)).startswith(_TAR_MAGIC, _TAR_MAGIC_AT)
        stream.seek(0)
        if is_tar:
            return self._tar(stream)
        return iter([self._read(re.sub(r"\.(?:gz|bz2|xz)$", "", file.name), stream)])

    def _zip(self, file: File) -> Iterator[File]:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            for member in archive.infolist():
                # Python 3.11's is_dir() fails on an empty name.
                if self._wanted(member.filename) and not member.filename.endswith("/"):
                    # zipfile inflates these two without bound, whatever size is asked for.
                    if member.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
                        raise NoFile(Why.UNREADABLE)
                    yield self._read(member.filename, archive.open(member))

    def _tar(self, stream: IO[bytes]) -> Iterator[File]:
        with tarfile.open(fileobj=_Metered(stream, self), mode="r|", bufsize=MB) as archive:
            for member in archive:
                is_plain = self._wanted(member.name) and member.isfile() and not member.issparse()
                if is_plain and (content := archive.extractfile(member)):
                    yield self._read(member.name, content, metered=True)

    def _wanted(self, path: str) -> bool:
        """Count a member against the limit, and say whether it is worth unpacking."""
        self._members += 1
        if self._members > MAX_MEMBERS:
            raise OverLimit(f"the limit of {MAX_MEMBERS} files in archives", Why.TOO_MANY)
        return self._everything or not _CLUTTER.search(path.replace("\\", "/"))

    def _read(self, path: str, stream: IO[bytes], metered: bool = False) -> File:
        chunk = stream.read(SIGNATURE_BYTES)
        if not (self._everything or self._is_of_use(path, chunk)):
            return Stub(base_name(path), chunk)
        content = io.BytesIO()
        while chunk:
            if not metered:
                self.spend(len(chunk))
            content.write(chunk)
            chunk = stream.read(MB)
        return File(base_name(path), content.getvalue())

    def _is_of_use(self, path: str, start: bytes) -> bool:
        """Whether a member may be read. Weights and models in other formats can be most of an archive."""
        format = format_of(start) or format_named(path)
        return format is None or format is PARAMETERS or (format.holds_values and self._with_values)

    def spend(self, size: int) -> None:
        """Count unpacked bytes against the allowance."""
        self._room -= size
        if self._room < 0:
            raise OverLimit(f"the limit of {self._megabytes:g} MB unpacked")


class _Metered(io.RawIOBase):
    """Counts all that tarfile reads: skipped members and headers can be bombs as well."""

    def __init__(self, stream: IO[bytes], unpacker: Unpacker) -> None:
        self._stream = stream
        self._unpacker = unpacker

    def read(self, size: int = -1) -> bytes:
        chunk = self._stream.read(min(size, MB) if size >= 0 else MB)
        self._unpacker.spend(len(chunk))
        return chunk
