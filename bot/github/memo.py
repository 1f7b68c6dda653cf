"""The hidden copy of an issue's state that ends the bot's comment. The Action has no other."""

import base64
import json
import re
import zlib
from dataclasses import replace
from typing import Any

from bot.followups.findings import Findings
from bot.github.slash import MAX_COMMENT
from bot.github.state import IssueState
from bot.github.thread import Thread
from bot.report.issue import BOT_MARKER

_MAX_MEMO_BYTES = 2 * 1024 * 1024
_MEMO = re.compile(re.escape(BOT_MARKER) + r":memo ([A-Za-z0-9+/=]+) -->\s*\Z")
# The first release's Action kept the quota and its labels apart, in the comment's first line.
_LEDGER = re.compile(re.escape(BOT_MARKER) + r":ledger ([A-Za-z0-9+/=]{0,2000}) -->\r?\n")
_DAMAGED = (ValueError, KeyError, TypeError, RecursionError, zlib.error)


def with_memo(comment: str, memory: IssueState, findings: Findings | None) -> str:
    """Where there is no room, the findings go first, as they can be found again, and then the oldest entries."""
    # These two are known only after the comment is written.
    state = replace(memory, labels=(), digest="")
    if findings and len(whole := _append(comment, state, findings=findings.to_json())) <= MAX_COMMENT:
        return whole
    while len(whole := _append(comment, state)) > MAX_COMMENT and (state.experiments or state.spent):
        state = replace(state, experiments=state.experiments[1:], spent=state.spent[not state.experiments :])
    return whole if len(whole) <= MAX_COMMENT else _append(comment, replace(state, excerpts=None))


def read_memo(comment: str) -> tuple[IssueState | None, Findings | None]:
    """Nothing where the memo is missing or a maintainer's edit has damaged it."""
    found = _MEMO.search(comment)
    if not found:
        return None, None
    try:
        record = _unpacked(found[1])
        findings = Findings.from_json(record["findings"]) if "findings" in record else None
        return _with_ledger(IssueState.from_json(record["memory"]), comment), findings
    except _DAMAGED:
        return None, None


def memo_in(thread: Thread) -> tuple[IssueState | None, Findings | None]:
    return read_memo(thread.reports[0]["body"]) if thread.reports else (None, None)


def without_memo(comment: str) -> str:
    ledger = _LEDGER.match(comment)
    return _MEMO.sub("", comment[ledger.end() if ledger else 0 :]).rstrip()


def _with_ledger(state: IssueState, comment: str) -> IssueState:
    found = _LEDGER.match(comment)
    try:
        ledger = _unpacked(found[1]) if found else None
        kept = ledger and IssueState.from_json({"spent": ledger["spent"], "labels_ever_set": ledger["labels"]})
    except _DAMAGED:
        return state
    return replace(state, spent=kept.spent, labels_ever_set=kept.labels_ever_set) if kept else state


def _unpacked(packed: str) -> Any:
    return json.loads(zlib.decompressobj().decompress(base64.b64decode(packed), _MAX_MEMO_BYTES))


def _append(comment: str, state: IssueState, **more: str) -> str:
    record = json.dumps({"memory": state.to_json(), **more}, sort_keys=True)
    packed = base64.b64encode(zlib.compress(record.encode(), level=9)).decode()
    return f"{comment.rstrip()}\n\n{BOT_MARKER}:memo {packed} -->"
