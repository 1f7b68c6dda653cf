"""Slash commands. Each module here is one: it bears the command's name and defines `COMMAND`.

This file has what they share: the types of a command, and reading arguments that name builds and flags.
"""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module

from bot.builds.build_names import BuildKind, BuildName, parse_build
from bot.comment.markdown import render
from bot.errors import TriageError
from bot.followups.findings import Experiment
from bot.github.publish import publish_state
from bot.github.slash import NAMES, unmarked
from bot.github.visit import Visit
from bot.model.status import Status
from bot.report.text import tidy

MAX_SHOWN = 4000  # characters of IR in a reply; the comment has room for more
MAX_FLAGS = 20
MAX_FLAG_CHARACTERS = 1000  # in all, as they are kept in the comment

# Phones and word processors make one long dash of two.
_SEPARATOR = re.compile(r"(?:^|(?<=\s))(?:--|[\u2013\u2014])(?=\s|$)")


class UsageError(Exception):
    """The arguments make no sense, and the answer is the command's usage. Any message says what is wrong."""


class Refused(Exception):
    """The sender may not ask for this. An issue is told each reason once."""


@dataclass(frozen=True)
class Reply:
    """A command's answer, in Markdown."""

    text: str
    stop: bool | None = False  # True silences the bot on this issue, False wakes it, None does neither


@dataclass(frozen=True)
class Command:
    """One slash command: its help, what it does, and who may use it."""

    usage: dict[str, str]  # each form, and what it does
    run: Callable[[Visit, str], Reply]  # given the text after the name; a TriageError becomes the reply
    for_author: bool = False  # the author may use it too, within the quota
    slow: bool = False  # waits behind new issues, and runs beside the other work
    # Called at once, before any quota is spent or turn waited for. It raises UsageError or Refused.
    check: Callable[[Visit, str], object] = lambda *_: None
    for_maintainers: tuple[str, ...] = ()  # the forms that `check` refuses the author


def no_arguments(_: Visit, arguments: str) -> None:
    """The `check` of a command that takes no arguments."""
    if arguments:
        raise UsageError("Nothing may follow it on its line")


def all_commands() -> dict[str, Command]:
    return {name: import_module(f"{__name__}.{name}").COMMAND for name in NAMES}


def help_text() -> str:
    """The list of commands."""
    return render("replies/help.md", commands=all_commands().values())


@dataclass(frozen=True)
class BuildsAndFlags:
    """The arguments `[BUILD...] [-- FLAGS]` of /try and /retest."""

    builds: tuple[BuildName, ...]
    flags: tuple[str, ...]


def parse_builds_and_flags(arguments: str, most_builds: int) -> BuildsAndFlags:
    """Read `[BUILD...] [-- FLAGS]`. Raises UsageError."""
    named, *flags = _SEPARATOR.split(unmarked(arguments).replace("\\\n", " "), maxsplit=1)
    words = [word for word in re.findall(r"[^\s,`]+", tidy(named)) if word.lower() != "and"]
    if any(word.startswith("-") for word in words):
        raise UsageError("Flags go after two dashes and a space, as in: -- --iree-opt-level=O3")
    try:
        builds = tuple(dict.fromkeys(map(parse_build, words)))
    except TriageError:
        raise UsageError("A build is nightly, stable, reported, a version, a commit's hash or a pull request") from None
    if len(builds) > most_builds:
        raise UsageError(f"It takes at most {most_builds} builds" if most_builds > 1 else "Use /try for several builds")
    return BuildsAndFlags(builds, _flags(flags[0]) if flags else ())


def require_permission(visit: Visit, builds: Sequence[BuildName]) -> None:
    """Raise Refused unless the command's sender may have each of these builds tested."""
    for name in builds:
        if name.kind is BuildKind.FOLDER:
            raise Refused("A folder can be tested only from the command line.")
        if name.kind in (BuildKind.COMMIT, BuildKind.PULL_REQUEST) and not visit.sender_is_maintainer:
            raise Refused(
                f"Only a maintainer may have a {name.kind} tested; releases and nightlies are open to the author."
            )


def spec_of(name: BuildName) -> str:
    """A build's name as text. A link keeps its repository, so that another's pull request is not taken for IREE's."""
    kind = "pull" if name.spec.startswith("pr:") else "commit"
    return f"https://github.com/{name.repository}/{kind}/{name.value}" if name.repository else name.spec


def record_experiments(visit: Visit, experiments: Sequence[Experiment]) -> Status | None:
    """List experiments in the comment. Returns the verdict that they leave in place, if the issue shows one."""
    if not visit.live.has_verdict:
        return None
    state = visit.state
    for experiment in experiments:
        state = state.with_experiment(experiment)
    publish_state(visit, state)
    return state.record.status if visit.thread.reports else None


def _flags(text: str) -> tuple[str, ...]:
    """The flags in a text, each joined to its value."""
    try:
        words = shlex.split(tidy(unmarked(text)).replace("`", " "))
    except ValueError:
        raise UsageError("A quotation among the flags is not closed") from None
    flags: list[str] = []
    for word in words:
        if word.strip("-") and word.startswith("-"):
            flags.append(word)
        elif not flags:
            raise UsageError("Only flags may follow the two dashes")
        elif flags[-1].startswith("-") and "=" not in flags[-1]:
            flags[-1] += f"={word}"
        else:
            flags.append(word)  # screening leaves it out, and the reply says so
    if not 0 < len(flags) <= MAX_FLAGS or sum(map(len, flags)) > MAX_FLAG_CHARACTERS:
        raise UsageError(f"It takes 1 to {MAX_FLAGS} flags, of {MAX_FLAG_CHARACTERS:,} characters in all")
    return tuple(dict.fromkeys(flags))
