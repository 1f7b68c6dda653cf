"""What a report says goes wrong, as the plain values that `decide` reads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.phrases import stems
from bot.diagnosis.runtime_log import ILLEGAL_INSTRUCTION, Tensor, is_a_mismatched_runtime
from bot.execution.references import by_result
from bot.model.reproducer import Reproducer
from bot.model.triage import Symptom
from bot.note import Note, note
from bot.report.prose import Claim, the_reporters, words
from bot.report.report import Report
from bot.report.run_commands import claim_about_results
from bot.report.topic import Topic, other_fault
from bot.triage.archives import Why
from bot.triage.inputs import Materials
from bot.verdict.evidence import Claims, LooseEnd

MAX_KEPT = 256  # elements of a pasted result

_NO_BUG_REPORT = (Topic.REQUEST, Topic.TRACKING, Topic.BUILD, Topic.SPEED)

_OURS = (Why.TOO_LARGE, Why.FOR_NOW)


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
            said = claim_about_results(part)
            is_blamed = said is Claim.FAILS or (
                said is Claim.NOTHING and claim_about_results(clause.wording) is Claim.FAILS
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


def claims_in(materials: Materials, reproducers: Sequence[Reproducer], hang_seconds: float) -> Claims:
    report = materials.report
    complaints = (clause.wording for clause in report.clauses if clause.order < 0 or clause.claim is Claim.FAILS)
    failures = reported_failures(report, reproducers)
    # What is said of the run is then among the failures, each of which a run must give.
    is_of_the_compile = report.topic in (Topic.COMPILE_FAILURE, Topic.COMPILER_HANG)
    is_run = any(one.step is Step.RUN or (one.step is Step.EITHER and not is_of_the_compile) for one in failures)
    beyond = beyond_this_machine(report) if is_run else _beyond_the_compile(report)
    says_it_fails, complains = is_run or is_of_the_compile, _complains(report)
    cut_off = [*report.cut_off, *materials.cut_off]
    return Claims(
        says_it_fails=says_it_fails,
        complains=complains,
        is_about_something_else=not (failures or says_it_fails or complains or report.topic is Topic.UNCLEAR),
        subject=frozenset(stems(" ".join(complaints))),
        failures=tuple(failures),
        failures_are_borrowed=report.failures_are_borrowed,
        out_of_reach=(*_unread_links(materials), *map(LooseEnd, cut_off), *beyond),
        elsewhere=another_machine(report, reproducers) if is_run else None,
        held_back=(*_held_back(materials), *cut_off),
        hang_seconds=hang_seconds,
    )


def _held_back(materials: Materials) -> Iterator[Note]:
    for entry in materials.unfetched:
        if entry.link.passage.is_trusted and entry.reason.why in _OURS:
            yield note(f"{{}} was not read: {entry.reason}.", entry.link.name)


def _complains(report: Report) -> bool:
    if report.topic is Topic.TRACKING:
        return any(clause.order < 0 and clause.asserts("compile_fails") for clause in report.clauses)
    told = (clause.asserts("goes_wrong") or clause.asserts("compile_fails") for clause in report.clauses)
    return report.topic in (Topic.UNCLEAR, Topic.REQUEST) and any(told)


def _unread_links(materials: Materials) -> Iterator[LooseEnd]:
    """The reporter's inputs that could not be fetched, and what a limit kept back of theirs or a maintainer's."""
    unread = [(entry.link, str(entry.reason), entry.reason.why) for entry in materials.unfetched]
    unread += [(link, "it holds nothing that the compiler reads", Why.EMPTY) for link in materials.unusable]
    supplied = {name for input in materials.inputs if input.passage.is_trusted for name in input.names}
    for link, reason, why in unread:
        name = link.name or link.url
        is_missing = link.may_be_an_input and not {name, name.removesuffix(".txt")} & supplied
        if why is Why.TOO_LARGE and link.passage.is_trusted and (is_missing or not link.is_a_model_or_script):
            yield LooseEnd(note(f"{{}} was not read: {reason}.", name))
        elif link.passage.by_reporter and is_missing:
            ask = None if why in _OURS else note("{}, attached as a zip.", name)
            yield LooseEnd(note(f"{{}} was not run: {reason}.", name), ask)


def _beyond_the_compile(report: Report) -> Iterator[LooseEnd]:
    if (shown := other_fault(report.passages)) in (Topic.NUMERICS, Topic.RUNTIME):
        yield LooseEnd(note(f"The issue also shows {shown}, and only the compile was run."))
