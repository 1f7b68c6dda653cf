from dataclasses import dataclass

from bot.builds.compiling import Outcome, Run
from bot.diagnosis.failure import Kind, Step
from bot.diagnosis.sameness import Likeness, likeness
from bot.model.reproducer import Reproducer
from bot.model.status import Status
from bot.note import Note
from bot.triage.attempt import Attempt

_VERBS = {Kind.ERROR: "fails", Kind.CRASH: "crashes", Kind.HANG: "hangs", Kind.WRONG: "gives a wrong result"}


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
    has_a_report: bool = True  # the issue shows or tells of a failure to compare with
    finding: Note | None = None  # what another back end shows


def is_as_reported(run: Run, case: Case) -> bool:
    failures = [shown.failure for shown in case.as_reported if shown.failure]
    is_alike = any(run.failure and likeness(failure, run.failure) is Likeness.SAME for failure in failures)
    return is_alike or run in case.as_reported


def describe_run(run: Run, case: Case) -> str:
    """What a build did, as the predicate of a sentence."""
    if run.outcome is Outcome.OK:
        return "compiles" if run.step is Step.COMPILE else "runs"
    if run.failure is None or (run.limit and not (case.target and case.target.for_hang)):
        return f"stopped at {run.limit}"
    verb = _VERBS[run.failure.kind] + " when run" * (run.step is Step.RUN and run.failure.kind is not Kind.WRONG)
    if is_as_reported(run, case):
        return f"{verb} as reported"
    if run.rejected_input or run.rejected_command:
        return "cannot read the input" if run.rejected_input else "refuses the command"
    return f"{verb} in another way" if case.has_a_report else verb
