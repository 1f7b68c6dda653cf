"""Undoes what terminals, diffs and string literals do to the code that they show."""

import re

_FRESH_LINE = re.compile(
    r"\s|$|[}^]|[-+] |--?\w|%\S+ = |#\d+ |//|.{0,300}(?:error|note|warning): |\S*iree-(?:compile|opt)"
)
_LINE_NUMBER = re.compile(r" {0,8}(\d{1,6})(?:\t| ?[|:] ?| {1,2}|$)")
_IR_IN_QUOTES = re.compile(r"""(?<!["'])(["'])((?:module|func\.func|util\.func) (?:(?!\1)[^\\\n]|\\.){20,100000}+)\1""")


def as_typed(code: str) -> str:
    lines = _unwrapped(_as_patched(_without_line_numbers(code.split("\n"))))
    # IR in a one-line string, as `echo` and Python take it, is given lines of its own after the command.
    quoted = (found[2] for line in lines if "func" in line for found in _IR_IN_QUOTES.finditer(line))
    literals = [text.replace("\\n", "\n").replace('\\"', '"') for text in quoted]
    return "\n".join([*(_IR_IN_QUOTES.sub("IR", line) if literals else line for line in lines), *literals])


def _without_line_numbers(lines: list[str]) -> list[str]:
    if not all(_LINE_NUMBER.match(line) for line in lines if line):
        return lines
    values = [int(found[1]) for found in map(_LINE_NUMBER.match, filter(None, lines)) if found]
    if len(values) < 3 or values != list(range(values[0], values[0] + len(values))) or values[0] == 0:
        return lines
    return [_LINE_NUMBER.sub("", line, count=1) for line in lines]


def _as_patched(lines: list[str]) -> list[str]:
    """What a diff leaves."""
    if not any(line.startswith("@@ -") for line in lines[:20]) and not all(
        line.startswith("+") for line in lines if line
    ):
        return lines
    if any(line.startswith("-") and not line.startswith("--- ") for line in lines) and "func" not in "".join(lines):
        return lines  # a change to an input that stands elsewhere
    return [line[1:] for line in lines if line.startswith(("+", " ")) and not line.startswith("+++ ")]


def _unwrapped(lines: list[str]) -> list[str]:
    """Joins the lines that a terminal broke at its width, often in the middle of a word."""
    width = max(map(len, lines), default=0)
    if width < 72:
        return lines
    broken = {i for i, line in enumerate(lines[:-1]) if len(line) == width and not _FRESH_LINE.match(lines[i + 1])}
    if len(broken) < 2:
        return lines
    return "".join(line if index in broken else line + "\n" for index, line in enumerate(lines))[:-1].split("\n")
