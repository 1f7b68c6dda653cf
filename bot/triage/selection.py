"""Puts an issue's reproducers before `decide`, and returns those that turn out to be its cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from bot.diagnosis.failure import Failure
from bot.model.build import Build, start_of_development
from bot.model.reproducer import Reproducer, reported_release
from bot.note import Note
from bot.report.report import Report
from bot.triage.case import Case
from bot.triage.claims import candidate_for, claims_in
from bot.triage.controls import Controls, choose_controls, day_of, named_releases, reported_commit
from bot.triage.gathering import Gathering
from bot.triage.inputs import Materials
from bot.triage.planning import pair_up, rebuild
from bot.triage.trial import Trial
from bot.triage.workbench import Workbench
from bot.verdict import evidence
from bot.verdict.decide import Verdict
from bot.verdict.evidence import Basis, Evidence


@dataclass(frozen=True)
class Selection:
    cases: list[Case]  # the one that decides the verdict first
    set_aside: list[Case]
    notes: list[Note]
    verdict: Verdict
    evidence: Evidence
    reported: tuple[Failure, ...] = ()


def select_cases(
    materials: Materials,
    target: Build,
    bench: Workbench,
    flags: Sequence[str],
    repeat: int,
    is_confirmed: bool = False,
) -> Selection:
    report, catalog = materials.report, bench.compilers.catalog
    reproducers = [*pair_up(materials, flags), *rebuild(materials, flags)]
    commit = report.versions.commit if reproducers and not reported_release(report) else ""
    built = day_of(commit, bench) if commit else None
    if theirs := reported_commit(report, bench) if reproducers else None:
        controls = [Controls((theirs,), Basis.REPORTED) if theirs < target else Controls() for _ in reproducers]
    else:
        controls = [choose_controls(report, reproducer, target, catalog, built) for reproducer in reproducers]
    named = named_releases(report, target, catalog) if reproducers else []
    releases = sorted({target, *named, *(release for some in controls for release in some.releases)})
    builds = {release: evidence.Build(rank, str(release)) for rank, release in enumerate(releases)}
    builds[target] = replace(builds[target], checks_assertions=bench.compilers.get(target).has_assertions)

    claims = replace(
        claims_in(materials, reproducers, bench.hang_seconds),
        newer_build=_newer_build(report, theirs, built, target),
        named_builds=tuple(builds[release] for release in named),
        is_confirmed=is_confirmed,
    )
    candidates = (candidate_for(number, one, controls[number], builds) for number, one in enumerate(reproducers))
    trials = [
        Trial(_with_good_builds(reproducer, (*own.releases, target)), claims.failures, bench, repeat)
        for reproducer, own in zip(reproducers, controls, strict=True)
    ]
    gathering = Gathering(trials, releases, Evidence(builds[target], tuple(candidates)))

    verdict = gathering.verdict(claims)
    cases, set_aside = ([gathering.case(one, claims) for one in some] for some in (verdict.cases, verdict.set_aside))
    return Selection(cases, set_aside, list(verdict.notes), verdict, gathering.evidence, claims.failures)


def _newer_build(report: Report, commit: Build | None, built: date | None, target: Build) -> str:
    """The reporter's build in words, if it is newer than the target. `built` is the day of their commit."""
    if theirs := commit or reported_release(report):
        return str(theirs) if theirs > target else ""
    if built and built > (target.day or built):
        return f"a commit of {built}"
    earliest = start_of_development(report.versions.reported)
    return report.versions.reported.partition("+")[0] if earliest and earliest > target else ""


def _with_good_builds(reproducer: Reproducer, builds: tuple[Build, ...]) -> Reproducer:
    """A command that the reporter calls right was so on their own build, or on one near it."""
    call = reproducer.call
    if not (call and call.reference and call.reference.good) or call.reference.good.builds:
        return reproducer
    reference = replace(call.reference, good=replace(call.reference.good, builds=builds))
    return replace(reproducer, call=replace(call, reference=reference))
