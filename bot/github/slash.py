"""Finding the slash commands in a comment."""

import difflib
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from markdown_it import MarkdownIt

MAX_COMMANDS = 5
MAX_LINE = 4000  # a command, with the lines that continue it
MAX_COMMENT = 65_536  # GitHub takes no longer one

# Read from the file names, so that the web process need not import the compiler's side.
NAMES = sorted(path.stem for path in (Path(__file__).with_name("commands")).glob("[a-z]*.py"))

_COMMAND = re.compile(r"/([A-Za-z]{1,20})(?:\s|$)")
_STARTS_WITH_SLASH = re.compile(r"^ {0,3}/[A-Za-z]", re.MULTILINE)
# Markup that hides a line or makes it code, and that may begin inside a paragraph or span several.
# Bounding the run of backticks keeps the search linear.
_INERT = re.compile(
    r"""
      (?<!`) (?P<ticks>`{1,8}) (?!`) (?:(?!\n\n).)*? (?<!`) (?P=ticks) (?!`)   # a code span
    | <!-- .*? (?: --> | \Z )
    | <(?P<tag>pre|code|blockquote)\b .*? (?: </(?P=tag)> | \Z )
    """,
    re.DOTALL | re.VERBOSE,
)
_BLOCKS = MarkdownIt("commonmark").disable("inline")
_AWAITS_ITS_VALUE = re.compile(r"(?:/\w+\s+(?:command|input|version|component|unrelated):?|.*\s--)", re.IGNORECASE)
_TICKS = re.compile(r"`+|~{3,}")
_FENCED = re.compile(r"(`{3,}+|~{3,}+)(?:[\w+-]{0,20} *\n)?(.*)", re.DOTALL)
_MOST_FOUND = 50


def find_commands(body: str) -> list[str]:
    """The commands addressed to this bot: outside code, quotes and lists. Each has the lines that continue it."""
    lines = _lines(body[:MAX_COMMENT])
    found = ("\n".join(lines[start:end]).strip()[: MAX_LINE + 1] for start, end in _spans(lines))
    return list(dict.fromkeys(found))[: MAX_COMMANDS + 1]  # the one too many is answered with the limit


def without_commands(body: str) -> str:
    """The comment without the lines of its commands."""
    taken = {number for start, end in _spans(_lines(body[:MAX_COMMENT])) for number in range(start, end)}
    with_their_ends = re.findall(r"[^\r\n]*+(?:\r\n?|\n|\Z)", body) if taken else [body]
    return "".join(line for number, line in enumerate(with_their_ends) if number not in taken)


def command_in_backticks(body: str) -> str | None:
    """The command, where a comment is nothing but one in backticks or in a code block."""
    if not body.lstrip().startswith(("`", "~~~")):
        return None
    inside = unmarked(body[:MAX_COMMENT])
    found = find_commands(inside)
    return found[0] if found and not without_commands(inside).strip() else None


def split_command(line: str) -> tuple[str, str]:
    """The command's name and its arguments."""
    name, *arguments = line.removeprefix("/").split(maxsplit=1)
    return name.lower(), "".join(arguments)


def unmarked(value: str) -> str:
    """An argument without the fence or backticks that people put around it."""
    value = value.strip()
    if fenced := _FENCED.fullmatch(value):
        return fenced[2].rstrip().rstrip(fenced[1][0]).strip()
    if value.startswith("`") and "`" not in value.strip("`"):
        return value.strip("`").strip()
    return value


def _lines(body: str) -> list[str]:
    return re.split(r"\r\n?|\n", body)


def _spans(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The first line of each command, and the line after its last."""
    text = "\n".join(lines)
    if not _STARTS_WITH_SLASH.search(text):
        return
    prose = [""] * len(lines)
    for token in _BLOCKS.parse(text):
        if token.level == 0 and token.map and token.type in ("paragraph_open", "html_block"):
            prose[slice(*token.map)] = lines[slice(*token.map)]
    visible = _INERT.sub(lambda found: re.sub(r"[^\n]", "x", found[0]), "\n".join(prose)).split("\n")
    starts = list(islice((number for number, line in enumerate(visible) if _is_ours(line)), _MOST_FOUND))
    for start, following in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield start, start + _length(lines[start:following])


def _length(lines: list[str]) -> int:
    """How many of these lines the command on the first one takes."""
    last = 0
    if _AWAITS_ITS_VALUE.fullmatch(lines[0].strip()[: MAX_LINE + 1]):
        last = next((number for number, line in enumerate(lines) if number and line.strip()), 0)
    marks = _TICKS.findall(lines[last])
    if len(marks) == 1 and not lines[last].rstrip().endswith(" `"):
        closing = next((number for number in range(last + 1, len(lines)) if marks[0] in lines[number]), None)
        if closing is not None or len(marks[0]) >= 3:
            return len(lines) if closing is None else closing + 1
    while last + 1 < len(lines) and _goes_on(lines[last].rstrip(), lines[last + 1].strip()):
        last += 1
    return last + 1


def _goes_on(line: str, following: str) -> bool:
    """Whether the following line continues a command: after a shell's continuation mark, or with a flag."""
    return bool(following) and (line.endswith(("\\", " ^", " `")) or re.match(r"--[a-z]|-o ", following) is not None)


def _is_ours(line: str) -> bool:
    """Whether a line starts with one of this bot's commands. A typo counts, so that it is answered with help."""
    found = _STARTS_WITH_SLASH.match(line) and _COMMAND.match(line.strip())
    return bool(found and difflib.get_close_matches(found[1].lower(), NAMES, n=1, cutoff=0.82))
