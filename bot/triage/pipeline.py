"""The one way from an issue to its triage. The command line, the webhook and the Action all call it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.builds.build_names import BuildKind, parse_build
from bot.builds.compilers import Target
from bot.diagnosis.phrases import backend_in
from bot.errors import TriageError
from bot.model.build import parse_release
from bot.model.reproducer import reported_release
from bot.model.status import PASSING, PROVEN, Status
from bot.note import Note, note
from bot.report.issue import Issue
from bot.report.report import MAX_TEXT, Report, is_too_long, material_in, read_report
from bot.report.topic import Topic, other_fault
from bot.triage.asks import asks_for
from bot.triage.case import Case
from bot.triage.claims import symptom_of
from bot.triage.controls import reported_commit
from bot.triage.description import described
from bot.triage.inputs import Materials, gather, with_the_corrected_input
from bot.triage.result import Request, Triage
from bot.triage.selection import Selection, select_cases
from bot.triage.workbench import Workbench


def triage_issue(issue: Issue, bench: Workbench, request: Request | None = None) -> Triage:
    request = request or Request()
    if parse_build(request.compiler).kind is not BuildKind.ALIAS:
        bench.compilers.named(request.compiler)  # a mistyped build is an error, whatever the issue
    if is_too_long(issue):
        reason = note(f"The issue and its comments pass the limit of {MAX_TEXT >> 20} MB of text.")
        return described(
            Triage(issue, Topic.UNCLEAR, Status.INCONCLUSIVE, notes=(reason,)),
            read_report(Issue(issue.title, "")),
            bench,
        )
    report = read_report(issue)
    if not request.compile:
        status = Status.INCONCLUSIVE if report.topic.may_be_compile_failure else Status.NOT_APPLICABLE
        return described(_unjudged(report, status, note("Nothing was compiled, as asked.")), report, bench)
    material = material_in(report)
    is_confirmed = issue.confirmation is not None and issue.confirmation.covers(material)
    materials = with_the_corrected_input(gather(report, bench.links, bench.settings.triage_unpacked_mb))
    report = materials.report
    if not materials.inputs and not report.topic.may_be_compile_failure:
        return _unjudged(report, Status.NOT_APPLICABLE)  # with nothing to run, no compiler need be installed
    bench.owners.start_reading()
    target = target_named(request.compiler, report, bench)
    selection = select_cases(materials, target.release, bench, request.flags, request.repeat, is_confirmed)
    return described(replace(_concluded(materials, selection, target), material=material), report, bench)


def target_named(spec: str, report: Report, bench: Workbench) -> Target:
    name = parse_build(spec)
    if (spec := name.value if name.kind is BuildKind.ALIAS else spec) != "reported":
        return bench.compilers.target(spec)
    if commit := reported_commit(report, bench):
        return Target(commit)
    if release := reported_release(report):
        return bench.compilers.target(release.version)
    raise TriageError("the issue names no version of the compiler, so there is no `reported` one to use")


def _unjudged(report: Report, status: Status, *notes: Note) -> Triage:
    return Triage(
        report.issue,
        report.topic,
        status,
        reported_release=reported_release(report),
        good_release=parse_release(report.versions.good),
        reported=tuple(report.failures) if status is not Status.NOT_APPLICABLE else (),
        notes=notes,
        symptom=symptom_of(report, report.failures, None),
    )


def _concluded(materials: Materials, selection: Selection, target: Target) -> Triage:
    verdict, cases = selection.verdict, tuple(selection.cases)
    notes = dict.fromkeys((*selection.notes, *_caveats(cases, materials.report, verdict.status)))
    triage = replace(_unjudged(materials.report, verdict.status), evidence=selection.evidence, rule=verdict.rule)
    spoken_of = cases[:1] if verdict.status is not Status.NOT_APPLICABLE else ()
    seen = (attempt.failure for case in spoken_of for attempt in (case.target, case.witness) if attempt)
    triage = replace(triage, symptom=symptom_of(materials.report, selection.reported, next(filter(None, seen), None)))
    if verdict.status is Status.NOT_APPLICABLE:
        why = (case.reason for case in cases[:1] if case.reason and case.status is Status.NOT_APPLICABLE)
        return replace(triage, set_aside=(*cases, *selection.set_aside), notes=tuple(why))
    return replace(
        triage,
        target=target,
        reported=selection.reported,
        cases=cases,
        set_aside=tuple(selection.set_aside),
        notes=tuple(notes),
        loose_ends=tuple(loose_end.what for loose_end in verdict.loose_ends),
        asks=tuple(dict.fromkeys(asks_for(verdict, materials, cases))),
    )


def _caveats(cases: Sequence[Case], report: Report, status: Status) -> Iterator[Note]:
    """What a clean compile leaves untested."""
    yield from (case.finding for case in cases if case.finding and case.status is not Status.REPRODUCER_FIXED)
    if status not in PASSING:
        return
    yield from (case.target.unchecked for case in cases[:1] if case.target and case.target.unchecked)
    for attempt in (case.target for case in cases if case.target):
        if attempt.rounding and attempt.fails_its_own_check:
            yield attempt.rounding
    if cases[0].reproducer.guessed_target:
        yield note("No flag of the reporter's picks a target, so {} is a guess.", backend_in(cases[0].reproducer.flags))
    if status in PROVEN and all(case.reproducer.is_excerpt for case in cases):
        yield note("What was run is a dump or someone else's input, which gives the reporter's error.")
    if (fault := other_fault(report.passages)) and not (cases[0].target and cases[0].target.module):
        yield note(f"The issue also speaks of {fault}, and only the compile was run.")
