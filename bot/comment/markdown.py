"""Writing GitHub's Markdown: untrusted text made inert, templates rendered, and the first screen kept short."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import jinja2

from bot.note import CONTROL, Note
from bot.resources import TEMPLATES

MAX_CODE = 400

MAX_LINES = 10
NEXT = "**Next"

_MORE = "<details><summary>More</summary>"
_END = re.compile(r"^(?:<details|<sub>)", re.MULTILINE)
_FENCE = re.compile(r"`{3,}")

Quote = Callable[[str], str]  # `code` for Markdown, and `str` for a terminal


def code(text: object, limit: int = MAX_CODE) -> str:
    """A code span, in which nothing mentions, links or formats."""
    line = one_line(text, limit) or " "
    if "`" not in line:
        return f"`{line}`"
    ticks = "`" * (_longest_ticks(line) + 1)
    return f"{ticks} {line} {ticks}"


def one_line(text: object, limit: int) -> str:
    """Text on one line, without control characters, and cut at `limit`."""
    return shortened(" ".join(CONTROL.sub(" ", str(text)[: 4 * limit]).split()), limit)


def fence(text: str, language: str = "", limit: int | None = None) -> str:
    """A code block that nothing inside can close."""
    text = shortened(CONTROL.sub("", text).strip("\n"), limit, "\n[cut]")
    ticks = "`" * max(3, _longest_ticks(text) + 1)
    return f"{ticks}{language}\n{text}\n{ticks}"


def plain(text: object) -> str:
    """Text for a sentence. A zero-width space keeps mentions, references and addresses from linking."""
    line = " ".join(CONTROL.sub(" ", str(text)).split())
    line = re.sub(r"([\\`*_\[\]<>|~&!$])", r"\\\1", line)
    return re.sub(r"(@|#|GH-|:(?=//)|www(?=\.))", r"\1&#8203;", line, flags=re.IGNORECASE)


def sentence(note: Note, limit: int = MAX_CODE) -> str:
    """A note as Markdown, with each thing that it quotes in a code span."""
    return note.written(lambda text: code(text, limit))


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(**values).strip() + "\n"


@contextmanager
def compiled_templates_in(folder: Path) -> Iterator[None]:
    """Keep the templates that the block compiles in a folder, which saves later processes that work."""
    folder.mkdir(parents=True, exist_ok=True)
    _environment().bytecode_cache = jinja2.FileSystemBytecodeCache(str(folder))
    try:
        yield
    finally:
        _environment().bytecode_cache = None


def shortened(text: str, limit: int | None, mark: str = "...") -> str:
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


def first_screen(comment: str) -> list[str]:
    """The lines above the first fold, counting those that open and close a code block."""
    return [line for line in _split(comment)[0] if line.strip() and not line.startswith("<!--")]


def fitted(comment: str, kept: tuple[str, ...] = ()) -> str:
    """The comment with its last facts moved into a fold, as many as it takes. Lines that start as in `kept` stay."""
    lines, rest = _split(comment)
    facts = [n for n in outside_code(lines) if lines[n].startswith("**") and not lines[n].startswith((NEXT, *kept))]
    surplus = len(first_screen(comment)) - MAX_LINES
    if surplus <= 0 or not facts:
        return comment
    moved = facts[-surplus:]
    folded = "".join(f"{lines[n]}\n" for n in moved)
    rest = rest.removeprefix(f"{_MORE}\n\n") if rest.startswith(_MORE) else f"\n</details>\n\n{rest}"
    return "".join(f"{line}\n" for n, line in enumerate(lines) if n not in moved) + f"{_MORE}\n\n{folded}{rest}"


def with_fact(comment: str, start: str, line: str) -> str:
    """The comment with this line above the next step, in place of any with its `start`. An empty one removes it."""
    lines, rest = _split(comment)
    outside = outside_code(lines)
    old, below = ([n for n in outside if lines[n].startswith(mark)] for mark in (start, NEXT))
    if not below or not (old or line):
        return comment
    above = [kept for number, kept in enumerate(lines[: below[0]]) if number not in old]
    return fitted("\n".join([*above, *filter(None, [line]), *lines[below[0] :], *filter(None, [rest])]), kept=(start,))


def _split(comment: str) -> tuple[list[str], str]:
    lines = comment.split("\n")
    end = next((n for n in outside_code(lines) if _END.match(lines[n])), len(lines))
    return lines[:end], "\n".join(lines[end:])


def outside_code(lines: list[str]) -> list[int]:
    """The numbers of the lines that are in no code block."""
    found, opened_with = [], ""
    for number, line in enumerate(lines):
        if opened_with:
            opened_with = "" if line == opened_with else opened_with
        elif ticks := _FENCE.match(line):
            opened_with = ticks[0]
        else:
            found.append(number)
    return found
