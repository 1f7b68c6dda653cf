"""Undoes what editors, terminals, diffs and string literals do to text."""

import re
from itertools import groupby, takewhile

from charset_normalizer import from_bytes

_COLOUR = re.compile(r"(?:\x1b|␛|\ufffd|\\x1b|\\033|\^\[)\[[0-9;]{0,20}[mK]")
# These two start with a literal, so that a text with nothing to tidy is passed over ten times as fast.
_COLOUR_CODE = re.compile(r"\[[0-9;]{0,20}[mK]")
_CI_MARK = re.compile(r"-\d\d-\d\dT")
_LOOKALIKES = {
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\u00ad\0\x1a", ""),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u2010\u2011\u2212", "-"),
    **dict.fromkeys("\r\u2028\u2029\x85\x0b\x0c", "\n"),
    "\u2026": "...",
    "\u2192": "->",
}
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
# Inside a string that straight quotes delimit, curly ones are content, and straightening them would end it.
_STRING_OR_CURLY_QUOTE = re.compile(r'("[^"\n]{0,2000}")|[\u201c\u201d\u201e]')
_LONG_DASH = re.compile(r"(?<!\S)-?[\u2013\u2014]-?(?=[a-z]+\b)")
_CI_PREFIX = re.compile(
    r"""
      ^ (?: [^\t\n]{0,100} \t [^\t\n]{0,100} \t )?  # the job and the step
        20\d\d-\d\d-\d\dT [\d:.]{8,20} Z [ ]?       # the time
    | ^ E [ ]{3,12} (?=\S)                          # pytest's mark
    """,
    re.MULTILINE | re.VERBOSE,
)

# How a line starts that is not the rest of the line above.
_FRESH_LINE = re.compile(
    r"""
      \s | $ | [}^]
    | [-+][ ]                                 # a diff
    | --?\w                                   # a flag
    | %\S+[ ]=[ ]                             # an operation
    | \#\d+[ ]                                # a frame
    | //
    | .{0,300} (?:error|note|warning):[ ]
    | \S* iree-(?:compile|opt)
    """,
    re.VERBOSE,
)
_LINE_NUMBER = re.compile(r" {0,8}(\d{1,6})(?:\t| ?[|:] ?| {1,2}|$)")
_IR_IN_QUOTES = re.compile(
    r"""
    (?<!["']) (?P<quote>["'])
    (?P<ir> (?:module|func\.func|util\.func)[ ] (?: (?!(?P=quote))[^\\\n] | \\. ){20,100000}+ )
    (?P=quote)
    """,
    re.VERBOSE,
)
_NARROWEST_TERMINAL = 72


def decode(content: bytes) -> str:
    """The text in these bytes, in whichever encoding they have. Empty where they are no text."""
    return str(from_bytes(content, threshold=1).best() or "")  # to the default threshold, IR can look like noise


def is_text(content: bytes) -> bool:
    """Whether the bytes are text in some encoding. An empty file is."""
    text = decode(content)
    return not content or (bool(text) and "\0" not in text[:4096])


def tidy(text: str) -> str:
    """Plain line ends, spaces, quotes and dashes, without colour codes or the prefixes that CI logs add."""
    text = _LOOKALIKE.sub(lambda found: _LOOKALIKES[found[0]], re.sub(r"\r\r?\n", "\n", text))
    if any(quote in text for quote in "\u201c\u201d\u201e"):
        text = _STRING_OR_CURLY_QUOTE.sub(lambda found: found[1] or '"', text)
    if "\u2013" in text or "\u2014" in text:
        text = _LONG_DASH.sub(lambda found: "-" if found.string.startswith("o ", found.end()) else "--", text)
    if _COLOUR_CODE.search(text):
        text = _COLOUR.sub("", text)
    if _CI_MARK.search(text) or "E   " in text:
        text = _CI_PREFIX.sub("", text)
    return text


def as_typed(code: str) -> str:
    """A block of code without line numbers, a diff's marks and a terminal's line breaks."""
    lines = _unwrapped(_as_patched(_without_line_numbers(code.split("\n"))))
    # IR in a one-line string, as `echo` and Python take it, is given lines of its own after the command.
    quoted = (found["ir"] for line in lines if "func" in line for found in _IR_IN_QUOTES.finditer(line))
    literals = [text.replace("\\n", "\n").replace('\\"', '"') for text in quoted]
    if literals:
        lines = [_IR_IN_QUOTES.sub("IR", line) for line in lines]
    return "\n".join([*lines, *literals])


def _without_line_numbers(lines: list[str]) -> list[str]:
    """The block's listings without their numbers. One among other lines must start at 1, unlike a cut stack."""
    runs = [list(run) for _, run in groupby(lines, lambda line: not line or bool(_LINE_NUMBER.match(line)))]
    plain: list[str] = []
    for run in runs:
        is_a_listing = _counts_up(run, may_start_anywhere=len(runs) == 1)
        plain += [_LINE_NUMBER.sub("", line, count=1) for line in run] if is_a_listing else run
    return plain


def _counts_up(lines: list[str], may_start_anywhere: bool) -> bool:
    numbers = [int(found[1]) for found in takewhile(bool, map(_LINE_NUMBER.match, filter(None, lines))) if found]
    if len(numbers) < 3 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return False
    return numbers[0] == 1 or (may_start_anywhere and numbers[0] > 1)


def _as_patched(lines: list[str]) -> list[str]:
    """If the lines are a diff that shows a whole input, what the diff leaves of it."""
    is_a_diff = any(line.startswith("@@ -") for line in lines[:20]) or all(line[0] == "+" for line in lines if line)
    if not is_a_diff:
        return lines
    removes_lines = any(line.startswith("-") and not line.startswith("--- ") for line in lines)
    if removes_lines and "func" not in "".join(lines):
        return lines  # a change to an input that stands elsewhere
    return [line[1:] for line in lines if line.startswith(("+", " ")) and not line.startswith("+++ ")]


def _unwrapped(lines: list[str]) -> list[str]:
    """Joins the lines that a terminal broke at its width, often in the middle of a word."""
    width = max(map(len, lines), default=0)
    if width < _NARROWEST_TERMINAL:
        return lines
    broken = {i for i, line in enumerate(lines[:-1]) if len(line) == width and not _FRESH_LINE.match(lines[i + 1])}
    if len(broken) < 2:
        return lines
    return "".join(line if index in broken else line + "\n" for index, line in enumerate(lines))[:-1].split("\n")
