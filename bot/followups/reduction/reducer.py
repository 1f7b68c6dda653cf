"""Shrinks a failing input, and its command, for as long as the compiler fails on it in the same way.

The editor, in the sandbox, proposes smaller variants of the input, and the oracle compiles each.
"""

import io
import json
import time
import zipfile
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from bot.builds.compiler import Compiler
from bot.builds.flag_translation import is_essential
from bot.diagnosis.sameness import fails_in_the_same_way, has_the_same_fingerprint
from bot.errors import TriageError
from bot.flag import Flags
from bot.followups.findings import Reduction
from bot.mlir import lexer
from bot.model.attempt import Attempt
from bot.model.files import File
from bot.model.run import Run
from bot.model.triage import Triage
from bot.settings import MB
from bot.triage.workbench import Workbench

REDUCED_NAME = "reduced.mlir"
CUSTOM = "custom"
FORMS = (CUSTOM, "generic", "located")  # the most readable first; the last is generic with locations

Position = tuple[int, ...]  # in the editor's schedule
START: Position = ()

# A variant gets the short limit meant for hangs if that is at least this many times what the original took.
SLACK = 10

MAX_FALLBACKS = 3

NO_REFERENCE = "it fails when it is run, and the reporter's inputs and right answer would not hold for a smaller one."


@dataclass(frozen=True)
class Variant:
    """An input as the editor printed it, with or without an edit."""

    input: File
    operations: int
    form: str
    if_kept: Position = START
    if_refused: Position = START
    controls: tuple[File, ...] = ()  # the input before and after this edit, each with empty functions


@dataclass(frozen=True)
class Batch:
    """What one run of the editor gave."""

    variants: tuple[Variant, ...]
    is_last: bool
    fault: str  # what stopped the editor, if anything did


class OutOfTime(Exception):
    """The reduction's deadline has passed."""


@dataclass(frozen=True)
class Failing:
    """An input and flags that were seen to fail alike."""

    variant: Variant
    flags: tuple[str, ...]
    line: int  # that the error points at; 0 if at none


@dataclass
class Oracle:
    """Compiles variants of an input, and says whether they fail as the original does."""

    original: Attempt
    bench: Workbench
    runs: int = 0

    def failing_run(self, input: File, flags: tuple[str, ...], repeat: int = 0) -> Run | None:
        """The compile of this input with these flags, if it fails alike."""
        run = self._run(input, flags, repeat)
        return run if fails_alike(self.original.run, run) else None

    def fares_no_worse(self, before: File, after: File, flags: tuple[str, ...]) -> bool:
        """Whether the second input compiles, or fails as the first does."""
        if after == before or (failure := self._run(after, flags).failure) is None:
            return True
        earlier = self._run(before, flags).failure
        return earlier is not None and has_the_same_fingerprint(earlier, failure)

    def _run(self, input: File, flags: tuple[str, ...], repeat: int = 0) -> Run:
        original = self.original
        is_quick = original.run.seconds * SLACK < self.bench.settings.triage_hang_seconds
        invocation = replace(original.invocation, input=input, flags=flags)
        compiler = self.bench.compilers.get(original.build)
        self.runs += 1
        return self.bench.run(compiler, invocation, for_hang=original.run.timed_out or is_quick, repeat=repeat)


@dataclass
class Reducer:
    """One reduction: it takes each variant that still fails alike, then drops the flags that are not needed."""

    oracle: Oracle
    bindings: Compiler
    deadline: float
    best: Failing
    earlier: list[Failing] = field(default_factory=list)  # the last few that were best, newest first
    seen: set[str] = field(default_factory=set)  # digests of the inputs that were tried
    fault: str = ""  # what stopped the editor, other than the deadline
    is_wary: bool = False  # every edit gets a control, as one pass accepts far less than the whole compiler

    def reduce(self) -> bool:
        """Shrink `best`, and say whether that came to an end in time."""
        try:
            self._shrink_input()
            self._drop_flags()
            self._make_readable()
        except OutOfTime:
            return False
        return True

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
        self._time_left()
        if failing := if_failing(self.oracle, variant, flags):
            self.best, self.earlier = failing, [self.best, *self.earlier][:MAX_FALLBACKS]
        return failing is not None

    def _time_left(self) -> float:
        """The seconds to the deadline. Raises OutOfTime if there are none."""
        if (left := self.deadline - time.monotonic()) <= 0:
            raise OutOfTime
        return left


def reduce(triage: Triage, bench: Workbench) -> Reduction:
    """Reduce the failing input of a triage.

    Raises TriageError, with a sentence fit for a reply, when there is no result.
    """
    deadline = time.monotonic() + bench.settings.triage_reduce_seconds
    return shrink(Oracle(_failing_attempt(triage), bench), deadline)


def shrink(oracle: Oracle, deadline: float, is_wary: bool = False) -> Reduction:
    """Reduce the oracle's input by a deadline on the monotonic clock. Raises TriageError when there is no result."""
    original, bench = oracle.original, oracle.bench
    bindings = bench.compilers.with_bindings(original.build)
    start, operations = _as_text(oracle, bindings, deadline)
    reducer = Reducer(oracle, bindings, deadline, start, is_wary=is_wary)
    is_complete = reducer.reduce()
    if reducer.fault and reducer.best.variant is start.variant:
        raise TriageError(f"The input could not be edited: the bindings of {bindings.release} met {reducer.fault}.")
    result, run = _confirmed(reducer)
    input, limit = result.variant.input, bench.settings.triage_download_mb
    if len(input.content) > limit * MB:
        raise TriageError(f"The input could not be reduced to less than {limit:g} MB.")
    return Reduction(
        compiler=original.build.version,
        name=input.name,
        text=input.content.decode(),
        argv=run.argv,
        operations_before=operations,
        operations_after=result.variant.operations,
        compiler_runs=oracle.runs,
        is_complete=is_complete,
    )


def fails_alike(original: Run, run: Run) -> bool:
    """Whether a smaller input may stand for the original."""
    if original.failure is None or run.failure is None:
        return False
    if run.is_our_fault or run.rejected_input != original.rejected_input:
        return False
    return fails_in_the_same_way(original.failure, run.failure)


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


def _as_text(oracle: Oracle, bindings: Compiler, deadline: float) -> tuple[Failing, int]:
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
            if failing := if_failing(oracle, variant, invocation.flags):
                return failing, sum(chunk.operations for chunk in batch.variants)
            if time.monotonic() > deadline:
                raise TriageError("The time limit was reached before any form of the input failed in the same way.")
    raise TriageError("The input cannot be reduced: once parsed and printed again, it no longer fails in the same way.")


def _confirmed(reducer: Reducer) -> tuple[Failing, Run]:
    """The smallest result that fails a second time. A failure that depends on threads may have shown by luck."""
    for failing in (reducer.best, *reducer.earlier):
        if run := reducer.oracle.failing_run(failing.variant.input, failing.flags, repeat=1):
            return failing, run
    raise TriageError("The failure is too unsteady to reduce: the same compile does not fail alike twice.")


def reprint(bindings: Compiler, input: File, form: str, *, is_split: bool = False, line: int = 0) -> Batch:
    """The input parsed and printed in one of the FORMS.

    Split input gives a variant for each chunk, that of `line` first.
    """
    return _ask(bindings, input, form, None, is_split=is_split, line=line)


def propose(
    bindings: Compiler,
    best: Variant,
    position: Position,
    line: int,
    seen: Collection[str],
    seconds: float,
    is_wary: bool = False,
) -> Batch:
    """The next smaller variants of the best input, from a position in the editor's schedule on.

    `line` is the one that the error points at, and `seen` has the digests of inputs not to offer again. Variants that
    lack a setting come with controls, and with `is_wary` all do.
    """
    return _ask(
        bindings, best.input, best.form, seconds, position=position, line=line, seen=sorted(seen), is_wary=is_wary
    )


def _ask(bindings: Compiler, input: File, form: str, seconds: float | None, **request: object) -> Batch:
    asked = File("request.json", json.dumps({"form": form, **request}).encode())
    with bindings.execute_python([_editor().name], [_editor(), asked, File("input", input.content)], seconds) as done:
        written = {file.name: file.content for file in done.written("[0-9]*")}
        fault = done.exit.limit or (f"exit status {done.exit.code}" if done.exit.code else "")
        is_last = bool(fault or done.written("exhausted"))
    numbers = sorted(int(name.removesuffix(".json")) for name in written if name.endswith(".json"))
    variants = tuple(_variant(number, written, form) for number in numbers if f"{number}.mlir" in written)
    return Batch(variants, is_last or not variants, fault)


def _variant(number: int, written: dict[str, bytes], form: str) -> Variant:
    facts = json.loads(written[f"{number}.json"])
    controls = (name for name in (f"{number}.before", f"{number}.after") if name in written)
    return Variant(
        input=File(REDUCED_NAME, written[f"{number}.mlir"]),
        operations=int(facts["operations"]),
        form=form,
        if_kept=tuple(facts.get("if_kept", START)),
        if_refused=tuple(facts.get("if_refused", START)),
        controls=tuple(File(REDUCED_NAME, written[name]) for name in controls),
    )


@cache
def _editor() -> File:
    """The editor with the lexer, as a zip file that Python runs. The sandbox cannot read our package."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("__main__.py", "from editor.main import main\nmain()\n")
        zipped.writestr("bot/__init__.py", "")
        zipped.writestr("bot/mlir/__init__.py", "")
        zipped.writestr("bot/mlir/lexer.py", Path(lexer.__file__).read_bytes())
        for path in sorted(Path(__file__).with_name("editor").glob("*.py")):
            zipped.writestr(f"editor/{path.name}", path.read_bytes())
    return File("editor.zip", archive.getvalue())
