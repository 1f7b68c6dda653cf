import io
import os
import signal
import subprocess
import tarfile
from dataclasses import replace

import pytest

from bot.followups.findings import Findings
from bot.followups.regression_test import write_test
from bot.service.dashboard.issue_page import bundle_archive
from bot.store.verdicts import Verdicts
from tests.support.compiling import report, triaged
from tests.support.direct import Direct
from tests.support.fake_github import fake_github
from tests.support.pasting import path_to
from tests.support.reports import FAILING, PADDING_ERROR, SOLVE_ERROR, SOLVE_IR

SPEC = """\
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}
"""


def reproduce(archive, folder, bench, version):
    """Runs the bundle's script on a compiler from the cache, which spares it the download."""
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    [script] = folder.glob("issue-*/reproduce.sh")
    assert f"iree-base-compiler=={version} " in script.read_text()
    path = f"{path_to(bench, version, 'iree-run-module' in script.read_text())}:{os.defpath}"
    return subprocess.run([script, "--installed"], env={"PATH": path}, capture_output=True, text=True, timeout=60)


def test_the_script_repeats_the_failure(site, tmp_path, bench):
    done = reproduce(site.get("/issues/acme/widget/1/bundle.tar.gz").content, tmp_path, bench, "3.14.0")
    assert done.returncode == 1
    assert SOLVE_ERROR in done.stderr
    assert done.stderr.splitlines()[0] in (tmp_path / "issue-1/expected.log").read_text()


def test_a_fixed_issues_script_uses_the_release_that_failed(site, tmp_path, bench):
    done = reproduce(site.get("/issues/acme/widget/2/bundle.tar.gz").content, tmp_path, bench, "3.0.0")
    assert PADDING_ERROR in done.stderr


@pytest.mark.slow_for("ir-cut-with-dots-*", "mhlo-scatter-dialect-removed-*", "scatter-heredoc-error-changed-*")
@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("two-backends-second-in-prose", "failed to legalize operation 'math.cbrt'"),
        ("mhlo-scatter-dialect-removed", "failed to legalize operation 'stablehlo.scatter'"),
        ("scatter-heredoc-error-changed", "error: "),
        ("opt-spirv-index-vector-pipe", "Stack dump"),
        ("version-uv-lock", "expected type to be"),
        ("ir-cut-with-dots", "expected operation name in quotes"),
    ],
)
def test_the_script_prints_the_error_that_expected_log_holds(pages, triage_of, tmp_path, bench, name, error):
    version = pages.store(triage_of(name)).details["bundle"]["compiler"]
    done = reproduce(pages.get("/issues/acme/cases/1/bundle.tar.gz").data, tmp_path, bench, version)
    expected = (tmp_path / "issue-1/expected.log").read_text()
    assert next(line for line in expected.splitlines() if error in line) in done.stderr and done.returncode


def test_a_modules_crash_is_repeated(pages, triage_of, tmp_path, bench):
    pages.store(triage_of("fixed-compile-plus-runtime-fault"))
    done = reproduce(pages.get("/issues/acme/cases/1/bundle.tar.gz").data, tmp_path, bench, "3.14.0")
    assert done.returncode in (-signal.SIGSEGV, 128 + signal.SIGSEGV)


def test_the_regression_test_comes_along_and_has_an_address_of_its_own(pages, tmp_path, bench):
    triage = triaged(bench, report(SOLVE_IR, error=SOLVE_ERROR))
    test = write_test(triage, bench)
    pages.store(triage, Findings(triage.subject, regression_test=test))
    reproduce(pages.get("/issues/acme/cases/1/bundle.tar.gz").data, tmp_path, bench, "3.14.0")
    assert (tmp_path / "issue-1/test" / test.name).read_text() == test.text
    assert pages.get("/issues/acme/cases/1/test.mlir").text == test.text


@pytest.mark.slow
def test_files_that_the_flags_name_come_along(engine, tmp_path, bench):
    with fake_github() as github:
        links = [
            f"[{name}]({github.attach(name, text)})" for name, text in (("model.mlir", SOLVE_IR), ("spec.mlir", SPEC))
        ]
        command = "iree-compile model.mlir --iree-hal-target-backends=llvm-cpu"
        command += " --iree-preprocessing-transform-spec-filename=spec.mlir"
        github.repository().open(FAILING[0], f"{' '.join(links)}\n\n```\n$ {command}\nerror: {SOLVE_ERROR}\n```")
        Direct(github, engine).settle()
    archive = bundle_archive(Verdicts(engine).writeup("acme/widget", 1, with_input=True), "issue-1")
    assert SOLVE_ERROR in reproduce(archive, tmp_path, bench, "3.14.0").stderr
    assert (tmp_path / "issue-1/input/spec.mlir").read_text() == SPEC


def test_a_flag_is_never_read_by_the_shell(site, tmp_path, bench):
    writeup = Verdicts(site.engine).writeup("acme/widget", 1, with_input=True)
    command = (*writeup.bundle.command, "--x='; touch ran; $(touch ran)\ntouch ran {install}")
    writeup = replace(writeup, bundle=replace(writeup.bundle, command=command))
    done = reproduce(bundle_archive(writeup, "issue-1"), tmp_path, bench, "3.14.0")
    assert "Unknown command line argument" in done.stderr
    assert list(tmp_path.glob("issue-1/**/ran")) == []
