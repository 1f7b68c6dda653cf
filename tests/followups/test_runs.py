"""Follow-ups on a module that goes wrong when it is run."""

import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.comment.render import render_comment
from bot.diagnosis.runtime_log import TRACE, read_trace
from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.followups.experiments import Effect, try_on
from bot.followups.findings import Findings
from bot.followups.investigation import investigate
from bot.followups.reduction.reducer import reduce
from bot.followups.regression_test import wants_test, write_test
from bot.model.build import Release
from bot.triage.runner import Runner
from bot.triage.workbench import Workbench
from tests.support.builds import fill
from tests.support.cases import case_named
from tests.support.compiling import triaged
from tests.support.runs import POWER_CALL, POWER_IR, run_report


def test_the_first_dispatch_that_differs_is_named(bench):
    triage = triaged(bench, run_report(POWER_IR, POWER_CALL))

    found = investigate(triage, bench)

    assert found.divergence.dispatch == "main_dispatch_1_elementwise_4_f32" and "math.powf" in found.divergence.text
    assert found.divergence.difference == "1 of 4 elements differs: [0] expected -32, got nan"
    comment = render_comment(triage, Findings.from_json(Findings(investigation=found).to_json()))
    assert "**First wrong dispatch:** `main_dispatch_1_elementwise_4_f32`" in comment
    assert "**Clue:** Compiled for `vmvx`, it gives the correct result." in comment


@pytest.mark.slow
def test_the_reporters_own_good_command_is_the_one_compared_with(bench):
    found = investigate(case_named("f16-subnormal-differs-by-cpu-flag").triage(bench), bench)

    assert found.divergence.good.flags == ("--iree-llvmcpu-target-cpu=x86-64-v3",)


def test_no_dispatch_is_named_where_both_back_ends_are_wrong(bench):
    call = (*POWER_CALL[:2], "--expected_output=2x2xf32=5")

    found = investigate(triaged(bench, run_report(POWER_IR, call)), bench)

    assert found.divergence is None and not found.workarounds and not found.clues


def test_no_dispatch_is_named_where_tracing_hides_the_fault(bench, monkeypatch):
    attempt = Runner.attempt

    def right_once_traced(runner, reproducer, *rest):
        if TRACE in reproducer.flags:
            reproducer = replace(reproducer, flags=("--iree-hal-target-backends=vmvx", TRACE))
        return attempt(runner, reproducer, *rest)

    monkeypatch.setattr(Runner, "attempt", right_once_traced)

    found = investigate(triaged(bench, run_report(POWER_IR, POWER_CALL)), bench)

    assert found.divergence is None and found.clues


@pytest.mark.slow
def test_a_wrong_result_is_bisected_by_running_each_release(bench):
    triage = triaged(bench, run_report(POWER_IR, POWER_CALL))

    found = bisect(triage, bench)

    assert (found.before, found.first_bad) == ("3.2.0", "3.3.0")
    comment = render_comment(triage, Findings(bisection=found))
    assert "3.2.0 runs this well" in comment and "**3.2.0** runs well" in comment


@pytest.mark.parametrize("follow_up", [reduce, write_test])
def test_what_would_lose_the_right_answer_is_refused(bench, follow_up):
    triage = triaged(bench, run_report(POWER_IR, POWER_CALL))

    with pytest.raises(TriageError, match="right answer would not hold"):
        follow_up(triage, bench)
    assert not wants_test(triage, Findings())


@pytest.mark.slow
def test_a_developers_build_mends_it_only_once_its_own_runtime_has_run_the_module(settings, engine, bench, tmp_path):
    triage, folder = triaged(bench, run_report(POWER_IR, POWER_CALL)), fill(tmp_path / "build", "3.2.0")

    def tried():
        with Workbench(settings, engine, folders=True) as fresh:
            return try_on(fresh.compilers.target(str(folder)).release, triage, fresh)

    without = tried()
    shutil.copy(bench.compilers.runtimes.of(bench.compilers.get(Release("3.2.0"))).program, folder)

    assert without.effect is Effect.NO_ANSWER and "without iree-run-module" in without.detail
    assert tried().effect is Effect.PASSES


@given(st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=4), max_size=4), st.integers(0, 300))
def test_a_trace_that_is_cut_gives_only_whole_calls(calls, cut):
    block = "=== d::f inputs ===\nf32=1\n\n=== d::f outputs ===\n{}xi32={}\n\n"
    log = "".join(block.format(len(call), " ".join(map(str, call))) for call in calls)

    read = [list(map(int, one.outputs[0].words)) for one in read_trace(f"{log[:cut]}\n[...]\n{log}")]

    assert read == calls[: len(read)] and (cut < len(log) or read == calls)
