"""Which IR is a command's output, and which is an input."""

import pytest

from bot.report.issue import Issue
from bot.report.report import read_report
from tests.support.compiling import GOOD_IR

INPUT = f"```mlir\n{GOOD_IR}```"
REPRINT = "module {\n" + GOOD_IR.replace("%x", "%arg0") + "}\n"
OUTPUT = f"```mlir\n{REPRINT}```"
OPT = "```\niree-opt --cse a.mlir\n```"
COMPILE = "```\niree-compile a.mlir --iree-hal-target-backends=vmvx\n```"


def dumps(*parts, title="Something is odd"):
    return [snippet.is_dump for snippet in read_report(Issue(title, "\n\n".join(parts), "reporter")).snippets]


@pytest.mark.parametrize(
    "parts",
    [
        (INPUT, OPT, "Output on 3.12.0 (no diagnostic):", OUTPUT),
        (INPUT, OPT, OUTPUT),
        (INPUT, OPT, "Result:", f"```mlir\n\n{REPRINT}```"),
        (INPUT, OPT, "Voici ce que j'obtiens :", OUTPUT.replace("```mlir\n", "```mlir\n// After\n")),
        (INPUT, f"```\n$ iree-opt --cse a.mlir\n{REPRINT}```"),
        (INPUT, "Running `iree-opt --cse a.mlir` gives", OUTPUT),
        ("`a.mlir`:", INPUT, OPT, "The result for `a.mlir` is broken:", OUTPUT),
        ("### Before", INPUT, "### Actual behavior", OUTPUT, "### Steps", OPT),
        (INPUT, "```\niree-compile a.mlir --compile-to=flow\n```", "I get:", OUTPUT),
        (INPUT, "The hoisting pass produces this invalid IR:", OUTPUT),
        (INPUT, OPT, "What I expected:", OUTPUT),
    ],
)
def test_what_a_command_or_a_pass_prints_is_no_input(parts):
    assert dumps(*parts) == [False, True]


def test_the_output_may_come_first_or_alone():
    assert dumps("The pass emits:", OUTPUT, "Input:", INPUT, OPT) == [True, False]
    assert dumps(OPT, "Output:", OUTPUT) == [True]
    assert dumps("Output of the pass:", OUTPUT, "The input is attached.", OPT) == [True]


@pytest.mark.parametrize(
    "parts",
    [
        (OPT, OUTPUT),
        (OPT, "with this input:", OUTPUT),
        (OPT, "where `a.mlir` is the output of torch-mlir:", OUTPUT),
        ("JAX generates:", OUTPUT, OPT),
        (INPUT, OPT, "This generated variant crashes too:", OUTPUT),
        (INPUT, COMPILE, "For the decoder, torch-mlir emits:", OUTPUT),
        (f"```\niree-opt --cse <<EOF\n{REPRINT}EOF\n```",),
        (f"```mlir\n// RUN: iree-opt --cse %s\n// The expected output has one addition.\n{REPRINT}```",),
    ],
)
def test_an_input_stays_one(parts):
    found = dumps(*parts)
    assert found and not any(found)
