"""Cuts Markdown into passages of prose and of code.

People fence things wrongly or not at all, so nothing later relies on a passage being marked as code, or on its
language tag. Fences only say where one thing ends and the next begins, and which words introduce it.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, groupby, islice
from typing import NamedTuple

from markdown_it import MarkdownIt

from bot.report.issue import BOT_MARKER
from bot.report.text import as_typed, tidy

CONTEXT = 400  # characters of prose that a passage keeps from each side
MAX_OF_A_KIND = 40  # commands, pieces of IR, errors or links that are read from one issue
MAX_PARSED_LINES = 5000  # of one post; a long run of lines without a fence or a quotation counts as one
MAX_CUTS = 500  # at headings or at inline code, in one stretch of prose
_LONG_RUN = 200  # lines
_FOLDED = "\ufeff"  # stands for a long run of lines; `tidy` leaves none of this character
_MAX_POST = 270_000  # characters; GitHub takes no longer one

_TAG = re.compile(
    r"""
      </? (?:details|summary) (?:[ ]open)? >
    | < (?: / | (?<!\w<) )  # after a word it would be a type's bracket, as in tensor<b>
      (?:p|b|strong|em|code|div|sub) (?:[ ][^<>\n]{0,80})? >
    | <br[ ]?/?>
    """,
    re.VERBOSE,
)
_CELL = re.compile(r"</?(?:table|thead|tbody|tr|th|td)(?: [^<>\n]{0,80})?>")
_PRE = re.compile(r"<pre(?: [^<>\n]{0,80})?>(?:<code[^<>\n]{0,80}>)?|(?:</code>)?</pre>")
_FENCE = re.compile(r"`{3,}")
_PLAIN_FENCE = re.compile(
    r"""
    [ >\t]{0,40} (?: [-*][ ] | \d{1,2}\.[ ] )?  # indentation, quotation and a list's mark
    `{3,} [ ]? [\w+#.-]{0,20}                   # the fence and its language
    (?: [ ]+ (?:title=)? "?[\w./-]+"? )?        # a file's name
    \s*
    """,
    re.VERBOSE,
)
_LANGUAGE = re.compile(r"^(?:mlir|bash|shell|sh|console|python|text)\b ?")
_QUOTE = re.compile(r"^ {0,3}(?:>(?!>>)(?: |$))++", re.MULTILINE)
_STARTS_A_QUOTE = re.compile(r" {0,3}>(?!>>)")
_HEADING = re.compile(
    r"""
    ^[ ]{0,3}
    (?: \#{1,6} [ ]++ (?P<marked>.{1,100}+)
      | \*\* (?P<bold>[^*\n]{1,100}) \*\* :?
      | (?P<plain> Version[ ]information | Additional[ ]context )  # the bug form, copied from a browser
    )
    [ ]*$
    """,
    re.MULTILINE | re.VERBOSE,
)
_SPAN = re.compile(
    r"""
    ``? (?! [^\S\n]*+ \n \s*+ - )  # that would be PowerShell's continuation before a flag
    ([^`]{1,100000}+)
    ``?
    """,
    re.VERBOSE,
)
# Inline code that holds a command, IR or an error.
_WORTH_A_PASSAGE = re.compile(
    r"""
      iree-(?:compile|opt|import-onnx) \S{0,200}+ \s++ \S
    | func\.func[ ] | util\.func[ ] | \bmodule[ ]\{
    | error:[ ].
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Passage:
    """A stretch of prose or of code from a post or a linked file, with who wrote it and what is around it."""

    text: str
    is_code: bool
    place: str  # where a reader finds it: "the issue", "comment 2", or a file's name
    by_reporter: bool = True
    heading: str = ""
    before: str = ""  # the prose that leads up to it
    after: str = ""
    file: str = ""  # the name of the linked file that it is
    by_member: bool = False
    is_in_a_sentence: bool = False  # inline code, with words before it on its line
    quoted: frozenset[str] = frozenset()  # the lines of its post that stand only in a quotation
    as_pasted: str = ""  # a code block before `as_typed`, which takes IR out of its strings

    @cached_property
    def ends(self) -> str:
        """The text, or only the start and end of a long file, which is where it names versions and hosts."""
        half = _MAX_POST // 2
        return self.text if len(self.text) <= _MAX_POST else f"{self.text[:half]}\n{self.text[-half:]}"

    @property
    def is_quoted(self) -> bool:
        """Whether most of it stands only in a quotation. A line such as `}` may well stand elsewhere too."""
        lines = self.text.split("\n") if self.quoted else []
        return 2 * sum(line.strip() in self.quoted for line in lines) > len(lines)

    @property
    def is_trusted(self) -> bool:
        """Whether the reporter or a maintainer wrote this. Only they may choose what is run."""
        return self.by_reporter or self.by_member


class _Piece(NamedTuple):
    text: str
    is_code: bool
    heading: str
    is_in_a_sentence: bool = False
    as_pasted: str = ""


def read_passages(markdown: str, place: str, by_reporter: bool, by_member: bool = False) -> list[Passage]:
    """The passages of one post, in order."""
    markdown = tidy(markdown)
    # An HTML comment that starts a line may hide whole fences. One within a line is a comment only outside them.
    pieces = list(_pieces(_without_html_comments(_without_our_own_words(markdown), r"(?m)^ {0,3}<!--")))
    quoted = _quoted_lines(markdown) if place.startswith("comment") else frozenset()
    prose = ["", *("" if piece.is_code else piece.text.strip() for piece in pieces), ""]
    return [
        Passage(
            piece.text,
            piece.is_code,
            place,
            by_reporter,
            piece.heading,
            before=before[-CONTEXT:],
            after=after[:CONTEXT],
            by_member=by_member,
            is_in_a_sentence=piece.is_in_a_sentence,
            quoted=quoted,
            as_pasted=piece.as_pasted,
        )
        for before, piece, after in zip(prose, pieces, prose[2:], strict=False)
    ]


def _quoted_lines(markdown: str) -> frozenset[str]:
    """The lines that stand only in a quotation, as they come out in passages.

    Logs and IR are often set off as quotations, so they are read all the same.
    """
    own: list[str] = []
    quoted: list[str] = []
    in_a_blockquote = False
    for line in markdown.split("\n"):
        if "<blockquote" in line:
            in_a_blockquote = True
        if in_a_blockquote or _STARTS_A_QUOTE.match(line):
            quoted.append(line)
        else:
            own.append(line)
        if "</blockquote>" in line:
            in_a_blockquote = False

    def as_read(lines: list[str]) -> frozenset[str]:
        return frozenset(line.strip() for piece in _pieces("\n".join(lines)) for line in piece.text.split("\n"))

    return as_read(quoted) - as_read(own) if quoted else frozenset()


def _pieces(markdown: str) -> Iterator[_Piece]:
    """Cut at fences, headings and long spans of inline code."""
    heading = ""
    for text, is_code in _split_at_fences(markdown):
        if is_code:
            yield _Piece(as_typed(text), True, heading, as_pasted=text)
            continue
        prose, start = _without_markup(text), 0
        for found in islice(_HEADING.finditer(prose), MAX_CUTS):
            yield from _split_at_spans(prose[start : found.start()], heading)
            heading, start = found["marked"] or found["bold"] or found["plain"], found.start()
        yield from _split_at_spans(prose[start:], heading)


def _without_markup(prose: str) -> str:
    prose = _TAG.sub(" ", _QUOTE.sub("", _without_html_comments(prose, "<!--")))
    if "</t" in prose:
        prose = _CELL.sub("\n\n", prose)
    if "&lt;" in prose or "&gt;" in prose:
        prose = _unescaped(prose)
    return prose


def _split_at_fences(markdown: str) -> Iterator[tuple[str, bool]]:
    """The text outside and inside fences by turns, each with whether it is inside."""
    is_html = "</pre>" in markdown
    if "<pre" in markdown or is_html:
        markdown = _PRE.sub("\n```\n", markdown)
    lines: list[str] = []
    for may_fence, group in groupby(markdown.split("\n"), _may_fence):
        run = list(group)
        lines += chain.from_iterable(map(_with_fences_apart, run)) if may_fence else _folded(run)
    parsed, done = lines[:MAX_PARSED_LINES], 0
    for token in _parser().parse("\n".join(_FOLDED if "\n" in line else line for line in parsed)):
        if token.type == "fence" and token.map and token.map[1] < MAX_PARSED_LINES:
            first, end = token.map
            yield "\n".join(lines[done:first]), False
            inside = enumerate(token.content.split("\n"), first + 1)
            content = "\n".join(lines[number] if line == _FOLDED else line for number, line in inside)
            yield _unescaped(content) if is_html else content, True
            done = end
    rest = "\n".join(lines[done:])
    # Past the limit, code is found as it is where nobody fenced it.
    yield rest.replace("```", "") if len(lines) >= MAX_PARSED_LINES else rest, False


def _may_fence(line: str) -> bool:
    return "`" in line or line.lstrip().startswith((">", "~~~", "'''"))


def _folded(lines: list[str]) -> list[str]:
    """A long run of lines that open and close nothing as one item, since the parser walks every character."""
    return lines if len(lines) < _LONG_RUN else ["\n".join(lines)]


def _with_fences_apart(line: str) -> list[str]:
    """Gives a fence a line of its own, where someone wrote text before or after it."""
    if line.strip() in ("`", "``", "'''"):
        return ["```"]
    if "```" not in line:
        return [line]
    if _PLAIN_FENCE.fullmatch(line):
        # Deep indentation and a longer opening fence would each keep a fence from counting.
        return [_FENCE.sub("```", line if ">" in line else line[line.index("`") :])]
    first, *rest = _FENCE.split(line)
    pieces = [first]
    for part in rest:
        pieces += ["```", _LANGUAGE.sub("", part)]
    return [piece for piece in pieces if piece.strip()]


def _split_at_spans(text: str, heading: str) -> list[_Piece]:
    pieces, start = [], 0
    for span in _SPAN.finditer(text):
        # An assertion has a backtick of its own, which opens no span.
        if _WORTH_A_PASSAGE.search(span[1]) and not text.endswith("Assertion ", 0, span.start()):
            lead = text[start : span.start()]
            has_a_lead = bool(lead.rpartition("\n")[2].strip())
            pieces += [_Piece(lead, False, heading), _Piece(span[1], True, heading, has_a_lead)]
            start = span.end()
            if len(pieces) >= 2 * MAX_CUTS:
                break
    pieces.append(_Piece(text[start:], False, heading))
    return [piece for piece in pieces if piece.text.strip()]


def _unescaped(text: str) -> str:
    # No character has so long a number, and int() refuses one of thousands of digits.
    return html.unescape(re.sub(r"&(?=#[0-9]{100})", "&amp;", text))


def _without_html_comments(text: str, opening: str) -> str:
    """The text without HTML comments, in which templates give instructions. `opening` is a pattern."""
    first, *rest = re.split(opening, text) if "<!--" in text else [text]
    return first + "".join(part.partition("-->")[2] if "-->" in part else part for part in rest)


def _without_our_own_words(markdown: str) -> str:
    """The post without a quotation of the bot's comment, whose commands and errors are not the reporter's."""
    quoted = "\n".join(re.findall("\n(>.*)", f"\n{markdown}"))
    if BOT_MARKER in quoted or "`/retest nightly`" in quoted or "Run it yourself" in quoted:
        return "\n".join(line for line in markdown.split("\n") if not line.startswith(">"))
    return markdown


@cache
def _parser() -> MarkdownIt:
    # With HTML blocks on, a fence directly under <details> would be taken for HTML.
    return MarkdownIt("zero").enable(["fence", "blockquote"]).disable(["inline", "text_join"])
