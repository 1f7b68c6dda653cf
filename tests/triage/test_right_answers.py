"""A run is called right or wrong only by an answer that the issue gives for that very run."""

import io
import zipfile

import numpy as np
import pytest

from bot.model.status import Status
from bot.report.report import read_report
from bot.triage.materials.fetching import Folder
from bot.triage.workbench import Workbench
from tests.support.compiling import GOOD_IR, triaged
from tests.support.runs import POWER_CALL, POWER_IR, run_report
from tests.support.scripts import python, shell

ONES = ("--input=4xf32=1",)  # which GOOD_IR doubles


def printed(*results):
    lines = (f"result[{number}]: hal.buffer_view\n{result}\n" for number, result in enumerate(results))
    return f"```\nEXEC @{'main' if '2x2' in results[0] else 'double'}\n{''.join(lines)}```\n"


def checking(name, check):
    return f"func.func @{name}() {{\n  %x = util.unfoldable_constant dense<0.25> : tensor<f32>\n  {check} : tensor<f32>\n  return\n}}\n"


def test_a_result_is_not_passed_over_when_its_expected_numbers_do_not_fit(bench):
    ir = (
        "func.func @double(%x: tensor<4xf32>, %y: tensor<3xf32>) -> (tensor<4xf32>, tensor<3xf32>) {\n"
        "  return %x, %y : tensor<4xf32>, tensor<3xf32>\n}\n"
    )
    call, first = (*ONES, "--input=3xf32=5"), "The first result should be [1, 1, 1, 1]."

    assert triaged(bench, run_report(ir, call, more=first)).status is Status.NOT_REPRODUCED
    both = triaged(bench, run_report(ir, call, more=f"{first} The start of the second should be 7.5."))
    assert both.status is Status.INCONCLUSIVE and "only part" in str(both.case.reason)


def test_a_test_that_only_the_summary_lists_as_failed_is_run(bench):
    ir = "".join(
        checking(name, f"check.expect_eq_const(%x, dense<{value}> : tensor<f32>)")
        for name, value in (("first", 0.25), ("second", 2.0), ("third", 0.25))
    )
    log = "```\n[ RUN      ] module.first\n[  FAILED  ] module.first\n...\n[  FAILED  ] module.second\n```"

    triage = triaged(bench, run_report(ir, (), more=log))

    assert triage.is_failing and triage.case.reproducer.call.function == "second"


@pytest.mark.parametrize(
    ("expected", "tolerance", "fails"),
    [
        (0.25009, "", False),
        (0.2503, "", True),
        (0.252, ", atol 0.0, rtol 0.01", False),
        (0.26, ", atol 0.0, rtol 0.01", True),
    ],
)
def test_a_check_has_its_own_tolerance(expected, tolerance, fails, bench):
    ir = checking("near", f"check.expect_almost_eq_const(%x, dense<{expected}> : tensor<f32>{tolerance})")
    assert triaged(bench, run_report(ir, ())).is_failing is fails


@pytest.mark.parametrize("threshold", [".05", "5E-2", "0.05f"])
def test_a_threshold_is_read_however_it_is_written(threshold, bench):
    call = (*ONES, "--expected_output=4xf32=2.04", f"--expected_f32_threshold={threshold}")
    assert triaged(bench, run_report(GOOD_IR, call)).status is Status.NOT_APPLICABLE


def test_a_release_that_gives_the_wrong_values_too_is_no_reference(bench):
    more = printed("2x2xf32=[nan nan][1 32]") + "This is wrong. The same command worked in 3.9.0."

    triage = triaged(bench, run_report(POWER_IR, POWER_CALL[:2], more=more))

    assert triage.status is Status.INCONCLUSIVE and "no right answer" in str(triage.case.reason)


def test_a_release_that_only_compiles_it_is_no_reference():
    report = read_report(run_report(GOOD_IR, ONES, more="The result is wrong. It compiles fine with 3.0.0 too."))
    assert (report.versions.reported, report.versions.good) == ("3.14.0", "")


def test_results_from_made_up_weights_are_not_compared(bench):
    weights = "%w = arith.constant dense_resource<__elided__> : tensor<4xf32>\n  %0 = arith.mulf %x, %w"
    ir = GOOD_IR.replace("%0 = arith.addf %x, %x", weights)

    triage = triaged(bench, run_report(ir, (*ONES, "--expected_output=4xf32=3")))

    assert triage.status is Status.INCONCLUSIVE and "leaves out its weights" in str(triage.case.reason)


@pytest.mark.slow
@pytest.mark.parametrize(("seeding", "status"), [("", Status.INCONCLUSIVE), ("np.random.seed(1)", Status.REPRODUCED)])
def test_written_values_are_compared_only_with_inputs_that_the_script_seeds(seeding, status, bench):
    script = python("import numpy as np", seeding, 'np.save("x.npy", np.random.rand(4).astype("float32"))')
    issue = run_report(
        GOOD_IR, ("--input=@x.npy", "--expected_output=4xf32=5"), more=f"{script}\n{shell('python make.py')}"
    )
    assert triaged(bench, issue).status is status


def test_an_inferred_answer_needs_a_build_that_gives_the_pasted_values(bench):
    more = printed("4xf32=0 0 0 0") + "This is wrong. With the input 5 the result is correct:\n"

    triage = triaged(bench, run_report(GOOD_IR, ONES, more=more + printed("4xf32=10 10 10 10")))

    assert triage.status is Status.INCONCLUSIVE and "--expected_output" in str(triage.asks[0])


def test_the_equivalent_test_for_another_operation_is_no_reference(bench):
    other = run_report(GOOD_IR.replace("addf", "mulf"), ONES).body.replace("out.vmfb", "other.vmfb")
    more = f"The result is wrong. The equivalent test for mulf gives the correct result:\n{other}"
    assert triaged(bench, run_report(GOOD_IR, ONES, more=more)).status is Status.INCONCLUSIVE


@pytest.mark.parametrize(
    "call",
    [
        ("--input=@inputs/0.npy", "--expected_output=@outputs/0.npy"),
        ("--input=@inputs/0.npy", "--expected_output=4xf32=2"),
    ],
)
def test_files_of_one_name_are_not_taken_for_each_other(call, settings, engine, tmp_path):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        for folder, value in (("outputs", 2), ("inputs", 1)):
            array = io.BytesIO()
            np.save(array, np.full(4, value, "float32"))
            archive.writestr(f"{folder}/0.npy", array.getvalue())
    issue = run_report(GOOD_IR, call, more="[data.zip](https://github.com/user-attachments/files/1/data.zip)")

    with Workbench(settings, engine, links=Folder(tmp_path, settings)) as bench:
        triage = triaged(bench, issue)

    assert triage.status is Status.NEEDS_REPRODUCER and "named 0.npy" in str(triage.case.reason)
