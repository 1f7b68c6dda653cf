"""What the bot last said on an issue.

The database holds it. The comment ends in a hidden copy, for the Action, which has no lasting database.
"""

import base64
import json
import re
import zlib
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from bot.followups.findings import Findings
from bot.github.task import Kind
from bot.report.issue import BOT_MARKER
from bot.status import Status
from bot.triage.result import Request

MAX_COMMENT = 65_536
_MAX_MEMO_BYTES = 2 * 1024 * 1024
_MEMO = re.compile(re.escape(BOT_MARKER) + r":memo ([A-Za-z0-9+/=]+) -->\s*\Z")


@dataclass(frozen=True)
class Memory:
    subject: str = ""  # of the verdict that the comment shows
    spec: str = "nightly"  # with `flags`, what the last /retest asked for
    flags: tuple[str, ...] = ()
    # The last verdict that nobody steered, and its compiler. A sweep compares with this.
    baseline: Status | None = None
    baseline_compiler: str | None = None
    wanted: tuple[Kind, ...] = ()  # follow-ups not yet done
    # These two are known only after the comment is written, so the copy in it lacks them.
    labels: tuple[str, ...] = ()  # put on by the bot
    digest: str = ""  # of the text that was read

    @property
    def request(self) -> Request:
        return Request(compiler=self.spec, flags=self.flags)

    def to_json(self) -> dict[str, Any]:
        return dict(_ADAPTER.dump_python(self, mode="json"))

    @staticmethod
    def from_json(record: object) -> "Memory":
        return _ADAPTER.validate_python(record)


_ADAPTER = TypeAdapter(Memory)


def with_memo(comment: str, memory: Memory, findings: Findings | None) -> str:
    """Findings come along if there is room for them."""
    record = {"memory": replace(memory, labels=(), digest="").to_json()}
    if findings and len(whole := _append(comment, record | {"findings": findings.to_json()})) <= MAX_COMMENT:
        return whole
    return _append(comment, record)


def read_memo(comment: str) -> tuple[Memory | None, Findings | None]:
    """Nothing where the memo is missing or a maintainer's edit has damaged it."""
    found = _MEMO.search(comment)
    if not found:
        return None, None
    try:
        record = json.loads(zlib.decompressobj().decompress(base64.b64decode(found[1]), _MAX_MEMO_BYTES))
        findings = Findings.from_json(record["findings"]) if "findings" in record else None
        return Memory.from_json(record["memory"]), findings
    except (ValueError, KeyError, TypeError, zlib.error):
        return None, None


def _append(comment: str, record: dict[str, Any]) -> str:
    packed = base64.b64encode(zlib.compress(json.dumps(record, sort_keys=True).encode(), level=9)).decode()
    return f"{comment.rstrip()}\n\n{BOT_MARKER}:memo {packed} -->"
