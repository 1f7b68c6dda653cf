from dataclasses import replace
from pathlib import Path

import pytest

from bot.comment.render import render_comment
from bot.followups.findings import Findings, Workaround
from bot.followups.investigation import investigate
from bot.triage.materials.fetching import Folder
from bot.triage.workbench import Workbench
from tests.support.compiling import CPU, compiled, report, triaged

HERE = Path(__file__).parent


def test_the_failing_dispatch_is_cut_from_a_model_with_several(bench):
    triage = triaged(bench, report((HERE / "three_dispatches.mlir").read_text()))
    found = investigate(triage, bench)

    assert "dispatch_1" in found.dispatch.name
    alone = compiled(bench, found.dispatch.text, found.dispatch.argv[2:-2])
    assert "exceeded stack allocation limit" in alone.failure.error
    assert "memref.alloca" in found.ir_before
    assert "error:" not in found.ir_before
    assert Workaround("with", ("--iree-llvmcpu-stack-allocation-limit=1048576",)) in found.workarounds
    assert found.clues and all(way.kind != "backend" for way in found.workarounds)

    findings = Findings(investigation=found)
    assert Findings.from_json(findings.to_json()) == findings
    comment = render_comment(triage, findings)
    workaround = "It compiles with `--iree-llvmcpu-stack-allocation-limit=1048576`. The compiled module was not run."
    assert f"**Possible workaround:** {workaround}" in comment
    assert "**Clue:** It compiles for `" in comment


@pytest.mark.slow
def test_only_the_flag_whose_removal_helps_is_a_workaround(bench):
    culprit = "--iree-input-demote-f64-to-f32=false"
    issue = report((HERE / "needs_one_flag.mlir").read_text(), [*CPU, "--iree-opt-level=O2", culprit])
    found = investigate(triaged(bench, issue), bench)
    assert [workaround.flags for workaround in found.workarounds if workaround.kind == "without"] == [(culprit,)]


@pytest.mark.slow
def test_the_culprit_is_found_among_more_flags_than_are_dropped_one_at_a_time(bench):
    switches = ("loop-unrolling", "loop-interleaving", "loop-vectorization", "slp-vectorization", "debug-symbols")
    culprit = "--iree-input-demote-f64-to-f32=false"
    flags = [*CPU, *(f"--iree-llvmcpu-{switch}=false" for switch in switches), culprit]
    found = investigate(triaged(bench, report((HERE / "needs_one_flag.mlir").read_text(), flags)), bench)
    assert [workaround.flags for workaround in found.workarounds if workaround.kind == "without"] == [(culprit,)]


@pytest.mark.slow
def test_dropping_a_tuning_spec_is_the_workaround_and_another_gpu_is_only_a_clue(settings, engine):
    spec = "--iree-codegen-tuning-spec-path=too_large_spec.mlir"
    flags = ["--iree-hal-target-device=hip", "--iree-rocm-target=gfx942", spec]
    link = "https://github.com/user-attachments/files/1/too_large_spec.mlir"
    issue = report((HERE / "matmul.mlir").read_text(), flags)
    with Workbench(settings, engine, links=Folder(HERE, settings)) as bench:
        found = investigate(triaged(bench, replace(issue, body=f"{issue.body}\n\nMy tuning spec: {link}")), bench)
    assert found.workarounds == (Workaround("without", (spec,)),)
    assert "cuda" in [clue.backend for clue in found.clues]


def test_a_back_end_that_an_earlier_release_stored_as_a_workaround_is_a_clue():
    stored = '{"investigation": {"workarounds": [{"kind": "backend", "flags": ["--iree-hal-target-backends=cuda"]}]}}'
    found = Findings.from_json(stored).investigation
    assert not found.workarounds and [clue.backend for clue in found.clues] == ["cuda"]
