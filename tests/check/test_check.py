"""`iree-triage check`, as someone with a private model would use it."""

import json
import os
import re
import sys
import zipfile
from pathlib import Path

import pytest

from bot.check import bug_report
from bot.check.own_compiler import find_own_compiler
from bot.errors import TriageError
from tests.support.builds import programs_of
from tests.support.cases import CASES
from tests.support.compiling import NEWEST
from tests.support.planting import FILE, FOLDER, leaked_in, with_secrets
from tests.support.reports import PADDING_IR, SOLVE_ERROR, SOLVE_IR

CPU = "--iree-hal-target-backends=llvm-cpu"
OURS = str(Path(sys.executable).parent)

pytestmark = pytest.mark.usefixtures("few_releases")


@pytest.fixture
def check(command, tmp_path, monkeypatch):
    """Checks IR, saved in a private folder, with the compiler in the folder `own` on PATH."""
    monkeypatch.chdir(tmp_path)
    model = tmp_path / FOLDER / FILE
    model.parent.mkdir(parents=True)

    def run(ir, *flags, own=OURS, newest=NEWEST, **environment):
        if ir is not None:
            model.write_text(ir)
        return command("check", model, "--compiler", newest, "--", *flags or [CPU], PATH=str(own), **environment)

    return run


def triaged(command, report):
    return json.loads(command("run", report, "--compiler", NEWEST, "--json").stdout)


def test_the_report_reproduces_and_holds_nothing_private(check, command, github, tmp_path):
    Path("report.md").write_text("mine")

    ran = check(with_secrets(SOLVE_IR), GITHUB_API_URL=github.url, GITHUB_TOKEN="unused")

    report = Path("report-2.md").read_text()
    assert (Path("report.md").read_text(), leaked_in(report), github.calls) == ("mine", [], [])
    assert [path for path in (tmp_path / "data").rglob("*") if path.is_file()] == []
    assert [line[4:] for line in report.splitlines() if line.startswith("### ")] == [
        "What happened?",
        "Steps to reproduce your issue",
        "What component(s) does this issue relate to?",
        "Version information",
        "Additional context",
    ]
    assert "stablehlo.negate" not in report and str(tmp_path) not in report and sys.prefix not in report
    assert "Left of your model: 4 lines" in ran.stdout and "stablehlo.triangular_solve%27" in ran.stdout
    answer = triaged(command, "report-2.md")
    assert (answer["status"], answer["reported_version"]) == ("reproduced", NEWEST)
    assert answer["error"].startswith(SOLVE_ERROR)


@pytest.mark.slow
def test_a_fixed_failure_names_the_first_release_with_the_fix(check):
    ran = check(PADDING_IR, own=programs_of("3.0.0"))
    assert f"{FILE} fails on your iree-compile (3.0.0)." in ran.stdout
    assert f"It compiles on {NEWEST}. The first release with the fix is 3.1.0." in ran.stdout
    assert not Path("report.md").exists()


@pytest.mark.slow
def test_a_file_that_had_to_be_rewritten_for_the_newest_build_is_said_to_be(check):
    removed = "%y = linalg.abs ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>"
    other = f"func.func @other(%x: tensor<4xf32>) -> tensor<4xf32> {{\n{removed}\nreturn %y : tensor<4xf32>\n}}\n"
    printed = check(PADDING_IR + other, own=programs_of("3.0.0")).stdout
    assert f"{NEWEST} cannot read the file as it is, so for that build the bot turned linalg.abs into" in printed


def test_what_needs_no_report_gets_one_line(check, tmp_path):
    assert check(None).fault.endswith(f"{FILE}: No such file or directory")
    assert "no iree-compile on PATH" in check(PADDING_IR, own=tmp_path).fault
    ran = check(PADDING_IR)
    assert ran.stdout == f"{FILE} compiles on your iree-compile ({NEWEST}). There is nothing to report.\n"
    assert ran.exit_code == 0 and not Path("report.md").exists()


@pytest.mark.slow
def test_a_mistake_of_the_users_gets_no_report(check):
    assert check(SOLVE_IR, CPU, "--iree-no-such-flag=1").fault == "your iree-compile has no flag --iree-no-such-flag"
    assert "is not valid IR" in check(SOLVE_IR.replace("%twice =", "%other =")).stdout
    assert not Path("report.md").exists()


@pytest.mark.slow
def test_a_failure_that_only_the_users_newer_compiler_has_is_reported_on_that(check):
    spectrum = (CASES / "fft2d-regression-unfenced" / "issue.md").read_text()
    ir = re.search(r"(?s)func\.func.*?\n\}", spectrum)[0]

    ran = check(ir, own=programs_of("3.11.0"), newest="3.9.0")

    report = Path("report.md").read_text()
    assert "It compiles on 3.9.0, which is older." in ran.stdout
    assert "### Version information\n\n3.11.0\n" in report and "tensor<8x8xf32>" in report
    assert str(programs_of("3.11.0").parents[3]) not in report


@pytest.mark.slow
def test_a_name_that_the_error_quotes_is_replaced_there_too(check):
    ir = "func.func @narwhal() {\n  %0 = memref.alloc() : memref<1000000xf32, #gpu.address_space<workgroup>>\n  return\n}\n"
    check(ir, "--pass-pipeline=builtin.module(func.func(iree-codegen-gpu-check-resource-usage))")
    report = Path("report.md").read_text()
    assert "function 'name0' uses" in report and leaked_in(report) == []


SPEC = """\
module attributes {transform.with_named_sequence, iree_codegen.tuning_spec_with_default_entrypoint} {
  // jdoe's tuning
  transform.named_sequence @narwhal(%okapi: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}
"""


@pytest.mark.slow
def test_a_file_that_the_failure_needs_is_scrubbed_and_included(check, command, tmp_path):
    (spec := tmp_path / FOLDER / "pangolin_spec.mlir").write_text(SPEC)
    adding = "func.func @f(%x: tensor<8xf32>) -> tensor<8xf32> {\n  %0 = arith.addf %x, %x : tensor<8xf32>\n  return %0 : tensor<8xf32>\n}\n"

    check(adding, CPU, f"--iree-codegen-tuning-spec-path={spec}")

    report = Path("report.md").read_text()
    assert leaked_in(report) == [] and "--iree-codegen-tuning-spec-path=file0.mlir" in report
    assert triaged(command, "report.md")["status"] == "reproduced"


@pytest.mark.slow
def test_a_large_input_goes_into_a_zip(check, monkeypatch):
    monkeypatch.setattr(bug_report, "MAX_INLINE", 100)
    assert "reproducer.zip to attach" in check(with_secrets(SOLVE_IR)).stdout
    assert "Unpack the attached `reproducer.zip`" in Path("report.md").read_text()
    attached = zipfile.ZipFile("reproducer.zip").read("input.mlir").decode()
    assert "triangular_solve" in attached and leaked_in(attached) == []


def test_under_uvx_our_own_compiler_is_not_taken_for_the_users(monkeypatch):
    theirs = programs_of("3.0.0")
    monkeypatch.setenv("UV", "uv")
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.setenv("PATH", os.pathsep.join((OURS, str(theirs))))
    assert find_own_compiler() == theirs / "iree-compile"
    monkeypatch.setenv("PATH", OURS)
    with pytest.raises(TriageError, match="no iree-compile on PATH"):
        find_own_compiler()
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    assert find_own_compiler() == Path(OURS, "iree-compile")


def test_a_shim_is_followed_to_its_environment(monkeypatch, tmp_path):
    (shims := tmp_path / "shims").mkdir()
    for name, program in (("python3", sys.executable), ("iree-compile", f"{OURS}/iree-compile")):
        (shims / name).write_text(f'#!/bin/sh\nexec {program} "$@"\n')
        (shims / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(shims))
    assert find_own_compiler() == Path(OURS, "iree-compile")
