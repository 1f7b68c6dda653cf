from dataclasses import dataclass

from bot.compiler.run import Run
from bot.note import Note
from bot.reproducer.reproducer import Reproducer
from bot.status import Status
from bot.triage.trial import Attempt


@dataclass(frozen=True)
class Case:
    """The ruling on one reproducer, with the compiles behind it."""

    reproducer: Reproducer
    status: Status
    reason: Note | None  # why, where the status alone does not say
    target: Attempt | None
    controls: tuple[Attempt, ...]
    witness: Attempt | None  # the control that failed as reported, or like it
    shows_the_report: bool  # some release gave the reported error for it
    runs: tuple[Run, ...]
    unavailable: tuple[Note, ...] = ()  # controls that could not be tried
    as_reported: tuple[Run, ...] = ()  # the runs that gave a reported failure
    number: int = 0  # of its candidate in the evidence
