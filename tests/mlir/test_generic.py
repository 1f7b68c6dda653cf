"""Reading operations from the generic form."""

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from bot.mlir.generic import DYNAMIC, operations, shape_of

MODULE = f"""\
"builtin.module"() ({{
  "func.func"() <{{function_type = (tensor<?x4xf32>) -> (), sym_name = "main"}}> ({{
  ^bb0(%arg0: tensor<?x4xf32>):
    %0:2 = "a.split"(%arg0) <{{sizes = array<i64: {DYNAMIC}, 4>, text = "a : b -> c"}}> : (tensor<?x4xf32>) -> (f32, i1)
    %1 = "scf.if"(%0#1) ({{
      "scf.yield"(%0#0) : (f32) -> ()
    }}, {{
      "scf.yield"(%0#0) : (f32) -> ()
    }}) {{groups = [[0, 1], [2]], map = affine_map<(d0) -> (d0)>}} : (i1) -> f32
    "func.return"() : () -> ()
  }}) : () -> ()
}}) : () -> ()
"""


def in_the_function():
    (function,) = operations(MODULE, "func.func")
    return list(operations(function.body))


def test_only_the_outermost_operations_are_given():
    assert [operation.name for operation in operations(MODULE)] == ["builtin.module"]
    assert [operation.name for operation in in_the_function()] == ["a.split", "scf.if", "func.return"]
    assert len(list(operations(MODULE, "scf.yield"))) == 2


def test_an_operation_has_its_values_and_their_types():
    split, choice, _ = in_the_function()
    assert (split.results, split.result_types) == (("%0#0", "%0#1"), ("f32", "i1"))
    assert (choice.operands, choice.operand_types, choice.result_types) == (("%0#1",), ("i1",), ("f32",))


def test_attributes_are_read_before_and_after_the_regions():
    split, choice, _ = in_the_function()
    assert (split.integers("sizes"), split.attribute("text")) == ([DYNAMIC, 4], '"a : b -> c"')
    assert (choice.items("groups"), choice.attribute("map")) == (["[0, 1]", "[2]"], "affine_map<(d0) -> (d0)>")
    assert (choice.attribute("sizes"), choice.integers("sizes"), choice.items("sizes")) == (None, [], [])


@given(st.lists(st.just("?") | st.integers(0, 10**6).map(str), max_size=5), st.sampled_from(["f32", "complex<f32>"]))
def test_a_shape_is_read_back(sizes, element):
    assert shape_of(f"tensor<{''.join(f'{size}x' for size in sizes)}{element}, #an.encoding<4x4>>") == sizes


@given(st.integers(0, len(MODULE)), st.integers(0, len(MODULE)), st.text('"(){}<>%:=,\n -', max_size=6))
def test_damaged_text_gives_operations_that_stand_where_they_say(start, end, inserted):
    text = MODULE[:start] + inserted + MODULE[end:]
    found = list(operations(text))
    assert all(text[operation.start : operation.end] == operation.text for operation in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
