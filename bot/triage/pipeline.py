"""The one way from an issue to its triage. The command line, the webhook and the Action all call it."""

from collections.abc import Iterator
from dataclasses import replace

from bot.compiler.compilers import Target
from bot.compiler.release import parse_release
from bot.diagnosis.backends import backend_in
from bot.diagnosis.failure import Failure
from bot.errors import TriageError
from bot.note import Note, note
from bot.report.issue import Issue
from bot.report.report import MAX_TEXT, Report, is_too_long, read_report
from bot.report.topic import Topic, other_fault
from bot.report.wording import base_name
from bot.reproducer.inputs import Materials, gather
from bot.reproducer.links import Why
from bot.reproducer.reproducer import reported_release
from bot.status import Status
from bot.triage.asks import ASK_FOR_COMMAND, asks_for_comparison, asks_for_reproducer
from bot.triage.case import Case
from bot.triage.description import described
from bot.triage.result import Request, Triage
from bot.triage.selection import Selection, select_cases, unseen_failures
from bot.triage.workbench import Workbench


def triage_issue(issue: Issue, bench: Workbench, request: Request | None = None) -> Triage:
    request = request or Request()
    if request.compiler not in ("nightly", "stable", "reported"):
        bench.compilers.release_named(request.compiler)  # a mistyped version is an error, whatever the issue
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
    if not report.topic.may_be_compile_failure and not _a_link_may_say_otherwise(report):
        return _unjudged(report, Status.NOT_APPLICABLE)
    materials = gather(report, bench.links, bench.settings.triage_unpacked_mb)
    if not materials.report.topic.may_be_compile_failure:
        return _unjudged(materials.report, Status.NOT_APPLICABLE)
    target = _target(request.compiler, materials.report, bench)
    selection = select_cases(materials, target.release, bench, request.flags, request.repeat)
    return described(_concluded(materials, selection, target), materials.report, bench)


def _a_link_may_say_otherwise(report: Report) -> bool:
    """Only the wording speaks against a compile failure, and a linked log may show one."""
    is_form = report.topic is Topic.TRACKING or other_fault(report.passages)
    return not is_form and any(link.passage.by_reporter for link in report.links)


def _target(spec: str, report: Report, bench: Workbench) -> Target:
    if spec != "reported":
        return bench.compilers.target(spec)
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
    )


def _concluded(materials: Materials, selection: Selection, target: Target) -> Triage:
    report, cases = materials.report, selection.cases
    status = cases[0].status if cases else Status.NEEDS_REPRODUCER
    notes, asks = list(selection.notes), list[Note]()
    if report.topic is Topic.UNCLEAR and not any(map(_reporter_saw_it_fail, cases)):
        # Nothing says that the compiler fails, and it was not seen to.
        return _unjudged(report, Status.NOT_APPLICABLE)
    if status in (Status.FIXED, Status.NOT_REPRODUCED, Status.NEEDS_REPRODUCER):
        obstacles = list(_obstacles(materials, selection, status))
        status = Status.INCONCLUSIVE if obstacles else status
        notes += obstacles
    if status in (Status.FIXED, Status.NOT_REPRODUCED):
        notes += _caveats(selection, report, status)
    if status is Status.FIXED and any(
        _is_of_another_input(f, selection, materials) for f in unseen_failures(cases, report)
    ):
        status = Status.NEEDS_REPRODUCER
        notes.insert(0, note(f"What could be run failed as reported and compiles on {target.release}."))
    if status is Status.NEEDS_REPRODUCER:
        asks += asks_for_reproducer(materials, cases)
    elif status is Status.NOT_REPRODUCED:
        asks += [ASK_FOR_COMMAND] * cases[0].reproducer.guessed_target + list(asks_for_comparison(report))
    elif status is Status.OUTDATED_REPRODUCER:
        asks.append(note("A reproducer made with a current release, if the problem is still there."))
    triage = _unjudged(report, status, *dict.fromkeys(notes))
    return replace(triage, target=target, cases=tuple(cases), set_aside=tuple(selection.set_aside), asks=tuple(asks))


def _reporter_saw_it_fail(case: Case) -> bool:
    fails_now = case.target is not None and case.target.failure is not None
    return case.witness is not None or (fails_now and not any(control.compiled for control in case.controls))


def _obstacles(materials: Materials, selection: Selection, status: Status) -> Iterator[Note]:
    """Limits and faults of ours that kept back something which could have changed the verdict."""
    if selection.untried:
        yield note(f"The issue has {selection.untried} more cases than are run for one issue.")
    if status is not Status.FIXED or unseen_failures(selection.cases, materials.report):
        for entry in materials.unfetched:
            if entry.link.passage.by_reporter and entry.reason.why in (Why.TOO_LARGE, Why.FOR_NOW):
                yield note(f"{{}} was not read: {entry.reason}.", entry.link.name)


def _caveats(selection: Selection, report: Report, status: Status) -> Iterator[Note]:
    """What a clean compile leaves untested."""
    if any(case.reproducer.guessed_target for case in selection.cases):
        yield note(
            "No flag of the reporter's picks a target, so {} is a guess.",
            backend_in(selection.cases[0].reproducer.flags),
        )
    if status is Status.FIXED:
        for failure in unseen_failures(selection.cases, report)[:3]:
            yield note("Not tested: the issue also shows {}, which no input here gave.", failure.summary[:200])
        if any(case.reproducer.is_excerpt for case in selection.cases):
            yield note("What was run is someone else's input or a dump, so the reporter's own is not tested.")
        fixed = {case.reproducer.input.digest for case in selection.cases}
        others = (case.reproducer for case in selection.set_aside if case.reproducer.doubt is None)
        if any(other.input.digest not in fixed for other in others):
            yield note("Another input in the issue was not seen to fail as reported; see the runs.")
    if fault := other_fault(report.passages):
        yield note(f"Not tested: the issue also speaks of {fault}, and only the compile was run.")


def _is_of_another_input(failure: Failure, selection: Selection, materials: Materials) -> bool:
    """Whether an error that was never seen belongs to a second input, and not to a variant of one that ran."""
    report, line = materials.report, failure.source_line[:120].encode()
    if line and any(line in case.reproducer.input.content for case in selection.cases):
        return False
    if any(entry.link.passage.by_reporter for entry in materials.unfetched):
        return True
    unseen = unseen_failures(selection.cases, report)
    seen = {base_name(other.file) for other in report.failures if other not in unseen}
    seen |= {case.reproducer.input.name for case in selection.cases}
    # A crash names no file, but its stack dump repeats the command.
    named = {base_name(failure.file)} | {c.input_name for c in report.commands if c.input_name in failure.log}
    return bool(named - seen - {""})
