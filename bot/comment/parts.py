"""A comment taken apart again, so that a page can show its very words."""

import re
from dataclasses import dataclass

from bot.comment.markdown import NEXT, outside_code

_FACT = re.compile(r"\*\*(?P<label>[^*]+?):?\*\* (?P<text>.*?)\\?")
_FOLD = re.compile(r"<details><summary>(.*)</summary>")
_MORE = "More"  # the fold of the facts that the first screen has no room for


@dataclass(frozen=True)
class Part:
    """A fact or a fold."""

    label: str
    text: str  # Markdown


@dataclass(frozen=True)
class CommentParts:
    """All that a comment says but its error and its next step."""

    heading: str
    lead: str  # the sentences below the heading, as Markdown
    facts: tuple[Part, ...]
    folds: tuple[Part, ...]


def parts_of(comment: str) -> CommentParts:
    lines = comment.split("\n")
    heading, lead, facts, folds = "", [], [], []
    fold, fold_start = "", 0
    is_above_the_step = True
    for number in outside_code(lines):
        line = lines[number]
        if opening := _FOLD.fullmatch(line):
            fold, fold_start, is_above_the_step = opening[1], number + 1, False
        elif line == "</details>":
            if fold and fold != _MORE:
                folds.append(Part(fold, "\n".join(lines[fold_start:number]).strip()))
            fold = ""
        elif line.startswith((NEXT, "<sub>")):
            is_above_the_step = False
        elif (is_above_the_step or fold == _MORE) and (fact := _FACT.fullmatch(line)):
            facts.append(Part(fact["label"], fact["text"]))
        elif line.startswith("### ") and not heading:
            heading = line.removeprefix("### ")
        elif heading and is_above_the_step and not facts and line.strip():
            lead.append(line)
    return CommentParts(heading, " ".join(lead), tuple(facts), tuple(folds))


def next_step_in(comment: str) -> str:
    """The first line of the comment's next step, without its label. Empty where it has none."""
    lines = comment.split("\n")
    start = line_of_the_step(lines)
    return "" if start is None else lines[start].partition("** ")[2]


def line_of_the_step(lines: list[str]) -> int | None:
    return next((number for number in outside_code(lines) if lines[number].startswith(NEXT)), None)
