"""Rules of the verdicts that need more than a case's data: settings, requests, or a look at the runs."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bot.builds import package_index
from bot.comment.render import render_comment
from bot.errors import TriageError
from bot.model.attempt import Setup
from bot.model.build import Release
from bot.report.issue import Issue
from bot.report.report import MAX_TEXT
from bot.triage import workbench
from bot.triage.workbench import Workbench
from tests.support.cases import case_named
from tests.support.compiling import CPU, GOOD_IR, report, sample, triaged
from tests.support.reports import PADDING_ERROR, PADDING_IR, SOLVE_ERROR, SOLVE_IR


def outcomes(triage):
    return [(run.build.version, run.ending) for run in triage.runs]


def test_fixed_needs_the_control_to_fail_as_reported(bench):
    assert triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0")).status == "reproducer-fixed"
    other_error = triaged(bench, report(PADDING_IR, error="'func.func' op failed to distribute", version="3.0.0"))
    assert (other_error.status, outcomes(other_error)) == ("not-reproduced", [("3.14.0", "ok"), ("3.0.0", "error")])


def test_an_older_release_cannot_show_a_fix_for_a_newer_report(bench):
    triage = triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.15.0rc20261220"))
    assert (triage.status, outcomes(triage)) == ("not-reproduced", [("3.14.0", "ok")])


def test_for_a_nightly_that_is_gone_the_control_is_the_last_release_before_it(bench):
    triage = triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.1.0rc20241201"))
    assert (triage.status, outcomes(triage)) == ("reproducer-fixed", [("3.14.0", "ok"), ("3.0.0", "error")])


def test_with_no_version_the_issues_date_picks_the_control(bench):
    issue = replace(report(PADDING_IR, error=PADDING_ERROR), created_at=datetime(2024, 12, 1, tzinfo=UTC))
    assert triaged(bench, issue).case.failing_control.build == Release("3.0.0")


def test_a_flag_that_picks_the_pipeline_is_never_dropped_on_the_way_to_fixed(bench):
    flags = [*CPU, "--iree-dispatch-creation-dispatch-use-transform-dialect="]
    triage = triaged(bench, report(PADDING_IR, flags, PADDING_ERROR, "3.0.0"))
    assert triage.status == "outdated-reproducer"


def test_a_removed_flag_allows_fixed_once_the_control_fails_without_it(bench):
    triage = triaged(bench, report(PADDING_IR, [*CPU, "--iree-flow-enable-gather-fusion"], PADDING_ERROR, "3.0.0"))
    assert triage.status == "reproducer-fixed"
    assert [run.argv[2:-2] for run in triage.runs if run.build.version == "3.0.0"][-1] == CPU
    assert "Left out `--iree-flow-enable-gather-fusion`" in render_comment(triage)


def test_a_second_error_from_an_input_that_is_missing_keeps_it_from_fixed(bench):
    more = f"And for the whole model:\n```\nmodel.mlir:90:3: error: {SOLVE_ERROR}\n```"
    triage = triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0", more=more))
    assert triage.status == "needs-reproducer"
    assert [str(end) for end in triage.loose_ends] == [f"The issue also shows {SOLVE_ERROR}, which no run gave."]
    assert "### Only part of this" in render_comment(triage)


def test_a_target_that_fails_now_and_then_is_not_fixed(settings, engine, monkeypatch):
    real, seen = workbench.run_compiler, []

    def unsteady(compiler, *rest):
        run = real(compiler, *rest)
        seen.append(run.ending)
        return replace(run, exit_code=-11) if run.ending == "ok" and seen.count("ok") > 2 else run

    monkeypatch.setattr(workbench, "run_compiler", unsteady)
    case = case_named("opt-spirv-index-vector-pipe")
    with case.workbench(settings, engine) as bench:
        assert case.triage(bench).status == "inconclusive"


@pytest.mark.slow
def test_a_time_out_is_inconclusive_unless_the_report_is_of_a_hang(settings, engine):
    hang = case_named("hang-still")
    limits = {"triage_compile_seconds": 2, "triage_hang_seconds": 2}
    with hang.workbench(settings.model_copy(update=limits), engine) as bench:
        as_reported = hang.triage(bench)
        ir = as_reported.case.reproducer.input.content.decode()
        otherwise = triaged(bench, report(ir, as_reported.case.reproducer.flags, SOLVE_ERROR))
    assert as_reported.status == "reproduced" and as_reported.fingerprint.startswith("v2 hang: ")
    assert otherwise.status == "inconclusive"
    assert "time limit of 2 s" in render_comment(otherwise)


@pytest.mark.slow
def test_a_hang_is_known_by_its_pass(settings, engine):
    hang = case_named("hang-still")

    def fingerprint(seconds):
        limits = {"triage_compile_seconds": seconds, "triage_hang_seconds": seconds}
        with hang.workbench(settings.model_copy(update=limits), engine) as bench:
            return hang.triage(bench).fingerprint

    # The compiler is stopped at an arbitrary point, and on rare occasions prints no usable stack.
    assert "v2 hang: in Canonicalizer" in map(fingerprint, (2, 3, 4))


def test_a_feature_that_the_compiler_ignores_makes_a_clean_compile_inconclusive(bench):
    flags = [CPU[0], "--iree-llvmcpu-target-triple=x86_64-linux-gnu", "--iree-llvmcpu-target-cpu-features=+sve"]
    assert triaged(bench, report(GOOD_IR, flags, SOLVE_ERROR, "3.14.0")).status == "inconclusive"


def test_host_means_the_cpu_in_the_reporters_log(bench):
    log = (
        "```\ninput.mlir:2:8: error: failed to run translation of source executable to target executable for backend "
        '#hal.executable.target<"llvm-cpu", "embedded-elf-riscv_64", {cpu = "generic-rv64", cpu_features = "+m,+f,+d"}>\n```'
    )
    triage = triaged(bench, report(GOOD_IR, [CPU[0], "--iree-llvmcpu-target-cpu=host"], version="3.14.0", more=log))
    assert triage.runs[0].argv[3:5] == (
        "--iree-llvmcpu-target-triple=riscv64-unknown-linux-gnu",
        "--iree-llvmcpu-target-cpu=generic-rv64",
    )


def test_small_elided_constants_are_given_data(bench):
    ir = GOOD_IR.replace(
        "%0 = arith.addf %x, %x", "%w = arith.constant dense_resource<w> : tensor<4xf32>\n  %0 = arith.addf %x, %w"
    )
    assert triaged(bench, report(ir, error=SOLVE_ERROR, version="3.14.0")).status == "not-reproduced"


def test_the_explicit_form_wins_over_everything_else(bench):
    explicit = f"```\n// iree-triage: iree-compile {CPU[0]}\n// iree-triage-version: 3.0.0\n{PADDING_IR}```"
    issue = report(SOLVE_IR, ["--iree-hal-target-backends=cuda"], comments=[("reporter", explicit)])
    triage = triaged(bench, issue)
    assert (triage.status, {run.argv[2:-2] for run in triage.runs}) == ("reproducer-fixed", {CPU[:1]})


def test_flags_of_a_retest_replace_the_reporters(bench):
    flags = ("--iree-llvmcpu-stack-allocation-limit=1048576",)
    issue = report(sample("stack-limit"), [*CPU, "--iree-llvmcpu-stack-allocation-limit=1024"], version="3.14.0")
    assert triaged(bench, issue).status == "reproduced"
    assert triaged(bench, issue, flags=flags).status == "not-reproduced"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "is_regression"), [("fft2d-regression-unfenced", False), ("cuda-bf16-script-with-variables", True)]
)
def test_regression_is_for_failures_past_the_front_end(name, is_regression, settings, engine):
    case = case_named(name)
    issue = replace(case.issue, body=case.issue.body + "\n// iree-triage-version: 3.10.0\n")
    with case.workbench(settings, engine) as bench:
        triage = triaged(bench, issue)
    assert ("3.10.0", "ok") in outcomes(triage)
    assert ("regression" in triage.labels) is is_regression


def test_a_retest_with_nothing_changed_runs_no_compiler(settings, engine):
    issue, compiles = report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"), []
    with Workbench(settings, engine, progress=compiles.append) as bench:
        first = render_comment(triaged(bench, issue))
        compiles.clear()
        assert (render_comment(triaged(bench, issue)), compiles) == (first, [])


def test_a_huge_issue_gets_a_verdict_that_names_the_limit(bench):
    triage = triaged(bench, Issue("Big", "x" * (MAX_TEXT + 1)))
    assert triage.status == "inconclusive"
    assert "limit of 16 MB" in render_comment(triage)


def test_flags_that_a_retest_adds_never_lead_to_fixed(bench):
    issue = report(PADDING_IR, error=PADDING_ERROR, version="3.0.0")
    assert triaged(bench, issue, flags=("--iree-opt-const-eval=false",)).status == "not-reproduced"


def test_an_operation_that_a_pass_left_invalid_reproduces_nothing(bench):
    error = "'arith.addf' op requires the same type for all operands and results"
    printed = 'input.mlir:2:8: note: see current operation: %1 = "arith.addf"(%0, %2) : (f32, f64) -> f32'
    assert triaged(bench, report("", error=f"{error}\n{printed}", version="3.14.0")).status == "needs-reproducer"


def test_a_control_that_cannot_be_installed_is_our_fault(settings, engine, tmp_path, monkeypatch):
    def offline(requirement, folder):
        raise TriageError("pip: no connection")

    monkeypatch.setattr(package_index, "install_wheel", offline)
    with Workbench(settings.model_copy(update={"triage_cache_dir": tmp_path / "cache"}), engine) as bench:
        triage = triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"))
    assert triage.status == "inconclusive"
    assert "3.0.0 is needed for comparison" in render_comment(triage)


def test_dump_flags_are_tried_when_nothing_else_gives_the_error(bench, tmp_path):
    flags = [*CPU, f"--iree-hal-dump-executable-benchmarks-to={tmp_path}/out"]
    triage = triaged(bench, report(GOOD_IR, flags, "'func.func' op failed to distribute", "3.14.0"))
    assert [run.argv[4:-2] for run in triage.runs] == [(), ("--iree-hal-dump-executable-benchmarks-to=dump",)]
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("from_member", "status"), [(False, "reproduced"), (True, "reproducer-fixed")])
def test_a_passer_by_cannot_steer_the_verdict(from_member, status, bench):
    explicit = f"```\n// iree-triage: iree-compile {CPU[0]}\n// iree-triage-version: 3.0.0\n{PADDING_IR}```"
    issue = report(SOLVE_IR, comments=[("someone", explicit, False, from_member)])
    assert triaged(bench, issue).status == status


def with_passes(ir, *pipelines):
    commands = "".join(f"\n\nThis fails:\n\n```\niree-opt {' '.join(passes)} in.mlir\n```" for passes in pipelines)
    return Issue("iree-opt fails", f"```mlir\n{ir}```{commands}", "reporter")


def test_the_same_passes_in_another_order_are_another_command(bench):
    lower, verify = "--iree-stablehlo-input-transformation-pipeline", "--iree-verify-input-legality"
    ir = GOOD_IR.replace("arith.addf", "stablehlo.add")
    assert triaged(bench, with_passes(ir, (lower, verify), (verify, lower))).status == "reproduced"


def test_a_pass_that_is_named_twice_runs_twice(bench):
    passes = "--canonicalize", "--cse", "--canonicalize"
    assert triaged(bench, with_passes(GOOD_IR, passes)).current.invocation.flags == passes


@pytest.mark.parametrize("shape", ["4x4", "2048x1024"], ids=["made up", "filled with zeros"])
def test_a_proof_with_other_weights_needs_the_control_to_fail_with_those_too(bench, shape):
    without_its_weights = GOOD_IR.replace("<4x", f"<{shape}x").replace(
        "%0 = arith.addf %x, %x",
        f"%w = arith.constant dense_resource<w> : tensor<{shape}xf32>\n  %0 = arith.addf %x, %w",
    )
    triage = triaged(bench, report(PADDING_IR + without_its_weights, error=PADDING_ERROR, version="3.0.0"))

    (check,) = (attempt for attempt in triage.case.attempts if attempt.setup is Setup.LIKE_THE_CURRENT)
    assert triage.is_proven and check.failed
    assert (check.input, check.invocation.flags) == (triage.current.input, triage.current.invocation.flags)


def test_a_proof_names_the_flag_that_was_refused(bench):
    flag = "--iree-codegen-transform-dialect-library=mine.mlir"
    triage = triaged(bench, report(PADDING_IR, (*CPU, flag), PADDING_ERROR, "3.0.0"))
    assert f"It was compiled and not run. The bot left out `{flag}`." in render_comment(triage)
