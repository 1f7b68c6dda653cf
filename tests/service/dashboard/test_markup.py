from hypothesis import given, strategies

from bot.comment.markdown import code, fence, plain
from bot.comment.parts import Part, parts_of
from bot.service.dashboard.markup import blocks, highlighted, inline
from tests.support.pages import text_of

PIECES = ["<script>", "</pre>", '"', "//", "%x", "@f", "`", "```", "\n", " ", "**Next:** ", "</details>", "**A:** b"]
PIECES += ["[a](http://x)", "![a](http://x)", "<http://x>", "&amp;", "\\", "a.b", "xf32"]
HOSTILE = strategies.lists(strategies.sampled_from(PIECES), max_size=10).map("".join)


def test_ir_is_coloured_but_not_inside_strings_and_comments():
    shown = highlighted('%0 = arith.addf %a : tensor<4xf32> {s = "%b"} // @c')
    for kind, text in (("value", "%0"), ("operation", "arith.addf"), ("type", "f32"), ("comment", "// @c")):
        assert f'<span class="ir-{kind}">{text}</span>' in shown
    assert ">%b<" not in shown and ">@c<" not in shown


@given(HOSTILE)
def test_quoted_text_stays_text(text):
    assert text_of(highlighted(text)) == text_of(blocks(fence(text, "mlir"))) == " ".join(text.split())
    for shown in (highlighted(text), blocks(fence(text)), inline(f"a {code(text)}"), inline(plain(text))):
        assert not any(tag in shown for tag in ("<script", "<a ", "<img", "</details"))


@given(HOSTILE)
def test_quoted_text_makes_no_fact_and_ends_no_fold(text):
    block = fence(text)
    parts = parts_of(
        f"### H\n{block}\n**Tested:** it\n**Next:** go\n\n<details><summary>IR</summary>\n\n{block}\n</details>"
    )
    assert (parts.lead, parts.facts, parts.folds) == ("", (Part("Tested", "it"),), (Part("IR", block),))
