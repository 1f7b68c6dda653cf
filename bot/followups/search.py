"""What each build that a search asks does with one reproducer, and which build to ask next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self, TypeVar

from bot.builds.compilers import Compilers
from bot.diagnosis.failure import Failure
from bot.followups.findings import Measurement
from bot.model.attempt import Attempt, Obstacle, Outcome
from bot.model.build import Build
from bot.model.case import Case
from bot.model.reproducer import Reproducer
from bot.side_by_side import COMPILES_AT_ONCE, side_by_side
from bot.triage.runner import Runner
from bot.triage.workbench import Workbench

MAX_PROBES = 14  # that answer; 16,000 builds would take as many
MAX_SKIPS = 12  # in a row
MAX_DETAIL = 160

T = TypeVar("T")


def narrow(candidates: Sequence[T], is_late: Callable[[T], bool | None]) -> tuple[T, T]:
    """The last early candidate and the first late one, given an early first and a late last.

    `is_late` gives None for a candidate that cannot tell; those may remain between the two.
    """
    low, high = 0, len(candidates) - 1
    skipped: set[int] = set()
    answers = skips_in_a_row = 0
    while answers < MAX_PROBES and skips_in_a_row < MAX_SKIPS and len(skipped) < 3 * MAX_SKIPS:
        places = [index for index in range(low + 1, high) if index not in skipped]
        if not places:
            break
        if skips_in_a_row >= 2:  # artifacts expire, and builds break, in stretches: look further off
            places = _longest_stretch(places)
        index = places[len(places) // 2]
        answer = is_late(candidates[index])
        if answer is None:
            skipped.add(index)
            skips_in_a_row += 1
            continue
        answers, skips_in_a_row = answers + 1, 0
        if answer:
            high = index
        else:
            low = index
    return candidates[low], candidates[high]


def _longest_stretch(places: list[int]) -> list[int]:
    """The longest run of consecutive numbers; the last such, if several are as long."""
    stretches = [[places[0]]]
    for place in places[1:]:
        if place == stretches[-1][-1] + 1:
            stretches[-1].append(place)
        else:
            stretches.append([place])
    return max(reversed(stretches), key=len)


@dataclass
class Search:
    """Asks many builds about one reproducer, and remembers each answer."""

    runner: Runner
    reproducer: Reproducer
    readers: list[Attempt]  # the triage's own attempts and any that fail, whose builds may port the input for others
    needs_assertions: bool = False  # the failure is an assertion's, which a build without them passes over
    attempts: dict[Build, Attempt] = field(default_factory=dict)
    measurements: dict[Build, Measurement] = field(default_factory=dict)

    @classmethod
    def of(cls, case: Case, failure: Failure | None, bench: Workbench, is_failing: bool) -> Self:
        """A search for the builds on which a case gives this failure."""
        readers = [attempt for attempt in (case.attempt, *case.controls) if attempt.was_made]
        needs_assertions = is_failing and failure is not None and failure.assertion is not None
        # One input serves all builds, or a change of syntax could pass for the change that is looked for.
        port = case.attempt.port
        reproducer = case.attempt.reproducer if port and port.check else case.reproducer
        return cls(Runner(bench, [failure] if failure else []), reproducer, readers, needs_assertions)

    @property
    def compilers(self) -> Compilers:
        return self.runner.bench.compilers

    def outcome(self, build: Build) -> Outcome:
        """What a build does with the reproducer. It is run the first time that this is asked."""
        if build not in self.measurements:
            attempt = self.runner.attempt(self.reproducer, build, self.readers)
            self.record(attempt)
            if self.measurements[build].result is Outcome.FAILS:
                self._take_as_a_reader(attempt)
        return self.measurements[build].result

    def _take_as_a_reader(self, failing: Attempt) -> None:
        """Keep a failing attempt to check ports by. Builds that had its port, unchecked, are asked again."""
        self.readers.append(failing)
        for build, attempt in list(self.attempts.items()):
            if attempt.failed_port and attempt.failed_port.reproducer.input == failing.reproducer.input:
                self.record(self.runner.attempt(self.reproducer, build, self.readers))

    def passes(self, build: Build) -> bool | None:
        """Whether a build passes, or None if it gives no answer."""
        outcome = self.outcome(build)
        return None if outcome is Outcome.NO_ANSWER else outcome is Outcome.PASSES

    def first_to_pass(self, builds: Sequence[Build]) -> Build | None:
        """The first of these builds that passes."""
        if not self.reproducer.call and not self.runner.seeks_a_hang:  # where load could change the outcome
            self._ask_side_by_side(builds)
        return next(filter(self.passes, builds), None)

    def _ask_side_by_side(self, builds: Sequence[Build]) -> None:
        """Ask each build until one passes, while the next is already being installed and compiles into the cache."""
        # A port depends on what the earlier builds did, so it waits for its turn.
        as_it_stands = partial(replace(self.runner, may_port=False).attempt, self.reproducer)
        with side_by_side(COMPILES_AT_ONCE) as pool:
            for attempt in pool.map(as_it_stands, builds):
                if attempt.obstacle is Obstacle.HIT_A_LIMIT:
                    return  # it may get further with the machine to itself
                if self.passes(attempt.build):
                    return

    def fails(self, build: Build) -> bool | None:
        """Whether a build fails in any way, or None if it gives no answer."""
        passes = self.passes(build)
        return None if passes is None else not passes

    def builds_with(self, *outcomes: Outcome) -> list[Build]:
        """The builds asked so far that had one of these outcomes, oldest first."""
        return sorted(build for build, measurement in self.measurements.items() if measurement.result in outcomes)

    def record(self, attempt: Attempt) -> None:
        build, outcome = attempt.build, attempt.outcome(self.runner.sought)
        if outcome is Outcome.PASSES and (doubt := self._why_a_pass_shows_nothing(attempt)):
            measurement = Measurement(build.version, Outcome.NO_ANSWER, doubt)
        elif outcome in (Outcome.PASSES, Outcome.FAILS):
            measurement = Measurement(build.version, outcome)
        else:
            measurement = Measurement(build.version, outcome, _what_happened(attempt))
        self.attempts[build], self.measurements[build] = attempt, measurement

    def _why_a_pass_shows_nothing(self, passing: Attempt) -> str | None:
        """What a build that passes lacks, without which the failure could not have shown."""
        if self.needs_assertions and not self.compilers.get(passing.build).has_assertions:
            return "it was built without assertions"
        seen = (*self.readers, *self.attempts.values())
        failing = next((other for other in seen if other.outcome(self.runner.sought) is Outcome.FAILS), None)
        if failing is None:
            return None
        if passing.ignored_cpu_unlike(failing):
            return "it ignores the CPU or the features that the command asks for"
        lacking = passing.dropped_unlike(failing)
        if lacking and not self._fails_without(lacking, failing):
            return f"it passes, but lacks {lacking[0]}"
        return None

    def _fails_without(self, flags: Sequence[str], failing: Attempt) -> bool:
        rest = tuple(flag for flag in failing.reproducer.flags if flag not in flags)
        attempt = self.runner.attempt(replace(failing.reproducer, flags=rest), failing.build)
        return attempt.outcome(self.runner.sought) is Outcome.FAILS


def _what_happened(attempt: Attempt) -> str:
    """For an attempt that neither passed nor gave the sought failure: the other error, or why it gave no answer."""
    if not attempt.was_made:
        return attempt.why_skipped
    if attempt.is_outdated or attempt.failed_port:
        return "it cannot read the input, and no rewrite could stand in for that"
    if attempt.lost_essentials:
        return f"it lacks {attempt.lost_essentials[0]}"
    if attempt.gpu_lack:
        return "its module could not be run on a GPU"
    if attempt.must_run and attempt.unchecked:
        return str(attempt.unchecked)[:MAX_DETAIL]
    return attempt.detail[:MAX_DETAIL]
