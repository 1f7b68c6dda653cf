"""Regression tests, written on the real compiler and run under the real lit."""

import re

import pytest

from bot.errors import TriageError
from bot.followups.deadline import Watcher
from bot.followups.regression_test import bisection_for_test, write_test
from bot.model.attempt import Outcome
from bot.model.build import Release
from bot.model.triage import Request
from bot.triage.pipeline import triage_issue
from tests.support.cases import case_named
from tests.support.compiling import GOOD_IR, NEWEST, report, triaged
from tests.support.lit import run_lit
from tests.support.reports import CODEGEN, FAILING, PADDING_ERROR, PADDING_IR, SOLVE_ERROR, SOLVE_IR


def under_lit(text, bench, version):
    return run_lit(text, bench.compilers.get(Release(version)))


def test_a_failure_is_cut_down_to_one_pass_in_irees_style(bench):
    test = write_test(triaged(bench, report(SOLVE_IR, error=SOLVE_ERROR)), bench)

    assert test.argv[0] == "iree-opt" and test.failing_pass in test.text and test.folder.endswith("/test")
    assert test.text.startswith("// RUN: iree-opt --split-input-file") and "// CHECK-LABEL: @" in test.text
    assert not re.search(r"loc\(|%arg\d|%\d", test.text)
    ran = under_lit(test.text, bench, NEWEST)
    assert not ran.passed and SOLVE_ERROR in ran.output


@pytest.mark.slow
def test_a_regressions_test_passes_on_the_last_good_release_and_fails_on_the_first_bad(bench):
    triage = case_named("fft2d-regression-unfenced").triage(bench)
    found = bisection_for_test(triage, bench)

    test = write_test(triage, bench, found)

    assert under_lit(test.text, bench, found.before).passed
    assert not under_lit(test.text, bench, found.first_bad).passed
    assert found.before in test.seen(Outcome.PASSES) and NEWEST in test.seen(Outcome.FAILS)


@pytest.mark.slow
def test_a_fixs_test_passes_on_the_target_also_when_it_is_appended(bench):
    test = write_test(triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0")), bench)
    case = test.text.partition("\n\n")[2]

    assert PADDING_ERROR in under_lit(test.text, bench, "3.0.0").output
    assert under_lit(test.text, bench, NEWEST).passed
    assert under_lit(f"{test.text}\n// -----\n\n{case}", bench, NEWEST).passed


@pytest.mark.slow
def test_a_pass_that_reports_the_error_and_goes_on_is_the_one_that_is_tested(bench):
    test = write_test(case_named("scatter-variadic-details-crlf").triage(bench), bench)

    assert test.argv[0] == "iree-opt" and test.failing_pass == "iree-stablehlo-to-linalg-ext"
    assert not under_lit(test.text, bench, NEWEST).passed


@pytest.mark.slow
def test_on_an_older_release_the_checks_come_from_the_release_with_the_fix(bench):
    triage = triage_issue(report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"), bench, Request("3.0.0"))

    test = write_test(triage, bench, may_search=True)

    assert "CHECK: vm.cast.si64.f32" in test.text and test.seen(Outcome.PASSES) == ("3.1.0", NEWEST)
    assert not under_lit(test.text, bench, "3.0.0").passed and under_lit(test.text, bench, "3.1.0").passed


@pytest.mark.slow
def test_with_no_passing_build_the_label_outlasts_a_pass_that_renames_the_function(bench):
    """A matmul whose K is not zero stands in for the fix."""
    test = write_test(case_named("zero-k-sigfpe-details").triage(bench), bench)

    assert not under_lit(test.text, bench, NEWEST).passed
    assert under_lit(test.text.replace("x0x", "x5x").replace("<0x", "<5x"), bench, NEWEST).passed
    assert test.can_append and test.existing_file.endswith("Flow/Transforms/test/annotate_dispatches.mlir")


@pytest.mark.parametrize("stage", ["Looking for the one pass", "Best so far", "Writing"])
@pytest.mark.slow_for("Looking for the one pass", "Writing")
def test_ctrl_c_at_any_stage_still_gives_a_test_that_fails(bench, stage):
    def show(progress):
        if stage in progress:
            raise KeyboardInterrupt

    test = write_test(triaged(bench, report(SOLVE_IR, error=SOLVE_ERROR)), bench, watcher=Watcher(show))

    assert test.was_interrupted and SOLVE_ERROR in under_lit(test.text, bench, NEWEST).output


def test_the_input_cannot_add_a_run_line(bench, tmp_path):
    attribute = f'attributes {{note = "RUN: touch {tmp_path}/ran"}}'
    ir = f"// RUN: touch {tmp_path}/ran\n" + SOLVE_IR.replace(" {\n", f" {attribute} {{\n", 1)

    test = write_test(triaged(bench, report(ir, error=SOLVE_ERROR)), bench)

    assert SOLVE_ERROR in under_lit(test.text, bench, NEWEST).output and not (tmp_path / "ran").exists()


def test_without_a_failing_compile_there_is_nothing_to_test(bench):
    with pytest.raises(TriageError, match="nothing to test: the verdict is not-reproduced"):
        write_test(triaged(bench, report(GOOD_IR)), bench)


def test_the_command_writes_the_file_and_says_where_it_belongs(command, tmp_path):
    (tmp_path / "issue.md").write_text("\n\n".join(FAILING))

    ran = command("test", tmp_path / "issue.md", "--compiler", NEWEST, "--no-bisect", "-o", tmp_path / "t.mlir")

    assert ran.exit_code == 0 and f"fails on {NEWEST}" in ran.stdout and "/test/" in ran.stdout
    assert "stablehlo.triangular_solve" in (tmp_path / "t.mlir").read_text()


def test_it_is_folded_into_the_comment_unasked_and_with_no_reply(direct, widget):
    direct.restart(triage_follow_ups=True)
    issue = widget.open(*FAILING)
    direct.settle()

    assert "<summary>Regression test</summary>" in issue.reports[0] and issue.replies == []


@pytest.mark.slow
def test_the_reply_holds_the_test_and_why_it_runs_the_whole_compiler(direct, widget):
    issue = widget.open(*CODEGEN)
    direct.settle()
    issue.comment("/test", by="triager")
    direct.settle()

    [reply] = issue.replies
    assert "// RUN: iree-compile" in reply and "only exposes an earlier fault" in reply
