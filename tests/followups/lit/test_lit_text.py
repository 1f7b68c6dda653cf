"""The text of lit tests: what is taken out of IR, and how pipelines are read."""

import re
import shlex

from hypothesis import given
from hypothesis import strategies as st

from bot.followups.lit import pipelines
from bot.followups.lit.lit_file import lit_file, without_directives
from bot.followups.lit.naming import with_named_values
from bot.followups.lit.pipelines import dump_before_error, last_dump
from bot.mlir.lexer import without_comments
from bot.model.files import File
from bot.model.run import Invocation

PIECES = [
    "RUN:",
    "CHECK-NEXT:",
    "END.",
    "// -----",
    "//",
    '"',
    "\\",
    "\n",
    " ",
    "loc(",
    "(",
    ")",
    "%0",
    "{-#",
    "}",
    "=",
]
ANYTHING = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)
NAMES = st.from_regex(r"[a-z][a-z-]{0,8}", fullmatch=True)
OPTIONS = st.dictionaries(NAMES, st.sampled_from(["true", "4", '"a b"', "{a,b}"]), max_size=4)


@given(ANYTHING)
def test_no_input_leaves_lit_a_directive_or_a_place_to_split(text):
    inert = without_directives(without_comments(text))
    assert not re.search(r"RUN:|CHECK[\w-]*:|// -----", inert)


@given(st.lists(st.sampled_from(["arith.addf", "tensor.empty", "torch.aten.add.Tensor"]), min_size=1, max_size=8))
def test_each_value_gets_a_name_of_its_own_and_its_uses_follow(operations):
    lines = (f"  %{n + 1} = {name} %{n}" for n, name in enumerate(operations))
    named = with_named_values("\n".join(("  %0 = arith.constant 0", *lines)))
    values = [re.findall(r"%(\w+)", line) for line in named.splitlines()]
    defined = [line[0] for line in values]
    assert len(set(defined)) == len(defined) and not any(map(str.isdigit, defined))
    assert [line[1] for line in values[1:]] == defined[:-1]


@given(NAMES, OPTIONS)
def test_a_pipeline_comes_back_from_a_reproducer_and_from_a_run_line(name, options):
    listed = " ".join(f"{key}={value}" for key, value in options.items())
    pipeline = f"builtin.module(func.func({name}{f'{{{listed}}}' * bool(listed)}))"
    flag = pipelines.pipeline_flag(pipeline)

    assert pipelines.split_reproducer(pipelines.as_reproducer("module {}\n", pipeline)) == ("module {}\n", pipeline)
    assert pipelines.only_pass(pipeline) == name
    assert pipelines.without_options(pipeline) == f"builtin.module(func.func({name}))"
    text = lit_file(Invocation("iree-opt", (flag,), File("t.mlir", b"module {}\n")), ["CHECK: module"])
    assert shlex.split(" ".join(re.findall(r"(?m)^// RUN:(.*?)\\?$", text)))[:2] == ["iree-opt", flag]


@given(ANYTHING)
def test_text_that_holds_no_pipeline_gives_none(text):
    assert pipelines.split_reproducer(text) == (text, "") and last_dump(text, "cse") == dump_before_error(text) == (
        "",
        "",
    )
