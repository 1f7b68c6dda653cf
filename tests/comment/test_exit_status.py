"""The comment's script and the bundle's fail on a release that has the bug, and pass on one that has not."""

import io
import re
import tarfile
from dataclasses import replace

import pytest

from bot.comment.recording import record_of
from bot.followups.findings import Findings
from bot.repository_config import RepositoryConfig
from bot.service.dashboard.issue_page import bundle_archive
from tests.support.cases import case_named
from tests.support.compiling import CPU, GOOD_IR, report, triaged
from tests.support.pasting import Shell, block_in, path_to
from tests.support.runs import POWER_CALL, POWER_IR, run_report

CHECKED_IR = """\
func.func @power() {
  %x = util.unfoldable_constant dense<[-2.0, 2.0]> : tensor<2xf32>
  %five = arith.constant dense<5.0> : tensor<2xf32>
  %0 = math.powf %x, %five : tensor<2xf32>
  check.expect_almost_eq_const(%0, dense<[-32.0, 32.0]> : tensor<2xf32>) : tensor<2xf32>
  return
}
"""
# Only the last element is wrong, far past those that the runtime prints.
LONG_IR = """\
func.func @power(%x: tensor<1999xf32>, %last: tensor<1xf32>) -> tensor<2000xf32> {
  %all = stablehlo.concatenate %x, %last, dim = 0 : (tensor<1999xf32>, tensor<1xf32>) -> tensor<2000xf32>
  %six = arith.constant dense<6.0> : tensor<2000xf32>
  %0 = math.powf %all, %six : tensor<2000xf32>
  return %0 : tensor<2000xf32>
}
"""


def of_case(name):
    def made(bench):
        with case_named(name).workbench(bench.settings, bench.engine) as own:
            return case_named(name).triage(own)

    return made


def of_run(ir, call, **more):
    return lambda bench: triaged(bench, run_report(ir, call, **more))


def with_checks(bench):
    issue = run_report(CHECKED_IR, (), more="```\n[  FAILED  ] module.power\n```")
    return triaged(bench, replace(issue, body=issue.body.replace("iree-run-module", "iree-check-module")))


# How the right answer is given: the triage, the releases that have the bug, and one that has not.
WRONG_RESULTS = {
    "expected-output": (of_run(POWER_IR, POWER_CALL), ["3.14.0", "3.9.0"], "3.1.0"),  # 3.9.0's own check accepts NaN
    "text": (of_case("suffix-sum-expected-in-prose"), ["3.9.0"], "3.14.0"),
    "attached-arrays": (of_case("two-results-concat-npy"), ["3.1.0"], "3.14.0"),
    "good-command": (of_case("f16-subnormal-differs-by-cpu-flag"), ["3.14.0"], "3.1.0"),
    "checks": (with_checks, ["3.14.0"], "3.1.0"),
    "long-result": (
        of_run(LONG_IR, ("--input=1999xf32=2", "--input=1xf32=-2", "--expected_output=2000xf32=64")),
        ["3.14.0", "3.9.0"],
        "3.1.0",
    ),
}


class Scripts:
    """Both scripts of a triage, to be run on any release."""

    def __init__(self, triage, bench, folder):
        self.bench, self.shell, self.folder = bench, Shell(folder / "empty", bench), folder / "issue"
        writeup = record_of(triage, Findings(), RepositoryConfig()).writeup
        self.block = block_in(writeup.comment)
        with tarfile.open(fileobj=io.BytesIO(bundle_archive(writeup, "issue"))) as files:
            files.extractall(folder, filter="data")

    def statuses_on(self, version):
        pasted, shown = self.shell.paste_without_installing(re.sub(r"venv-[\w.]+", f"venv-{version}", self.block))
        bundled, printed = self.shell.paste(
            f"PATH={path_to(self.bench, version, with_runtime=True)}:$PATH {self.folder}/reproduce.sh --installed"
        )
        self.output = shown, printed
        return pasted, bundled


@pytest.mark.slow_for("text", "attached-arrays", "good-command", "checks", "long-result")
@pytest.mark.parametrize("reference", WRONG_RESULTS)
def test_a_wrong_result_fails_until_it_is_fixed(bench, tmp_path, reference):
    made, failing, fixed = WRONG_RESULTS[reference]
    scripts = Scripts(made(bench), bench, tmp_path)
    for version in failing:
        assert scripts.statuses_on(version) == (1, 1), scripts.output
        assert all(re.search(r"wrong result \d|\[FAILED\]", text) for text in scripts.output), scripts.output
    assert scripts.statuses_on(fixed) == (0, 0), scripts.output
    assert "result[0]" in (scripts.folder / "expected.log").read_text()
    assert ("--expected_output" in scripts.block) == (reference in ("expected-output", "long-result"))


@pytest.mark.slow
def test_an_error_after_which_the_compiler_exits_well_fails_too(bench, tmp_path):
    flag = "--iree-preprocessing-pass-pipeline=builtin.module(no-such-pass)"
    triage = triaged(bench, report(GOOD_IR, [*CPU, f"'{flag}'"], "'no-such-pass' does not refer to a registered pass"))
    scripts = Scripts(triage, bench, tmp_path)
    assert triage.current.run.exit_code == 0 and scripts.statuses_on("3.14.0") == (1, 1)
    assert all("no-such-pass" in text for text in scripts.output)


@pytest.mark.slow
def test_the_bundle_of_an_outdated_reproducer_has_its_log(bench, tmp_path):
    triage = of_case("cpu-sort-stack-limit-op-changed")(bench)
    scripts = Scripts(triage, bench, tmp_path)
    assert triage.status == "outdated-reproducer" and scripts.statuses_on("3.14.0") == (1, 1)
    first = (scripts.folder / "expected.log").read_text().splitlines()[0]
    assert "error: " in first and first in scripts.output[1]
