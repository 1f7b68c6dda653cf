"""Finds the release, then the nightly, then the commit in which a failure went away or came."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.builds.ci_builds import CommitBuild
from bot.errors import TriageError
from bot.followups.commit_search import commits_between, ref_of, search_commits
from bot.followups.findings import Bisection, Result
from bot.followups.probes import Probes, narrow
from bot.followups.suspects import guesses
from bot.github_api.client import Unavailable
from bot.github_api.upstream import Span
from bot.model.build import Build, Release
from bot.report.issue import Issue
from bot.report.report import read_report
from bot.triage.pipeline import target_named
from bot.triage.result import Triage
from bot.triage.workbench import Workbench

RECENT = 4  # most regressions are reported within this many releases


@dataclass(frozen=True)
class _Boundary:
    found: Bisection
    low: Build | None = None
    high: Build | None = None


def bisect(triage: Triage, bench: Workbench, ends: tuple[Build, Build] | None = None) -> Bisection:
    """Either of the `ends` may be the failing one. Without them, the triage's own runs say where to look."""
    case, failure = triage.case, triage.failure
    if not (case and case.target) or not (ends or (failure and (triage.is_failing or triage.is_proven))):
        needs = "an input that can be run" if ends else "a failure or a fix"
        raise TriageError(f"There is nothing to bisect: that needs {needs}, and the verdict is {triage.status}.")
    probes = Probes.of(case, failure, bench, triage.is_failing)
    if ends:
        boundary = _find_change(probes, *sorted(ends))
    else:
        # Both ends come first, and the triage has already run them.
        for attempt in probes.readers:
            probes.record(attempt.release, attempt)
        if case.witness and triage.is_proven:
            boundary = _find_fix(probes, case.witness.release, case.target.release)
        else:
            boundary = _find_break(probes, case.target.release, triage.good_release)
    found = _with_commits(boundary, probes, triage)
    steps = tuple(probes.steps[build] for build in sorted(probes.steps))
    return replace(found, steps=steps, is_of_runs=triage.fails_when_run)


def ends_named(older: str, newer: str, issue: Issue, bench: Workbench) -> tuple[Build, Build]:
    report = read_report(issue)
    return target_named(older, report, bench).release, target_named(newer, report, bench).release


def _between(
    probes: Probes, low: Build, high: Build, is_late: Callable[[Build], bool | None], recent: bool = False
) -> tuple[Build, Build]:
    if isinstance(low, CommitBuild) and isinstance(high, CommitBuild):
        return low, high  # both have an artifact, and so will those between them
    catalog = probes.trial.bench.compilers.catalog
    releases = [low, *(release for release in catalog.releases() if low < release < high), high]
    low, high = narrow(releases, is_late, first=len(releases) - 1 - RECENT if recent else None)
    if not probes.with_result(Result.COMPILES):
        return low, high
    return narrow([low, *(nightly for nightly in catalog.nightlies() if low < nightly < high), high], is_late)


def _find_change(probes: Probes, older: Build, newer: Build) -> _Boundary:
    for end in (older, newer):
        if probes.result(end) is Result.SKIPPED:
            raise TriageError(f"There is nothing to bisect: {end} gives no answer, as {probes.steps[end].detail}.")
    if probes.compiles(older) == probes.compiles(newer):
        both = "compile it" if probes.compiles(older) else "fail"
        raise TriageError(f"There is nothing to bisect: {older} and {newer} both {both}.")
    if probes.compiles(newer):
        return _find_fix(probes, older, newer)
    return _broken(*_between(probes, older, newer, probes.breaks))


def _find_fix(probes: Probes, bad: Build, good: Build) -> _Boundary:
    low, high = _between(probes, bad, good, probes.compiles)
    return _Boundary(Bisection((), first_good=high.version, before=low.version), low, high)


def _broken(low: Build, high: Build, since: str | None = None) -> _Boundary:
    return _Boundary(Bisection((), first_bad=high.version, fails_since=since, before=low.version), low, high)


def _find_break(probes: Probes, target: Build, said_to_work: Release | None) -> _Boundary:
    catalog = probes.trial.bench.compilers.catalog
    if probes.needs_assertions:
        raise TriageError("There is nothing to bisect: the failure is an assertion, and no wheel is built with those.")
    if said_to_work and said_to_work < target and catalog.has(said_to_work):
        probes.result(said_to_work)

    def is_late(build: Build) -> bool | None:
        # With nothing known to compile, a release that cannot run the input marks how far back one can look.
        if probes.result(build) is Result.SKIPPED and probes.with_result(Result.COMPILES):
            return None
        return probes.result(build) is Result.FAILS

    good = [build for build in probes.with_result(Result.COMPILES) if build < target]
    start = good[-1] if good else catalog.releases()[0]
    probes.result(start)
    bad = min((build for build in probes.with_result(Result.FAILS) if build > start), default=target)
    low, high = _between(probes, start, bad, is_late, recent=not good)
    if probes.result(low) is Result.COMPILES:
        return _broken(low, high)
    if probes.result(low) is Result.FAILS:
        return _Boundary(Bisection((), fails_since=low.version))
    # The release before is no good one, so this is where today's error began, and not where compiling stopped.
    since, good = high.version, [build for build in probes.with_result(Result.COMPILES) if build < low]
    if not good:
        return _Boundary(Bisection((), fails_since=since, before=low.version), low, high)
    failing = min(build for build in probes.with_result(Result.FAILS, Result.FAILS_OTHERWISE) if build > good[-1])
    return _broken(*_between(probes, good[-1], failing, probes.breaks), since)


def _with_commits(boundary: _Boundary, probes: Probes, triage: Triage) -> Bisection:
    found, low, high, compilers = boundary.found, boundary.low, boundary.high, probes.trial.bench.compilers
    if low is None or high is None:
        return found
    is_change = bool(found.first_good or found.first_bad)
    try:
        span = commits_between(low, high, compilers)
    except TriageError as error:
        why = "GitHub did not answer" if isinstance(error, Unavailable) else str(error)
        span, found = Span(()), replace(found, blurred_by=why * is_change)
    if span.commits and is_change:
        narrowed = search_commits(probes, low, high, span)
        found, span = replace(found, commit=narrowed.commit, blurred_by=narrowed.blurred_by), narrowed.left
        if not (isinstance(low, Release) and isinstance(high, Release)):
            # Between two releases, the first good or bad one remains worth knowing.
            side = "first_good" if found.first_good else "first_bad"
            boundary = replace(boundary, low=narrowed.low, high=narrowed.high)
            found = replace(found, before=narrowed.low.version, **{side: narrowed.high.version})  # type: ignore[arg-type]
        elif (narrowed.low, narrowed.high) != (low, high):
            found = replace(found, narrowed_to=(narrowed.low.version, narrowed.high.version))
        low, high = narrowed.low, narrowed.high
    base, head = ref_of(low, compilers), ref_of(high, compilers)
    return replace(
        found,
        skipped=_skipped(probes, boundary) if is_change else (),
        compare_url=f"https://github.com/{compilers.ci.upstream.name}/compare/{base}...{head}"
        if base and head
        else None,
        suspects=() if found.commit else guesses(span, triage, compilers.ci.upstream),
        unlisted=0 if found.commit else span.cut,
    )


def _skipped(probes: Probes, boundary: _Boundary) -> tuple[str, ...]:
    low, high = boundary.low, boundary.high
    assert low and high
    inside = [build for build in sorted(probes.steps) if low < build < high]
    if isinstance(low, Release) and isinstance(high, Release):
        inside = [build for build in inside if isinstance(build, Release)]
    return tuple(build.version for build in inside)
