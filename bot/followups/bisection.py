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
    """What the search among releases and nightlies found, and the builds on each side of the change, if it has one."""

    found: Bisection
    low: Build | None = None
    high: Build | None = None


def bisect(triage: Triage, bench: Workbench, ends: tuple[Build, Build] | None = None) -> Bisection:
    """Find where the failure went away or came. Either of the `ends` may fail; without them, the triage gives both.

    Raises TriageError, with a sentence fit for a reply, when there is nothing to bisect.
    """
    case, current, control = triage.case, triage.current, triage.failing_control
    has_a_direction = triage.failure is not None and (triage.is_failing or triage.is_proven)
    if case is None or current is None or not (ends or has_a_direction):
        needs = "an input that can be run" if ends else "a failure or a fix"
        raise TriageError(f"There is nothing to bisect: that needs {needs}, and the verdict is {triage.status}.")

    search = Search.of(case, triage.failure, bench, triage.is_failing)
    if ends:
        boundary = _find_change(search, min(ends), max(ends))
    else:
        for attempt in search.readers:  # the triage has already run these
            search.record(attempt)
        if control and triage.is_proven:
            boundary = _find_fix(search, control.build, current.build)
        else:
            boundary = _find_break(search, current.build, triage.good_release)

    found = _with_commits(boundary, search, triage)
    steps = tuple(search.measurements[build] for build in sorted(search.measurements))
    return replace(found, steps=steps, is_of_runs=triage.fails_when_run)


def ends_named(older: str, newer: str, issue: Issue, bench: Workbench) -> tuple[Build, Build]:
    """The two builds that someone named as the ends of a search."""
    report = read_report(issue)
    return target_named(older, report, bench).release, target_named(newer, report, bench).release


def _narrow_between(
    search: Search, low: Build, high: Build, is_late: Callable[[Build], bool | None], expect_recent: bool = False
) -> tuple[Build, Build]:
    """The closest two releases, and then nightlies, on each side of the change."""
    if isinstance(low, CommitBuild) and isinstance(high, CommitBuild):
        return low, high  # both have an artifact, and so will those between them
    catalog = search.compilers.catalog
    releases = [low, *(release for release in catalog.releases() if low < release < high), high]
    low, high = narrow(releases, is_late, first=len(releases) - 1 - RECENT if expect_recent else None)
    if not search.builds_with(Outcome.PASSES):
        return low, high
    nightlies = [low, *(nightly for nightly in catalog.nightlies() if low < nightly < high), high]
    return narrow(nightlies, is_late)


def _find_change(search: Search, older: Build, newer: Build) -> _Boundary:
    """The fix or the break between two builds, whichever it is."""
    for end in (older, newer):
        if search.outcome(end) is Outcome.NO_ANSWER:
            why = search.measurements[end].detail
            raise TriageError(f"There is nothing to bisect: {end} gives no answer, as {why}.")
    if search.passes(older) == search.passes(newer):
        both = "compile it" if search.passes(older) else "fail"
        raise TriageError(f"There is nothing to bisect: {older} and {newer} both {both}.")
    if search.passes(newer):
        return _find_fix(search, older, newer)
    return _broken(*_narrow_between(search, older, newer, search.fails))


def _find_fix(search: Search, bad: Build, good: Build) -> _Boundary:
    low, high = _narrow_between(search, bad, good, search.passes)
    return _Boundary(Bisection((), first_good=high.version, before=low.version), low, high)


def _broken(last_good: Build, first_bad: Build, fails_since: str | None = None) -> _Boundary:
    found = Bisection((), first_bad=first_bad.version, fails_since=fails_since, before=last_good.version)
    return _Boundary(found, last_good, first_bad)


def _find_break(search: Search, failing: Build, said_to_work: Release | None) -> _Boundary:
    """The first bad build, or with no good one, how far back today's error goes."""
    catalog = search.compilers.catalog
    if search.needs_assertions:
        raise TriageError("There is nothing to bisect: the failure is an assertion, and no wheel is built with those.")
    if said_to_work and said_to_work < failing and catalog.has(said_to_work):
        search.outcome(said_to_work)

    def has_todays_error(build: Build) -> bool | None:
        # With nothing known to compile, a release that cannot run the input marks how far back one can look.
        if search.outcome(build) is Outcome.NO_ANSWER and search.builds_with(Outcome.PASSES):
            return None
        return search.outcome(build) is Outcome.FAILS

    good = _last_good_before(failing, search)
    start = good or catalog.releases()[0]
    search.outcome(start)
    bad = min((build for build in search.builds_with(Outcome.FAILS) if build > start), default=failing)
    low, high = _narrow_between(search, start, bad, has_todays_error, expect_recent=good is None)
    if search.outcome(low) is Outcome.PASSES:
        return _broken(low, high)
    if search.outcome(low) is Outcome.FAILS:
        return _Boundary(Bisection((), fails_since=low.version))

    # The release before is no good one, so this is where today's error began, and not where compiling stopped.
    good = _last_good_before(low, search)
    if good is None:
        return _Boundary(Bisection((), fails_since=high.version, before=low.version), low, high)
    bad = min(build for build in search.builds_with(Outcome.FAILS, Outcome.FAILS_DIFFERENTLY) if build > good)
    return _broken(*_narrow_between(search, good, bad, search.fails), fails_since=high.version)


def _last_good_before(later: Build, search: Search) -> Build | None:
    return max((build for build in search.builds_with(Outcome.PASSES) if build < later), default=None)


def _with_commits(boundary: _Boundary, search: Search, triage: Triage) -> Bisection:
    """The bisection with the commit that makes the change, or else with the range and guesses within it."""
    found, low, high, compilers = boundary.found, boundary.low, boundary.high, search.compilers
    if low is None or high is None:
        return found
    one_side_passes = bool(found.first_good or found.first_bad)
    try:
        span = commits_between(low, high, compilers)
    except TriageError as error:
        span = Span(())
        if one_side_passes:
            found = replace(found, blurred_by="GitHub did not answer" if isinstance(error, Unavailable) else str(error))

    nearest = low, high
    if span.commits and one_side_passes:
        narrowed = search_commits(search, low, high, span)
        found = replace(found, commit=narrowed.commit, blurred_by=narrowed.blurred_by)
        span, nearest = narrowed.left, (narrowed.low, narrowed.high)
        if not _are_releases(low, high):
            low, high = nearest
            found = _with_ends(found, low, high)
        elif nearest != (low, high):
            # Between two releases, the first good or bad one remains worth knowing.
            found = replace(found, narrowed_to=(narrowed.low.version, narrowed.high.version))

    base, head = (ref_of(build, compilers) for build in nearest)
    if base and head:
        found = replace(found, compare_url=f"https://github.com/{compilers.ci.upstream.name}/compare/{base}...{head}")
    if one_side_passes:
        found = replace(found, skipped=_skipped_between(low, high, search))
    if found.commit:
        return found
    return replace(found, suspects=guesses(span, triage, compilers.ci.upstream), unlisted=span.cut)


def _are_releases(low: Build, high: Build) -> bool:
    return isinstance(low, Release) and isinstance(high, Release)


def _with_ends(found: Bisection, low: Build, high: Build) -> Bisection:
    if found.first_good:
        return replace(found, before=low.version, first_good=high.version)
    return replace(found, before=low.version, first_bad=high.version)


def _skipped_between(low: Build, high: Build, search: Search) -> tuple[str, ...]:
    inside = [build for build in sorted(search.measurements) if low < build < high]
    if _are_releases(low, high):
        inside = [build for build in inside if isinstance(build, Release)]
    return tuple(build.version for build in inside)
