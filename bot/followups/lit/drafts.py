"""Finds the command and the input of a test: the failing pass alone if that will do, or else the whole compile."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.builds.flags import screen
from bot.diagnosis.component import argument_of
from bot.errors import TriageError
from bot.followups.deadline import Deadline
from bot.followups.lit.boundary import Boundary, is_same
from bot.followups.lit.isolation import Isolator
from bot.followups.lit.pipelines import (
    as_reproducer,
    pipeline_flag,
    pipeline_in,
    split_reproducer,
)
from bot.followups.reduction.last_good import reproducer_of
from bot.followups.reduction.oracle import Oracle
from bot.followups.reduction.reducer import shrink
from bot.model.attempt import Attempt, Outcome
from bot.model.build import Build
from bot.model.case import Case
from bot.model.files import File
from bot.model.run import Invocation
from bot.triage.runner import Runner

_REPRODUCING = "--run-reproducer"
# Such a pass is right to refuse the IR that it gets, and still will after the fix.
_ONLY_CHECKS = re.compile(r"\b(?:verify|check|validate|serialize)\b")


@dataclass
class Agreement:
    """Holds a reduction to the boundary. Once a build agrees with an input, it has to agree with each smaller one."""

    boundary: Boundary
    agreeing: frozenset[Build]

    def holds_for(self, failing: Attempt) -> bool:
        agreeing = self.boundary.agreeing(failing.invocation)
        if not agreeing >= self.agreeing:
            return False
        self.agreeing = agreeing
        return True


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
    deadline: Deadline

    def best(self) -> Draft:
        """A draft of one pass if it tells the builds apart as well as the whole compile does, else the whole."""
        alone, watcher = None, self.deadline.watcher
        with watcher.may_interrupt():
            alone, why = self._one_pass()
            if not watcher.has_interrupted:
                return self._better_of(alone, why)
        whole = _with_pipeline_as_flag(self.boundary.original.invocation)
        return alone or Draft(whole, is_complete=False, why_whole="the search for a single pass was cut short")

    def _better_of(self, alone: Draft | None, why: str) -> Draft:
        """`why` is the reason if there is no draft of one pass."""
        boundary = self.boundary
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
        self.deadline.watcher.show("Looking for the one pass that fails")
        alone = Isolator(original, boundary.bench, self.deadline).one_pass()
        if alone is None:
            is_late = self.deadline.has_passed
            return None, "the time ran out before a pass was found" if is_late else "no single pass fails in this way"
        if boundary.good and boundary.result(boundary.good, alone.invocation) is Outcome.FAILS:
            return None, f"the failing pass only exposes an earlier fault, as it refuses that IR on {boundary.good} too"
        return self._reduced(alone, self.deadline.halfway() if boundary.good else self.deadline, is_one_pass=True), ""

    def _wholes(self) -> Iterator[Attempt]:
        """The whole compile, in each build's spelling, and with only the flags that both spell alike.

        One RUN line has to serve every build, and an older spelling may.
        """
        original = self.boundary.original
        yield original
        if self.boundary.agreeing(original.invocation) != self.boundary.builds:
            runner = Runner(self.boundary.bench)
            for build in sorted(self.boundary.builds):
                there = runner.attempt(reproducer_of(original), build, [original, *self.case.controls])
                if not there.was_made:
                    continue
                in_both = tuple(flag for flag in there.invocation.flags if flag in original.invocation.flags)
                for flags in dict.fromkeys((there.invocation.flags, in_both)):
                    if here := self._attempt(replace(there.invocation, flags=flags)):
                        yield here

    def _attempt(self, invocation: Invocation) -> Attempt | None:
        original = self.boundary.original
        run = self.boundary.run(original.build, invocation)
        return original.with_compile(invocation, run) if run and is_same(original.run, run) else None

    def _reduced(self, attempt: Attempt, deadline: Deadline, is_one_pass: bool = False) -> Draft:
        """The attempt as a draft, reduced if possible.

        What cannot be, such as input that does not parse, is a test all the same.
        """
        invocation, boundary = attempt.invocation, self.boundary
        if deadline.watcher.has_interrupted:
            return Draft(_with_pipeline_as_flag(invocation), is_complete=False)
        start = _carrying_its_pipeline(invocation) if is_one_pass else invocation
        agreement = Agreement(boundary, boundary.agreeing(invocation))
        oracle = Oracle(replace(attempt, invocation=start), boundary.bench, agreement.holds_for)
        with suppress(TriageError), deadline.watcher.may_interrupt():
            found = shrink(oracle, deadline, is_wary=invocation.tool == "iree-opt")
            smaller = replace(start, flags=found.flags, input=File(found.name, found.text.encode()))
            return Draft(_with_pipeline_as_flag(smaller), found.is_complete)
        return Draft(_with_pipeline_as_flag(invocation), not deadline.has_passed)


def _carrying_its_pipeline(invocation: Invocation) -> Invocation:
    """The command with its pipeline moved into the input, where the reducer can unnest the pass and its dispatch."""
    pipeline = pipeline_in(invocation.flags)
    text = as_reproducer(invocation.input.content.decode(), pipeline)
    flags = tuple(_REPRODUCING if flag == pipeline_flag(pipeline) else flag for flag in invocation.flags)
    return replace(invocation, flags=flags, input=File(invocation.input.name, text.encode()))


def _with_pipeline_as_flag(invocation: Invocation) -> Invocation:
    if _REPRODUCING not in invocation.flags or invocation.input.is_bytecode:
        return invocation
    text, pipeline = split_reproducer(invocation.input.content.decode(errors="replace"))
    if not pipeline or screen([flag := pipeline_flag(pipeline)]).refused:
        return invocation
    flags = tuple(flag if given == _REPRODUCING else given for given in invocation.flags)
    return replace(invocation, flags=flags, input=File(invocation.input.name, text.encode()))
