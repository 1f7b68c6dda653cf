"""What each build that a bisection asks does with one reproducer."""

from dataclasses import dataclass, field
from typing import Self

from bot.compiler.build import Build
from bot.diagnosis.failure import Failure
from bot.diagnosis.likeness import Likeness
from bot.followups.findings import Result, Step
from bot.triage.attempt import Attempt
from bot.triage.case import Case
from bot.triage.trial import Trial
from bot.triage.workbench import Workbench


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
