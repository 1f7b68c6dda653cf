import base64
import random
import zlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.followups.findings import Findings, Investigation
from bot.github.slash import MAX_COMMENT
from bot.github.state import IssueState
from bot.github.state_store import read_memo, with_memo
from bot.github.tasks import TaskKind
from bot.model.record import IssueRecord, NextStep, Who
from bot.model.status import Status

RECORD = IssueRecord(status=Status.FIXED, compiler="3.14.0", next_step=NextStep(Who.MAINTAINER, "Close -->"))
STATE = IssueState(RECORD, "subject", "3.1.0", ("--flag=-->",), (TaskKind.BISECT,))


@given(st.text(), st.text())
def test_the_memo_comes_back_whatever_the_comment_and_the_findings_say(comment, ir):
    findings = Findings("subject", investigation=Investigation(ir_before=ir))
    state = replace(STATE, findings=findings)
    assert read_memo(with_memo(comment, state)) == state


def test_a_memo_quoted_from_an_issue_is_not_the_bots():
    forged = with_memo("", IssueState(subject="forged"))
    assert read_memo(with_memo(forged, STATE)) == STATE


def test_findings_stay_out_where_they_would_make_the_comment_too_long():
    findings = Findings("subject", investigation=Investigation(ir_before=random.Random(0).randbytes(9000).hex()))
    comment = with_memo("x" * 60_000, replace(STATE, findings=findings))
    assert len(comment) <= MAX_COMMENT and read_memo(comment) == STATE


@given(st.data())
def test_a_damaged_memo_is_no_memo(data):
    comment = with_memo("", STATE)
    at = data.draw(st.integers(0, len(comment) - 1))
    damaged = comment[:at] + data.draw(st.text("A+=- ", max_size=3)) + comment[at + 1 :]
    assert read_memo(damaged) in (None, STATE)


def test_with_no_room_left_the_oldest_spending_goes():
    noise = random.Random(0)
    spent = tuple((noise.randbytes(15).hex(), moment) for moment in range(300))
    comment = with_memo("x" * 63_000, replace(STATE, spent=spent))
    kept = read_memo(comment).spent
    assert len(comment) <= MAX_COMMENT and len(kept) > 40 and kept == spent[-len(kept) :]


@pytest.mark.parametrize("content", [b"[", b'{"spent": [["a", 1e30]], "labels": []}', b'{"labels": 3}'])
def test_a_damaged_ledger_of_the_first_release_costs_only_itself(content):
    ledger = f"<!-- iree-triage:ledger {base64.b64encode(zlib.compress(content)).decode()} -->\n"
    assert read_memo(ledger + with_memo("text", STATE)) == STATE


def test_a_memo_nested_too_deeply_is_no_memo():
    packed = base64.b64encode(zlib.compress(b"[" * 500_000)).decode()
    assert read_memo(f"<!-- iree-triage:memo {packed} -->") is None
