"""Cuts Markdown into passages of prose and of code.

People fence things wrongly or not at all, so nothing later relies on a passage being marked as code, or on its
language tag. Fences only say where one thing ends and the next begins, and which words introduce it.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, groupby

from markdown_it import MarkdownIt

from bot.report.issue import BOT_MARKER
from bot.report.text import as_typed, tidy

CONTEXT = 400
_LONG_RUN, _FOLDED = 200, "\ufeff"  # `tidy` leaves none of that character
_MAX_POST = 270_000  # characters; GitHub takes no longer one

_TAG = re.compile(
    r"</?(?:details|summary)(?: open)?>|<(?:/|(?<!\w<))(?:p|b|strong|em|code|div|sub)(?: [^<>\n]{0,80})?>|<br ?/?>"
)
_CELL = re.compile(r"</?(?:table|thead|tbody|tr|th|td)(?: [^<>\n]{0,80})?>")
_PRE = re.compile(r"<pre(?: [^<>\n]{0,80})?>(?:<code[^<>\n]{0,80}>)?|(?:</code>)?</pre>")
_FENCE = re.compile(r"`{3,}")
_PLAIN_FENCE = re.compile(r"[ >\t]{0,40}(?:[-*] |\d{1,2}\. )?`{3,} ?[\w+#.-]{0,20}(?: +(?:title=)?\"?[\w./-]+\"?)?\s*")
_QUOTE = re.compile(r"^ {0,3}(?:>(?!>>)(?: |$)){1,20}", re.MULTILINE)
_STARTS_A_QUOTE = re.compile(r" {0,3}>(?!>>)")
_HEADING = re.compile(
    r"^ {0,3}(?:#{1,6} ++(.{1,100}+)|\*\*([^*\n]{1,100})\*\*:?|(Version information|Additional context)) *$", re.M
)
_SPAN = re.compile(r"``?(?![^\S\n]*+\n\s*+-)([^`]{1,100000}+)``?")
_WORTH_A_PASSAGE = re.compile(
    r"iree-(?:compile|opt|import-onnx)\S{0,200}+\s++\S|func\.func |util\.func |\bmodule \{|error: ."
)


@dataclass(frozen=True)
class Passage:
    text: str
    is_code: bool
    place: str  # where a reader finds it: "the issue", "comment 2", or a file's name
    by_reporter: bool = True
    heading: str = ""
    before: str = ""  # the prose that leads up to it
    after: str = ""
    file: str = ""  # the name of the linked file that it is
    by_member: bool = False
    quoted: frozenset[str] = frozenset()  # the lines of its post that stand only in a quotation

    @cached_property
    def ends(self) -> str:
        """All of a post, but only the start and end of a long file, which is where it tells of versions and hosts."""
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


def read_passages(markdown: str, place: str, by_reporter: bool, by_member: bool = False) -> list[Passage]:
    # A comment that starts a line may hide whole fences. One within a line is a comment only outside them.
    markdown = tidy(markdown)
    pieces = list(_pieces(_without_comments(_without_our_own_words(markdown), r"(?m)^ {0,3}<!--")))
    quoted = _quoted_lines(markdown) if place.startswith("comment") else frozenset()
    prose = ["" if is_code else text.strip() for text, is_code, _ in pieces]
    return [
        Passage(
            text,
            is_code,
            place,
            by_reporter,
            heading,
            by_member=by_member,
            quoted=quoted,
            before=prose[index - 1][-CONTEXT:] if index else "",
            after=prose[index + 1][:CONTEXT] if index + 1 < len(prose) else "",
        )
        for index, (text, is_code, heading) in enumerate(pieces)
    ]


def _quoted_lines(markdown: str) -> frozenset[str]:
    """As they come out in passages. Logs and IR are often set off as quotations, so they are read all the same."""
    own, quoted, is_inside = list[str](), list[str](), False
    for line in markdown.split("\n"):
        is_inside = is_inside or "<blockquote" in line
        (quoted if is_inside or _STARTS_A_QUOTE.match(line) else own).append(line)
        is_inside = is_inside and "</blockquote>" not in line

    def as_read(lines: list[str]) -> frozenset[str]:
        return frozenset(line.strip() for text, _, _ in _pieces("\n".join(lines)) for line in text.split("\n"))

    return as_read(quoted) - as_read(own) if quoted else frozenset()


def _pieces(markdown: str) -> Iterator[tuple[str, bool, str]]:
    heading = ""
    for text, is_code in _fenced_and_not(markdown):
        if is_code:
            yield as_typed(text), True, heading
            continue
        text, start = _TAG.sub(" ", _QUOTE.sub("", _without_comments(text, "<!--"))), 0
        text = _CELL.sub("\n\n", text) if "</t" in text else text
        if "&lt;" in text or "&gt;" in text:
            text = _unescaped(text)
        for found in (*_HEADING.finditer(text), None):
            end = found.start() if found else len(text)
            yield from ((part, code, heading) for part, code in _split_at_spans(text[start:end]) if part.strip())
            if found:
                heading, start = found[1] or found[2] or found[3], end


def _fenced_and_not(markdown: str) -> Iterator[tuple[str, bool]]:
    escaped = "</pre>" in markdown
    markdown = _PRE.sub("\n```\n", markdown) if "<pre" in markdown or escaped else markdown
    lines = list[str]()
    for may_fence, group in groupby(markdown.split("\n"), _may_fence):
        run = list(group)
        lines += chain.from_iterable(map(_with_fences_apart, run)) if may_fence else _folded(run)
    done = 0
    for token in _parser().parse("\n".join(_FOLDED if "\n" in line else line for line in lines)):
        if token.type == "fence" and token.map:
            yield "\n".join(lines[done : token.map[0]]), False
            inside = enumerate(token.content.split("\n"), token.map[0] + 1)
            content = "\n".join(lines[at] if line == _FOLDED else line for at, line in inside)
            yield _unescaped(content) if escaped else content, True
            done = token.map[1]
    yield "\n".join(lines[done:]), False


def _may_fence(line: str) -> bool:
    return "`" in line or line.lstrip().startswith((">", "~~~", "'''"))


def _folded(lines: list[str]) -> list[str]:
    """A long run of lines that open and close nothing is one item, as the parser walks every character."""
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
    parts = [re.sub(r"^(?:mlir|bash|shell|sh|console|python|text)\b ?", "", part) for part in rest]
    return [piece for piece in (first, *(piece for part in parts for piece in ("```", part))) if piece.strip()]


def _split_at_spans(text: str) -> Iterator[tuple[str, bool]]:
    start = 0
    for span in _SPAN.finditer(text):
        # An assertion has a backtick of its own, which opens no span.
        if _WORTH_A_PASSAGE.search(span[1]) and not text.endswith("Assertion ", 0, span.start()):
            yield text[start : span.start()], False
            yield span[1], True
            start = span.end()
    yield text[start:], False


def _unescaped(text: str) -> str:
    # No character has so long a number, and int() refuses one of thousands of digits.
    return html.unescape(re.sub(r"&(?=#[0-9]{100})", "&amp;", text))


def _without_comments(text: str, opening: str) -> str:
    """Without HTML comments, which is how templates give instructions."""
    first, *rest = re.split(opening, text) if "<!--" in text else [text]
    return first + "".join(part.partition("-->")[2] if "-->" in part else part for part in rest)


def _without_our_own_words(markdown: str) -> str:
    """Without a quotation of the bot's comment, whose commands and errors are not the reporter's."""
    quoted = "\n".join(re.findall("\n(>.*)", f"\n{markdown}"))
    if BOT_MARKER in quoted or "`/retest nightly`" in quoted or "Run it yourself" in quoted:
        return "\n".join(line for line in markdown.split("\n") if not line.startswith(">"))
    return markdown


@cache
def _parser() -> MarkdownIt:
    # With HTML blocks on, a fence directly under <details> would be taken for HTML.
    return MarkdownIt("zero").enable(["fence", "blockquote"]).disable(["inline", "text_join"])
