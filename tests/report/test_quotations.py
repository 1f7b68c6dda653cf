"""Messages that a sentence quotes, beside a pasted stack or alone."""

import pytest

from bot.report.issue import Issue
from bot.report.report import read_report

FRAMES = (
    " #4 {}__memcpy_avx512 memmove.S:273:0\n #5 {}mlir::iree_compiler::WhileConversion::rewrite(int) Patterns.cpp:0:0\n"
)
STACK = FRAMES.format(*["0x00007f3e4a80500f "] * 2)


def failures(body):
    found = read_report(Issue("It dies", body, "reporter")).failures
    return [(failure.summary, failure.is_described) for failure in found]


@pytest.mark.parametrize("stack", [f"```\n{STACK}```", STACK, f"```\n{FRAMES.format('', '')}```"])
@pytest.mark.parametrize(
    ("quotation", "message"),
    [
        ("`LLVM ERROR: out of memory`", "LLVM ERROR: out of memory"),
        ('"LLVM ERROR: out of memory"', "LLVM ERROR: out of memory"),
        ("`m.mlir:1:1: error: null operand found`", "null operand found"),
    ],
)
def test_a_pasted_stack_comes_before_what_a_sentence_quotes(stack, quotation, message):
    body = f"Now and then it prints {quotation} and nothing of use.\n\n{stack}"
    assert failures(body) == [("crash in WhileConversion::rewrite", False), (message, True)]


def test_a_quotation_with_no_stack_beside_it_is_the_failure():
    assert failures('It dies with "LLVM ERROR: out of memory" each time.') == [("LLVM ERROR: out of memory", False)]


def test_an_error_about_an_operation_is_shown_even_in_a_sentence():
    body = f"Another model gives `error: failed to legalize operation 'a.b'` instead.\n```\n{STACK}```"
    assert ("failed to legalize operation 'a.b'", False) in failures(body)


def test_last_words_above_their_stack_stay_with_it():
    assert failures(f"LLVM ERROR: out of memory\n{STACK}") == [("LLVM ERROR: out of memory", False)]


def test_a_numbered_remark_is_no_frame():
    assert failures("#1 is the first input\n#2 see above") == []
