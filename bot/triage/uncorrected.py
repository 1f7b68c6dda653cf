"""What the issue shows without its author's corrections, for the rules to hold a proof against."""

from dataclasses import replace

from bot.compiler.build import Build
from bot.issue.corrections import Aspect, Correction, correction_of
from bot.issue.issue import Issue
from bot.report.report import Report, read_report
from bot.reproducer.corrected import with_the_corrected_input
from bot.reproducer.inputs import gather
from bot.triage.selection import select_cases
from bot.triage.workbench import Workbench
from bot.verdict.claims import Uncorrected
from bot.verdict.decide import Verdict


def without_the_authors_corrections(issue: Issue, target: Build, bench: Workbench) -> Uncorrected | None:
    """None where the author has corrected nothing."""
    kept = tuple(one for one in issue.corrections if one.by_maintainer)
    if kept == issue.corrections:
        return None

    def judged_with(authors: tuple[Correction, ...]) -> tuple[Report, Verdict]:
        added = tuple(one for one in authors if not correction_of(one.aspect, kept))
        report = read_report(replace(issue, corrections=(*kept, *added)))
        materials = with_the_corrected_input(gather(report, bench.links, bench.settings.triage_unpacked_mb))
        return materials.report, select_cases(materials, target, bench, (), 0).verdict

    report, verdict = judged_with(())
    on_the_way = [case for some in _on_the_way(issue) for case in judged_with(some)[1].cases]
    return Uncorrected(
        () if report.failures_are_borrowed else tuple(report.failures),
        tuple(case.target for case in (*verdict.cases, *on_the_way)),
        tuple(control for case in verdict.cases for control in case.controls),
        verdict.loose_ends,
    )


def _on_the_way(issue: Issue) -> list[tuple[Correction, ...]]:
    """One correction may bring the failure out, and the next swap it for another."""
    own = tuple(one for one in issue.corrections if not one.by_maintainer)
    with_the_first_input = tuple(one for one in own if one.aspect is not Aspect.INPUT)
    steps = (*(one.reproduced_with for one in own), with_the_first_input)
    return [some for some in dict.fromkeys(steps) if some and some != own]
