"""Verdicts on reports about running a module, with real compilers and runtimes."""

import subprocess
import sys

import pytest

from bot.builds.compilers import Runtimes
from bot.comment.render import as_json, render_comment
from bot.errors import TriageError
from bot.model.status import Status
from bot.report.issue import Issue
from bot.triage.workbench import Workbench
from tests.support import reports
from tests.support.cases import case_named
from tests.support.compiling import CPU, GOOD_IR, ROOT, triaged
from tests.support.runs import POWER_CALL, POWER_IR, run_report

PADDING_CALL = ("--input=4xf32=1", "--input=0.5")


def mended_compile(*call):
    log = f"```\ninput.mlir:6:11: error: {reports.PADDING_ERROR}\n```"
    return run_report(reports.PADDING_IR, call, "A computed size does not compile", log, "3.0.0", CPU[:1])


def steps(triage):
    return [(run.build.version, run.step, run.ending) for run in triage.runs]


def test_a_wrong_result_shows_the_elements_that_differ(bench):
    triage = triaged(bench, run_report(POWER_IR, POWER_CALL))

    answer = as_json(triage)
    assert (answer["status"], answer["symptom"]) == ("reproduced", "wrong-result")
    assert [(run["step"], run["outcome"]) for run in answer["runs"]] == [("compile", "ok"), ("run", "wrong")]
    assert "2 of 4 elements differ: [0, 0] expected -32, got nan; [0, 1] expected 1, got nan" in answer["comment"]


def test_a_mended_compile_is_run_before_it_is_called_fixed(bench):
    right = triaged(bench, mended_compile(*PADDING_CALL, "--expected_output=2xf32=0"))
    wrong = triaged(bench, mended_compile(*PADDING_CALL, "--expected_output=2xf32=1"))

    assert right.status is Status.REPRODUCER_FIXED and ("3.14.0", "run", "ok") in steps(right)
    assert wrong.status is Status.DIFFERENT_FAILURE and ("3.14.0", "run", "wrong") in steps(wrong)


def test_an_older_build_that_only_compiled_does_not_make_a_wrong_result_a_regression(bench):
    log = f"```\ninput.mlir:6:11: error: {reports.PADDING_ERROR}\n```"
    triage = triaged(bench, run_report(POWER_IR, POWER_CALL, "It does not compile", log, "3.9.0"))

    assert [step for step in steps(triage) if step[0] == "3.9.0"] == [("3.9.0", "compile", "ok")]
    assert triage.fails_when_run and not triage.passes_on_a_control


def test_a_mended_compile_that_the_bot_would_not_run_is_only_partly_fixed(bench):
    triage = triaged(bench, mended_compile(*PADDING_CALL, "--executable_plugin=ours.so"))

    assert triage.status is Status.INCONCLUSIVE
    assert "does not pass" in str(triage.loose_ends[0])


def test_a_mended_compile_whose_inputs_are_not_supplied_is_fixed_and_says_what_was_not_run(bench):
    triage = triaged(bench, mended_compile("--input=@tokens.npy", "--input=0.5"))

    assert triage.status is Status.REPRODUCER_FIXED
    assert "compiled, but not run. The issue does not supply `tokens.npy`" in render_comment(triage)


def test_a_runtime_that_cannot_be_installed_gives_no_all_clear(bench, monkeypatch):
    def fails(*_):
        raise TriageError("the index is down")

    monkeypatch.setattr(Runtimes, "_install", fails)

    for issue in (mended_compile(*PADDING_CALL), run_report(POWER_IR, POWER_CALL)):
        triage = triaged(bench, issue)
        assert triage.status is Status.INCONCLUSIVE and "the index is down" in render_comment(triage)


@pytest.mark.parametrize(
    ("setting", "says"),
    [({"triage_run_modules": False}, "TRIAGE_RUN_MODULES"), ({"triage_sandbox": "off"}, "only in a sandbox")],
)
def test_without_leave_or_a_sandbox_it_only_compiles(settings, engine, setting, says):
    with Workbench(settings.model_copy(update=setting), engine) as bench:
        triage = triaged(bench, run_report(POWER_IR, POWER_CALL))

    assert triage.status is Status.INCONCLUSIVE and steps(triage) == [("3.14.0", "compile", "ok")]
    assert says in render_comment(triage) and not triage.is_worth_saying


def test_without_a_reference_only_a_disagreement_of_the_back_ends_is_worth_saying(bench):
    disagrees = triaged(bench, run_report(POWER_IR, POWER_CALL[:2]))
    agrees = triaged(bench, run_report(GOOD_IR, ["--input=4xf32=1"]))

    assert disagrees.status is agrees.status is Status.INCONCLUSIVE
    assert disagrees.is_worth_saying and "The other CPU back end gives other results" in render_comment(disagrees)
    assert not agrees.is_worth_saying and "other CPU back end" not in render_comment(agrees)


def test_a_gpus_fault_is_inconclusive_and_the_cpu_is_spoken_of_only_if_it_has_it_too(bench):
    on_a_gpu = {"flags": ("--iree-hal-target-backends=cuda",)}
    too = triaged(bench, run_report(POWER_IR, ("--device=cuda", *POWER_CALL), **on_a_gpu))
    only = triaged(
        bench, run_report(GOOD_IR, ("--device=cuda", "--input=4xf32=1", "--expected_output=4xf32=2"), **on_a_gpu)
    )

    assert too.status is only.status is Status.INCONCLUSIVE
    assert "goes wrong too" in render_comment(too) and "CPU" not in render_comment(only)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("reporter-passes-wrong-shape", "The inputs of the run do not fit"),
        ("rounding-passes-since-tolerance-changed", "rounding"),
    ],
)
def test_what_is_no_fault_of_irees_is_named_only_if_asked(name, says, bench):
    triage = case_named(name).triage(bench)

    assert not triage.is_worth_saying and says in render_comment(triage)


def test_a_wrong_result_with_no_run_to_repeat_is_asked_only_for_the_values_that_it_lacks(bench):
    def asked(words):
        triage = triaged(bench, Issue("Wrong results on the CPU", f"{words}\n\n```mlir\n{GOOD_IR}```"))
        assert triage.status == "inconclusive" and triage.is_worth_saying == bool(triage.asks)
        return [str(ask).partition(",")[0] for ask in triage.asks]

    assert asked("This gives incorrect values:") == ["The values that go in", "The results that should come out."]
    assert asked("The result should be [2, 4, 6, 8].") == ["The values that go in"]
    assert asked("For the input [1, 2, 3, 4] it is off.") == ["The results that should come out."]
    assert asked("```python\nimport iree.runtime as rt\nprint(module.double(data))\n```") == []


def test_a_second_triage_runs_nothing(settings, engine):
    said = []
    with Workbench(settings, engine, progress=said.append) as bench:
        first = render_comment(triaged(bench, run_report(POWER_IR, POWER_CALL)))
        assert any(line.startswith("Running") for line in said)
        said.clear()

        assert render_comment(triaged(bench, run_report(POWER_IR, POWER_CALL))) == first and not said


def test_a_compile_only_issue_installs_no_runtime_and_loads_nothing_for_one():
    script = """
import sys
from bot.cli import cli
from bot.builds.compilers import Runtimes
Runtimes.of = lambda *_: sys.exit("a runtime was asked for")
cli(["run", "examples/sitofp.md", "--compiler", "3.14.0"], standalone_mode=False)
assert not {"numpy", "bot.execution.run_module"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)

    assert done.returncode == 0 and "is fixed" in done.stdout, done.stderr
