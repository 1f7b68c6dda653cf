"""Whether a build's files are still those of its wheel."""

import base64
import csv
import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bot.errors import TriageError

# A disk can spoil a file and leave its size and times as they were.
TRUSTED_SECONDS = 24 * 3600


class Damaged(TriageError):
    """Nothing that this copy of a build did can be believed."""

    def __init__(self, how: str) -> None:
        super().__init__(f"the installed copy is damaged: {how}")


@dataclass(frozen=True)
class _Listed:
    path: str
    algorithm: str
    digest: str
    size: int

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class BuildFiles:
    """Hashing a build takes longer than most compiles, so it is repeated only when a file was touched."""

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

    def accept(self) -> None:
        """For files that were unpacked just now, and so have passed their archive's checksums."""
        _renew(self.notes / "verified" / self._stamp())

    @cached_property
    def _listed(self) -> list[_Listed]:
        """Empty for a build that came without a RECORD, as a distribution's package may."""
        folder = next(self.site.glob(f"iree*_{self.package}-*.dist-info"), None)
        if folder is None or not (self.site == self.notes or (folder / "RECORD").exists()):
            return []
        with suppress(OSError, ValueError, csv.Error):
            rows = list(csv.reader((folder / "RECORD").read_text().splitlines()))
            if [f"{folder.name}/RECORD", "", ""] in rows:  # which one that was cut short lacks
                return [
                    _Listed(path, *digest.partition("=")[::2], int(size))
                    for path, digest, size in rows
                    if digest and path.startswith("iree") and ".dist-info/" not in path
                ]
        raise Damaged("its list of files is missing or cut short")

    @cached_property
    def _paths(self) -> list[Path]:
        """Joining them costs more than the check of each compile does."""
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
