"""Finds the two releases, and then nightlies, between which a failure went away or came."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from bot.builds.ci_builds import CommitBuild
from bot.builds.compilers import Compilers
from bot.errors import TriageError
from bot.followups.findings import Bisection
from bot.followups.search import Search, narrow
from bot.model.attempt import Outcome
from bot.model.build import Build, Release

STEPS_BACK = (2, 4, 8, 16)  # in releases


@dataclass(frozen=True)
class Boundary:
    """What the search among releases and nightlies found, and the builds on each side of the change, if it has one."""

    found: Bisection
    low: Build | None = None
    high: Build | None = None


def ends_of(bisection: Bisection | None, compilers: Compilers) -> tuple[Build, ...]:
    """The builds at the ends of a bisection. Empty if there is none, or one cannot be had."""
    with suppress(TriageError):
        return tuple(map(compilers.named, bisection.ends if bisection else ()))
    return ()


def _narrow_between(
    search: Search, low: Build, high: Build, is_late: Callable[[Build], bool | None]
) -> tuple[Build, Build]:
    """The closest two releases, and then nightlies, on each side of the change."""
    if isinstance(low, CommitBuild) and isinstance(high, CommitBuild):
        return low, high  # both have an artifact, and so will those between them
    catalog = search.compilers.catalog
    releases = [low, *(release for release in catalog.releases() if low < release < high), high]
    low, high = narrow(releases, is_late)
    if not search.builds_with(Outcome.PASSES):
        return low, high
    nightlies = [low, *(nightly for nightly in catalog.nightlies() if low < nightly < high), high]
    return narrow(nightlies, is_late)


def find_change(search: Search, older: Build, newer: Build) -> Boundary:
    """The fix or the break between two builds, whichever it is."""
    for end in (older, newer):
        if search.outcome(end) is Outcome.NO_ANSWER:
            why = search.measurements[end].detail
            raise TriageError(f"There is nothing to bisect: {end} gives no answer, as {why}.")
    if search.passes(older) == search.passes(newer):
        both = "compile it" if search.passes(older) else "fail"
        raise TriageError(f"There is nothing to bisect: {older} and {newer} both {both}.")
    if search.passes(newer):
        return find_fix(search, older, newer)
    return _broken(*_narrow_between(search, older, newer, search.fails))


def find_fix(search: Search, bad: Build, good: Build) -> Boundary:
    low, high = _narrow_between(search, bad, good, search.passes)
    return Boundary(Bisection((), first_good=high.version, before=low.version), low, high)


def _broken(last_good: Build, first_bad: Build, fails_since: str | None = None) -> Boundary:
    found = Bisection((), first_bad=first_bad.version, fails_since=fails_since, before=last_good.version)
    return Boundary(found, last_good, first_bad)


def find_break(search: Search, failing: Build, said_to_work: Release | None = None) -> Boundary:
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

    good = _last_good_before(failing, search) or _look_back(search, failing)
    bad = min((build for build in search.builds_with(Outcome.FAILS) if not good or build > good), default=failing)
    start = good or max((build for build in search.measurements if build < bad), default=None)
    if start is None:
        return Boundary(Bisection((), fails_since=bad.version))
    low, high = _narrow_between(search, start, bad, has_todays_error)
    if search.outcome(low) is Outcome.PASSES:
        return _broken(low, high)

    # The release before does not compile it either. Its error may hide today's, so that may be older.
    good = _last_good_before(low, search)
    if good is None:
        return Boundary(Bisection((), fails_since=high.version, before=low.version))
    bad = min(build for build in search.builds_with(Outcome.FAILS, Outcome.FAILS_DIFFERENTLY) if build > good)
    return _broken(*_narrow_between(search, good, bad, search.fails), fails_since=high.version)


def find_regression(search: Search, failing: Build, said_to_work: Release | None = None) -> Boundary | None:
    """The last good build and the first bad one. None if no older build is found to pass."""
    if search.needs_assertions:
        return None
    if said_to_work and said_to_work < failing and search.compilers.catalog.has(said_to_work):
        search.outcome(said_to_work)
    if _last_good_before(failing, search) or _look_back(search, failing):
        return find_break(search, failing)
    return None


def _look_back(search: Search, failing: Build) -> Build | None:
    """The first release that passes, going back in ever longer steps.

    Recent ones come first. The oldest may give today's error only because it never had what has since broken.
    """
    older = [release for release in reversed(search.compilers.catalog.releases()) if release < failing]
    chosen = [older[steps - 1] for steps in STEPS_BACK if steps < len(older)]
    return search.first_to_pass([*chosen, *older[-1:]])


def _last_good_before(later: Build, search: Search) -> Build | None:
    return max((build for build in search.builds_with(Outcome.PASSES) if build < later), default=None)
