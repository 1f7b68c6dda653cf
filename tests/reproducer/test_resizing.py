"""Sentences that give the input another size."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.issue.passages import Passage
from bot.report.clauses import Clause
from bot.reproducer.resizing import resizings

IR = """func.func @f64(%64: tensor<4x{0}xf64>) -> tensor<{0}x4xf64> {{
  %0 = some.op %64, length = [{0}] : tensor<4x{0}xf64>
}}"""


def edits(sentence, size=64):
    clause = Clause(sentence, Passage(sentence, False, "the issue"), 0)
    return [edited for _, _, edited in resizings(clause, IR.format(size))]


@given(old=st.integers(10, 99_999), step=st.integers(1, 999))
def test_a_size_is_replaced_in_shapes_and_attributes_and_not_in_names(old, step):
    assert edits(f"Ours has {old + step} where this has {old}", old) == [IR.format(old + step)]


def test_a_type_replaces_the_one_of_its_rank_and_element():
    assert edits("It is `tensor<?x64xf64>` in the model") == [IR.format(64).replace("<4x64x", "<?x64x")]


@pytest.mark.parametrize(
    "sentence",
    [
        "With 32 in place of 64 it compiles",
        "I have 64 cores and 256 GB",
        "See #400 for the case with 64",
        "It is 400 or 500",
        "The operand is tensor<4x64xf64>",
        "It comes from a tensor<8xi1>",
    ],
)
def test_other_numbers_and_types_change_nothing(sentence):
    assert edits(sentence) == []
