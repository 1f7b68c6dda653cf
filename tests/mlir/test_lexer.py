import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.mlir.lexer import (
    bracket_balance,
    code_in,
    function_headers,
    item_spans,
    split_outside_brackets,
    tokens,
    without_comments,
    without_locations,
)

PIECES = ["func ", "@f", "loc(", "//", '"', "\\", "\n", " : ", "->", ">=", ",", *"()[]{}<>"]
ANYTHING = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)
STRINGS = st.lists(st.sampled_from([*"()[]{}<>,", "//", "loc(", "func @f(", r"\"", r"\\"]), max_size=6).map(
    lambda parts: f'"{"".join(parts)}"'
)
# Well-formed types and attributes, none with a comma outside its brackets.
ITEMS = st.recursive(
    st.sampled_from(["f32", "%0", "d0 >= 1", "d0 <= 1", "a -> b", "1 : i64"]) | STRINGS,
    lambda inner: st.builds(
        lambda pair, items: f"x{pair[0]}{', '.join(items)}{pair[1]}",
        st.sampled_from(["()", "[]", "{}", "<>"]),
        st.lists(inner, max_size=3),
    ),
    max_leaves=8,
)
LISTS = st.lists(ITEMS, min_size=1, max_size=4)


@given(ANYTHING)
def test_the_tokens_of_any_text_are_in_order_and_stand_where_they_say(text):
    position = 0
    for token in tokens(text):
        assert position <= token.start and text[token.start : token.end] == token.text
        position = token.end


@given(ANYTHING, st.sampled_from([",", "->", " : "]))
def test_splitting_any_text_loses_nothing(text, separator):
    assert separator.join(split_outside_brackets(text, separator)) == text


@given(LISTS, ANYTHING)
def test_a_list_gives_its_items_back_whatever_follows_it(items, rest):
    text = f"({','.join(items)}){rest}"
    assert [text[span.start : span.stop] for span in item_spans(text, 1)] == items
    assert split_outside_brackets(",".join(items), ",") == items


@given(LISTS, st.integers(0))
def test_a_list_that_is_cut_short_has_no_items(items, length):
    text = ",".join(items)
    cut = text[: length % (len(text) + 1)]
    if not cut.endswith((">", "<")):  # half of `>=` is a bracket
        assert item_spans(cut, 0) == []


@given(ITEMS, STRINGS)
def test_brackets_in_strings_and_comments_do_not_count(item, string):
    assert bracket_balance(f"{item} {{ {string} // )))") == 1
    assert bracket_balance(f"{item} ({{", "{") == 1
    assert code_in(f"a{string}b// {string}") == "ab"


@given(st.lists(STRINGS, min_size=1, max_size=4))
def test_locations_and_comments_go_and_strings_stay_whole(strings):
    plain = "".join(f"alloc({string})\n" for string in strings)
    located = "".join(f"alloc({string}) loc(fused[{string}(#loc1)]) // {string}\n" for string in strings)
    assert without_locations(without_comments(f'#loc1 = loc("a":1:1)\n{located}')) == plain


def test_a_location_that_is_cut_short_goes_too():
    assert without_locations('%0 = a.b : f32 loc(callsite("model.py":1') == "%0 = a.b : f32"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("func.func @main(%a: f32) {", [("main", ())]),
        ("func @old() {", [("old", ())]),
        ("  util.func private @a.b$c (", [("a.b$c", ("private",))]),
        ('func.func @"torch-jit-export"(', [("torch-jit-export", ())]),
        ("module { llvm.func internal fastcc @a() vm.func @b() }", [("a", ("internal", "fastcc")), ("b", ())]),
        ("// CHECK: func.func @main(", []),
        ('a.b {note = "func.func @main("}', []),
        ("myfunc @main(", []),
        ("func.call @main(", []),
        ("func.func @cut_sho", []),
    ],
)
def test_function_headers(text, expected):
    assert [(header.name, header.modifiers) for header in function_headers(text)] == expected


@pytest.mark.parametrize("unit", ['"', '\\"', '"\\', "(", "loc(", 'loc("', "func ", "func @", " ", "#a", "\n", "/"])
def test_hostile_text_takes_linear_time(unit):
    text = "func " + unit * (100_000 // len(unit))
    start = time.process_time()
    without_locations(text), without_comments(text), bracket_balance(text), item_spans(text, 0)
    list(function_headers(text))
    assert time.process_time() - start < 2  # a quadratic search takes minutes
