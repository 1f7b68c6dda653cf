"""Shrinks a failing input, and its command, for as long as the compiler fails on it in the same way."""

import time

from bot.compiler.compiler import Compiler
from bot.compiler.flags import split_flag
from bot.errors import TriageError
from bot.triage.findings import Reduction
from bot.triage.reduction import editing
from bot.triage.reduction.oracle import Oracle
from bot.triage.reduction.reducer import Failing, Reducer, if_failing
from bot.triage.result import Triage
from bot.triage.trial import Attempt
from bot.triage.workbench import Workbench


def reduce(triage: Triage, bench: Workbench) -> Reduction:
    deadline = time.monotonic() + bench.settings.triage_reduce_seconds
    original = _failing_attempt(triage)
    oracle, bindings = Oracle(original, bench), bench.compilers.with_bindings(original.release)
    start, operations = _as_text(oracle, bindings)
    reducer = Reducer(oracle, bindings, deadline, start)
    is_complete = reducer.reduce()
    # A failure that depends on threads may have shown by luck, so the result has to fail a second time.
    for failing in (reducer.best, *reducer.earlier):
        input = failing.candidate.input
        if run := oracle.failing_run(input, failing.flags, repeat=1):
            return Reduction(
                compiler=original.release.version,
                name=input.name,
                text=input.content.decode(),
                argv=run.argv,
                operations_before=operations,
                operations_after=failing.candidate.operations,
                compiler_runs=oracle.runs,
                is_complete=is_complete,
            )
    raise TriageError("The failure is too unsteady to reduce: the same compile does not fail alike twice.")


def _failing_attempt(triage: Triage) -> Attempt:
    target = triage.case.target if triage.case else None
    if target is None or not triage.is_failing or target.run.failure is None:
        raise TriageError(f"There is nothing to reduce: the verdict is {triage.status.value}, with no failing compile.")
    return target


def _as_text(oracle: Oracle, bindings: Compiler) -> tuple[Failing, int]:
    """The most readable form of the input that fails alike, and how many operations the input has."""
    invocation, failure = oracle.original.invocation, oracle.original.run.failure
    is_split = not invocation.input.is_bytecode and any(
        split_flag(f)[0] == "split-input-file" for f in invocation.flags
    )
    for form in editing.FORMS:
        batch = editing.reprint(
            bindings, invocation.input, form, is_split=is_split, line=failure.line if failure else 0
        )
        if not batch.candidates:
            raise TriageError(f"The input cannot be reduced, as the bindings of {bindings.release} cannot read it.")
        for candidate in batch.candidates:
            if failing := if_failing(oracle, candidate, invocation.flags):
                return failing, sum(chunk.operations for chunk in batch.candidates)
    raise TriageError("The input cannot be reduced: once parsed and printed again, it no longer fails in the same way.")
