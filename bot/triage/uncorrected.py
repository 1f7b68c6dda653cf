"""What the issue shows without its author's corrections, for the rules to hold a proof against."""

from dataclasses import replace

from bot.compiler.build import Build
from bot.report.issue import Issue
from bot.report.report import read_report
from bot.reproducer.corrected import with_the_corrected_input
from bot.reproducer.inputs import gather
from bot.triage.selection import select_cases
from bot.triage.workbench import Workbench
from bot.verdict.claims import Uncorrected


def without_the_authors_corrections(issue: Issue, target: Build, bench: Workbench) -> Uncorrected | None:
    """None where the author has corrected nothing."""
    kept = tuple(one for one in issue.corrections if one.by_maintainer)
    if kept == issue.corrections:
        return None
    report = read_report(replace(issue, corrections=kept))
    materials = with_the_corrected_input(gather(report, bench.links, bench.settings.triage_unpacked_mb))
    cases = select_cases(materials, target, bench, (), 0).verdict.cases
    return Uncorrected(
        () if materials.report.failures_are_borrowed else tuple(materials.report.failures),
        tuple(case.target for case in cases),
        tuple(control for case in cases for control in case.controls),
    )
