"""Makes untrusted text inert in GitHub's Markdown, and renders templates."""

import re
from collections.abc import Sequence
from functools import cache

import jinja2

from bot.note import CONTROL, Note
from bot.resources import TEMPLATES

MAX_CODE = 400


def code(text: object, limit: int = MAX_CODE) -> str:
    """A code span, in which nothing mentions, links or formats."""
    line = _cut(" ".join(CONTROL.sub(" ", str(text)[: 4 * limit]).split()), limit) or " "
    ticks, pad = "`" * (_longest_ticks(line) + 1), " " * ("`" in line)
    return f"{ticks}{pad}{line}{pad}{ticks}"


def fence(text: str, language: str = "", limit: int | None = None) -> str:
    """A code block that nothing inside can close."""
    text = _cut(CONTROL.sub("", text).strip("\n"), limit, "\n[cut]")
    ticks = "`" * max(3, _longest_ticks(text) + 1)
    return f"{ticks}{language}\n{text}\n{ticks}"


def plain(text: object) -> str:
    """Text for a sentence. A zero-width space keeps mentions, references and addresses from linking."""
    line = " ".join(CONTROL.sub(" ", str(text)).split())
    line = re.sub(r"([\\`*_\[\]<>|~&!$])", r"\\\1", line)
    return re.sub(r"(@|#|GH-|:(?=//)|www(?=\.))", r"\1&#8203;", line, flags=re.IGNORECASE)


def sentence(note: Note) -> str:
    return note.written(code)


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(**values).strip() + "\n"


def _cut(text: str, limit: int | None, mark: str = "...") -> str:
    return text if limit is None or len(text) <= limit else text[:limit] + mark


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


@cache
def _environment() -> jinja2.Environment:
    # HTML escaping would be wrong for Markdown: each untrusted value goes through one of the filters instead.
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"code": code, "fence": fence, "plain": plain, "sentence": sentence}
    return environment
