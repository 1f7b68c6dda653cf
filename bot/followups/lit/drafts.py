"""The commands that a test could run, each with a reduced input, and the builds on which to try them."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from bot.builds.compilers import Compilers
from bot.builds.flags import screen
from bot.diagnosis.component import argument_of
from bot.errors import TriageError
from bot.followups.findings import Bisection
from bot.followups.lit import one_pass as pipelines
from bot.followups.lit.one_pass import Isolator, is_same
from bot.followups.reduction.reducer import Oracle, shrink
from bot.model.attempt import Attempt, Outcome
from bot.model.build import Build
from bot.model.case import Case
from bot.model.files import File
from bot.model.run import Invocation, Run
from bot.triage.runner import Runner
from bot.triage.workbench import Workbench

_FAILING = (Outcome.FAILS, Outcome.FAILS_DIFFERENTLY)

# To write a reproducer, MLIR copies the whole module before every pass on every function.
MAX_LINES_TO_ISOLATE = 200

_REPRODUCING = "--run-reproducer"
# Such a pass is right to refuse the IR that it gets, and still will after the fix.
_ONLY_CHECKS = re.compile(r"\b(?:verify|check|validate|serialize)\b")


@dataclass(frozen=True)
class Boundary:
    """The failing compile, with the builds between which its failure comes or goes, where those are known."""

    original: Attempt
    bench: Workbench
    good: Build | None = None
    bad: Build | None = None

    @property
    def builds(self) -> frozenset[Build]:
        return frozenset(filter(None, (self.good, self.bad)))

    def run(self, build: Build, invocation: Invocation) -> Run | None:
        """Run a command on a build. None if the build cannot be had, or lacks the tool."""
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
        """Those of the good and the bad build that do with this command what they do with the issue's input."""
        if not self.good or self.result(self.good, invocation) is not Outcome.PASSES:
            return frozenset()
        return self.builds if self.bad and self.result(self.bad, invocation) in _FAILING else frozenset([self.good])


def boundary_of(original: Attempt, case: Case, bisection: Bisection | None, bench: Workbench) -> Boundary:
    """The builds that a test has to tell apart.

    The test of a fix has to pass on the newest build, where it would be added.
    """
    if case.current and case.current.passed_in_full:
        return Boundary(original, bench, case.current.build)
    if bisection and bisection.first_bad and (ends := ends_of(bisection, bench.compilers)):
        return Boundary(original, bench, *ends)
    good = max((control.build for control in case.controls if control.passed_in_full), default=None)
    return Boundary(original, bench, good)


def ends_of(bisection: Bisection | None, compilers: Compilers) -> tuple[Build, ...]:
    """The builds at the ends of a bisection. Empty if there is none, or one cannot be had."""
    with suppress(TriageError):
        return tuple(map(compilers.named, bisection.ends if bisection else ()))
    return ()


@dataclass
class BoundedOracle(Oracle):
    """An oracle that also holds to the boundary.

    Once a build agrees with an input, it has to agree with each smaller one.
    """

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


@dataclass(frozen=True)
class Draft:
    """A command and an input for a test, before they are tidied."""

    invocation: Invocation
    is_complete: bool = True  # its reduction ended in time
    why_whole: str = ""  # why it runs the whole compiler and not one pass


@dataclass(frozen=True)
class Drafting:
    """The search for the best draft of one case's test."""

    case: Case
    boundary: Boundary
    deadline: float

    def best(self) -> Draft:
        """A draft of one pass if it tells the builds apart as well as the whole compile does, else the whole."""
        boundary = self.boundary
        alone, why = self._one_pass()
        if alone and boundary.agreeing(alone.invocation) == boundary.builds:
            return alone
        whole = max(self._wholes(), key=lambda attempt: len(boundary.agreeing(attempt.invocation)))
        if alone and boundary.agreeing(alone.invocation) >= boundary.agreeing(whole.invocation):
            return alone
        why = why or f"the pass alone does not tell {boundary.good} from {boundary.bad or whole.build}"
        return replace(self._reduced(whole, self.deadline), why_whole=why)

    def _one_pass(self) -> tuple[Draft | None, str]:
        """A draft, or why there is none."""
        boundary, original = self.boundary, self.boundary.original
        failure, may_be_whole = original.run.failure, original.invocation.tool == "iree-compile"
        if original.run.rejected_input:
            return None, "it fails before any pass"
        if may_be_whole and failure and failure.passes and _ONLY_CHECKS.search(argument_of(failure.passes[0])):
            return None, "the failing pass only exposes an earlier fault"
        content = original.invocation.input.content
        if original.invocation.input.is_bytecode or content.count(b"\n") > MAX_LINES_TO_ISOLATE:
            original = self._attempt(self._reduced(original, self._halfway).invocation) or original
        alone = Isolator(original, boundary.bench, self.deadline).one_pass()
        if alone is None:
            is_late = time.monotonic() > self.deadline
            return None, "the time ran out before a pass was found" if is_late else "no single pass fails in this way"
        if boundary.good and boundary.result(boundary.good, alone.invocation) is Outcome.FAILS:
            return None, f"the failing pass only exposes an earlier fault, as it refuses that IR on {boundary.good} too"
        return self._reduced(alone, self._halfway if boundary.good else self.deadline, is_one_pass=True), ""

    def _wholes(self) -> Iterator[Attempt]:
        """The whole compile, in each build's spelling.

        One RUN line has to serve every build, and an older spelling may.
        """
        original = self.boundary.original
        yield original
        if self.boundary.agreeing(original.invocation) != self.boundary.builds:
            runner = Runner(self.boundary.bench)
            for build in sorted(self.boundary.builds):
                there = runner.attempt(self.case.reproducer, build, [original, *self.case.controls])
                if there.was_made and (here := self._attempt(there.invocation)):
                    yield here

    def _attempt(self, invocation: Invocation) -> Attempt | None:
        original = self.boundary.original
        run = self.boundary.run(original.build, invocation)
        return original.with_compile(invocation, run) if run and is_same(original.run, run) else None

    @property
    def _halfway(self) -> float:
        return (time.monotonic() + self.deadline) / 2

    def _reduced(self, attempt: Attempt, deadline: float, is_one_pass: bool = False) -> Draft:
        """The attempt as a draft, reduced if possible.

        What cannot be, such as input that does not parse, is a test all the same.
        """
        invocation, boundary = attempt.invocation, self.boundary
        start = _carrying_its_pipeline(invocation) if is_one_pass else invocation
        agreeing = boundary.agreeing(invocation)
        oracle = BoundedOracle(replace(attempt, invocation=start), boundary.bench, boundary=boundary, agreeing=agreeing)
        with suppress(TriageError):
            found = shrink(oracle, deadline, is_wary=invocation.tool == "iree-opt")
            smaller = replace(start, flags=found.argv[2:-2], input=File(found.name, found.text.encode()))
            return Draft(_with_pipeline_as_flag(smaller), found.is_complete)
        return Draft(_with_pipeline_as_flag(invocation), time.monotonic() < deadline)


def _carrying_its_pipeline(invocation: Invocation) -> Invocation:
    """The command with its pipeline moved into the input, where the reducer can unnest the pass and its dispatch."""
    pipeline = pipelines.pipeline_in(invocation.flags)
    text = pipelines.as_reproducer(invocation.input.content.decode(), pipeline)
    flags = tuple(_REPRODUCING if flag == pipelines.as_flag(pipeline) else flag for flag in invocation.flags)
    return replace(invocation, flags=flags, input=File(invocation.input.name, text.encode()))


def _with_pipeline_as_flag(invocation: Invocation) -> Invocation:
    if _REPRODUCING not in invocation.flags or invocation.input.is_bytecode:
        return invocation
    text, pipeline = pipelines.split_reproducer(invocation.input.content.decode(errors="replace"))
    if not pipeline or screen([flag := pipelines.as_flag(pipeline)]).refused:
        return invocation
    flags = tuple(flag if given == _REPRODUCING else given for given in invocation.flags)
    return replace(invocation, flags=flags, input=File(invocation.input.name, text.encode()))
