import base64
import random
import zlib

import pytest

from bot.action.ledger import MAX_PACKED, Ledger, split_ledger, with_ledger
from bot.followups.findings import Findings, Investigation
from bot.github.memory import MAX_COMMENT, Memory, read_memo, with_memo

NOISE = random.Random(0)


def test_a_long_ledger_loses_its_oldest_spending():
    spent = tuple((NOISE.randbytes(15).hex(), moment) for moment in range(300))
    comment = with_ledger("text", Ledger(spent, ("codegen",)))
    ledger, text = split_ledger(comment)
    assert len(comment) < MAX_PACKED + 50
    assert (text, ledger.labels, ledger.spent) == ("text", ("codegen",), spent[-len(ledger.spent) :])
    assert len(ledger.spent) > 40


def test_findings_make_room_for_the_ledger():
    findings = Findings("subject", investigation=Investigation(ir_before=NOISE.randbytes(5000).hex()))
    memo = with_memo("", Memory("subject"), findings)
    full = with_memo("x" * (MAX_COMMENT - len(memo)), Memory("subject"), findings)
    assert read_memo(full)[1] == findings
    comment = with_ledger(full, Ledger(labels=("codegen",)))
    assert len(comment) <= MAX_COMMENT
    assert read_memo(comment) == (Memory("subject"), None)


@pytest.mark.parametrize(
    "content", [b"[", b'{"spent": [["a", 1e30]]}', b'{"labels": 3}', b" " * 1_000_000 + b"{}"], ids=len
)
def test_a_damaged_ledger_is_dropped(content):
    packed = base64.b64encode(zlib.compress(content)).decode()
    assert split_ledger(f"<!-- iree-triage:ledger {packed} -->\ntext") == (None, "text")
