"""The one way from an issue to its triage. The command line, the webhook and the Action all call it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.compiler.compilers import Target
from bot.compiler.release import Release, parse_release
from bot.diagnosis.backends import backend_in
from bot.errors import TriageError
from bot.note import Note, note
from bot.report.issue import Issue
from bot.report.report import MAX_TEXT, Report, is_too_long, read_report
from bot.report.topic import Topic, other_fault
from bot.reproducer.inputs import Materials, gather
from bot.reproducer.pairing import pair_up
from bot.reproducer.rebuilding import rebuild
from bot.reproducer.reproducer import Reproducer, reported_release
from bot.status import Status
from bot.triage.asks import asks_for
from bot.triage.case import Case
from bot.triage.claims import candidate_for, claims_in, quoted
from bot.triage.controls import choose_controls, failing_releases
from bot.triage.description import described
from bot.triage.gathering import Gathering
from bot.triage.result import Request, Triage
from bot.triage.trial import Trial
from bot.triage.workbench import Workbench
from bot.verdict.claims import FailsOn
from bot.verdict.evidence import Build, Evidence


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
    materials = gather(report, bench.links, bench.settings.triage_unpacked_mb)
    report = materials.report
    reproducers = [*pair_up(materials, request.flags), *rebuild(materials, request.flags)]
    if not reproducers and not report.topic.may_be_compile_failure:
        return _unjudged(report, Status.NOT_APPLICABLE)  # with nothing to run, no compiler need be installed
    target = _target(request.compiler, report, bench)
    return described(_judged(materials, reproducers, target, bench, request.repeat), report, bench)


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


def _judged(
    materials: Materials, reproducers: Sequence[Reproducer], target: Target, bench: Workbench, repeat: int
) -> Triage:
    report, catalog, settings = materials.report, bench.compilers.catalog, bench.settings
    controls = [choose_controls(report, reproducer, target.release, catalog) for reproducer in reproducers]
    failing = failing_releases(report, target.release, catalog) if reproducers else {}
    builds = _ranked({target.release, *failing, *(release for some in controls for release in some.releases)})
    fails_on = [FailsOn(quoted(words), builds[release]) for release, words in failing.items()]
    hang_seconds = min(settings.triage_hang_seconds, settings.triage_compile_seconds)
    claims = claims_in(materials, reproducers, fails_on, target.release, hang_seconds)
    candidates = (candidate_for(number, one, controls[number], builds) for number, one in enumerate(reproducers))
    gathering = Gathering(
        [Trial(reproducer, report.failures, bench, repeat) for reproducer in reproducers],
        {build: release for release, build in builds.items()},
        Evidence(builds[target.release], tuple(candidates)),
    )

    verdict = gathering.verdict(claims)
    cases, set_aside = (
        tuple(gathering.case(one, claims) for one in some) for some in (verdict.cases, verdict.set_aside)
    )
    notes = dict.fromkeys((*verdict.notes, *_caveats(cases, report, verdict.status)))
    triage = replace(_unjudged(report, verdict.status, *notes), evidence=gathering.evidence, rule=verdict.rule)
    if verdict.status is Status.NOT_APPLICABLE:
        return replace(triage, notes=(), set_aside=(*cases, *set_aside))
    return replace(
        triage,
        target=target,
        cases=cases,
        set_aside=set_aside,
        loose_ends=tuple(loose_end.what for loose_end in verdict.loose_ends),
        asks=tuple(dict.fromkeys(asks_for(verdict, materials, cases))),
    )


def _ranked(releases: set[Release]) -> dict[Release, Build]:
    return {release: Build(rank, str(release)) for rank, release in enumerate(sorted(releases))}


def _caveats(cases: Sequence[Case], report: Report, status: Status) -> Iterator[Note]:
    """What a clean compile leaves untested."""
    if status not in (Status.FIXED, Status.NOT_REPRODUCED):
        return
    if cases[0].reproducer.guessed_target:
        yield note("No flag of the reporter's picks a target, so {} is a guess.", backend_in(cases[0].reproducer.flags))
    if status is Status.FIXED and all(case.reproducer.is_excerpt for case in cases):
        yield note("What was run is a dump or someone else's input, which gives the reporter's error.")
    if fault := other_fault(report.passages):
        yield note(f"Not tested: the issue also speaks of {fault}, and only the compile was run.")
