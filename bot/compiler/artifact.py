"""Unpacks the wheels of a CI artifact as data. A pull request's author decides every byte of it."""

import base64
import csv
import hashlib
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from bot.compiler.integrity import BuildFiles, Damaged
from bot.errors import TriageError
from bot.settings import MB

MAX_ENTRIES = 20_000
MAX_UNPACKED_MB = 2048  # the two wheels of 3.14.0 hold 400

_WHEEL = re.compile(r"iree(?:_base)?_(compiler|runtime)-[^/]*\.whl")
_KEPT = re.compile(r"iree(?:\w*\.libs)?/")
_RECORD = "iree_base_compiler-0.dist-info/RECORD"
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Unpacked:
    digest: str  # our own, of the archive as it came
    commit: str  # the one that its wheel is named for, which may be forged


def unpack(archive: Path, site: Path, digest: str) -> None:
    """Leaves `iree/` and its libraries in `site`, with a list of their hashes."""
    rows: list[tuple[str, str, int]] = []
    try:
        with zipfile.ZipFile(archive) as outer:
            wheels = {found[1]: entry for entry in _entries(outer) if (found := _WHEEL.fullmatch(entry.filename))}
            if "compiler" not in wheels:
                raise TriageError("the artifact is refused: it holds no wheel of the compiler")
            for entry in wheels.values():
                _copy(outer, entry, wheel := site / "wheel.zip")
                with zipfile.ZipFile(wheel) as inner:
                    kept = [one for one in _entries(inner, sum(row[2] for row in rows)) if _KEPT.match(one.filename)]
                    rows += [(one.filename, _copy(inner, one, site / one.filename), one.file_size) for one in kept]
                wheel.unlink()
    except _DAMAGED as error:
        raise TriageError(f"the artifact is refused: it is no sound zip file ({type(error).__name__})") from None
    (site / _RECORD).parent.mkdir()
    with (site / _RECORD).open("w", newline="") as record:
        # A file that both wheels have is the later one's.
        csv.writer(record).writerows([*{row[0]: row for row in rows}.values(), (_RECORD, "", "")])
    named = re.search(r"\+([0-9a-f]{40})-", wheels["compiler"].filename)
    (site / "artifact").write_text(f"{digest} {named[1] if named else ''}")
    BuildFiles(site, site).accept()


def unpacked_in(site: Path) -> Unpacked:
    try:
        digest, _, commit = (site / "artifact").read_text().partition(" ")
    except OSError:
        raise Damaged("its digest is missing") from None
    return Unpacked(digest, commit)


def _entries(archive: zipfile.ZipFile, used: int = 0) -> Iterator[zipfile.ZipInfo]:
    """Its files. One bad entry refuses the whole, whether or not it would have been kept."""
    if len(archive.filelist) > MAX_ENTRIES:
        raise TriageError(f"the artifact is refused: it has more than {MAX_ENTRIES:,} files")
    for entry in archive.filelist:
        used += entry.file_size
        if fault := _fault(entry, used):
            raise TriageError(f"the artifact is refused: {entry.filename[:100]!a} {fault}")
        if not entry.is_dir():
            yield entry


def _fault(entry: zipfile.ZipInfo, used: int) -> str:
    path, kind = PurePosixPath(entry.filename), stat.S_IFMT(entry.external_attr >> 16)
    if path.is_absolute() or ".." in path.parts or "\\" in entry.filename:
        return "has a path that leaves its folder"
    if not entry.filename.isprintable():
        return "has a control character in its name"
    if kind not in (0, stat.S_IFREG, stat.S_IFDIR):
        return "is a link" if kind == stat.S_IFLNK else "is no plain file"
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed by a method that cannot be unpacked in bounded memory"
    return f"takes it past the limit of {MAX_UNPACKED_MB} MB unpacked" * (used > MAX_UNPACKED_MB * MB)


def _copy(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> str:
    """Returns the hash as a wheel's RECORD writes it. zipfile reads no more than the size that the entry declares."""
    target.parent.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256()
    with archive.open(entry) as source, target.open("wb") as file:
        while chunk := source.read(MB):
            file.write(chunk)
            digest.update(chunk)
    target.chmod(0o755 if target.name.startswith("iree-") else 0o644)
    return "sha256=" + base64.urlsafe_b64encode(digest.digest()).decode().rstrip("=")
