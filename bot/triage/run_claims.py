"""What a report says goes wrong in a run, as far as runs of ours can account for it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.run_log import ILLEGAL_INSTRUCTION, is_a_mismatched_runtime
from bot.diagnosis.tensor import Tensor
from bot.note import Note, note
from bot.report.clauses import the_reporters
from bot.report.report import Report
from bot.report.run_commands import said_of_results
from bot.report.topic import Topic, other_fault
from bot.report.wording import Claim, words
from bot.reproducer.references import by_result
from bot.reproducer.reproducer import Reproducer
from bot.verdict.claims import LooseEnd

MAX_KEPT = 256  # elements of a pasted result

_NO_BUG_REPORT = (Topic.REQUEST, Topic.TRACKING, Topic.BUILD, Topic.SPEED)


class Symptom(StrEnum):
    COMPILE = "compile"
    WRONG_RESULT = "wrong-result"
    RUNTIME_ERROR = "runtime-error"
    RUNTIME_CRASH = "runtime-crash"
    RUNTIME_HANG = "runtime-hang"


_OF_A_RUN = {
    Kind.WRONG: Symptom.WRONG_RESULT,
    Kind.ERROR: Symptom.RUNTIME_ERROR,
    Kind.CRASH: Symptom.RUNTIME_CRASH,
    Kind.HANG: Symptom.RUNTIME_HANG,
}


def reported_failures(report: Report, reproducers: Sequence[Reproducer]) -> list[Failure]:
    """Those of the compile and, where the issue gives a way to run the module, those of the run."""
    if not any(reproducer.call for reproducer in reproducers):
        return report.failures
    of_runs = _run_failures(report, reproducers)
    if any(clause.asserts("compiler_fails") for clause in the_reporters(report.clauses)):
        return [*report.failures, *of_runs]
    # Nothing says whose a bare "Segmentation fault" or "it hangs" is.
    is_certain = any(pasted.is_certain for pasted in report.pasted)
    bare = [one for one in report.failures if one.is_vague and one.kind is not Kind.ERROR and not is_certain]
    open_ = (replace(one, step=Step.EITHER) for one in bare if one.kind not in {other.kind for other in of_runs})
    return [*(one for one in report.failures if one not in bare), *open_, *of_runs]


def symptom_of(report: Report, reported: Sequence[Failure], seen: Failure | None) -> Symptom | None:
    main = next(iter(reported if report.topic.may_be_compile_failure else ()), None)
    if main and main.step is Step.EITHER:
        main = replace(main, step=seen.step if seen else Step.RUN)
    if not main and report.topic in (Topic.COMPILE_FAILURE, Topic.COMPILER_HANG):
        return Symptom.COMPILE
    if main and main.step is Step.RUN and report.topic is Topic.COMPILE_FAILURE and not report.running.outputs:
        return Symptom.COMPILE if main.is_vague else _OF_A_RUN[main.kind]
    main = main or next(iter(_run_failures(report, ())), None) or seen
    if main is None:
        return None
    return _OF_A_RUN[main.kind] if main.step is Step.RUN else Symptom.COMPILE


def beyond_this_machine(report: Report) -> Iterator[LooseEnd]:
    """The pasted errors that come of the reporter's set-up, of which our runs say nothing."""
    for fault in report.running.faults:
        if fault.error == ILLEGAL_INSTRUCTION:
            yield LooseEnd(note("An illegal instruction depends on the reporter's CPU, which the bot lacks."))
        elif is_a_mismatched_runtime(fault.error):
            yield LooseEnd(note("The reported error comes of a runtime and a compiler of different versions."))


def another_machine(report: Report, reproducers: Sequence[Reproducer]) -> Note | None:
    """Says so if the fault is described as being on a device that no command of the issue names."""
    if any(one.call and one.call.obstacle and not one.call.is_said_right for one in reproducers):
        return None  # that run is a loose end of its own
    for clause in the_reporters(report.clauses):
        for part in re.split(r", | and | while ", clause.wording):
            said = said_of_results(part)
            is_blamed = said is Claim.FAILS or (
                said is Claim.NOTHING and said_of_results(clause.wording) is Claim.FAILS
            )
            if (named := words("another_machine").search(part)) and (is_blamed or clause.order < 0):
                return note("The issue describes a fault on {}, where the bot runs nothing.", named[0])
    return None


def _run_failures(report: Report, reproducers: Sequence[Reproducer]) -> list[Failure]:
    running = report.running
    if report.topic in _NO_BUG_REPORT:
        return []
    right = [one.call.reference.values for one in reproducers if one.call and one.call.reference]
    shown = (
        Failure(Kind.WRONG, str(Kind.WRONG), step=Step.RUN, got=tuple(map(_abridged, output.got.values())))
        for output in running.outputs
        if output.got and output.passage.by_reporter and output.claim is not Claim.WORKS
        if output.is_a_mismatch or by_result(output.got) not in right
    )
    is_told = other_fault(report.passages) is not Topic.NUMERICS
    without_values = [Failure(Kind.WRONG, "", step=Step.RUN, is_told=is_told)]
    wrong = (list(dict.fromkeys(shown)) or without_values) if running.has_wrong_results else []
    return sorted((*running.faults, *wrong), key=lambda failure: (failure.is_vague, failure.kind is not Kind.WRONG))


def _abridged(tensor: Tensor) -> str:
    return str(replace(tensor, words=tensor.words[:MAX_KEPT], is_cut=tensor.is_cut or len(tensor.words) > MAX_KEPT))
