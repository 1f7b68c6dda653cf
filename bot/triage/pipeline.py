"""The one way from an issue to its triage. The command line, the webhook and the Action all call it."""

from collections.abc import Iterator
from dataclasses import replace

from bot.builds.build_names import BuildKind, parse_build
from bot.builds.compilers import Target
from bot.diagnosis.phrases import backend_in
from bot.errors import TriageError
from bot.model.build import parse_release
from bot.model.reproducer import reported_release
from bot.model.status import PASSING, Status
from bot.model.triage import Request, Triage
from bot.note import Note, note
from bot.report.issue import Issue
from bot.report.report import MAX_TEXT, Report, is_too_long, material_in, read_report
from bot.report.reported_failures import Topic, other_fault
from bot.repository_config import Links
from bot.triage.asks import asks_for, offer_of_check
from bot.triage.description import described
from bot.triage.gathering import gather_and_decide
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.inputs import Materials, with_the_corrected_input
from bot.triage.materials.tuning_specs import with_specs_as_files
from bot.triage.materials.unread import with_unread_links
from bot.triage.planning.claims import claims_in, symptom_of
from bot.triage.planning.controls import (
    ReportersBuild,
    named_releases,
    newer_version_named,
    reported_commit,
    with_controls,
)
from bot.triage.planning.gpu_consent import with_consent
from bot.triage.planning.rebuilding import rebuild
from bot.triage.planning.reproducers import pair_up
from bot.triage.printed_output import with_the_output_compared
from bot.triage.runner import Runner
from bot.triage.scripts.remarks import notes_on_scripts, with_the_scripts_run
from bot.triage.workbench import Workbench
from bot.verdict.evidence import Evidence


def triage_issue(issue: Issue, bench: Workbench, request: Request | None = None) -> Triage:
    """Read an issue, fetch its inputs, run them, decide its status, and describe its failure."""
    request = request or Request()
    if parse_build(request.compiler).kind is not BuildKind.ALIAS:
        bench.compilers.named(request.compiler)  # a mistyped build is an error, whatever the issue
    if is_too_long(issue):
        reason = note(f"The issue and its comments pass the limit of {MAX_TEXT >> 20} MB of text.")
        return described(Triage(issue, Topic.UNCLEAR, notes=(reason,)), read_report(Issue(issue.title, "")), bench)

    report = read_report(issue)
    if not request.compile:
        triage = _as_read(report) if report.topic.may_be_compile_failure else _not_applicable(report)
        return described(
            replace(triage, notes=(note("The bot was started with {}, so it only read the text.", "--no-compile"),)),
            report,
            bench,
        )

    materials = with_the_corrected_input(collect_materials(report, bench.links, bench.settings.triage_unpacked_mb))
    materials = with_specs_as_files(materials)
    may_be_a_bug = materials.report.topic.may_be_compile_failure or materials.report.reports_wrong_results
    if not materials.inputs and not materials.report.scripts and not may_be_a_bug:
        # With nothing to run, no compiler need be installed.
        return with_unread_links(_not_applicable(materials.report), materials)

    bench.owners.start_reading()
    target = target_named(request.compiler, materials.report, bench)
    if materials.report.scripts:
        from bot.triage.scripts.inputs import with_scripts_run  # most issues have no script

        materials = with_scripts_run(materials, target.release, bench)
    undecided = replace(_as_read(materials.report), material=material_in(report))
    triage = with_the_output_compared(_run_and_decide(undecided, materials, target, request, bench), bench)
    triage = with_unread_links(_with_remarks(triage, materials, bench.config.links), materials)
    return described(triage, materials.report, bench)


def target_named(spec: str, report: Report, bench: Workbench) -> Target:
    """The build that a name stands for. `reported` is the one that the issue names."""
    name = parse_build(spec)
    if name.kind is BuildKind.ALIAS:
        spec = name.value
    if spec != "reported":
        return bench.compilers.target(spec)
    if commit := reported_commit(report, bench):
        return Target(commit)
    if release := reported_release(report):
        return bench.compilers.target(release.version)
    raise TriageError("the issue names no version of the compiler, so there is no `reported` one to use")


def _as_read(report: Report) -> Triage:
    """A triage with only what the issue's text says."""
    return Triage(
        report.issue,
        report.topic,
        reported_release=reported_release(report),
        good_release=parse_release(report.versions.good),
        reported=tuple(report.failures),
        symptom=symptom_of(report, report.failures, None),
    )


def _not_applicable(report: Report) -> Triage:
    return replace(_as_read(report), status=Status.NOT_APPLICABLE, reported=())


def _run_and_decide(
    undecided: Triage, materials: Materials, target: Target, request: Request, bench: Workbench
) -> Triage:
    """Plan the reproducers and their controls, state the claims, and run what the rules ask for."""
    report, catalog, build = materials.report, bench.compilers.catalog, target.release

    planned = [*pair_up(materials, request.flags), *rebuild(materials, request.flags)]
    planned = with_consent(planned, report.issue, bench)
    planned = [with_the_scripts_run(reproducer, materials) for reproducer in planned]
    # Finding the reporter's build may ask GitHub and install it, which is of no use with nothing to run.
    theirs = ReportersBuild.look_up(report, bench) if planned else ReportersBuild(report)
    reproducers = tuple(planned)
    if request.compare:
        reproducers = tuple(with_controls(reproducer, theirs, build, catalog) for reproducer in planned)

    confirmation = report.issue.confirmation
    claims = replace(
        claims_in(materials, reproducers, bench.hang_seconds),
        newer_build=theirs.name_if_newer_than(build),
        named_builds=tuple(named_releases(report, build, catalog)) if planned else (),
        is_confirmed=confirmation is not None and confirmation.covers(undecided.material),
    )
    undecided = replace(undecided, build=build, fallback=target.fallback, reported=claims.failures)
    evidence = Evidence(build, reproducers, bench.compilers.get(build).has_assertions)
    return gather_and_decide(undecided, claims, evidence, Runner(bench, claims.failures, request.repeat))


def _with_remarks(triage: Triage, materials: Materials, links: Links) -> Triage:
    """A decided triage with its symptom, what a reader must know beside the status, and what to ask the reporter."""
    report, case = materials.report, triage.case
    if triage.status is Status.NOT_APPLICABLE:
        # Nothing is claimed of any build, so all that was run is only listed.
        reason = case.reason if case and case.status is Status.NOT_APPLICABLE else None
        return replace(
            triage,
            symptom=symptom_of(report, triage.reported, None),
            build=None,
            fallback=None,
            reported=(),
            cases=(),
            other_cases=triage.all_cases,
            notes=(reason,) if reason else (),
        )

    attempts = (triage.current, triage.failing_control)
    seen = next((attempt.failure for attempt in attempts if attempt and attempt.failure), None)
    triage = replace(triage, symptom=symptom_of(report, triage.reported, seen))
    remarks = (*materials.remarks, *notes_on_scripts(triage, materials), *_caveats(triage, report))
    asks = (*asks_for(triage, materials), *offer_of_check(triage, links))
    return replace(
        triage,
        notes=tuple(dict.fromkeys((*triage.notes, *remarks))),
        asks=triage.asks if triage.loose_ends else tuple(dict.fromkeys(asks)),
    )


def _caveats(triage: Triage, report: Report) -> Iterator[Note]:
    """What further runs showed, and what a clean compile leaves untested."""
    for case in triage.cases:
        if case.second_opinion and not case.has_a_proof:
            yield case.second_opinion
    if triage.status not in PASSING:
        return

    first = triage.cases[0]
    if first.attempt.unchecked:
        yield first.attempt.unchecked
    for case in triage.cases:
        if case.attempt.rounding and case.attempt.fails_its_own_check:
            yield case.attempt.rounding
    if triage.is_proven and (newer := newer_version_named(report, first.attempt.build)):
        yield note(f"The issue also names {{}}, which is newer than {first.attempt.build} and was not tested.", newer)
    if first.reproducer.guessed_target:
        yield note("No flag of the reporter's picks a target, so {} is a guess.", backend_in(first.reproducer.flags))
    if triage.is_proven and all(case.reproducer.provenance.is_excerpt for case in triage.cases):
        yield note("What was run is a dump or someone else's input, which gives the reporter's error.")
    if (fault := other_fault(report.passages)) and not first.attempt.module:
        yield note(f"The issue also speaks of {fault}, and only the compile was run.")
