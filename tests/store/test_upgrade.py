"""Reading records back from what earlier releases wrote. tests/released has their real data."""

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from bot.comment.markdown import code, render
from bot.model.triage import Related
from bot.note import Note, note
from bot.store.upgrade import as_note, record_from_memo

WORDS = st.lists(st.text('ab`*_[]<>@#&\\"();,', min_size=1, max_size=5), min_size=1, max_size=4).map(" ".join)


@seed(0)
@settings(max_examples=60, deadline=None)
@given(st.lists(WORDS, min_size=1, max_size=3))
def test_related_issues_are_read_back_whatever_their_titles(titles):
    related = tuple(
        Related("acme/widget", number, title, "open", "related", note("also fails on {}", "arith.sitofp"))
        for number, title in enumerate(titles, 1)
    )
    comment = render("comment/lines/related.md.j2", related=related, repository="acme/widget")
    assert record_from_memo({"memory": {"baseline": "reproduced"}}, comment, ()).related == related


@seed(0)
@settings(max_examples=60, deadline=None)
@given(WORDS)
def test_a_code_span_becomes_what_the_note_quotes(text):
    assert as_note(f"It has {code(text)}.") == Note("It has {}.", (text,))
