"""Slash commands. Each module here is one: it bears the command's name and defines `COMMAND`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from bot.comment.markdown import render
from bot.github.slash import NAMES
from bot.github.visit import Visit


class UsageError(Exception):
    """The arguments make no sense, and the answer is the help."""


@dataclass(frozen=True)
class Reply:
    text: str
    stop: bool | None = False  # True silences the bot on this issue, False wakes it, None does neither


@dataclass(frozen=True)
class Command:
    usage: dict[str, str]  # each form, and what it does
    run: Callable[[Visit, str], Reply]  # given the text after the name; a TriageError becomes the reply
    for_author: bool = False  # the author may use it too, within the quota
    slow: bool = False  # waits behind new issues, and takes no arguments


def all_commands() -> dict[str, Command]:
    return {name: import_module(f"{__name__}.{name}").COMMAND for name in NAMES}


def help_text(misunderstood: str | None = None) -> str:
    return render("replies/help.md", commands=all_commands().values(), misunderstood=misunderstood)
