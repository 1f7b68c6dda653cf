"""Reads from a report what it says goes wrong, as the `Claims` that `decide` has to account for."""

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
from bot.report.reported_failures import Topic, other_fault
from bot.report.run_commands import claim_about_results
from bot.triage.materials.inputs import Materials
from bot.triage.materials.unread import held_back, untested_links
from bot.triage.scripts.remarks import scripts_held_back, unfinished_scripts
from bot.verdict.evidence import Claims, LooseEnd

MAX_ELEMENTS = 256  # that are kept of a pasted result

_ABOUT_THE_COMPILE = (Topic.COMPILE_FAILURE, Topic.COMPILER_HANG)
_NO_BUG_REPORT = (Topic.REQUEST, Topic.TRACKING, Topic.BUILD, Topic.SPEED)

_SYMPTOM_OF_A_RUN = {
    Kind.WRONG: Symptom.WRONG_RESULT,
    Kind.ERROR: Symptom.RUNTIME_ERROR,
    Kind.CRASH: Symptom.RUNTIME_CRASH,
    Kind.HANG: Symptom.RUNTIME_HANG,
}


def claims_in(materials: Materials, reproducers: Sequence[Reproducer], hang_seconds: float) -> Claims:
    """What the issue says goes wrong, and what it shows that none of the reproducers can cover."""
    report = materials.report
    failures = _reported_failures(report, reproducers)
    is_about_the_compile = report.topic in _ABOUT_THE_COMPILE
    is_about_a_run = any(
        failure.step is Step.RUN or (failure.step is Step.EITHER and not is_about_the_compile) for failure in failures
    )
    says_it_fails, complains = is_about_a_run or is_about_the_compile, _complains(report)
    complaints = [clause.wording for clause in report.clauses if clause.order < 0 or clause.claim is Claim.FAILS]
    cut_off = [*report.cut_off, *materials.cut_off]
    # In a report about a run, each pasted fault is among the failures, and so is no loose end unless no run gives it.
    beyond_reach = _faults_of_their_machine(report) if is_about_a_run else _faults_beyond_the_compile(report)
    return Claims(
        says_it_fails=says_it_fails,
        complains=complains,
        is_about_something_else=not (failures or says_it_fails or complains or report.topic is Topic.UNCLEAR),
        subject=frozenset(stems(" ".join(complaints))),
        failures=tuple(failures),
        failures_are_borrowed=report.failures_are_borrowed,
        out_of_reach=(
            *untested_links(materials),
            *unfinished_scripts(materials),
            *map(LooseEnd, cut_off),
            *beyond_reach,
        ),
        elsewhere=_fault_on_another_device(report, reproducers) if is_about_a_run else None,
        held_back=(*held_back(materials), *scripts_held_back(materials), *cut_off),
        hang_seconds=hang_seconds,
    )


def symptom_of(report: Report, reported: Sequence[Failure], seen: Failure | None) -> Symptom | None:
    """The kind of failure that the issue is about. `seen`, from our own runs, settles what the text leaves open."""
    main = reported[0] if reported and report.topic.may_be_compile_failure else None
    if main is None:
        if report.topic in _ABOUT_THE_COMPILE:
            return Symptom.COMPILE
        of_runs = _failures_of_runs(report, ())
        main = of_runs[0] if of_runs else seen
        return _symptom(main) if main else None

    if main.step is Step.EITHER:
        main = replace(main, step=seen.step if seen else Step.RUN)
    if main.is_vague and report.topic is Topic.COMPILE_FAILURE and not report.running.outputs:
        return Symptom.COMPILE
    return _symptom(main)


def _symptom(failure: Failure) -> Symptom:
    return _SYMPTOM_OF_A_RUN[failure.kind] if failure.step is Step.RUN else Symptom.COMPILE


def _reported_failures(report: Report, reproducers: Sequence[Reproducer]) -> list[Failure]:
    """The failures of the compile, and those of the run. With no way to run the module, only wrong results count."""
    is_run_by_a_script = any(script.runs_the_module for script in report.scripts)
    if not is_run_by_a_script and not any(reproducer.call for reproducer in reproducers):
        of_runs = _failures_of_runs(report, ()) if report.reports_wrong_results else []
        return [*report.failures, *(failure for failure in of_runs if failure.kind is Kind.WRONG)]
    of_runs = _failures_of_runs(report, reproducers)
    names_the_compiler = any(clause.asserts("compiler_fails") for clause in the_reporters(report.clauses))
    if names_the_compiler or any(pasted.is_certain for pasted in report.pasted):
        return [*report.failures, *of_runs]
    if is_run_by_a_script and not report.failures and not of_runs and _complains(report):
        return [Failure(Kind.ERROR, "", step=Step.EITHER, is_described=True)]  # the script fails, at some step

    # Nothing says whose a bare "Segmentation fault" or "it hangs" is.
    bare = [failure for failure in report.failures if failure.is_vague and failure.kind is not Kind.ERROR]
    kinds_of_runs = {failure.kind for failure in of_runs}
    of_either = [replace(failure, step=Step.EITHER) for failure in bare if failure.kind not in kinds_of_runs]
    return [*(failure for failure in report.failures if failure not in bare), *of_either, *of_runs]


def _failures_of_runs(report: Report, reproducers: Sequence[Reproducer]) -> list[Failure]:
    """The faults and wrong results of modules that the issue shows or describes, the most telling first."""
    if report.topic in _NO_BUG_REPORT:
        return []
    failures = list(report.running.faults)
    if report.running.has_wrong_results:
        is_only_described = other_fault(report.passages) is not Topic.NUMERICS
        without_values = Failure(Kind.WRONG, "", step=Step.RUN, is_described=is_only_described)
        failures += list(dict.fromkeys(_wrong_results_shown(report, reproducers))) or [without_values]
    return sorted(failures, key=lambda failure: (failure.is_vague, failure.kind is not Kind.WRONG))


def _wrong_results_shown(report: Report, reproducers: Sequence[Reproducer]) -> Iterator[Failure]:
    calls = [reproducer.call for reproducer in reproducers if reproducer.call]
    right_answers = [call.reference.values for call in calls if call.reference]
    for output in report.running.outputs:
        if not output.got or not output.passage.by_reporter or output.claim is Claim.WORKS:
            continue
        if output.is_a_mismatch or by_result(output.got) not in right_answers:
            yield Failure(Kind.WRONG, str(Kind.WRONG), step=Step.RUN, got=tuple(map(_abridged, output.got.values())))


def _abridged(tensor: Tensor) -> str:
    is_cut = tensor.is_cut or len(tensor.words) > MAX_ELEMENTS
    return str(replace(tensor, words=tensor.words[:MAX_ELEMENTS], is_cut=is_cut))


def _complains(report: Report) -> bool:
    """Whether an issue that does not read as a bug report still says that something fails."""
    if report.topic is Topic.TRACKING:
        return any(clause.order < 0 and clause.asserts("compile_fails") for clause in report.clauses)
    if report.topic not in (Topic.UNCLEAR, Topic.REQUEST):
        return False
    return any(clause.asserts("goes_wrong") or clause.asserts("compile_fails") for clause in report.clauses)


def _fault_on_another_device(report: Report, reproducers: Sequence[Reproducer]) -> Note | None:
    """Says so if the fault is described as being on a device that no command of the issue names."""
    calls = (reproducer.call for reproducer in reproducers if reproducer.call and not reproducer.is_said_right)
    if any(call.obstacle or call.gpu for call in calls):
        return None  # that run answers for it, or is a loose end of its own
    for clause in the_reporters(report.clauses):
        for part in re.split(r", | and | while ", clause.wording):
            device = words("another_machine").search(part)
            if device is None:
                continue
            claim = claim_about_results(part)
            if claim is Claim.NOTHING:
                claim = claim_about_results(clause.wording)
            if claim is Claim.FAILS or clause.order < 0:
                return note("The issue describes a fault on {}, where the bot runs nothing.", device[0])
    return None


def _faults_of_their_machine(report: Report) -> Iterator[LooseEnd]:
    """The pasted errors that come of the reporter's set-up, of which our runs say nothing."""
    for fault in report.running.faults:
        if fault.error == ILLEGAL_INSTRUCTION:
            yield LooseEnd(note("An illegal instruction depends on the reporter's CPU, which the bot lacks."))
        elif is_a_mismatched_runtime(fault.error):
            yield LooseEnd(note("The reported error comes of a runtime and a compiler of different versions."))


def _faults_beyond_the_compile(report: Report) -> Iterator[LooseEnd]:
    if (shown := other_fault(report.passages)) in (Topic.NUMERICS, Topic.RUNTIME):
        yield LooseEnd(note(f"The issue also shows {shown}, and only the compile was run."))
