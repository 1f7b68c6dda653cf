from pathlib import Path

from bot.comment.render import render_comment
from bot.followups.findings import Findings, Workaround
from bot.followups.investigation import investigate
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
    assert any(workaround.kind == "backend" for workaround in found.workarounds)

    findings = Findings(investigation=found)
    assert Findings.from_json(findings.to_json()) == findings
    assert "**Compiles (not run):**" in render_comment(triage, findings)


def test_only_the_flag_whose_removal_helps_is_a_workaround(bench):
    culprit = "--iree-input-demote-f64-to-f32=false"
    issue = report((HERE / "needs_one_flag.mlir").read_text(), [*CPU, "--iree-opt-level=O2", culprit])
    found = investigate(triaged(bench, issue), bench)
    assert [workaround.flags for workaround in found.workarounds if workaround.kind == "without"] == [(culprit,)]
