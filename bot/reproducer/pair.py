from dataclasses import dataclass

from bot.note import Note
from bot.report.command import Command
from bot.reproducer.inputs import Input
from bot.reproducer.standing import Standing


@dataclass(frozen=True)
class Pair:
    """An input and a command as the issue has them, before they are made runnable."""

    input: Input
    command: Command
    score: float
    reasons: tuple[str, ...]
    standing: Standing = Standing.PRESENTED
    input_standing: Standing = Standing.PRESENTED  # what it would be with the right command
    doubt: Note | None = None
    is_excerpt: bool = False
    said_to_fail: tuple[Note, ...] = ()
    changes: tuple[Note, ...] = ()
