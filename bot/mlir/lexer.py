"""A tolerant lexer for MLIR, and the questions about IR that need no parser.

The IR may be cut short, wrapped by a terminal or written for an old release, so nothing here raises an error.
Everything takes time in proportion to the text. This file also goes into the sandbox with the reducer's editor,
so it may import only the standard library.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Parts for other patterns. They mean the same with and without re.VERBOSE, and capture nothing.
STRING = r'"(?:[^"\\\n]|\\.)*+"?'  # one that is not closed ends with its line, which keeps searches linear
COMMENT = r"//.*"
NAME = r"[\w$.-]+"  # what follows %, @, # or !
# From `func` to the `@` of its name. Before it stands a dialect, as in `util.func`, or nothing in the oldest IR.
FUNCTION_KEYWORDS = r"func(?:[ ]++\w++){0,3}[ ]++@"
# The resource in which a crash reproducer carries its pipeline, after the IR.
REPRODUCER = rf'mlir_reproducer:[ ]*\{{(?:{STRING}|[^"{{}}\\])*+\}}'

REPRODUCER_PIPELINE = re.compile(r'pipeline: *"((?:[^"\\]|\\.)*+)"')

_TOKEN = re.compile(
    rf"""
      (?P<string>   {STRING} )
    | (?P<comment>  {COMMENT} )
    | (?P<operator> -> | >= | <= )  # these hold no bracket
    | (?P<opening>  [<(\[{{] )
    | (?P<closing>  [>)\]}}] )
    | (?P<comma>    , )
    | (?P<colon>    [ ]:[ ] )       # before a type; the colon of `%0:2` has no spaces
    """,
    re.VERBOSE,
)
# The next patterns search whole files. Each alternative starts with a literal, which is found several times as fast.
_STRING_OR_COMMENT = re.compile(f"{STRING}|{COMMENT}")
_LOCATION = re.compile(
    rf"""
      {STRING} | {COMMENT}
    | loc(?<![\w.$@%#!^-]loc) (?P<opening>\()
    """,
    re.VERBOSE,
)
_FUNCTION_HEADER = re.compile(
    rf"""
      {STRING} | {COMMENT}
    | {FUNCTION_KEYWORDS} (?P<quote>"?) (?P<name>[\w$.-]{{1,200}}) "? [ ]? \(
    """,
    re.VERBOSE,
)
_LOCATION_ALIAS = re.compile(rf"^#{NAME} = loc\(.*\n?", re.MULTILINE)
_CLOSING = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    """A string, a comment, a bracket or a separator. Names and numbers are the text between tokens."""

    kind: str  # the name of its group in `_TOKEN`
    text: str
    start: int
    end: int
    depth: int  # how many brackets are open around it; negative from a closing bracket that has no partner


class FunctionHeader(NamedTuple):
    """The start of a function in custom form, such as `util.func public @main(`."""

    name: str  # without `@` and quotes
    modifiers: tuple[str, ...]  # such as "private"
    is_quoted: bool  # the name is written as a string
    start: int  # of the word `func`
    end: int  # just past the bracket that opens the arguments


def tokens(text: str, start: int = 0, end: int | None = None) -> Iterator[Token]:
    """The tokens between two positions. Any closing bracket closes any opening one."""
    depth = 0
    for found in _TOKEN.finditer(text, start, len(text) if end is None else end):
        kind = str(found.lastgroup)
        if kind == "closing":
            depth -= 1
        yield Token(kind, found[0], found.start(), found.end(), depth)
        if kind == "opening":
            depth += 1


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Split at each `,`, `->` or ` : ` that stands outside all brackets, strings and comments."""
    parts, start = [], 0
    for token in tokens(text):
        if token.text == separator and token.depth == 0:
            parts.append(text[start : token.start])
            start = token.end
    return [*parts, text[start:]]


def item_spans(text: str, start: int, end: int | None = None) -> list[range]:
    """Where each item of a list stands, given the position just past the list's opening bracket.

    The last span stops at the closing bracket, and is empty for an empty list.
    A list that is not closed by `end` has no spans.
    """
    spans: list[range] = []
    for token in tokens(text, start, end):
        if token.depth < 0:
            return [*spans, range(start, token.start)]
        if token.kind == "comma" and token.depth == 0:
            spans.append(range(start, token.start))
            start = token.end
    return []


def code_in(text: str) -> str:
    """The text without its strings and comments."""
    if '"' not in text and "//" not in text:
        return text
    return _STRING_OR_COMMENT.sub("", text)


def bracket_balance(text: str, brackets: str = "([{") -> int:
    """How many more of these brackets the text opens than it closes, outside strings and comments."""
    code, balance = code_in(text), 0
    for opening in brackets:
        balance += code.count(opening) - code.count(_CLOSING[opening])
    return balance


def function_headers(text: str) -> Iterator[FunctionHeader]:
    """The headers of the functions of any dialect, other than those in strings and comments."""
    if "func" not in text:
        return
    for found in _FUNCTION_HEADER.finditer(text):
        if found["name"] and not _continues_a_word(text, found.start()):
            _, *modifiers = found[0].partition("@")[0].split()
            yield FunctionHeader(found["name"], tuple(modifiers), bool(found["quote"]), found.start(), found.end())


def without_comments(text: str) -> str:
    """The IR without comments, trailing spaces or runs of blank lines. It ends in one line break."""

    def keep_strings(found: re.Match[str]) -> str:
        return "" if found[0].startswith("//") else found[0]

    text = _STRING_OR_COMMENT.sub(keep_strings, text.replace("\r\n", "\n").replace("\r", "\n"))
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    return re.sub(r"\n\n\n+", "\n\n", text).strip("\n") + "\n"


def without_locations(text: str) -> str:
    """The IR without each `loc(...)` and the aliases for them. A location that is cut short takes the rest with it."""
    text = _LOCATION_ALIAS.sub("", text)
    kept, start, position = [], 0, 0
    while found := _LOCATION.search(text, position):
        position = found.end()
        if found["opening"]:
            kept.append(text[start : found.start()].rstrip(" "))
            spans = item_spans(text, position)
            start = position = spans[-1].stop + 1 if spans else len(text)
    return "".join(kept) + text[start:]


def _continues_a_word(text: str, position: int) -> bool:
    previous = text[position - 1 : position]
    return previous.isalnum() or previous == "_"
