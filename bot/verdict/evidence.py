"""The two values that `decide` reads: what the issue claims, and what the attempts so far have shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.diagnosis.failure import Failure, Step
from bot.model.attempt import Attempt, Setup
from bot.model.build import Build
from bot.model.reproducer import Reproducer
from bot.model.status import Status
from bot.note import Note


@dataclass(frozen=True)
class LooseEnd:
    """Something that the issue shows and no run covered."""

    what: Note
    ask: Note | None = None  # what the reporter could supply to settle it


@dataclass(frozen=True)
class Claims:
    """What an issue says goes wrong, as far as a verdict has to account for it."""

    says_it_fails: bool = True  # someone says that the compiler fails
    complains: bool = False  # short of that, someone says that something fails, and names no other program
    is_about_something_else: bool = False  # nobody does either, and it reads as a request or the like
    subject: frozenset[str] = frozenset()  # the stems of the words in which it is said
    failures: tuple[Failure, ...] = ()  # pasted, quoted or only described
    failures_are_borrowed: bool = False  # the reporter shows none, and these are from other people's comments
    newer_build: str = ""  # the reporter's, where the build under test is older
    named_builds: tuple[Build, ...] = ()  # older ones on which a further pasted error may show
    out_of_reach: tuple[LooseEnd, ...] = ()  # what the issue shows that no run could cover, such as a dead link
    elsewhere: Note | None = None  # the device on which the fault is said to be, if it is not a CPU like ours
    held_back: tuple[Note, ...] = ()  # what a limit, a stand-in or a passing fault of ours kept us from reading
    hang_seconds: float = 60  # the limit at which a compile counts as hanging
    is_confirmed: bool = False  # a person has said that the issue, as it now stands, is fixed

    @property
    def shown_failures(self) -> tuple[Failure, ...]:
        """The failures whose output the issue has. One that is only described blocks no proof."""
        return tuple(failure for failure in self.failures if not failure.is_described)

    @property
    def is_about_running(self) -> bool:
        """Whether any reported failure may be the module's."""
        return any(failure.step is not Step.COMPILE for failure in self.failures)


class Conclusion(NamedTuple):
    """A case's status, and why where the status alone does not say."""

    status: Status
    reason: Note | None = None
    ask: Note | None = None  # what the reporter could supply to get further


class Need(NamedTuple):
    """An attempt that a rule asks for."""

    reproducer: Reproducer
    build: Build
    setup: Setup = Setup.PLAIN


class MissingAttempts(Exception):
    """A rule has asked for attempts that the evidence does not hold. `decide` turns this into its answer."""

    def __init__(self, needs: tuple[Need, ...]) -> None:
        self.needs = needs


@dataclass(frozen=True)
class Evidence:
    """What could be run, and the attempts made so far. A rule reads one by naming it, so no other can sway it."""

    build: Build  # under test
    reproducers: tuple[Reproducer, ...] = ()  # the likeliest first, which orders equal cases and decides nothing
    has_assertions: bool = False  # whether `build` was built with them
    attempts: Mapping[Need, Attempt] = field(default_factory=dict)

    def require(self, *needs: Need) -> list[Attempt]:
        """These attempts, or MissingAttempts. Those that are asked for together can be made side by side."""
        missing = tuple(need for need in dict.fromkeys(needs) if need not in self.attempts)
        if missing:
            raise MissingAttempts(missing)
        return [self.attempts[need] for need in needs]

    def attempt(self, reproducer: Reproducer, build: Build, setup: Setup = Setup.PLAIN) -> Attempt:
        """One attempt, or MissingAttempts."""
        return self.require(Need(reproducer, build, setup))[0]

    def attempts_at(self, reproducer: Reproducer) -> tuple[Attempt, ...]:
        """All attempts so far for one reproducer."""
        return tuple(attempt for need, attempt in self.attempts.items() if need.reproducer is reproducer)

    def including(self, attempts: Mapping[Need, Attempt]) -> "Evidence":
        return replace(self, attempts={**self.attempts, **attempts})
