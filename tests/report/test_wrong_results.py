"""Wrong results that an issue tells in words or by a script, with no command that runs the module."""

import pytest

from bot.execution.described_call import described_inputs
from bot.execution.entry_points import functions_in
from bot.report.issue import Issue
from bot.report.report import read_report

SCRIPT = "```python\nimport iree.runtime as rt\nmodule = rt.load_vm_flatbuffer_file('m.vmfb')\n{}\n```"


def read(body, title="Negation of doubles"):
    return read_report(Issue(title, body, "reporter"))


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Negation returns corrupted values", ""),
        ("Negation", SCRIPT.format("print(module.f(x))") + "\nIt should print `[-1. -2.]`, and prints `[0. 0.]`."),
        ("Negation", SCRIPT.format("assert np.allclose(module.f(x), -x)") + "\n```\nAssertionError\n```"),
        ("Negation", SCRIPT.format("print(module.f(x))") + "\n```\nnumpy: [-1. -2.]\niree: [0. 0.]\n```"),
        ("Negation disagrees with NumPy", SCRIPT.format("print(module.f(x), -x)")),
        ("Negation", "For [1, 2] I expect [-1, -2], but I get [0, 0]."),
        ("Negation", "| Input | Expected | Actual |\n|---|---|---|\n| [1, 2] | [-1, -2] | [0, 0] |"),
        ("Subtraction is compiled incorrectly", "The function returns `1` instead of `-1`."),
        ("Why does negation give wrong results", "With doubles the output is wrong."),
        ("Large error in asinh", "Relative error is 1e-2 against NumPy."),
    ],
)
def test_a_wrong_result_is_noticed(title, body):
    assert read(body, title).reports_wrong_results


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Add numerics tests for attention", "We have none."),
        ("Tile sizes of the reduction", "They should be [4, 8], but we get [1, 1]."),
        ("Loading from Python", SCRIPT.format("print(module.f(x))")),
        ("Numerical kernel does not compile on VMVX", "It exits with 1."),
        ("Support f64", "Otherwise people get wrong results."),
    ],
)
def test_a_request_or_a_remark_is_none(title, body):
    assert not read(body, title).reports_wrong_results


@pytest.mark.parametrize(
    ("types", "words", "inputs"),
    [
        (["2xf32"], "For [1, 2.5] it should give [2, 5].", ["2xf32=1 2.5"]),
        (["2xf32"], "It should give [2, 5] for x = [1, 2.5], but gives [0, 0].", ["2xf32=1 2.5"]),
        (["?xi32"], "**Input:** 1, 2, 3\n\n**Expected:** 2, 4, 6", ["3xi32=1 2 3"]),
        (["2xi32", "2xi32"], "With [1, 2] and [3, 4] the sum should be [4, 6].", ["2xi32=1 2", "2xi32=3 4"]),
        (["2xi8", "1xi8"], "Given a = [1, 2] and b = [3], I expect [4, 5].", ["2xi8=1 2", "1xi8=3"]),
        (["1xi8", "1xi8"], "Given a1 = [1] and a0 = [3], I expect [2].", ["1xi8=3", "1xi8=1"]),
        (["f32"], "The input -7 should give the same as PyTorch 2.4 does.", None),
        (["f32"], "On 3.11.0 with 4 threads, the input -2 should give 4.", ["f32=-2"]),
        (["2xf32"], "| Input | Expected | Actual |\n|---|---|---|\n| [1, 2] | [2, 4] | [0, 0] |", ["2xf32=1 2"]),
        (["2xf32"], "For [1, 2] it gives [0, 0].", None),
        (["2xf32"], "For [1, 2] it should give [2, 4], and for [3, 4] it should give [6, 8].", None),
        (["4xf32"], "For [1, 2] it should give [2, 4].", None),
        (["2xi32"], "For [1.5, 2] it should give [3, 4].", None),
        (["2xi32"], "With a shape of [2, 3] it should give [3, 4].", None),
    ],
)
def test_a_call_is_made_only_of_values_that_fit_beyond_doubt(types, words, inputs):
    arguments = ", ".join(f"%a{number}: tensor<{kind}>" for number, kind in enumerate(types))
    [function] = functions_in(f"func.func @f({arguments}) {{}}")
    flags = described_inputs(function, read(words).running)
    assert flags == (tuple(f"--input={value}" for value in inputs) if inputs else None)
