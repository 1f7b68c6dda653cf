"""What every kind of build has in common: releases, nightlies, commits, pull requests and folders."""

from abc import ABC, abstractmethod
from datetime import date

from packaging.version import Version

# A release's place among the releases, and for any other build how far it lies past that release.
Order = tuple[bool | Version | int, ...]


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
