"""What a person has told the bot that it got wrong. It is stored as given, and never recomputed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum


class Aspect(StrEnum):
    COMMAND = "command"
    INPUT = "input"
    VERSION = "version"
    COMPONENT = "component"
    UNRELATED = "unrelated"

    @property
    def changes_the_run(self) -> bool:
        return self in (Aspect.COMMAND, Aspect.INPUT, Aspect.VERSION)


@dataclass(frozen=True)
class Correction:
    aspect: Aspect
    value: str  # untrusted: a command, a link or IR, a version or commit, a component, or an issue as owner/name#12
    by: str  # a login
    by_maintainer: bool = False
    at: int = 0  # Unix time
    source: str = field(default="", compare=False)  # the key of the command that made it, with which it goes

    def replaces(self, other: "Correction") -> bool:
        """An issue has one of each aspect, but any number of unrelated issues."""
        return self.aspect is other.aspect and (self.aspect is not Aspect.UNRELATED or self.value == other.value)


def correction_of(aspect: Aspect, corrections: Iterable[Correction]) -> Correction | None:
    return next((one for one in corrections if one.aspect is aspect), None)
