"""What a report says goes wrong, as far as a verdict has to account for it."""

from dataclasses import dataclass

from bot.diagnosis.failure import Failure
from bot.note import Note
from bot.verdict.evidence import Build


@dataclass(frozen=True)
class LooseEnd:
    """Something reported that the runs do not account for."""

    what: Note
    ask: Note | None = None  # what the reporter could supply to settle it


@dataclass(frozen=True)
class SaidToFail:
    """An input, back end or flag value that the report says fails."""

    what: Note
    candidates: tuple[int, ...]  # those that run it


@dataclass(frozen=True)
class Claims:
    says_it_fails: bool = True  # someone says that the compiler fails
    complains: bool = False  # short of that, someone says that something fails, and names no other program
    is_about_something_else: bool = False  # nobody does either, and it reads as a request or the like
    subject: frozenset[str] = frozenset()  # the stems of the words in which it is said
    failures: tuple[Failure, ...] = ()  # pasted, quoted or only told
    failures_are_borrowed: bool = False  # the reporter shows none, and these are from other people's comments
    newer_build: str = ""  # the reporter's, where the target is older
    said_to_fail: tuple[SaidToFail, ...] = ()
    named_builds: tuple[Build, ...] = ()  # older ones on which a further pasted error may show
    out_of_reach: tuple[LooseEnd, ...] = ()  # what the issue shows that no run could cover, such as a dead link
    elsewhere: Note | None = None  # the device on which the fault is said to be, if it is not a CPU like ours
    held_back: tuple[Note, ...] = ()  # what a limit or a passing fault of ours kept us from reading
    hang_seconds: float = 60  # the limit at which a compile counts as hanging
    is_confirmed: bool = False  # a person has said that the issue, as it now stands, is fixed

    @property
    def shown_failures(self) -> tuple[Failure, ...]:
        """Those whose output the issue has. One that is only told says what to look for, and blocks no proof."""
        return tuple(failure for failure in self.failures if not failure.is_told)
