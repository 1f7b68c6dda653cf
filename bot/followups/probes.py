"""What each build that a search asks does with one reproducer, and which build to ask next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Self, TypeVar

from bot.diagnosis.failure import Failure
from bot.diagnosis.sameness import Likeness
from bot.followups.findings import Result, Step
from bot.model.build import Build
from bot.triage.attempt import Attempt
from bot.triage.case import Case
from bot.triage.trial import Trial
from bot.triage.workbench import Workbench

MAX_PROBES = 14  # that answer; 16,000 builds would take as many
MAX_SKIPS = 12

T = TypeVar("T")


def narrow(candidates: Sequence[T], is_late: Callable[[T], bool | None], first: int | None = None) -> tuple[T, T]:
    """The last early candidate and the first late one, given an early first and a late last.

    `is_late` gives None for a candidate that cannot tell; those may remain between the two.
    `first` is the index to probe first, where the boundary is expected near one end.
    """
    low, high, skipped, answers, in_a_row = 0, len(candidates) - 1, set[int](), 0, 0
    while answers < MAX_PROBES and in_a_row < MAX_SKIPS and len(skipped) < 3 * MAX_SKIPS:
        places = [index for index in range(low + 1, high) if index not in skipped]
        if not places:
            break
        if in_a_row >= 2:  # artifacts expire, and builds break, in stretches: look further off
            places = _longest_stretch(places)
        index = first if first is not None and first in places else places[len(places) // 2]
        answer = is_late(candidates[index])
        if answer is None:
            skipped.add(index)
            in_a_row += 1
        else:
            low, high = (low, index) if answer else (index, high)
            answers, in_a_row = answers + 1, 0
    return candidates[low], candidates[high]


def _longest_stretch(places: list[int]) -> list[int]:
    stretches = [[place for _, place in run] for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0])]
    return max(reversed(stretches), key=len)


@dataclass
class Probes:
    trial: Trial
    readers: list[Attempt]
    needs_assertions: bool = False  # the failure is an assertion's, which a build without them passes over
    steps: dict[Build, Step] = field(default_factory=dict)
    attempts: dict[Build, Attempt | None] = field(default_factory=dict)

    @classmethod
    def of(cls, case: Case, failure: Failure | None, bench: Workbench, is_failing: bool) -> Self:
        readers = [attempt for attempt in (case.target, *case.controls) if attempt]
        asserts = bool(is_failing and failure and failure.assertion)
        return cls(Trial(case.reproducer, [failure] if failure else [], bench), readers, asserts)

    def result(self, build: Build) -> Result:
        if build not in self.steps:
            self.record(build, self.trial.on(build, self.readers))
        return self.steps[build].result

    def compiles(self, build: Build) -> bool | None:
        return None if self.result(build) is Result.SKIPPED else self.result(build) is Result.COMPILES

    def breaks(self, build: Build) -> bool | None:
        return None if self.compiles(build) is None else not self.compiles(build)

    def record(self, build: Build, attempt: Attempt | None) -> None:
        self.attempts[build] = attempt
        self.steps[build] = Step(build.version, *self._read(build, attempt))

    def with_result(self, *results: Result) -> list[Build]:
        return sorted(build for build, step in self.steps.items() if step.result in results)

    def _read(self, build: Build, attempt: Attempt | None) -> tuple[Result, str]:
        if attempt is None:
            return Result.SKIPPED, self.trial.unavailable[build]
        if attempt.compiled and self.needs_assertions and not self.trial.bench.compilers.get(build).has_assertions:
            return Result.SKIPPED, "it was built without assertions"
        if attempt.compiled:
            return Result.COMPILES, ""
        if self.trial.likeness(attempt.run) is not Likeness.DIFFERENT or (attempt.failure and not self.trial.reported):
            return Result.FAILS, ""
        if attempt.lost_essentials:
            return Result.SKIPPED, f"it lacks {attempt.lost_essentials[0]}"
        if attempt.must_run and attempt.unchecked:
            return Result.SKIPPED, str(attempt.unchecked)[:160]
        said = attempt.run.limit or (attempt.run.failure.summary[:160] if attempt.run.failure else "")
        return Result.FAILS_OTHERWISE if attempt.failure else Result.SKIPPED, said
