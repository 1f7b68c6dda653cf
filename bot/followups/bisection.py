"""Finds the release, then the nightly, then the commit in which a failure went away or came."""

from dataclasses import replace

from bot.errors import TriageError
from bot.followups.commit_search import commits_between, ref_of, search_commits
from bot.followups.deadline import Deadline
from bot.followups.findings import Bisection, FurtherBack
from bot.followups.reduction.last_good import search_with
from bot.followups.reduction.oracle import Oracle
from bot.followups.reduction.reducer import failing_compile_of, shrink
from bot.followups.release_search import Boundary, find_break, find_change, find_fix
from bot.followups.search import Search
from bot.followups.suspects import guesses
from bot.github_api.client import Unavailable
from bot.github_api.upstream import Span
from bot.model.attempt import Attempt, Outcome
from bot.model.build import Build, Release
from bot.model.triage import Triage
from bot.report.issue import Issue
from bot.report.report import read_report
from bot.triage.pipeline import target_named
from bot.triage.workbench import Workbench

MAX_SHOWN = 8_000  # characters of a reduced input, which the comment has to show


def bisect(
    triage: Triage, bench: Workbench, ends: tuple[Build, Build] | None = None, may_reduce: bool = True
) -> Bisection:
    """Find where the failure went away or came. Either of the `ends` may fail; without them, the triage gives both.

    With `may_reduce`, a reduced input is tried on the builds that stop earlier on the original.
    Raises TriageError, with a sentence fit for a reply, when there is nothing to bisect.
    """
    case, current, control = triage.case, triage.current, triage.failing_control
    has_a_direction = triage.failure is not None and (triage.is_failing or triage.is_proven)
    if case is None or current is None or not (ends or has_a_direction):
        needs = "an input that can be run" if ends else "a failure or a fix"
        raise TriageError(f"There is nothing to bisect: that needs {needs}, and the verdict is {triage.status}.")

    search = Search.of(case, triage.failure, bench, triage.is_failing)
    if ends:
        boundary = find_change(search, min(ends), max(ends))
    else:
        for attempt in search.readers:  # the triage has already run these
            search.record(attempt)
        if control and triage.is_proven:
            boundary = find_fix(search, control.build, current.build)
        else:
            boundary = find_break(search, current.build, triage.good_release)

    found = replace(_with_steps_and_commits(boundary, search, triage), is_of_runs=triage.fails_when_run)
    if may_reduce and found.before and not found.ends:
        return replace(found, further_back=_further_back(found, current, triage, bench))
    return found


def ends_named(older: str, newer: str, issue: Issue, bench: Workbench) -> tuple[Build, Build]:
    """The two builds that someone named as the ends of a search."""
    report = read_report(issue)
    return target_named(older, report, bench).release, target_named(newer, report, bench).release


def _further_back(found: Bisection, current: Attempt, triage: Triage, bench: Workbench) -> FurtherBack | None:
    """What a reduced input shows, if it fails on older builds than the original is seen to."""
    if current.module or current.run.timed_out or not current.failed:
        return None
    try:
        reduction = shrink(Oracle(current, bench), Deadline.after(bench.settings.triage_unasked_test_seconds))
        if reduction.was_interrupted:
            raise KeyboardInterrupt  # a bisection has no best result to keep
        if len(reduction.text) > MAX_SHOWN:
            return None
        search = search_with(failing_compile_of(reduction, current, bench), bench)
        boundary = find_break(search, current.build)
    except TriageError:
        return None
    oldest = search.builds_with(Outcome.FAILS)[0]
    if not found.fails_since or oldest >= bench.compilers.named(found.fails_since):
        return None
    return FurtherBack(reduction, _with_steps_and_commits(boundary, search, triage))


def _with_steps_and_commits(boundary: Boundary, search: Search, triage: Triage) -> Bisection:
    found = _with_commits(boundary, search, triage)
    return replace(found, steps=tuple(search.measurements[build] for build in sorted(search.measurements)))


def _with_commits(boundary: Boundary, search: Search, triage: Triage) -> Bisection:
    """The bisection with the commit that makes the change, or else with the range and guesses within it."""
    found, low, high, compilers = boundary.found, boundary.low, boundary.high, search.compilers
    if low is None or high is None:
        return found
    try:
        span = commits_between(low, high, compilers)
    except TriageError as error:
        span = Span(())
        found = replace(found, blurred_by="GitHub did not answer" if isinstance(error, Unavailable) else str(error))

    nearest = low, high
    if span.commits:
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
