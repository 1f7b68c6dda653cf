"""What a rewritten input may show: only what the original does on a build that reads both."""

import re
from dataclasses import replace

import pytest

from bot.builds.compilers import Compilers
from bot.comment.render import render_comment
from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.followups.regression_test import failing_compile
from bot.model.build import Release
from bot.triage.runner import Runner
from tests.support.cases import case_named
from tests.support.compiling import GOOD_IR, NEWEST, compiled, report, triaged
from tests.support.dispatches import ALONE, dumped, reproducer_of

LONG_SUM = GOOD_IR.replace("<4x", "<65536x")
VMVX = ("--iree-hal-target-backends=vmvx",)
PACKED_THEN_CONVERTED = """\
func.func @f(%x: tensor<8xi32>) -> tensor<2x4xf16> {
  %e = tensor.empty() : tensor<2x4xi32>
  %p = tensor.pack %x inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<8xi32> -> tensor<2x4xi32>
  %h = arith.sitofp %p : tensor<2x4xi32> to tensor<2x4xf16>
  return %h : tensor<2x4xf16>
}
"""
CONVERSION_ERROR = "failed to legalize operation 'arith.sitofp' that was explicitly marked illegal"


@pytest.fixture
def badly_configured(bench):
    """A dispatch that fails on 3.11.0 only for its tile sizes, which lifting drops."""
    dispatch = dumped(bench, LONG_SUM, "3.11.0", stage="configurations")
    whole = "lowering_config<distribution = [65536], vector_common_parallel = [65536]>"
    return re.sub(r"lowering_config<distribution[^>]*>", whole, dispatch)


def test_a_rewrite_that_loses_the_failure_is_not_used(bench, badly_configured):
    reproducer = reproducer_of(badly_configured, ALONE)
    original = Runner(bench).attempt(reproducer, Release("3.11.0"))
    assert "large vector sizes" in original.failure.error

    attempt = Runner(bench, [original.failure]).attempt(reproducer, Release(NEWEST), [original])
    assert attempt.failed_port.passed and attempt.failed_port.port.check.passed
    assert (attempt.port, attempt.obstacle) == (None, "could not read the input")


@pytest.mark.slow
def test_a_rewrite_that_loses_the_failure_gives_no_proof(bench, badly_configured):
    error = compiled(bench, badly_configured, ALONE, "3.11.0").failure.error
    triage = triaged(bench, report(badly_configured, ALONE, error, "3.11.0"))
    assert triage.status == "outdated-reproducer"
    assert str(triage.case.reason) == (
        "3.14.0 no longer accepts this IR. The last release that does is 3.11.0, where it fails as reported. "
        "The bot tried updating it, but the new version behaves differently even on 3.11.0."
    )


def test_a_release_that_cannot_be_installed_is_not_said_to_reject_the_input(bench, monkeypatch):
    only_on_3_0 = dumped(bench, GOOD_IR, "3.0.0")
    install = Compilers._install

    def only_the_two_ends(compilers, build):
        if build.version not in ("3.0.0", NEWEST):
            raise TriageError("the package index did not answer")
        return install(compilers, build)

    monkeypatch.setattr(Compilers, "_install", only_the_two_ends)
    # iree-opt's input is not lifted, so no rewrite helps.
    issue = report(only_on_3_0, ("--iree-hal-configure-executables",), CONVERSION_ERROR, "3.0.0")
    triage = triaged(bench, replace(issue, body=issue.body.replace("iree-compile", "iree-opt")))

    assert triage.status == "inconclusive"
    assert str(triage.case.reason).endswith("is needed for comparison, and could not be installed just now.")


def test_a_rename_counts_when_it_gives_the_reported_error(bench):
    triage = triaged(bench, report(PACKED_THEN_CONVERTED, VMVX, CONVERSION_ERROR, "3.1.0"))
    comment = render_comment(triage)
    assert triage.status == "reproduced"
    assert "so the bot renamed `tensor.pack` to `linalg.pack`. No build that reads the original could check" in comment
    assert "%p = linalg.pack %x" in comment.partition("The rewritten input")[2].partition("</details>")[0]


@pytest.mark.slow
def test_a_rename_that_compiles_gives_no_proof(bench):
    fixed = case_named("cuda-shared-memory-source")
    unrelated = PACKED_THEN_CONVERTED.replace("@f", "@other").replace("f16", "f32")
    ir = triaged(bench, fixed.issue).current.input.content.decode().replace("module {", f"module {{\n{unrelated}", 1)
    flags = ("--iree-hal-target-backends=cuda", "--iree-cuda-target=sm_86")
    error = compiled(bench, ir, flags, "3.1.0").failure.error
    assert "shared memory" in error

    triage = triaged(bench, report(ir, flags, error, "3.1.0"))
    assert triage.status == "outdated-reproducer"
    assert "The last release that does is 3.2.0" in str(triage.case.reason)
    assert "The bot's update of it compiles, but the update itself could be the reason." in str(triage.case.reason)


@pytest.mark.slow
def test_a_failure_that_began_after_every_control_is_ported_by_the_last_release_that_reads_it(bench):
    broken_in_3_12 = triaged(bench, case_named("cuda-bf16-script-with-variables").issue).current
    gone_in_3_13 = GOOD_IR.replace(
        "arith.addf %x, %x : tensor<4xf32>",
        "linalg.abs ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>",
    )
    ir = f"{broken_in_3_12.input.content.decode()}\n{gone_in_3_13}"
    triage = triaged(bench, report(ir, broken_in_3_12.invocation.flags, broken_in_3_12.failure.error, "3.11.0"))
    assert (triage.status, triage.current.port.check.build) == ("reproduced", Release("3.12.0"))


@pytest.mark.slow
def test_a_search_goes_back_past_a_rename(bench):
    today = PACKED_THEN_CONVERTED.replace("tensor.pack", "linalg.pack")
    triage = triaged(bench, report(today, VMVX, CONVERSION_ERROR, NEWEST))
    assert Release(bisect(triage, bench).fails_since) < Release("3.0.0")


@pytest.mark.slow
def test_the_fix_of_a_dispatch_is_found_and_its_test_is_made_from_the_lifted_function(bench):
    triage = triaged(bench, case_named("cuda-shared-memory-source").issue)
    assert "`dispatch.mlir` fails on 3.4.0 and, once rewritten, compiles on 3.14.0." in render_comment(triage)
    bisection = bisect(triage, bench)
    assert (bisection.before, bisection.first_good, bisection.skipped) == ("3.6.0", "3.7.0", ())
    assert failing_compile(triage).input == triage.current.input


@pytest.mark.slow
def test_a_command_on_a_file_says_that_it_was_rewritten(command, tmp_path):
    dispatch = case_named("vulkan-f16-configured").folder / "files" / "dispatch.mlir.txt"
    for arguments in (["run"], ["reduce", "--no-bisect", "-o", tmp_path / "small.mlir"]):
        printed = command(*arguments, dispatch, "--compiler", NEWEST).stdout
        assert "As 3.14.0 cannot read the input, the bot lifted the dispatch" in printed
