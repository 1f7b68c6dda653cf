"""Finding the slash commands in a comment."""

import difflib
import re
from pathlib import Path

from markdown_it import MarkdownIt

MAX_COMMANDS = 3
MAX_LINE = 1000
MAX_COMMENT = 65_536

# Read from the file names, so that the web process need not import the compiler's side.
NAMES = sorted(path.stem for path in (Path(__file__).parent / "commands").glob("[a-z]*.py"))

_COMMAND = re.compile(r"/([A-Za-z]{1,20})(?:\s|$)")
_STARTS_WITH_SLASH = re.compile(r"^ {0,3}/[A-Za-z]", re.MULTILINE)
# Markup that hides a line or makes it code, and that may begin inside a paragraph or span several.
# Bounding the run of backticks keeps the search linear.
_INERT = re.compile(
    r"(?<!`)(`{1,8})(?!`)(?:(?!\n\n).)*?(?<!`)\1(?!`)|<!--.*?(?:-->|\Z)|<(pre|code|blockquote)\b.*?(?:</\2>|\Z)",
    re.DOTALL,
)
_BLOCKS = MarkdownIt("commonmark").disable("inline")


def find_commands(body: str) -> list[str]:
    """The lines addressed to this bot: outside code, quotes and lists, and not another bot's command."""
    text = re.sub(r"\r\n?", "\n", body[:MAX_COMMENT])
    if not _STARTS_WITH_SLASH.search(text):
        return []
    lines = text.split("\n")
    prose = [""] * len(lines)
    for token in _BLOCKS.parse(text):
        if token.level == 0 and token.map and token.type in ("paragraph_open", "html_block"):
            prose[slice(*token.map)] = lines[slice(*token.map)]
    visible = _INERT.sub(lambda found: re.sub(r"[^\n]", "x", found[0]), "\n".join(prose)).split("\n")
    found = (line.strip() for line, seen in zip(lines, visible, strict=True) if _is_ours(seen))
    return list(dict.fromkeys(line[: MAX_LINE + 1] for line in found))[:MAX_COMMANDS]


def split_command(line: str) -> tuple[str, str]:
    """The command's name and its arguments."""
    name, *arguments = line.removeprefix("/").split(maxsplit=1)
    return name.lower(), "".join(arguments)


def _is_ours(line: str) -> bool:
    """A slip of the finger counts, so that it can be answered with help."""
    found = _STARTS_WITH_SLASH.match(line) and _COMMAND.match(line.strip())
    return bool(found and difflib.get_close_matches(found[1].lower(), NAMES, n=1, cutoff=0.82))
