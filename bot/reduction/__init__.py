"""Shrinks a failing input, and its command, for as long as the compiler fails on it in the same way."""

import time

from bot.compiler.compiler import Compiler
from bot.compiler.flags import split_flag
from bot.compiler.run import Run
from bot.errors import TriageError
from bot.reduction import editing
from bot.reduction.oracle import Oracle
from bot.reduction.reducer import Failing, Reducer, if_failing
from bot.reduction.result import Reduction
from bot.settings import MB
from bot.triage.attempt import Attempt
from bot.triage.result import Triage
from bot.triage.workbench import Workbench

NO_REFERENCE = "it fails when it is run, and the reporter's inputs and right answer would not hold for a smaller one."


def reduce(triage: Triage, bench: Workbench) -> Reduction:
    """Raises TriageError, with a sentence fit for a reply, when there is no result."""
    deadline = time.monotonic() + bench.settings.triage_reduce_seconds
    return shrink(Oracle(_failing_attempt(triage), bench), deadline)


def shrink(oracle: Oracle, deadline: float, is_wary: bool = False) -> Reduction:
    """`deadline` is on the monotonic clock."""
    original, bench = oracle.original, oracle.bench
    bindings = bench.compilers.with_bindings(original.release)
    start, operations = _as_text(oracle, bindings, deadline)
    reducer = Reducer(oracle, bindings, deadline, start, is_wary=is_wary)
    is_complete = reducer.reduce()
    if reducer.fault and reducer.best.candidate is start.candidate:
        raise TriageError(f"The input could not be edited: the bindings of {bindings.release} met {reducer.fault}.")
    result, run = _confirmed(reducer)
    input, limit = result.candidate.input, bench.settings.triage_download_mb
    if len(input.content) > limit * MB:
        raise TriageError(f"The input could not be reduced to less than {limit:g} MB.")
    return Reduction(
        compiler=original.release.version,
        name=input.name,
        text=input.content.decode(),
        argv=run.argv,
        operations_before=operations,
        operations_after=result.candidate.operations,
        compiler_runs=oracle.runs,
        is_complete=is_complete,
    )


def _failing_attempt(triage: Triage) -> Attempt:
    target = triage.case.target if triage.case else None
    if target is None or not triage.is_failing or target.run.failure is None:
        raise TriageError(f"There is nothing to reduce: the verdict is {triage.status.value}, with no failing compile.")
    if target.module:
        raise TriageError(f"The input is not reduced, as {NO_REFERENCE}")
    return target


def _as_text(oracle: Oracle, bindings: Compiler, deadline: float) -> tuple[Failing, int]:
    """The most readable form of the input that fails alike, and how many operations the input has."""
    invocation, run = oracle.original.invocation, oracle.original.run
    splits = any(split_flag(flag)[0] == "split-input-file" for flag in invocation.flags)
    is_split, line = splits and not invocation.input.is_bytecode, run.failure.line if run.failure else 0
    for form in editing.FORMS:
        batch = editing.reprint(bindings, invocation.input, form, is_split=is_split, line=line)
        if not batch.candidates and run.rejected_input:
            raise TriageError("There is nothing to reduce: the compiler rejects the input while reading it.")
        if not batch.candidates:
            raise TriageError(f"The input cannot be reduced, as the bindings of {bindings.release} cannot read it.")
        for candidate in batch.candidates:
            if failing := if_failing(oracle, candidate, invocation.flags):
                return failing, sum(chunk.operations for chunk in batch.candidates)
            if time.monotonic() > deadline:
                raise TriageError("The time limit was reached before any form of the input failed in the same way.")
    raise TriageError("The input cannot be reduced: once parsed and printed again, it no longer fails in the same way.")


def _confirmed(reducer: Reducer) -> tuple[Failing, Run]:
    """A failure that depends on threads may have shown by luck, so the result has to fail a second time."""
    for failing in (reducer.best, *reducer.earlier):
        if run := reducer.oracle.failing_run(failing.candidate.input, failing.flags, repeat=1):
            return failing, run
    raise TriageError("The failure is too unsteady to reduce: the same compile does not fail alike twice.")
