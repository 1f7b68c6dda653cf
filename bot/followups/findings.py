"""What is learned after the verdict, by bisecting, reducing and investigating. Small enough to store as JSON."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache

from pydantic import TypeAdapter

from bot.repository_config import RepositoryConfig
from bot.triage.description import could_be_regression
from bot.triage.result import Triage


class Result(StrEnum):
    COMPILES = "compiles"
    FAILS = "fails"
    FAILS_OTHERWISE = "fails in another way"
    SKIPPED = "cannot run it"


@dataclass(frozen=True)
class Step:
    version: str
    result: Result
    detail: str = ""  # the other error, or why it was skipped


@dataclass(frozen=True)
class Commit:
    sha: str
    title: str
    paths: tuple[str, ...] = ()


@dataclass(frozen=True)
class Bisection:
    steps: tuple[Step, ...]  # oldest first
    first_good: str | None = None
    first_bad: str | None = None
    fails_since: str | None = None  # the first with today's error, where the one before does not compile either
    before: str | None = None  # the newest release that could run it on the other side of the boundary
    skipped: tuple[str, ...] = ()  # releases inside the boundary, which blur it
    compare_url: str | None = None
    suspects: tuple[Commit, ...] = ()


@dataclass(frozen=True)
class Reduction:
    compiler: str
    name: str  # of the reduced input, as `argv` has it
    text: str
    argv: tuple[str, ...]
    operations_before: int
    operations_after: int
    compiler_runs: int
    is_complete: bool  # False when the time limit ended it


@dataclass(frozen=True)
class Dispatch:
    name: str
    text: str
    argv: tuple[str, ...]


@dataclass(frozen=True)
class Workaround:
    kind: str  # "without", "with" or "backend"
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Investigation:
    dispatch: Dispatch | None = None  # the one that fails alone
    failing_pass: str = ""
    ir_before: str = ""
    workarounds: tuple[Workaround, ...] = ()


@dataclass(frozen=True)
class Findings:
    """They last until the input, the command or the failure changes."""

    subject: str = ""  # that of the triage they were made for
    bisection: Bisection | None = None
    reduction: Reduction | None = None
    investigation: Investigation | None = None

    def bisects(self, triage: Triage) -> bool:
        """Whether the bisection is of what the verdict now says: of the fix, or of the failure."""
        return self.bisection is not None and bool(self.bisection.first_good) != triage.is_failing

    def as_shown_for(self, triage: Triage) -> "Findings":
        """A way around a failure is no use once it is gone."""
        return self if triage.is_failing else replace(self, investigation=None)

    def to_json(self) -> str:
        return _adapter().dump_json(self).decode()

    @staticmethod
    def from_json(text: str) -> "Findings":
        return _adapter().validate_json(text)


def labels_for(triage: Triage, findings: Findings | None, config: RepositoryConfig) -> tuple[str, ...]:
    bisected = findings and findings.bisection and findings.bisection.first_bad
    regression = config.regression_label if bisected and could_be_regression(triage) else None
    return tuple(dict.fromkeys(filter(None, (*triage.labels, regression))))


@cache
def _adapter() -> TypeAdapter[Findings]:
    return TypeAdapter(Findings)
