"""What the Action must know of an issue besides its verdict: who spent quota on it, and which labels are the bot's.

It is the very first line of the bot's comment, where nothing that the comment quotes can stand.
"""

import base64
import re
import zlib
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field, TypeAdapter

from bot.github.memory import MAX_COMMENT, read_memo, with_memo
from bot.report.issue import BOT_MARKER

MAX_PACKED = 2000  # characters; a comment without findings always has this much room
_MAX_UNPACKED = 64 * 1024
_LINE = re.compile(re.escape(BOT_MARKER) + rf":ledger ([A-Za-z0-9+/=]{{0,{MAX_PACKED}}}) -->\r?\n")


@dataclass(frozen=True)
class Ledger:
    spent: tuple[tuple[str, Annotated[int, Field(ge=0, lt=2**33)]], ...] = ()  # login and Unix time, oldest first
    labels: tuple[str, ...] = ()  # that the bot ever put on, in lower case


_ADAPTER = TypeAdapter(Ledger)


def split_ledger(comment: str) -> tuple[Ledger | None, str]:
    """A comment's ledger, unless it is missing or damaged, and the rest of the comment."""
    found = _LINE.match(comment)
    if not found:
        return None, comment
    try:
        text = zlib.decompressobj().decompress(base64.b64decode(found[1]), _MAX_UNPACKED)
        return _ADAPTER.validate_json(text), comment[found.end() :]
    except (ValueError, zlib.error):
        return None, comment[found.end() :]


def with_ledger(comment: str, ledger: Ledger) -> str:
    line = f"{BOT_MARKER}:ledger {_packed(ledger)} -->\n"
    if len(line) + len(comment) > MAX_COMMENT and (memory := read_memo(comment)[0]):
        # Findings can be found again, and a quota cannot.
        comment = with_memo(comment.rpartition(f"{BOT_MARKER}:memo")[0], memory, None)
    return line + comment


def _packed(ledger: Ledger) -> str:
    while len(packed := base64.b64encode(zlib.compress(_ADAPTER.dump_json(ledger))).decode()) > MAX_PACKED:
        ledger = replace(ledger, spent=ledger.spent[1:]) if ledger.spent else replace(ledger, labels=ledger.labels[1:])
    return packed
