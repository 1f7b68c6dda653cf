"""Runs an issue's candidate reproducers, and keeps those that turn out to be its cases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from bot.compiler.release import Release
from bot.diagnosis.failure import Failure
from bot.diagnosis.likeness import likeness
from bot.diagnosis.log import operation_in
from bot.note import Note, note
from bot.report.report import Report
from bot.reproducer.inputs import Materials
from bot.reproducer.pairing import pair_up
from bot.reproducer.rebuilding import rebuild, wrapper_checks
from bot.reproducer.reproducer import Reproducer
from bot.status import FAILING, Status
from bot.triage.case import Case, judge
from bot.triage.controls import choose_controls
from bot.triage.trial import Trial
from bot.triage.workbench import Workbench

MAX_CANDIDATES = 8


@dataclass
class Selection:
    cases: list[Case] = field(default_factory=list)  # the one that decides the verdict first
    set_aside: list[Case] = field(default_factory=list)
    untried: int = 0  # inputs presented as failing that the limit on runs left out
    notes: list[Note] = field(default_factory=list)


def select_cases(
    materials: Materials, target: Release, bench: Workbench, flags: Sequence[str], repeat: int
) -> Selection:
    report = materials.report

    def tried(reproducer: Reproducer) -> Case:
        controls = choose_controls(report, reproducer, target, bench.compilers.catalog)
        return judge(Trial(reproducer, report.failures, bench, repeat), target, controls)

    selection, judged = Selection(), list[Case]()
    for reproducer in pair_up(materials, flags):
        if reproducer.doubt and _nothing_left_to_find(judged, report):
            break
        # After one compile that ran into a limit, more of them would hold the worker for an hour.
        if len(judged) == MAX_CANDIDATES or any(
            case.target and case.target.run.limit and not case.target.for_hang for case in judged
        ):
            selection.untried += reproducer.doubt is None
            continue
        judged.append(tried(reproducer))
    selection.cases = _cases(judged, report)
    if all(case.status is Status.NEEDS_REPRODUCER for case in selection.cases):
        rebuilt = [tried(reproducer) for reproducer in rebuild(materials, flags)]
        selection.cases = list(_trusted(rebuilt, report, bench, selection.notes)) or selection.cases
        judged += rebuilt
    selection.cases.sort(key=lambda case: list(Status).index(case.status))
    selection.set_aside = [
        case for case in judged if not any(case.reproducer is kept.reproducer for kept in selection.cases)
    ]
    return selection


def unseen_failures(cases: Sequence[Case], report: Report) -> list[Failure]:
    """The reported failures that no case gave on any release."""
    seen = [run.failure for case in cases for run in case.runs if run.failure]
    return [reported for reported in report.failures if not any(likeness(reported, failure) for failure in seen)]


def _nothing_left_to_find(judged: Sequence[Case], report: Report) -> bool:
    if not report.failures:
        return any(case.status in (*FAILING, Status.FIXED) for case in judged)
    return not unseen_failures(judged, report)


def _cases(judged: Sequence[Case], report: Report) -> list[Case]:
    presented = [case for case in judged if case.reproducer.doubt is None]
    confirmed = [
        case for case in judged if case.shows_the_report or (not report.failures and _fails_somewhere(case, presented))
    ]
    # Reporters show what a pass made of their input, too. That it is invalid says nothing once the input itself ran.
    confirmed = [case for case in confirmed if not _is_invalid_as_given(case)] or confirmed
    if any(case.status is Status.FIXED for case in confirmed):
        # A second bug need not have its error pasted: that it failed then and fails now is enough to rule out "fixed".
        confirmed += [
            case
            for case in presented
            if case not in confirmed
            and case.status in FAILING
            and not _is_invalid_as_given(case)
            and not any(control.compiled for control in case.controls)
        ]
    if confirmed:
        return confirmed
    usable = [case for case in presented if case.status is not Status.NEEDS_REPRODUCER]
    ran = [case for case in usable if case.status is not Status.OUTDATED_REPRODUCER or case is presented[0]]
    return ran or usable or presented[:1]


def _is_invalid_as_given(case: Case) -> bool:
    return all(run.rejected_input for run in case.runs)


def _fails_somewhere(case: Case, presented: Sequence[Case]) -> bool:
    """With no reported error to compare with, any real failure of what the reporter supplied counts."""
    fails = case.status in FAILING or case.witness is not None
    return fails and (case.reproducer.doubt is None or (not presented and not case.reproducer.is_excerpt))


def _trusted(rebuilt: Sequence[Case], report: Report, bench: Workbench, notes: list[Note]) -> Iterator[Case]:
    """The rebuilt inputs that give the reported error, and not through a fault of the wrapper's."""
    for case in rebuilt:
        shown_on = case.witness or case.target
        if not case.shows_the_report or shown_on is None:
            if case.target and case.target.compiled:
                notes.append(
                    note("On its own, the operation in the error compiles, so the failure needs what surrounds it.")
                )
            continue
        good, older = wrapper_checks(case.reproducer.input)
        attempts = [
            Trial(replace(case.reproducer, input=file), (), bench).on(shown_on.release)
            for file in (good, older)
            if file
        ]
        if [bool(attempt and attempt.compiled) for attempt in attempts] not in ([True], [True, False]):
            continue
        if case.status is Status.REPRODUCED or (
            _is_the_inputs_own(report) and case.witness and len(case.controls) == 1
        ):
            yield case
        elif case.status is Status.FIXED:
            notes.append(note(f"On its own, the operation in the error fails on {shown_on.release} and compiles now."))


def _is_the_inputs_own(report: Report) -> bool:
    """An operation that passes made from the input's may be gone while the input still fails."""
    return all(
        operation_in(failure.source_line) in (failure.operation, failure.operator) for failure in report.failures
    )
