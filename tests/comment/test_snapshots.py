"""One whole comment for each status and heading, from real compilers. `make snapshots` writes them anew."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from bot.comment.markdown import MAX_LINES, first_screen
from bot.comment.render import render_comment
from bot.followups.bisection import bisect
from bot.followups.findings import Findings
from bot.model.status import Status
from bot.report.issue import Confirmation, Issue
from bot.triage.related import backfill
from tests.support.cases import case_named
from tests.support.compiling import CPU, GOOD_IR, report, triaged
from tests.support.reports import FAILING, FEATURE, FIXED, NO_INPUT, SOLVE_ERROR, SOLVE_IR, fenced, solve

SNAPSHOTS = Path(__file__).parent / "snapshots"


def of(title, body, comments=(), **request):
    return lambda bench: (triaged(bench, replace(report("", comments=comments), title=title, body=body), **request),)


def of_case(name):
    def made(bench):
        with case_named(name).workbench(bench.settings, bench.engine) as own:
            return (case_named(name).triage(own),)

    return made


def of_report(*parts, **more):
    return lambda bench: (triaged(bench, report(*parts, **more)),)


def bisected(made, **changes):
    def with_bisection(bench):
        [triage] = made(bench)
        return triage, Findings(bisection=replace(bisect(triage, bench), **changes))

    return with_bisection


def with_a_duplicate(bench):
    backfill(bench.engine, [Issue("A solve is *not* lowered", FAILING[1], repository="acme/widget", number=101)])
    return (triaged(bench, Issue(*solve("3.9.0"), repository="acme/widget", number=102)),)


def confirmed(bench):
    return (triaged(bench, Issue(*FIXED, "reporter", confirmation=Confirmation("reporter"))),)


COMMENTS = {
    "reproduced": with_a_duplicate,
    "reproduced.regression": bisected(of_case("cuda-bf16-script-with-variables")),
    "reproduced.two-inputs": of_report(
        SOLVE_IR, error=SOLVE_ERROR, more=f"This fails too:\n\n{fenced(SOLVE_IR.replace('@solve', '@other'))}"
    ),
    "reproduced.rewritten": of_case("vulkan-f16-configured"),
    "different-failure": of_case("unfixed-flag-python-call-keeps-f64-without"),
    "fixed": bisected(confirmed),
    "reproducer-fixed": of(*FIXED),
    "reproducer-fixed.in": bisected(of(*FIXED)),
    "reproducer-fixed.by": bisected(of(*FIXED), skipped=("3.1.0rc20241201",)),
    "needs-reproducer": of(*NO_INPUT),
    "needs-reproducer.partly-tested": of(*FIXED, [("reporter", f"And:\n```\nb.mlir:1:1: error: {SOLVE_ERROR}\n```")]),
    "inconclusive": of_report(GOOD_IR, [*CPU, "--iree-hal-executable-object-search-path=/etc"], SOLVE_ERROR, "3.9.0"),
    "inconclusive.partly-tested": of(*FIXED, [("reporter", "```\n[FAILED] result[0]: element 0 differs\n```")]),
    "inconclusive.not-compiled": of(*FAILING, compile=False),
    "not-reproduced": of_report(GOOD_IR, error=SOLVE_ERROR, version="3.9.0"),
    "outdated-reproducer": of_case("cpu-sort-stack-limit-op-changed"),
    "not-applicable": of(*FEATURE),
}


@pytest.mark.slow_for(
    "fixed", "outdated-reproducer", "reproduced.regression", "reproducer-fixed.by", "reproducer-fixed.in"
)
@pytest.mark.parametrize("name", COMMENTS)
def test_the_comment_is_as_kept_and_its_first_screen_is_short(name, bench):
    triage, *findings = COMMENTS[name](bench)
    comment, kept = render_comment(triage, *findings), SNAPSHOTS / f"{name}.md"
    assert triage.status == name.partition(".")[0]
    if os.environ.get("TRIAGE_TEST_WRITE_SNAPSHOTS"):
        kept.write_text(comment)
    assert comment == kept.read_text(), "if the change is meant, run `make snapshots` and read the difference"
    assert len(first_screen(comment)) <= MAX_LINES


def test_each_status_has_a_snapshot_and_each_snapshot_a_test():
    assert {name.partition(".")[0] for name in COMMENTS} == set(Status)
    assert {path.stem for path in SNAPSHOTS.glob("*.md")} == set(COMMENTS)
