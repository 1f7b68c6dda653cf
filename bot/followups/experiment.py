"""A run on another build, or with flags added. It is answered and listed, and never becomes the verdict."""

from dataclasses import dataclass

from bot.errors import TriageError
from bot.triage.case import describe_run
from bot.triage.result import Triage

MAX_ERROR = 200


@dataclass(frozen=True)
class Experiment:
    by: str
    build: str
    flags: tuple[str, ...]
    outcome: str  # in our own words
    error: str = ""
    left_out: tuple[str, ...] = ()  # those of `flags` that the build lacks, or that are not allowed
    input: str = ""  # its digest: an experiment says nothing of another input


def as_experiment(triage: Triage, flags: tuple[str, ...], by: str) -> Experiment:
    case = next((case for case in (*triage.cases, *triage.set_aside) if case.target), None)
    if case is None or case.target is None:
        raise TriageError("The issue has no input that can be run there.")
    run, gone = case.target.run, (*case.target.dropped, *case.reproducer.refused)
    return Experiment(
        by,
        str(run.release),
        flags,
        describe_run(run, case),
        run.failure.headline[:MAX_ERROR] if run.failure and not run.limit else "",
        tuple(flag for flag in flags if f"--{flag.lstrip('-')}" in gone or flag in gone),
        case.reproducer.input.digest,
    )
