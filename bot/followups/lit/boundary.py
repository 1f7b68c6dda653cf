"""The builds on each side of a regression. A test is known to be right if it passes on one and fails on the other."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from bot.compiler.build import Build
from bot.compiler.compilers import Compilers
from bot.compiler.files import File
from bot.compiler.run import Invocation, Outcome, Run
from bot.errors import TriageError
from bot.followups.findings import Bisection, Result
from bot.followups.lit.one_pass import is_same
from bot.reduction.oracle import Oracle
from bot.triage.attempt import Attempt
from bot.triage.case import Case
from bot.triage.workbench import Workbench

_FAILING = (Result.FAILS, Result.FAILS_OTHERWISE)


@dataclass(frozen=True)
class Boundary:
    original: Attempt
    bench: Workbench
    good: Build | None = None
    bad: Build | None = None

    @property
    def builds(self) -> frozenset[Build]:
        return frozenset(filter(None, (self.good, self.bad)))

    def run(self, build: Build, invocation: Invocation) -> Run | None:
        """None if the build cannot be had, or lacks the tool."""
        with suppress(TriageError):
            compiler = self.bench.compilers.get(build)
            if compiler.has_tool(invocation.tool):
                return self.bench.run(compiler, invocation, for_hang=self.original.for_hang)
        return None

    def result(self, build: Build, invocation: Invocation) -> Result:
        run = self.run(build, invocation)
        if run and run.outcome is Outcome.OK:
            return Result.COMPILES
        if run and is_same(self.original.run, run):
            return Result.FAILS
        fails = run and Attempt(invocation, run, for_hang=self.original.for_hang).failure
        return Result.FAILS_OTHERWISE if fails else Result.SKIPPED

    def agreeing(self, invocation: Invocation) -> frozenset[Build]:
        """Those of the two that do with this what they do with the issue's input."""
        if not self.good or self.result(self.good, invocation) is not Result.COMPILES:
            return frozenset()
        return self.builds if self.bad and self.result(self.bad, invocation) in _FAILING else frozenset([self.good])


def boundary_of(original: Attempt, case: Case, bisection: Bisection | None, bench: Workbench) -> Boundary:
    """The test of a fix has to pass on the target, where it would be added."""
    if case.target and case.target.compiled:
        return Boundary(original, bench, case.target.release)
    if bisection and bisection.first_bad and (ends := ends_of(bisection, bench.compilers)):
        return Boundary(original, bench, *ends)
    good = max((control.release for control in case.controls if control.compiled), default=None)
    return Boundary(original, bench, good)


def ends_of(bisection: Bisection | None, compilers: Compilers) -> tuple[Build, ...]:
    with suppress(TriageError):
        return tuple(map(compilers.named, bisection.ends if bisection else ()))
    return ()


@dataclass
class BoundedOracle(Oracle):
    """Once a build on the boundary agrees with an input, it has to agree with each smaller one."""

    boundary: Boundary = field(kw_only=True)
    agreeing: frozenset[Build] = frozenset()

    def failing_run(self, input: File, flags: tuple[str, ...], repeat: int = 0) -> Run | None:
        if (run := super().failing_run(input, flags, repeat)) is None:
            return None
        agreeing = self.boundary.agreeing(replace(self.original.invocation, input=input, flags=flags))
        if not agreeing >= self.agreeing:
            return None
        self.agreeing = agreeing
        return run
