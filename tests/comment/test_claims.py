"""Each sentence is a measurement, a guess that is marked as one, or a question."""

import pytest

from bot.comment.render import render_comment
from bot.report.issue import Issue
from bot.triage.materials.fetching import Folder
from bot.triage.workbench import Workbench
from tests.support.compiling import CPU, GOOD_IR, report, triaged
from tests.support.reports import FAILING, NO_INPUT, SOLVE_IR
from tests.support.runs import run_report

INVALID_IR = GOOD_IR.replace("%x: tensor<4xf32>", "%x: tensor<4xi32>")
INVALID = "use of value '%x' expects different type than prior uses: 'tensor<4xf32>' vs 'tensor<4xi32>'"
SPEC = """\
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.match.operation_name %root ["linalg.matmul"] : !transform.any_op
    transform.yield
  }
}
"""
SQUARE_IR = """\
func.func @square(%a: tensor<3xi32>) -> tensor<3xi32> {
  %s = arith.muli %a, %a : tensor<3xi32>
  return %s : tensor<3xi32>
}
"""


def test_invalid_ir_is_called_that(bench):
    comment = render_comment(triaged(bench, report(INVALID_IR, error=INVALID, version="3.9.0")))
    assert "No release that was tried accepts the input as valid IR (3.9.0, 3.14.0)." in comment
    assert "decide whether the IR is invalid" in comment and "/reduce" not in comment


@pytest.mark.slow
def test_a_failure_that_needs_the_reporters_spec_says_that_it_compiles_without(settings, engine, tmp_path):
    (tmp_path / "spec.mlir").write_text(SPEC)
    flag = "--iree-preprocessing-transform-spec-filename=spec.mlir"
    issue = report(GOOD_IR, [*CPU, flag], "wrong operation name", more="[spec.mlir](https://example.org/spec.mlir)")
    with Workbench(settings, engine, links=Folder(tmp_path, settings)) as bench:
        triage = triaged(bench, issue)
    assert triage.is_failing and f"On 3.14.0 it compiles without `{flag}`." in render_comment(triage)


def test_the_bots_comparison_does_not_overrule_a_failure_that_it_cannot_explain(bench):
    triage = triaged(bench, run_report(SQUARE_IR, ("--input=3xi32=2,3,4", "--expected_output=3xsi32=4,9,16")))
    comment = render_comment(triage)
    assert triage.status == "reproduced" and "metadata is 3xi32" in comment and "rounding" not in comment


def test_it_explains_a_failure_of_the_reporters_check_by_the_size_of_the_difference(bench):
    triage = triaged(bench, run_report(GOOD_IR, ("--input=4xf32=1000", "--expected_output=4xf32=2000.125")), "3.9.0")
    comment = render_comment(triage)
    assert triage.status == "not-applicable" and "by at most 0.12" in comment
    assert "The command's own `--expected_output` still fails." in comment


def test_a_crash_that_no_run_gave_is_not_said_to_be_gone(bench):
    crash = "```\n$ iree-compile input.mlir\nSegmentation fault (core dumped)\n```"
    triage = triaged(bench, report(SOLVE_IR, more=crash))
    assert triage.status == "different-failure" and "no longer crashes" not in render_comment(triage)


def test_a_component_is_a_guess_unless_a_run_failed_there(bench):
    assert "**Component (a guess):** `integrations/stablehlo`" in render_comment(triaged(bench, Issue(*NO_INPUT)))
    assert "**Fails in:** pass `iree-stablehlo-to-" in render_comment(triaged(bench, Issue(*FAILING)))


def test_only_the_newer_of_two_copies_is_told_to_close(direct, widget):
    older, newer = widget.open(*FAILING), widget.open(*FAILING)
    older.comment("/retest")
    direct.settle()
    assert "Close this as a duplicate" in newer.reports[0] and "perhaps a duplicate" in newer.reports[0]
    assert "**Related:** [2]" in older.reports[0] and "duplicate" not in older.reports[0]
