"""Finds the release, then the nightly, then the commit in which a failure went away or came."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.builds.ci_builds import CommitBuild
from bot.errors import TriageError
from bot.followups.commit_search import commits_between, ref_of, search_commits
from bot.followups.findings import Bisection
from bot.followups.search import Search, narrow
from bot.followups.suspects import guesses
from bot.github_api.client import Unavailable
from bot.github_api.upstream import Span
from bot.model.attempt import Outcome
from bot.model.build import Build, Release
from bot.model.triage import Triage
from bot.report.issue import Issue
from bot.report.report import read_report
from bot.triage.pipeline import target_named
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
    if not (case and case.current) or not (ends or (failure and (triage.is_failing or triage.is_proven))):
        needs = "an input that can be run" if ends else "a failure or a fix"
        raise TriageError(f"There is nothing to bisect: that needs {needs}, and the verdict is {triage.status}.")
    search = Search.of(case, failure, bench, triage.is_failing)
    if ends:
        boundary = _find_change(search, *sorted(ends))
    else:
        # Both ends come first, and the triage has already run them.
        for attempt in search.readers:
            search.record(attempt, attempt.build)
        if case.failing_control and triage.is_proven:
            boundary = _find_fix(search, case.failing_control.build, case.current.build)
        else:
            boundary = _find_break(search, case.current.build, triage.good_release)
    found = _with_commits(boundary, search, triage)
    steps = tuple(search.measurements[build] for build in sorted(search.measurements))
    return replace(found, steps=steps, is_of_runs=triage.fails_when_run)


def ends_named(older: str, newer: str, issue: Issue, bench: Workbench) -> tuple[Build, Build]:
    report = read_report(issue)
    return target_named(older, report, bench).release, target_named(newer, report, bench).release


def _between(
    search: Search, low: Build, high: Build, is_late: Callable[[Build], bool | None], recent: bool = False
) -> tuple[Build, Build]:
    if isinstance(low, CommitBuild) and isinstance(high, CommitBuild):
        return low, high  # both have an artifact, and so will those between them
    catalog = search.compilers.catalog
    releases = [low, *(release for release in catalog.releases() if low < release < high), high]
    low, high = narrow(releases, is_late, first=len(releases) - 1 - RECENT if recent else None)
    if not search.builds_with(Outcome.PASSES):
        return low, high
    return narrow([low, *(nightly for nightly in catalog.nightlies() if low < nightly < high), high], is_late)


def _find_change(search: Search, older: Build, newer: Build) -> _Boundary:
    for end in (older, newer):
        if search.outcome(end) is Outcome.NO_ANSWER:
            raise TriageError(
                f"There is nothing to bisect: {end} gives no answer, as {search.measurements[end].detail}."
            )
    if search.passes(older) == search.passes(newer):
        both = "compile it" if search.passes(older) else "fail"
        raise TriageError(f"There is nothing to bisect: {older} and {newer} both {both}.")
    if search.passes(newer):
        return _find_fix(search, older, newer)
    return _broken(*_between(search, older, newer, search.fails))


def _find_fix(search: Search, bad: Build, good: Build) -> _Boundary:
    low, high = _between(search, bad, good, search.passes)
    return _Boundary(Bisection((), first_good=high.version, before=low.version), low, high)


def _broken(low: Build, high: Build, since: str | None = None) -> _Boundary:
    return _Boundary(Bisection((), first_bad=high.version, fails_since=since, before=low.version), low, high)


def _find_break(search: Search, target: Build, said_to_work: Release | None) -> _Boundary:
    catalog = search.compilers.catalog
    if search.needs_assertions:
        raise TriageError("There is nothing to bisect: the failure is an assertion, and no wheel is built with those.")
    if said_to_work and said_to_work < target and catalog.has(said_to_work):
        search.outcome(said_to_work)

    def is_late(build: Build) -> bool | None:
        # With nothing known to compile, a release that cannot run the input marks how far back one can look.
        if search.outcome(build) is Outcome.NO_ANSWER and search.builds_with(Outcome.PASSES):
            return None
        return search.outcome(build) is Outcome.FAILS

    good = [build for build in search.builds_with(Outcome.PASSES) if build < target]
    start = good[-1] if good else catalog.releases()[0]
    search.outcome(start)
    bad = min((build for build in search.builds_with(Outcome.FAILS) if build > start), default=target)
    low, high = _between(search, start, bad, is_late, recent=not good)
    if search.outcome(low) is Outcome.PASSES:
        return _broken(low, high)
    if search.outcome(low) is Outcome.FAILS:
        return _Boundary(Bisection((), fails_since=low.version))
    # The release before is no good one, so this is where today's error began, and not where compiling stopped.
    since, good = high.version, [build for build in search.builds_with(Outcome.PASSES) if build < low]
    if not good:
        return _Boundary(Bisection((), fails_since=since, before=low.version), low, high)
    failing = min(build for build in search.builds_with(Outcome.FAILS, Outcome.FAILS_DIFFERENTLY) if build > good[-1])
    return _broken(*_between(search, good[-1], failing, search.fails), since)


def _with_commits(boundary: _Boundary, search: Search, triage: Triage) -> Bisection:
    found, low, high, compilers = boundary.found, boundary.low, boundary.high, search.compilers
    if low is None or high is None:
        return found
    is_change = bool(found.first_good or found.first_bad)
    try:
        span = commits_between(low, high, compilers)
    except TriageError as error:
        why = "GitHub did not answer" if isinstance(error, Unavailable) else str(error)
        span, found = Span(()), replace(found, blurred_by=why * is_change)
    if span.commits and is_change:
        narrowed = search_commits(search, low, high, span)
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
        skipped=_skipped(search, boundary) if is_change else (),
        compare_url=f"https://github.com/{compilers.ci.upstream.name}/compare/{base}...{head}"
        if base and head
        else None,
        suspects=() if found.commit else guesses(span, triage, compilers.ci.upstream),
        unlisted=0 if found.commit else span.cut,
    )


def _skipped(search: Search, boundary: _Boundary) -> tuple[str, ...]:
    low, high = boundary.low, boundary.high
    assert low and high
    inside = [build for build in sorted(search.measurements) if low < build < high]
    if isinstance(low, Release) and isinstance(high, Release):
        inside = [build for build in inside if isinstance(build, Release)]
    return tuple(build.version for build in inside)
