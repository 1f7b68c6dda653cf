"""Runs on other builds, with added flags, or on a pull request. They are answered and listed, and move no label."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from bot.builds.ci_builds import PullRequestBuild, unpacked_in
from bot.builds.compilers import Compilers
from bot.builds.flag_translation import translate
from bot.builds.flags import screen, split_flag
from bot.diagnosis.failure import Kind
from bot.errors import TriageError
from bot.followups.findings import Finding, PullRequestCheck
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
MAX_LEFT_OUT = 25

_STOP_EARLY = ("compile-to", "compile-mode")  # which is no way around a failing pass

MAX_DETAIL = 200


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
    cases, flags = triage.all_cases, request.flags
    case = next((case for case in cases if case.current), None)
    if case is None or case.current is None:
        reason = next((str(case.reason) for case in cases if case.reason), None)
        raise TriageError(reason or "The issue has no input that can be run there.")
    run, screened_out = case.current.run, {*screen(flags).ignored, *case.reproducer.refused}
    unknown = dict(_unknown([flag for flag in flags if flag not in screened_out], case.current, bench.compilers))
    failure = None if run.limit else run.failure
    found = Experiment(
        by,
        str(run.build),
        flags,
        case.describe(run),
        failure.headline[:MAX_ERROR] if failure else "",
        (*unknown, *(flag for flag in flags if flag in screened_out)),
        case.reproducer.input.digest,
        tuple(unknown.items()),
        case.is_as_reported(run) if run.failure and case.reported else None,
    )
    stops_early = any(split_flag(flag)[0] in _STOP_EARLY for flag in flags)
    if not found.used or stops_early or triage.is_failing or not case.current.passed_in_full:
        return found
    plain = triage_issue(triage.issue, bench, replace(request, flags=()))
    is_mended = plain.is_failing and plain.case is not None and plain.case.reproducer.input.digest == found.input
    return replace(found, works_around=plain.subject) if is_mended else found


def _unknown(added: list[str], attempt: Attempt, compilers: Compilers) -> Iterator[tuple[str, str]]:
    """The added flags that the build lacks, and then the reporter's."""
    offered = compilers.get(attempt.build).flags(attempt.invocation.tool)
    lacking = [flag for flag in added if not translate([flag], attempt.build, offered).flags]
    names = {split_flag(flag)[0] for flag in lacking}
    lacking += [flag[:MAX_ERROR] for flag in attempt.dropped if split_flag(flag)[0] not in names]
    for flag in lacking[:MAX_LEFT_OUT]:
        nearest = difflib.get_close_matches(split_flag(flag)[0], offered, n=1, cutoff=0.5)
        yield flag, "".join(f"--{name}" for name in nearest)


class Effect(StrEnum):
    """Of an issue's several cases, the one that is listed first here speaks for it."""

    BREAKS = "breaks"
    STILL_FAILS = "still fails"
    FAILS_DIFFERENTLY = "fails differently"
    NO_ANSWER = "no answer"
    PASSES = "passes"
    STILL_PASSES = "still passes"


@dataclass(frozen=True)
class Tried:
    effect: Effect
    detail: str = ""  # the new error, or why there is no answer


def try_on(build: Build, triage: Triage, bench: Workbench) -> Tried:
    cases = [case for case in triage.cases if case.current and (case.status in FAILING or case.current.passed_in_full)]
    tried = [_try_case(build, case, bench) for case in cases]
    nothing = Tried(Effect.NO_ANSWER, "the issue has no input that can be run")
    return min(tried, key=lambda one: list(Effect).index(one.effect), default=nothing)


def _try_case(build: Build, case: Case, bench: Workbench) -> Tried:
    standing = case.current
    assert standing
    failure, is_failing = standing.run.failure, case.status in FAILING
    search = Search.of(case, failure, bench, is_failing)
    result, attempt = search.outcome(build), search.attempts[build]
    if result is Outcome.NO_ANSWER:
        return Tried(Effect.NO_ANSWER, search.measurements[build].detail)
    if result is Outcome.FAILS and is_failing:
        return Tried(Effect.STILL_FAILS)
    if result is not Outcome.PASSES:
        error = attempt.run.failure.summary[:160] if attempt.run.failure else ""
        return Tried(Effect.FAILS_DIFFERENTLY if is_failing else Effect.BREAKS, error)
    if not is_failing:
        return Tried(Effect.STILL_PASSES)
    if lacking := [flag for flag in attempt.dropped if flag not in standing.dropped]:
        return Tried(Effect.NO_ANSWER, f"it passes, but lacks {lacking[0]}")
    # A crash or a hang may depend on how threads interleave.
    repeats = (1, 2) if failure and failure.kind is not Kind.ERROR else ()
    if not all(search.runner.again(attempt, repeat).passed_in_full for repeat in repeats):
        return Tried(Effect.NO_ANSWER, "it passed once, and then failed")
    return Tried(Effect.PASSES)


def not_run(build: PullRequestBuild, repository: str, subject: str) -> PullRequestCheck:
    return PullRequestCheck(repository, build.pull.number, build.pull.head, build.artifact.id, subject, Finding.NOT_RUN)


def check_pull_request(build: PullRequestBuild, triage: Triage, bench: Workbench) -> PullRequestCheck:
    """Raises Unavailable where GitHub is, so that the job is tried again."""
    compilers, finding = bench.compilers, Finding.NO_ANSWER
    check = not_run(build, compilers.ci.upstream.name, triage.subject)
    try:
        compiler = compilers.get(build)
        with compiler.held():
            merge, tried = unpacked_in(compiler.site).commit, try_on(build, triage, bench)
        if tried.effect is not Effect.PASSES:
            findings = {Effect.STILL_FAILS: Finding.STILL_FAILS, Effect.FAILS_DIFFERENTLY: Finding.FAILS_DIFFERENTLY}
            finding = (
                Finding.FAILS_DIFFERENTLY if tried.effect is Effect.BREAKS else findings.get(tried.effect, finding)
            )
            return replace(check, finding=finding, detail=tried.detail[:MAX_DETAIL])
        finding, base = Finding.BASE_UNCLEAR, compilers.ci.base_of(build, merge)
        check = replace(check, base=base.version)
        compilers.get(base)
        control = try_on(base, triage, bench)
    except Unavailable:
        raise
    except TriageError as error:
        return replace(check, finding=finding, detail=str(error)[:MAX_DETAIL])
    finding = {Effect.STILL_FAILS: Finding.FIXES, Effect.PASSES: Finding.BASE_PASSES}.get(control.effect, finding)
    return replace(check, finding=finding, detail=control.detail[:MAX_DETAIL])
