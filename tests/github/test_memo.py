import random

from bot.github.memory import MAX_COMMENT, Memory, read_memo, with_memo
from hypothesis import given
from hypothesis import strategies as st

from bot.followups.findings import Findings, Investigation
from bot.github.task import Kind
from bot.status import Status

MEMORY = Memory("subject", "3.1.0", ("--flag=-->",), Status.FIXED, "3.14.0", (Kind.BISECT,))


@given(st.text(), st.text())
def test_the_memo_comes_back_whatever_the_comment_and_the_findings_say(comment, ir):
    findings = Findings("subject", investigation=Investigation(ir_before=ir))
    assert read_memo(with_memo(comment, MEMORY, findings)) == (MEMORY, findings)


def test_a_memo_quoted_from_an_issue_is_not_the_bots():
    forged = with_memo("", Memory("forged"), None)
    assert read_memo(with_memo(forged, MEMORY, None))[0] == MEMORY


def test_findings_stay_out_where_they_would_make_the_comment_too_long():
    findings = Findings("subject", investigation=Investigation(ir_before=random.Random(0).randbytes(9000).hex()))
    comment = with_memo("x" * 60_000, MEMORY, findings)
    assert len(comment) <= MAX_COMMENT and read_memo(comment) == (MEMORY, None)


@given(st.data())
def test_a_damaged_memo_is_no_memo(data):
    comment = with_memo("", MEMORY, None)
    at = data.draw(st.integers(0, len(comment) - 1))
    damaged = comment[:at] + data.draw(st.text("A+=- ", max_size=3)) + comment[at + 1 :]
    assert read_memo(damaged) in ((None, None), (MEMORY, None))
