"""Slash commands. Each module here is one: it bears the command's name and defines `COMMAND`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from bot.comment.markdown import render
from bot.github.slash import NAMES
from bot.github.visit import Visit

MAX_SHOWN = 4000  # characters of IR in a reply; the comment has room for more


class UsageError(Exception):
    """The arguments make no sense, and the answer is the help. A message, if there is one, says what is wrong."""


class Refused(Exception):
    """The sender may not ask for this. An issue is told each reason once."""


@dataclass(frozen=True)
class Reply:
    text: str
    stop: bool | None = False  # True silences the bot on this issue, False wakes it, None does neither


@dataclass(frozen=True)
class Command:
    usage: dict[str, str]  # each form, and what it does
    run: Callable[[Visit, str], Reply]  # given the text after the name; a TriageError becomes the reply
    for_author: bool = False  # the author may use it too, within the quota
    slow: bool = False  # waits behind new issues, and runs beside the other work
    # Called at once, before any quota is spent or turn waited for. It raises UsageError or Refused.
    check: Callable[[Visit, str], object] = lambda *_: None
    for_maintainers: tuple[str, ...] = ()  # the forms that `check` refuses the author


def no_arguments(_: Visit, arguments: str) -> None:
    if arguments:
        raise UsageError


def all_commands() -> dict[str, Command]:
    return {name: import_module(f"{__name__}.{name}").COMMAND for name in NAMES}


def help_text(misunderstood: str | None = None, fault: str = "") -> str:
    return render("replies/help.md", commands=all_commands().values(), misunderstood=misunderstood, fault=fault)
