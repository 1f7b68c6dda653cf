"""Reports whose input takes some work before it can be run."""

import pytest

from bot.comment.render import render_comment
from bot.report.issue import Comment, Issue
from tests.support.compiling import CPU, GOOD_IR, report, triaged
from tests.support.reports import SOLVE_ERROR, SOLVE_IR, fenced

FLAGS = " ".join(CPU)
LONE_SOLVE = """\
%0 = "stablehlo.triangular_solve"(%a, %b) {left_side = true, lower = true, unit_diagonal = false, \
transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (tensor<4x4xf32>, tensor<4x2xf32>) -> tensor<4x2xf32>
"""


def issue(*parts, title="It does not compile", comments=()):
    return Issue(title, "\n\n".join(parts), "reporter", tuple(Comment("reporter", body) for body in comments))


def block(text):
    return f"```\n{text}\n```"


@pytest.mark.parametrize(
    "commands",
    [
        f"iree-opt in.mlir --canonicalize | iree-compile - {FLAGS} -o out.vmfb",
        f"iree-opt in.mlir --canonicalize -o mid.mlir\niree-compile mid.mlir {FLAGS} -o out.vmfb",
        f"iree-opt in.mlir --canonicalize > mid.mlir\niree-compile mid.mlir {FLAGS} -o out.vmfb",
    ],
)
def test_a_step_that_feeds_the_compiler_is_run_first(bench, commands):
    triage = triaged(bench, issue(fenced(SOLVE_IR), block(commands), block(f"x.mlir:3:8: error: {SOLVE_ERROR}")))
    assert (triage.status, triage.case.reproducer.prelude) == ("reproduced", (("--canonicalize",),))
    assert "iree-opt in.mlir --canonicalize" in render_comment(triage)


def test_an_operation_without_its_function_is_given_one(bench):
    triage = triaged(bench, report(LONE_SOLVE))
    assert triage.status == "reproduced"
    assert "Put the operations in a function." in map(str, triage.case.reproducer.changes)


def test_a_flag_that_a_script_adds_later_is_run(bench):
    script = f'flags = ["{CPU[1]}"]\nflags.append("--iree-opt-const-eval=false")\nflags += ["--iree-opt-level=O1"]\n'
    script += 'compile_str(ir, target_backends=["llvm-cpu"], extra_args=flags)'
    triage = triaged(bench, issue(fenced(SOLVE_IR), block(script)))
    assert {"--iree-opt-const-eval=false", "--iree-opt-level=O1"} <= set(triage.case.reproducer.flags)


def test_an_input_from_a_later_comment_is_run(bench):
    asked = issue("My model does not compile.", comments=[f"Here it is:\n\n{fenced(SOLVE_IR)}"])
    assert triaged(bench, asked).status == "reproduced"


@pytest.mark.slow
@pytest.mark.parametrize(
    "title",
    [
        "[compile][#812]: crash in the input conversion",
        "Errors from the solver",
        "Crashing in the Tiling pass",
        "`'func.call' op operand type mismatch`",
    ],
)
def test_trouble_in_the_title_of_an_issue_that_only_compiles_gets_an_answer(bench, title):
    assert triaged(bench, issue(fenced(GOOD_IR), title=title)).status == "not-reproduced"


def test_the_same_trouble_at_run_time_gets_none(bench):
    told = issue(fenced(GOOD_IR), "That happens in iree-run-module.", title="Errors from the solver")
    assert triaged(bench, told).status == "not-applicable"
