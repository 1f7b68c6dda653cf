"""What a report says goes wrong, as far as a verdict has to account for it."""

from dataclasses import dataclass

from bot.diagnosis.failure import Failure
from bot.note import Note
from bot.verdict.evidence import Build, Observation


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
class FailsOn:
    """The reporter's or a maintainer's word that it fails on some build."""

    words: str
    build: Build  # the newest to be had that is no later than theirs; the target where theirs is unknown


@dataclass(frozen=True)
class Uncorrected:
    """The issue as it stood before its author corrected what is run."""

    failures: tuple[Failure, ...]  # those that the reporter showed or told of
    targets: tuple[Observation, ...]  # of its cases, and of those that it had on the way to today's corrections
    controls: tuple[Observation, ...]
    loose_ends: tuple[LooseEnd, ...] = ()  # of a proof that it had already


@dataclass(frozen=True)
class Claims:
    says_it_fails: bool = True  # someone says that the compiler fails
    complains: bool = False  # short of that, someone says that something fails, and names no other program
    subject: frozenset[str] = frozenset()  # the stems of the words in which it is said
    failures: tuple[Failure, ...] = ()  # pasted, quoted or only told
    failures_are_borrowed: bool = False  # the reporter shows none, and these are from other people's comments
    withholds_the_input: bool = False  # the reporter has an input that they do not share
    newer_build: str = ""  # the reporter's, where the target is older
    said_to_fail: tuple[SaidToFail, ...] = ()
    fails_on: tuple[FailsOn, ...] = ()
    out_of_reach: tuple[LooseEnd, ...] = ()  # what no run of ours could account for: dead links, wrong results
    held_back: tuple[Note, ...] = ()  # links that a limit or a passing fault of ours kept us from reading
    hang_seconds: float = 60  # the limit at which a compile counts as hanging
    uncorrected: Uncorrected | None = None  # None unless the author has corrected something
    is_confirmed: bool = False  # a person has said that the issue, as it now stands, is fixed
