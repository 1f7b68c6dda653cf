"""The last build that compiles a failing input. A smaller input that it rejects would show another bug."""

from dataclasses import dataclass, field, replace

from bot.followups.deadline import Watcher
from bot.followups.findings import Bisection
from bot.followups.release_search import ends_of, find_regression
from bot.followups.search import Search
from bot.model.attempt import Attempt, Outcome
from bot.model.build import Build, Release
from bot.model.reproducer import Reproducer
from bot.model.triage import Triage
from bot.triage.runner import Runner
from bot.triage.workbench import Workbench

# A search takes about seven compiles, so for a larger input it waits until that has shrunk to this size.
MAX_BYTES_TO_SEARCH = 32_000


@dataclass
class LastGood:
    """Holds the variants of an input to the last good build, once one is known."""

    bench: Workbench
    build: Build | None = None
    may_search: bool = False  # for such a build among the releases, which may have to be installed
    watcher: Watcher = field(default_factory=Watcher)

    @classmethod
    def of(
        cls,
        triage: Triage,
        bench: Workbench,
        bisection: Bisection | None,
        may_search: bool,
        watcher: Watcher | None = None,
    ) -> "LastGood":
        """From a bisection if there is one. Otherwise from the triage's own runs, and the release said to work."""
        case, current = triage.case, triage.current
        assert case and current
        if bisection:
            ends = ends_of(bisection, bench.compilers) if bisection.first_bad else ()
            if ends or bisection.fails_since:
                return cls(bench, ends[0] if ends else None)

        search = Search.of(case, triage.failure, bench, is_failing=True)
        for attempt in search.readers:
            search.record(attempt)
        said_to_work = triage.good_release
        if said_to_work and said_to_work < current.build and bench.compilers.catalog.has(said_to_work):
            search.outcome(said_to_work)
        good, watcher = max(search.builds_with(Outcome.PASSES), default=None), watcher or Watcher()
        if may_search and _is_small(current):
            return cls(bench, _searched(search, current.build, watcher) or good)
        return cls(bench, good, may_search and good is None, watcher)

    def compiles(self, failing: Attempt) -> bool:
        """Whether the good build compiles what failed in this attempt. True while there is no such build."""
        if self.may_search and _is_small(failing):
            self.may_search = False
            self.build = _searched(search_with(failing, self.bench), failing.build, self.watcher)
        if self.build is None:
            return True
        return Runner(self.bench).attempt(reproducer_of(failing), self.build, [failing]).passed


def reproducer_of(attempt: Attempt) -> Reproducer:
    """An attempt's own compile, in a form that the `Runner` can port to any build."""
    invocation = attempt.invocation
    return replace(
        attempt.reproducer,
        tool=invocation.tool,
        flags=invocation.flags,
        input=invocation.input,
        extras=invocation.extras,
        written_for=attempt.build if isinstance(attempt.build, Release) else None,
        prelude=(),
        call=None,
    )


def search_with(failing: Attempt, bench: Workbench) -> Search:
    """A search for the builds on which the compile of this attempt fails as it did."""
    failure = failing.run.failure
    assert failure
    search = Search(Runner(bench, [failure]), reproducer_of(failing), [failing], failure.assertion is not None)
    search.record(failing)
    return search


def _is_small(attempt: Attempt) -> bool:
    return len(attempt.invocation.input.content) <= MAX_BYTES_TO_SEARCH


def _searched(search: Search, failing: Build, watcher: Watcher) -> Build | None:
    """The newest build before the failing one that passes, if a search finds one."""
    found = None
    watcher.show("Looking for an older release that compiles the input")
    with watcher.may_interrupt():
        found = find_regression(search, failing)
    return found.low if found else None
