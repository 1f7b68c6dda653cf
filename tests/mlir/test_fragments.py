import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.mlir.fragments import is_fragment, wrapped

TYPES = st.sampled_from(["f32", "tensor<4x?xf32>", "!torch.vtensor<[2,3],f32>", "tuple<i1, (i8) -> i8>"])


@given(st.lists(TYPES, min_size=2, max_size=6), st.sampled_from(["", " // a remark, with a bracket ("]))
def test_a_chain_of_operations_takes_its_first_value_and_returns_its_last(types, remark):
    lines = [f'%{n + 1} = "a.b"(%{n}) : ({types[n]}) -> {types[n + 1]}{remark}' for n in range(len(types) - 1)]
    text = "\n".join(lines)

    assert is_fragment(text)
    assert wrapped(text).splitlines() == [
        f"func.func @main(%0: {types[0]}) -> ({types[-1]}) {{",
        *(f"  {line}" for line in lines),
        f"  return %{len(lines)} : {types[-1]}",
        "}",
    ]


def test_aliases_stay_above_the_function():
    text = "#map = affine_map<(d0) -> (d0)>\n%0 = arith.addf %a, %b : f32"
    assert wrapped(text).startswith("#map = affine_map<(d0) -> (d0)>\nfunc.func @main(%a: f32, %b: f32) -> (f32) {")


@pytest.mark.parametrize("text", ["%0 = a.b %x", "%0 = arith.negf %x#1 : f32", "// nothing"])
def test_a_fragment_that_lacks_a_type_is_not_wrapped(text):
    assert wrapped(text) is None
