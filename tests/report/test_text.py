import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.report.issue import Issue
from bot.report.report import read_report
from bot.report.text import decode, is_text, tidy
from tests.support.cases import all_cases
from tests.support.reports import SOLVE_IR

BODIES = [case.issue.body for case in all_cases()]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@given(st.sampled_from(BODIES), st.sampled_from(["", " café", " “fast” "]), st.sampled_from(ENCODINGS))
def test_the_ascii_of_a_text_comes_back_from_any_encoding_that_people_save_it_in(body, ending, encoding):
    content = (body + ending).encode(encoding, errors="ignore")
    assert is_text(content) and ascii_of(decode(content)) == ascii_of(content.decode(encoding))


@pytest.mark.parametrize(
    "content",
    [
        "It fails ❌\n".encode() + SOLVE_IR.encode() + b"// \xff\n",
        f"// この行列は三角行列です。コンパイルできません。\n{SOLVE_IR}".encode("shift_jis"),
    ],
    ids=["UTF-8 with a stray byte", "a Shift-JIS comment"],
)
def test_ir_is_kept_whole_whatever_stands_beside_it(content):
    assert is_text(content) and SOLVE_IR in decode(content)


def ascii_of(text):
    return text.encode("ascii", errors="ignore")


def test_weights_are_no_text():
    assert not is_text(random.Random(0).randbytes(5000)) and not is_text(bytes(5000))


def test_curly_quotes_are_straightened_unless_they_stand_in_a_string():
    assert tidy('“a.b”() {note = "the “fast” one"}') == '"a.b"() {note = "the “fast” one"}'


@pytest.mark.parametrize("form", ["{:6}\t{}", "{:4}  {}", "{} | {}", "{}:{}"])
def test_a_listing_with_line_numbers_is_read_among_other_output(form):
    listing = "".join(form.format(*line) for line in enumerate(SOLVE_IR.splitlines(keepends=True), 1))
    body = f"```\n$ cat -n a.mlir\n{listing}$ iree-compile a.mlir -o a.vmfb\n```"

    (snippet,) = read_report(Issue("It fails", body)).snippets

    assert snippet.text.split() == SOLVE_IR.split()
