"""Noting what the bot takes from an issue, so that its removal can be noticed."""

import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from enum import Enum

from bot.github.slash import find_commands
from bot.github.thread import Thread, text_of
from bot.report.excerpts import Excerpts, link_marks, packed, word_marks
from bot.report.passages import Passage
from bot.report.report import read_report

# The other arguments of commands are names of builds and components, which the bot's own wording has too.
_FREE_ARGUMENTS = re.compile(r"\s(?:input\b|command\b|[-\u2013\u2014])(.*)", re.DOTALL | re.IGNORECASE)


def excerpts_of(thread: Thread) -> Excerpts:
    """The inputs, commands, errors, values and links to files. Prose is left out, so rewording it erases nothing."""
    report = read_report(thread.issue)
    running = report.running
    lines = (line for comment in thread.by_people for line in find_commands(text_of(comment)))
    arguments = [found[1] for line in lines if (found := _FREE_ARGUMENTS.search(line))]
    parts = (
        (report.snippets, report.commands, report.loose_flags, report.failures),
        [pasted.failure for pasted in report.pasted if pasted.is_certain],
        (running.commands, running.outputs),
        arguments,
    )
    return quoted_from(thread, *strings_in(parts), links=link_marks(*arguments, *(link.url for link in report.links)))


def quoted_from(thread: Thread, *texts: str, links: set[str] | None = None) -> Excerpts:
    """Those words of the texts, and those of the links, that the thread has."""
    words, links = word_marks(*texts) & word_marks(*thread.texts), (links or set()) & link_marks(*thread.texts)
    comments = [
        comment["id"]
        for comment in thread.by_people
        if word_marks(text_of(comment)) & words or link_marks(text_of(comment)) & links
    ]
    return Excerpts(packed(words), packed(links), tuple(comments))


def strings_in(value: object) -> Iterator[str]:
    """All text in a value, without the passages that say where it was found."""
    if isinstance(value, Enum | Passage):
        return
    if isinstance(value, str):
        yield value
    elif is_dataclass(value):
        yield from strings_in([getattr(value, field.name) for field in fields(value)])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from strings_in(item)
