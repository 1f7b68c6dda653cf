"""The builds that a test has to tell apart, and how to find them."""

from contextlib import suppress
from dataclasses import dataclass

from bot.diagnosis.sameness import has_the_same_fingerprint
from bot.errors import TriageError
from bot.followups.findings import Bisection
from bot.followups.reduction.last_good import search_with
from bot.followups.reduction.oracle import fails_alike
from bot.followups.release_search import ends_of, find_fix, find_regression
from bot.followups.search import Search
from bot.model.attempt import Attempt, Outcome
from bot.model.build import Build, Release
from bot.model.run import Invocation, Run
from bot.model.triage import Triage
from bot.triage.workbench import Workbench

_FAILING = (Outcome.FAILS, Outcome.FAILS_DIFFERENTLY)


@dataclass(frozen=True)
class Boundary:
    """The failing compile, with the builds between which its failure comes or goes, where those are known."""

    original: Attempt
    bench: Workbench
    good: Build | None = None  # the test is of use only if it passes here
    bad: Build | None = None  # the first bad build of a regression
    also_good: Build | None = None  # of a fix: the first good build and the newest are both asked

    @property
    def builds(self) -> frozenset[Build]:
        return frozenset(filter(None, (self.good, self.bad, self.also_good)))

    @property
    def good_builds(self) -> list[Build]:
        return list(dict.fromkeys(filter(None, (self.good, self.also_good))))

    def run(self, build: Build, invocation: Invocation) -> Run | None:
        """Run a command on a build as it is, as lit would. None if the build cannot be had, or lacks the tool."""
        with suppress(TriageError):
            compiler = self.bench.compilers.get(build)
            if compiler.has_tool(invocation.tool):
                return self.bench.run(compiler, invocation, for_hang=self.original.for_hang)
        return None

    def result(self, build: Build, invocation: Invocation) -> Outcome:
        """How a command ends on a build, compared with the original failure."""
        run = self.run(build, invocation)
        if run and run.is_ok:
            return Outcome.PASSES
        if run and is_same(self.original.run, run):
            return Outcome.FAILS
        fails = run and self.original.with_compile(invocation, run).failure
        return Outcome.FAILS_DIFFERENTLY if fails else Outcome.NO_ANSWER

    def agreeing(self, invocation: Invocation) -> frozenset[Build]:
        """Its builds that do with this command what they do with the issue's input. Empty unless `good` does."""
        if not self.good or self.result(self.good, invocation) is not Outcome.PASSES:
            return frozenset()
        agreeing = {self.good}
        if self.bad and self.result(self.bad, invocation) in _FAILING:
            agreeing.add(self.bad)
        if self.also_good and self.result(self.also_good, invocation) is Outcome.PASSES:
            agreeing.add(self.also_good)
        return frozenset(agreeing)


def known_boundary(original: Attempt, triage: Triage, bisection: Bisection | None, bench: Workbench) -> Boundary:
    """The boundary as far as the triage and a bisection know it.

    The test of a fix has to pass on the newest build, where it would be added.
    """
    case, ends = triage.case, ends_of(bisection, bench.compilers)
    assert case
    if case.current and case.current.passed_in_full:
        first_good = ends[1] if ends and bisection and bisection.first_good else None
        return Boundary(original, bench, case.current.build, also_good=first_good)
    if ends and bisection and bisection.first_bad:
        return Boundary(original, bench, *ends)
    good = max((control.build for control in case.controls if control.passed_in_full), default=None)
    return Boundary(original, bench, good)


def searched_boundary(known: Boundary, triage: Triage) -> Boundary:
    """The boundary after a search among the releases, which installs some.

    A failure on an older release may be fixed in a newer one, and a fix is the best guide to a test.
    """
    original, bench = known.original, known.bench
    search = search_with(original, bench)
    with suppress(TriageError):
        if triage.is_proven:
            if known.also_good or not known.good or not search.passes(known.good):
                return known
            return Boundary(original, bench, known.good, also_good=find_fix(search, original.build, known.good).high)
        if later := _later_good_release(search, original.build):
            first_good = find_fix(search, original.build, later).high
            return Boundary(original, bench, first_good, also_good=later)
        if not known.bad and (found := find_regression(search, original.build, triage.good_release)):
            return Boundary(original, bench, found.low, found.high)
    return known


def _later_good_release(search: Search, failing: Build) -> Build | None:
    """The newest release, if it passes. Otherwise the next one if that does, as the newest may not read the input."""
    if not isinstance(failing, Release):
        return None
    later = [release for release in search.compilers.catalog.releases() if release > failing]
    return next((release for release in (*later[-1:], *later[:1]) if search.passes(release)), None)


def is_same(original: Run, run: Run) -> bool:
    """Whether a test's run fails as the original compile does. It may run other passes, so those are not compared."""
    return fails_alike(original, run, has_the_same_fingerprint)
