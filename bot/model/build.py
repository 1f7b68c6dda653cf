"""A build of the compiler, and the order, dates and commits of those that are releases or nightlies."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache

from packaging.version import Version

from bot.resources import read_table

# A release's place among the releases, and for any other build how far it lies past that release.
Order = tuple[bool | Version | int, ...]

_VERSION = re.compile(r"20\d{6}\.\d{1,5}|\d{1,2}\.\d{1,3}\.\d{1,3}(?:rc20\d{6})?", re.ASCII)
_DATE = re.compile(r"20\d{6}")


class Build(ABC):
    """One build of the compiler, installed or not. `str` gives its name in a sentence."""

    version: str  # its name in the JSON and in what is stored, which `--compiler` takes again

    @property
    @abstractmethod
    def order(self) -> Order:
        """A build that holds all of another's commits has the higher one."""

    @property
    def day(self) -> date | None:
        return None

    @property
    def is_nightly(self) -> bool:
        return False

    @property
    def is_foreign(self) -> bool:
        """Whether a stranger may have decided its every byte. Such a build only ever answers for itself."""
        return False

    def __lt__(self, other: "Build") -> bool:
        return self.order < other.order

    def __le__(self, other: "Build") -> bool:
        return self.order <= other.order

    def __gt__(self, other: "Build") -> bool:
        return self.order > other.order

    def __ge__(self, other: "Build") -> bool:
        return self.order >= other.order


@dataclass(frozen=True)
class Release(Build):
    """A release or a nightly: a build that is published as wheels."""

    version: str

    @property
    def order(self) -> Order:
        """Nightlies keep their number after a release is cut, so a release stands where its own nightly does."""
        # Date-numbered releases came first, though they are the larger numbers.
        return not self.is_date_numbered, _parsed(_cut_from(self.version)), _parsed(self.version)

    def __str__(self) -> str:
        return f"nightly {self.version}" if self.is_nightly else self.version

    @property
    def is_date_numbered(self) -> bool:
        return _DATE.match(self.version) is not None

    @property
    def is_nightly(self) -> bool:
        return "rc" in self.version

    @property
    def runtime_package(self) -> str:
        return self.package.replace("compiler", "runtime")

    @property
    def package(self) -> str:
        return "iree-compiler" if self.is_date_numbered else "iree-base-compiler"

    @property
    def tag(self) -> str:
        if self.is_date_numbered:
            return f"candidate-{self.version}"
        return f"iree-{self.version}" if self.is_nightly else f"v{self.version}"

    @property
    def ref(self) -> str:
        """What git calls it. Not every release has the tag that its number suggests."""
        return next((row[2] for row in _table() if row[0] == self.version), "") or self.tag

    @property
    def day(self) -> date | None:
        built = next((row[4] for row in _table() if row[0] == self.version), "").replace("-", "")
        found = _DATE.search(f"{built} {self.version} {_printed().get(self.version, '')}")
        try:
            return date.fromisoformat(found[0]) if found else None
        except ValueError:
            return None


def parse_release(text: str) -> Release | None:
    """The release that a version or tag names. A release prints the name of the nightly it was cut from."""
    version = re.sub(r"^(?:v|iree-|candidate-)", "", text)
    if re.fullmatch(r"\d{1,2}\.\d{1,2}", version, re.ASCII):
        version += ".0"
    if not _VERSION.fullmatch(version):
        return None
    return Release(next((known for known, printed in _printed().items() if printed == version), version))


def start_of_development(version: str) -> Release | None:
    """The earliest place that a development build such as 3.1.0.dev can have: before every nightly of 3.1.0.

    The result is only for ordering, and cannot be installed. None for any other version.
    """
    found = re.match(r"(\d{1,2}\.\d{1,3})(?:\.\d{1,3})?\.dev", version, re.ASCII)
    return Release(f"{found[1]}.0rc20000101") if found else None


def release_at(commit: str) -> Release | None:
    matching = (version for version, _, built_from, *_ in _table() if built_from.startswith(commit.lower()))
    return next(map(Release, matching), None) if len(commit) >= 7 else None


def releases_with_llvm(major: str) -> list[Release]:
    return [Release(version) for version, _, _, llvm, _ in _table() if llvm == major]


@cache
def known_releases() -> tuple[Release, ...]:
    """The releases that existed when the table was made, oldest first. The package index may have more."""
    return tuple(sorted(Release(row[0]) for row in _table()))


def learn_nightly(release: Release, printed: str) -> bool:
    """Note the nightly that a release newer than the table prints as its version. False if that is no news."""
    is_news = not release.is_nightly and release.version not in _printed() and Release(printed).is_nightly
    if is_news and _VERSION.fullmatch(printed):
        _printed()[release.version] = printed
    return is_news


def _cut_from(version: str) -> str:
    """A patch release is its minor release with a few fixes."""
    minor = version if "rc" in version else re.sub(r"^(\d{1,2}\.\d+)\.\d+$", r"\1.0", version)
    return printed if "rc" in (printed := _printed().get(minor, "")) else version


@cache
def _printed() -> dict[str, str]:
    return {version: printed for version, printed, *_ in _table()}


@lru_cache(maxsize=4096)
def _parsed(version: str) -> Version:
    return Version(version)


def _table() -> list[list[str]]:
    return read_table("releases.tsv")
