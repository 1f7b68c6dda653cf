"""Reads a correction's text as the issue's own is read. Only what it corrects is taken from it: never an error."""

import re
from dataclasses import replace
from itertools import islice

from bot.issue.passages import Passage
from bot.issue.text import tidy
from bot.report.command import Command
from bot.report.commands import Session, find_commands
from bot.report.links import Link, find_links
from bot.report.snippets import Snippet, find_snippets
from bot.report.versions import COMMIT, Versions, read_versions
from bot.report.wording import Claim

PLACE = "the correction"
MAX_OF_A_KIND = 4
_ORDER = -1  # before every passage of the issue


def as_passage(value: str) -> Passage:
    return Passage(tidy(value), True, PLACE)


def commands_in(value: str) -> list[Command]:
    """Flags alone are those of iree-compile."""
    passage = as_passage(value)
    if passage.text.lstrip().startswith("-"):
        passage = replace(passage, text=f"iree-compile {passage.text.lstrip()}")
    found = islice(find_commands(passage, _ORDER, Session()), MAX_OF_A_KIND)
    return [replace(one, claim=Claim.NOTHING, is_in_ir=False, is_explicit=False) for one in found]


def links_in(value: str) -> list[Link]:
    return [replace(link, claim=Claim.NOTHING) for link in islice(find_links(as_passage(value), _ORDER), MAX_OF_A_KIND)]


def snippets_in(value: str) -> list[Snippet]:
    return list(islice(find_snippets(as_passage(value), _ORDER), MAX_OF_A_KIND))


def version_in(value: str) -> Versions:
    """A number or a hash, alone or in what `--version` prints."""
    found = read_versions([Passage(tidy(value), False, PLACE, heading="version")])
    commit = found.commit or (value if re.fullmatch(COMMIT, value) else "")
    return Versions(found.reported, commit)
