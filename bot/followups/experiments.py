"""Runs on other builds, with added flags, or on a pull request. They are answered and listed, and move no label."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from bot.builds.ci_builds import PullRequestBuild, unpacked_in
from bot.builds.compilers import Compilers
from bot.builds.flag_translation import translate
from bot.builds.flags import screen
from bot.diagnosis.failure import Failure, Kind
from bot.errors import TriageError
from bot.flag import Flag, Flags
from bot.followups.findings import Experiment, Finding, PullRequestCheck
from bot.followups.search import Search
from bot.github_api.client import Unavailable
from bot.model.attempt import Attempt, Outcome
from bot.model.build import Build
from bot.model.case import Case
from bot.model.status import FAILING
from bot.model.triage import Request, Triage
from bot.report.issue import Issue
from bot.triage.pipeline import triage_issue
from bot.triage.workbench import Workbench

MAX_ERROR = 200
MAX_DETAIL = 200
MAX_LEFT_OUT = 25

_STOP_EARLY = ("compile-to", "compile-mode")  # which is no way around a failing pass


def run_experiment(issue: Issue, bench: Workbench, request: Request, by: str) -> Experiment:
    return as_experiment(triage_issue(issue, bench, request), bench, request, by)


def as_experiment(triage: Triage, bench: Workbench, request: Request, by: str) -> Experiment:
    """What a triage for this request shows, as an experiment. Raises TriageError if nothing could be run."""
    case = next((case for case in triage.all_cases if case.current), None)
    if case is None:
        reason = next((str(case.reason) for case in triage.all_cases if case.reason), None)
        raise TriageError(reason or "The issue has no input that can be run there.")

    flags, run = request.flags, case.attempt.run
    screened_out = {*screen(flags).ignored, *case.reproducer.refused}
    unknown = _unknown_flags([flag for flag in flags if flag not in screened_out], case.attempt, bench.compilers)
    experiment = Experiment(
        by=by,
        build=str(run.build),
        flags=flags,
        outcome="compiles, but is not run on a GPU" if case.attempt.gpu_lack else case.describe(run),
        error=run.failure.headline[:MAX_ERROR] if run.failure and not run.limit else "",
        left_out=(*unknown, *(flag for flag in flags if flag in screened_out)),
        input=case.reproducer.input.digest,
        unknown=tuple(unknown.items()),
        is_reported=case.is_as_reported(run) if run.failure and case.reported else None,
    )

    passes = case.attempt.passed_in_full and not triage.is_failing
    if not passes or not experiment.used or Flags(flags).has(*_STOP_EARLY):
        return experiment
    without_flags = triage_issue(triage.issue, bench, replace(request, flags=()))
    is_of_this_input = without_flags.case and without_flags.case.reproducer.input.digest == experiment.input
    if without_flags.is_failing and is_of_this_input:
        return replace(experiment, works_around=without_flags.subject)
    return experiment


def _unknown_flags(added: list[str], attempt: Attempt, compilers: Compilers) -> dict[str, str]:
    """The added flags that the build lacks, and then the reporter's, each with the nearest flag that it has."""
    offered = compilers.get(attempt.build).flags(attempt.invocation.tool)
    lacking = [flag for flag in added if not translate([flag], attempt.build, offered).flags]
    lacking += [flag[:MAX_ERROR] for flag in Flags(attempt.dropped).without(*Flags(lacking).names)]
    nearest = {}
    for flag in lacking[:MAX_LEFT_OUT]:
        close = difflib.get_close_matches(Flag(flag).name, offered, n=1, cutoff=0.5)
        nearest[flag] = f"--{close[0]}" if close else ""
    return nearest


class Effect(StrEnum):
    """How another build's outcome differs from the triage's. Of several cases, the first effect listed here counts."""

    BREAKS = "breaks"
    STILL_FAILS = "still fails"
    FAILS_DIFFERENTLY = "fails differently"
    NO_ANSWER = "no answer"
    PASSES = "passes"
    STILL_PASSES = "still passes"


_OF_THE_PULL_REQUEST = {
    Effect.STILL_FAILS: Finding.STILL_FAILS,
    Effect.FAILS_DIFFERENTLY: Finding.FAILS_DIFFERENTLY,
    Effect.BREAKS: Finding.FAILS_DIFFERENTLY,
}
_OF_ITS_BASE = {Effect.STILL_FAILS: Finding.FIXES, Effect.PASSES: Finding.BASE_PASSES}


@dataclass(frozen=True)
class Tried:
    """What another build does to an issue that has been triaged."""

    effect: Effect
    detail: str = ""  # the new error, or why there is no answer


@dataclass(frozen=True)
class TriedIssue:
    """One issue's result on a build that a developer is trying."""

    name: str
    title: str
    tried: Tried


def try_on(build: Build, triage: Triage, bench: Workbench) -> Tried:
    """Run the triage's cases on another build, and give the gravest difference."""
    cases = [case for case in triage.cases if case.status in FAILING or case.attempt.passed_in_full]
    if not cases:
        return Tried(Effect.NO_ANSWER, "the issue has no input that can be run")
    return min((_try_case(build, case, bench) for case in cases), key=lambda tried: list(Effect).index(tried.effect))


def _try_case(build: Build, case: Case, bench: Workbench) -> Tried:
    was_failing = case.status in FAILING
    failure = case.attempt.run.failure if was_failing else None
    return compare_with(failure, build, Search.of(case, failure, bench, was_failing), case.attempt.dropped)


def compare_with(failure: Failure | None, build: Build, search: Search, dropped: Sequence[str] = ()) -> Tried:
    """What a build does with a reproducer that gave this failure, or none, when run without the `dropped` flags."""
    was_failing = failure is not None
    outcome, attempt = search.outcome(build), search.attempts[build]
    if outcome is Outcome.NO_ANSWER:
        return Tried(Effect.NO_ANSWER, search.measurements[build].detail)
    if outcome is Outcome.FAILS and was_failing:
        return Tried(Effect.STILL_FAILS)
    if outcome is not Outcome.PASSES:
        error = attempt.run.failure.summary[:160] if attempt.run.failure else ""
        return Tried(Effect.FAILS_DIFFERENTLY if was_failing else Effect.BREAKS, error)
    if not was_failing:
        return Tried(Effect.STILL_PASSES)

    if lacking := [flag for flag in attempt.dropped if flag not in dropped]:
        return Tried(Effect.NO_ANSWER, f"it passes, but lacks {lacking[0]}")
    # A crash or a hang may depend on how threads interleave.
    may_be_unsteady = failure is not None and failure.kind is not Kind.ERROR
    if may_be_unsteady and not all(search.runner.again(attempt, number).passed_in_full for number in (1, 2)):
        return Tried(Effect.NO_ANSWER, "it passed once, and then failed")
    return Tried(Effect.PASSES)


def not_run(build: PullRequestBuild, repository: str, subject: str) -> PullRequestCheck:
    """The check of a pull request whose build has not been tried."""
    return PullRequestCheck(repository, build.pull.number, build.pull.head, build.artifact.id, subject, Finding.NOT_RUN)


def check_pull_request(build: PullRequestBuild, triage: Triage, bench: Workbench) -> PullRequestCheck:
    """Try a pull request's build and, if it passes, its base. Raises Unavailable where GitHub is, for a later retry."""
    compilers = bench.compilers
    check = replace(not_run(build, compilers.ci.upstream.name, triage.subject), finding=Finding.NO_ANSWER)
    try:
        compiler = compilers.get(build)
        with compiler.held():
            merge, tried = unpacked_in(compiler.site).commit, try_on(build, triage, bench)
        if tried.effect is not Effect.PASSES:
            finding = _OF_THE_PULL_REQUEST.get(tried.effect, Finding.NO_ANSWER)
            return replace(check, finding=finding, detail=tried.detail[:MAX_DETAIL])

        check = replace(check, finding=Finding.BASE_UNCLEAR)
        base = compilers.ci.base_of(build, merge)
        check = replace(check, base=base.version)
        compilers.get(base)
        control = try_on(base, triage, bench)
    except Unavailable:
        raise
    except TriageError as error:
        return replace(check, detail=str(error)[:MAX_DETAIL])
    finding = _OF_ITS_BASE.get(control.effect, Finding.BASE_UNCLEAR)
    return replace(check, finding=finding, detail=control.detail[:MAX_DETAIL])
