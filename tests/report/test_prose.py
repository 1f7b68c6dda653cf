import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.report.prose import Claim, claim_about, clauses, sentences

PIECES = ["It", "fails", "3.1.0", "e.g.", " but ", ", while ", ". ", "? ", "; ", "...", "\n", "\n\n", "- ", "`", " "]
PROSE = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)


@given(PROSE, st.sampled_from([sentences, clauses]))
def test_cutting_prose_keeps_every_word_in_order(text, cut):
    assert re.findall(r"\w+", " ".join(cut(text))) == re.findall(r"\w+", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Run it with 3.1.0. It fails", ["Run it with 3.1.0", "It fails"]),
        ("iree-compile a.mlir ... --iree-a; then wait", ["iree-compile a.mlir ... --iree-a; then wait"]),
        ("I get 1. 2. 3. but not 4... Why?", ["I get 1. 2. 3. but not 4... Why?"]),
        ("one\nline\n\nanother", ["one\nline", "another"]),
        ("", [""]),
    ],
)
def test_a_sentence_keeps_its_commands_and_numbers_whole(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It works on 3.0.0 but fails on VMVX. Why? See a.mlir", ["It works on 3.0.0", "but fails on VMVX", "Why?", "See a.mlir"]),
        ("It crashes while tiling, while the CPU is fine", ["It crashes while tiling", "while the CPU is fine"]),
        ("Small types, e.g. f16, fail:\n- on\n  CUDA\n- on HIP", ["Small types, e.g. f16, fail:", "- on\n  CUDA", "- on HIP"]),
        (" \n", []),
    ],
)  # fmt: skip
def test_a_clause_makes_one_claim(text, expected):
    assert clauses(text) == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("The first one works, but this fails:", "", Claim.FAILS),
        ("This does not work:", "", Claim.FAILS),
        ("This compiles with no errors:", "", Claim.WORKS),
        ("Something else failed.", "", Claim.NOTHING),
        ("With f32,", "works fine. The next one fails:", Claim.WORKS),
        ("With f32,", "and this one fails:", Claim.NOTHING),
    ],
)
def test_the_words_next_to_some_code_say_whether_it_fails(before, after, expected):
    assert claim_about(before, after) is expected
