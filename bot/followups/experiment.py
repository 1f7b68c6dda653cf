"""A run on another build, or with flags added. It is answered and listed, and never becomes the verdict."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.compiler.compilers import Compilers
from bot.compiler.flags import split_flag
from bot.compiler.screening import screen
from bot.compiler.translation import translate
from bot.errors import TriageError
from bot.issue.issue import Issue
from bot.triage.attempt import Attempt
from bot.triage.case import describe_run, is_as_reported
from bot.triage.pipeline import triage_issue
from bot.triage.result import Request, Triage
from bot.triage.workbench import Workbench

MAX_ERROR = 200
MAX_LEFT_OUT = 25

_STOP_EARLY = ("compile-to", "compile-mode")  # which is no way around a failing pass


@dataclass(frozen=True)
class Experiment:
    by: str  # a login
    build: str
    flags: tuple[str, ...]
    outcome: str
    error: str = ""
    left_out: tuple[str, ...] = ()  # flags that the build lacks, and those of `flags` that are not allowed
    input: str = ""  # its digest: an experiment says nothing of another input
    unknown: tuple[tuple[str, str], ...] = ()  # those that the build lacks, each with the nearest that it has
    is_reported: bool | None = None  # whether the error is the reported one; None where there is none to compare
    works_around: str = ""  # the subject of the failure that the build has without the flags, and not with them

    @property
    def used(self) -> tuple[str, ...]:
        return tuple(flag for flag in self.flags if flag not in self.left_out)

    @property
    def refused(self) -> tuple[str, ...]:
        return tuple(flag for flag in self.left_out if flag not in dict(self.unknown))


def run_experiment(issue: Issue, bench: Workbench, request: Request, by: str) -> Experiment:
    return as_experiment(triage_issue(issue, bench, request), bench, request, by)


def as_experiment(triage: Triage, bench: Workbench, request: Request, by: str) -> Experiment:
    cases, flags = (*triage.cases, *triage.set_aside), request.flags
    case = next((case for case in cases if case.target), None)
    if case is None or case.target is None:
        reason = next((str(case.reason) for case in cases if case.reason), None)
        raise TriageError(reason or "The issue has no input that can be run there.")
    run, screened_out = case.target.run, {*screen(flags).ignored, *case.reproducer.refused}
    unknown = dict(_unknown([flag for flag in flags if flag not in screened_out], case.target, bench.compilers))
    failure = None if run.limit else run.failure
    found = Experiment(
        by,
        str(run.release),
        flags,
        describe_run(run, case),
        failure.headline[:MAX_ERROR] if failure else "",
        (*unknown, *(flag for flag in flags if flag in screened_out)),
        case.reproducer.input.digest,
        tuple(unknown.items()),
        is_as_reported(run, case) if run.failure and case.has_a_report else None,
    )
    stops_early = any(split_flag(flag)[0] in _STOP_EARLY for flag in flags)
    if not found.used or stops_early or triage.is_failing or not case.target.compiled:
        return found
    plain = triage_issue(triage.issue, bench, replace(request, flags=()))
    is_mended = plain.is_failing and plain.case is not None and plain.case.reproducer.input.digest == found.input
    return replace(found, works_around=plain.subject) if is_mended else found


def _unknown(added: list[str], attempt: Attempt, compilers: Compilers) -> Iterator[tuple[str, str]]:
    """The added flags that the build lacks, and then the reporter's."""
    offered = compilers.get(attempt.release).flags(attempt.invocation.tool)
    lacking = [flag for flag in added if not translate([flag], attempt.release, offered).flags]
    names = {split_flag(flag)[0] for flag in lacking}
    lacking += [flag[:MAX_ERROR] for flag in attempt.dropped if split_flag(flag)[0] not in names]
    for flag in lacking[:MAX_LEFT_OUT]:
        nearest = difflib.get_close_matches(split_flag(flag)[0], offered, n=1, cutoff=0.5)
        yield flag, "".join(f"--{name}" for name in nearest)
