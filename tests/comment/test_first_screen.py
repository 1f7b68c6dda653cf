from hypothesis import given
from hypothesis import strategies as st

from bot.comment.markdown import MAX_LINES, fence, first_screen, fitted


def comment(facts, error="error: no", asks=0):
    lines = [*(f"**Fact** {n}" for n in range(facts)), "**Next** do this", *["- ask"] * asks]
    return "\n".join(
        ["### Heading", fence(error), *lines, "", "<details><summary>Runs</summary>", "", "</details>", ""]
    )


@given(st.integers(0, 20), st.sampled_from(["e", "**a\n**b", "<details>", "```\n<sub>"]), st.integers(0, 3))
def test_the_last_facts_are_folded_and_none_is_lost(facts, error, asks):
    whole = comment(facts, error, asks)
    short = fitted(whole)
    assert len(first_screen(short)) == min(MAX_LINES, len(first_screen(whole)))
    assert fence(error) in short and "**Next** do this" in first_screen(short)
    assert [line for line in short.split("\n") if "Fact" in line] == [f"**Fact** {n}" for n in range(facts)]
    assert short.count("<summary>") == short.count("</details>") and fitted(short) == short


def test_a_line_that_is_added_later_pushes_another_into_the_same_fold():
    longer = fitted(fitted(comment(7)).replace("**Next**", "**Kept** it\n**Next**"), kept=("**Kept**",))
    assert first_screen(longer)[-3:] == ["**Fact** 3", "**Kept** it", "**Next** do this"]
    assert "<summary>More</summary>\n\n**Fact** 4\n**Fact** 5\n**Fact** 6\n\n</details>" in longer
