"""Shrinks a failing input, and its command, for as long as the compiler fails on it in the same way.

The editor, in the sandbox, proposes smaller variants of the input, and the oracle compiles each.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from bot.builds.compiler import Compiler
from bot.builds.flag_translation import is_essential
from bot.errors import TriageError
from bot.flag import Flags
from bot.followups.deadline import Deadline, Watcher
from bot.followups.findings import Bisection, Change, Reduction
from bot.followups.reduction.changes import Changes
from bot.followups.reduction.last_good import LastGood
from bot.followups.reduction.oracle import Oracle
from bot.followups.reduction.variants import CUSTOM, FORMS, START, Variant, editor, propose, reprint
from bot.model.attempt import Attempt
from bot.model.files import File
from bot.model.triage import Triage
from bot.settings import MB
from bot.triage.workbench import Workbench

MAX_FALLBACKS = 3
LARGE = 100  # operations
MAX_SAMPLE = 250  # operations

_STORED = TypeAdapter(Reduction)

NO_REFERENCE = "it fails when it is run, and the reporter's inputs and right answer would not hold for a smaller one."


class OutOfTime(Exception):
    """The reduction's deadline has passed."""


class NoFormHolds(TriageError):
    """Parsed and printed again, the input no longer behaves as it did."""


@dataclass(frozen=True)
class Failing:
    """An input and flags that were seen to fail alike."""

    variant: Variant
    flags: tuple[str, ...]
    line: int  # that the error points at; 0 if at none
    changes: Changes = field(default_factory=Changes)


@dataclass
class Reducer:
    """One reduction: it takes each variant that still fails alike, then drops the flags that are not needed."""

    oracle: Oracle
    bindings: Compiler
    deadline: Deadline
    best: Failing
    earlier: list[Failing] = field(default_factory=list)  # the last few that were best, newest first
    seen: set[str] = field(default_factory=set)  # digests of the inputs that were tried
    fault: str = ""  # what stopped the editor, other than the deadline
    is_wary: bool = False  # every edit gets a control, as one pass accepts far less than the whole compiler

    def reduce(self) -> bool:
        """Shrink `best`, and say whether that came to an end before the deadline or Ctrl-C."""
        with self.deadline.watcher.may_interrupt(), suppress(OutOfTime):
            self._show_progress()
            self._shrink_input()
            self._drop_flags()
            self._make_readable()
            return True
        return False

    def _shrink_input(self) -> None:
        position = START
        while True:
            best = self.best
            batch = propose(
                self.bindings, best.variant, position, best.line, self.seen, self._time_left(), self.is_wary
            )
            for variant in batch.variants:
                self.seen.add(variant.input.digest)
                if self._is_fair(variant) and self._take(variant, best.flags):
                    position = variant.if_kept
                    break
                position = variant.if_refused
            if batch.is_last and self.best is best:
                if batch.fault:
                    self._time_left()
                    self.fault = batch.fault
                return

    def _is_fair(self, variant: Variant) -> bool:
        """Whether the edit brings no fault of its own. A general error would hide one, and it would outlive a fix."""
        self._time_left()
        controls = variant.controls
        return not controls or self.oracle.fares_no_worse(controls[0], controls[-1], self.best.flags)

    def _drop_flags(self) -> None:
        tool = self.oracle.original.invocation.tool
        self._drop([flag for flag in dict.fromkeys(self.best.flags) if not is_essential(flag, tool)])

    def _drop(self, flags: list[str]) -> None:
        """Drop these flags if the input fails alike without them, and otherwise try each half."""
        rest = tuple(flag for flag in self.best.flags if flag not in flags)
        if flags and not self._take(self.best.variant, rest) and len(flags) > 1:
            self._drop(flags[: len(flags) // 2])
            self._drop(flags[len(flags) // 2 :])

    def _make_readable(self) -> None:
        """Go back to the custom form if possible. What kept the input from failing in it may be gone by now."""
        if self.best.variant.form != CUSTOM:
            for variant in reprint(self.bindings, self.best.variant.input, CUSTOM).variants:
                self._take(variant, self.best.flags)

    def _take(self, variant: Variant, flags: tuple[str, ...]) -> bool:
        """Make this the best result if it fails alike, and say whether it does."""
        self._time_left()
        failing, previous = if_failing(self.oracle, variant, flags), self.best
        if failing is None:
            return False
        self.best = replace(failing, changes=previous.changes.after(previous.variant, variant))
        self.earlier = [previous, *self.earlier][:MAX_FALLBACKS]
        self._show_progress()
        return True

    def _show_progress(self) -> None:
        operations, size = self.best.variant.operations, len(self.best.variant.input.content)
        noun = "operation" if operations == 1 else "operations"
        self.deadline.watcher.show(f"Reducing. Best so far: {operations:,} {noun}, {size:,} bytes")

    def _time_left(self) -> float:
        """The seconds to the deadline. Raises OutOfTime if there are none."""
        if left := self.deadline.seconds_left:
            return left
        raise OutOfTime


def reduce(
    triage: Triage,
    bench: Workbench,
    bisection: Bisection | None = None,
    *,
    may_search: bool = False,
    watcher: Watcher | None = None,
) -> Reduction:
    """Reduce the failing input of a triage, so that the last good build still compiles it.

    That build comes from the `bisection` or the triage. With `may_search`, older releases are installed to find it.
    Raises TriageError, with a sentence fit for a reply, when there is no result.
    """
    original = _failing_attempt(triage)
    deadline = Deadline.after(bench.settings.triage_reduce_seconds, watcher)
    return shrink_for(original, LastGood.of(triage, bench, bisection, may_search, deadline.watcher), deadline)


def shrink_for(original: Attempt, good: LastGood, deadline: Deadline) -> Reduction:
    """Reduce a failing compile so that the good build, if there is one, compiles the result.

    A complete result is cached, so that a test or a bisection which starts from it need not run the editor again.
    """
    bench, invocation, fresh = good.bench, original.invocation, []

    def reduction(*_: object) -> File | None:
        fresh.append(_shrink_for(original, good, deadline))
        return File("reduction.json", _STORED.dump_json(fresh[-1])) if fresh[-1].is_complete else None

    held_to = good.build.version if good.build else "", str(good.may_search)
    conditions = (*invocation.argv, *(file.digest for file in invocation.extras), *held_to, editor().digest)
    stored = bench.derived(reduction, invocation.input, bench.compilers.get(original.build), conditions)
    return _STORED.validate_json(stored.content) if stored else fresh[-1]


def _shrink_for(original: Attempt, good: LastGood, deadline: Deadline) -> Reduction:
    bench = good.bench
    try:
        reduction = shrink(Oracle(original, bench, good.compiles), deadline)
    except NoFormHolds:
        if good.build is None:
            raise
        # The good build cannot read what the failing one prints, so it can say nothing of any variant.
        return replace(shrink(Oracle(original, bench), deadline), unchecked_on=good.build.version)
    return replace(reduction, passes_on=good.build.version if good.build else "")


def shrink(oracle: Oracle, deadline: Deadline, is_wary: bool = False) -> Reduction:
    """Reduce the oracle's input by the deadline. Raises TriageError when there is no result."""
    original, bench = oracle.original, oracle.bench
    bindings = bench.compilers.with_bindings(original.build)
    deadline.watcher.show("Reducing")
    start, operations = _as_text(oracle, bindings, deadline)
    reducer = Reducer(oracle, bindings, deadline, start, is_wary=is_wary)
    is_complete = reducer.reduce()
    if reducer.fault and reducer.best.variant is start.variant:
        raise TriageError(f"The input could not be edited: the bindings of {bindings.release} met {reducer.fault}.")

    result = reducer.best
    if not deadline.watcher.has_interrupted:
        with deadline.watcher.may_interrupt():
            result = _confirmed(reducer)
    input, limit = result.variant.input, bench.settings.triage_download_mb
    if len(input.content) > limit * MB:
        raise TriageError(f"The input could not be reduced to less than {limit:g} MB.")
    invocation = replace(original.invocation, input=input, flags=result.flags)
    return Reduction(
        compiler=original.build.version,
        name=input.name,
        text=input.content.decode(),
        argv=invocation.argv,
        operations_before=operations,
        operations_after=result.variant.operations,
        compiler_runs=oracle.runs,
        is_complete=is_complete,
        was_interrupted=deadline.watcher.has_interrupted and not is_complete,
        changes=tuple(change for change in Change if change in result.changes.kinds),
        shapes=result.changes.shapes_left_in(result.variant),
        dropped_flags=tuple(flag for flag in original.invocation.flags if flag not in result.flags),
        needs=tuple(file.safe_name for file in invocation.named_extras),
    )


def failing_compile_of(reduction: Reduction, original: Attempt, bench: Workbench) -> Attempt:
    """The compile of a reduced input, on the build that it was reduced with."""
    input = File(reduction.name, reduction.text.encode())
    invocation = replace(original.invocation, input=input, flags=reduction.flags)
    run = Oracle(original, bench).failing_run(input, reduction.flags)
    if run is None:
        raise TriageError("The reduced input no longer fails in the same way.")
    return original.with_compile(invocation, run)


def if_failing(oracle: Oracle, variant: Variant, flags: tuple[str, ...]) -> Failing | None:
    """The variant with the line of its error, if it fails alike with these flags."""
    run = oracle.failing_run(variant.input, flags)
    if run is None or run.failure is None:
        return None
    return Failing(variant, flags, run.failure.line if run.failure.file == variant.input.name else 0)


def _failing_attempt(triage: Triage) -> Attempt:
    target = triage.case.current if triage.case else None
    if target is None or not triage.is_failing or target.run.failure is None:
        raise TriageError(f"There is nothing to reduce: the verdict is {triage.status.value}, with no failing compile.")
    if target.module:
        raise TriageError(f"The input is not reduced, as {NO_REFERENCE}")
    return target


def _as_text(oracle: Oracle, bindings: Compiler, deadline: Deadline) -> tuple[Failing, int]:
    """The most readable form of the input that fails alike, and how many operations the input has."""
    invocation, run = oracle.original.invocation, oracle.original.run
    splits = Flags(invocation.flags).has("split-input-file")
    is_split, line = splits and not invocation.input.is_bytecode, run.failure.line if run.failure else 0
    for form in FORMS:
        batch = reprint(bindings, invocation.input, form, is_split=is_split, line=line)
        if not batch.variants and run.rejected_input:
            raise TriageError("There is nothing to reduce: the compiler rejects the input while reading it.")
        if not batch.variants:
            raise TriageError(f"The input cannot be reduced, as the bindings of {bindings.release} cannot read it.")
        for variant in batch.variants:
            shortcut = _shortcut(oracle, bindings, variant, deadline) if form == CUSTOM else None
            if failing := shortcut or if_failing(oracle, variant, invocation.flags):
                return failing, sum(chunk.operations for chunk in batch.variants)
            if deadline.has_passed:
                raise TriageError("The time limit was reached before any form of the input failed in the same way.")
    raise NoFormHolds("The input cannot be reduced: once parsed and printed again, it no longer fails in the same way.")


def _shortcut(oracle: Oracle, bindings: Compiler, whole: Variant, deadline: Deadline) -> Failing | None:
    """A sample of a large input, if that fails alike. It spares the compile of the whole as the editor prints it.

    That compile is needed where the error has a line, to learn which line it is in the new text.
    """
    original = oracle.original
    failure = original.run.failure
    if whole.operations < LARGE or (failure and failure.line and failure.file == original.invocation.input.safe_name):
        return None
    proposed = propose(bindings, whole, START, 0, (), deadline.seconds_left).variants
    largest = min(whole.operations / 2, MAX_SAMPLE)
    samples = (variant for variant in proposed if variant.operations < largest and not variant.change)
    return next(filter(None, (if_failing(oracle, sample, original.invocation.flags) for sample in samples)), None)


def _confirmed(reducer: Reducer) -> Failing:
    """The smallest result that fails a second time. A failure that depends on threads may have shown by luck."""
    for failing in (reducer.best, *reducer.earlier):
        if reducer.oracle.failing_run(failing.variant.input, failing.flags, repeat=1):
            return failing
    raise TriageError("The failure is too unsteady to reduce: the same compile does not fail alike twice.")
