"""One whole comment for each status and heading, from real compilers. `make snapshots` writes them anew."""

from dataclasses import replace

import pytest

from bot.comment.markdown import MAX_LINES, first_screen
from bot.comment.render import render_comment
from bot.followups.bisection import bisect
from bot.followups.findings import Findings
from bot.github.searches import with_all_that_is_wanted
from bot.model.status import Status
from bot.report.issue import Confirmation, Issue
from bot.triage.related import backfill
from tests.support.cases import case_named
from tests.support.compiling import CPU, GOOD_IR, report, triaged
from tests.support.reports import CODEGEN, FAILING, FEATURE, FIXED, NO_INPUT, SOLVE_ERROR, SOLVE_IR, fenced, solve
from tests.support.runs import POWER_CALL, POWER_IR, run_report
from tests.support.snapshots import SNAPSHOTS, assert_is_as_kept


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


def followed_up(made):
    def with_findings(bench):
        [triage] = made(bench)
        return triage, with_all_that_is_wanted(triage, bench, Findings())

    return with_findings


def confirmed(bench):
    return (triaged(bench, Issue(*FIXED, "reporter", confirmation=Confirmation("reporter"))),)


COMMENTS = {
    "reproduced": with_a_duplicate,
    "reproduced.regression": bisected(of_case("cuda-bf16-script-with-variables")),
    "reproduced.two-inputs": of_report(
        SOLVE_IR, error=SOLVE_ERROR, more=f"This fails too:\n\n{fenced(SOLVE_IR.replace('@solve', '@other'))}"
    ),
    "reproduced.rewritten": of_case("vulkan-f16-configured"),
    "reproduced.may-be-intended": bisected(of_case("fft2d-regression-unfenced")),
    "reproduced.script": of_case("python-script-builds-model"),
    "reproduced.unread-link": of(*FAILING, [("reporter", "The whole model is at https://example.org/whole.mlir")]),
    "reproduced.wrong-result": lambda bench: (triaged(bench, run_report(POWER_IR, POWER_CALL)),),
    "reproduced.followed-up": followed_up(of(*CODEGEN)),
    "needs-reproducer.script": of_case("script-downloads-a-model"),
    "needs-reproducer.unread-link": of(NO_INPUT[0], f"{NO_INPUT[1]}\nThe input: https://example.org/model.mlir"),
    "inconclusive.gpu": of_case("hip-only-wrong-row-max"),
    "not-applicable.wrong-shape": of_case("reporter-passes-wrong-shape"),
    "not-applicable.rounding": of_case("rounding-passes-since-tolerance-changed"),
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
    "fixed",
    "outdated-reproducer",
    "reproduced.regression",
    "reproducer-fixed.by",
    "reproducer-fixed.in",
    "reproduced.script",
    "reproduced.may-be-intended",
    "reproduced.wrong-result",
    "reproduced.followed-up",
    "inconclusive.gpu",
    "not-applicable.wrong-shape",
    "not-applicable.rounding",
    "needs-reproducer.script",
)
@pytest.mark.parametrize("name", COMMENTS)
def test_the_comment_is_as_kept_and_its_first_screen_is_short(name, bench):
    triage, *findings = COMMENTS[name](bench)
    comment = render_comment(triage, *findings)
    assert triage.status == name.partition(".")[0]
    assert_is_as_kept(comment, f"{name}.md")
    assert len(first_screen(comment)) <= MAX_LINES


def test_each_status_has_a_snapshot_and_each_snapshot_a_test():
    assert {name.partition(".")[0] for name in COMMENTS} == set(Status)
    assert {path.stem for path in SNAPSHOTS.glob("*.md")} == set(COMMENTS)
