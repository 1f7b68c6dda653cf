"""Text as HTML: the comment's Markdown, IR in colour, and the words that a search found."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from bot.mlir.lexer import NAME, tokens
from bot.note import CONTROL

# What stands between the lexer's strings and comments.
_WORD = re.compile(
    rf"""
      (?P<value>     [%^]{NAME} )
    | (?P<symbol>    [@\#!]{NAME} )
    | (?P<operation> (?<![\w.-]) [a-z_]\w*+ \. [a-z_][\w.]*+ )
    | (?P<type>      (?<![\w.]) (?: tensor | memref | vector | complex | index | b?f\d+\w* | [su]?i\d+ ) \b
                   | (?<=x) (?: b?f\d+\w* | [su]?i\d+ | index ) \b )
    """,
    re.VERBOSE,
)
_BREAKS_A_LINK = "&#8203;"  # keeps GitHub from linking, and would spoil what is copied from a page


def visible(text: str) -> str:
    """The text with a mark in the place of each character that could disguise it."""
    return CONTROL.sub("\ufffd", text)


def highlighted(ir: str) -> Markup:
    """IR with a class on each string, comment, name and type."""
    ir, parts, start = visible(ir), [], 0
    for token in tokens(ir):
        if token.kind in ("string", "comment"):
            parts += [_with_words_marked(ir[start : token.start]), _span(token.kind, token.text)]
            start = token.end
    return Markup().join([*parts, _with_words_marked(ir[start:])])


def marked(text: str, pattern: re.Pattern[str] | None) -> Markup:
    """The text with each match in a `mark` element."""
    text, parts, start = visible(text), [], 0
    for found in pattern.finditer(text) if pattern else ():
        parts += [escape(text[start : found.start()]), Markup("<mark>{}</mark>").format(found[0])]
        start = found.end()
    return Markup().join([*parts, text[start:]])


def inline(markdown: str) -> Markup:
    """One line of the bot's Markdown."""
    return Markup(_parser().renderInline(visible(markdown).replace(_BREAKS_A_LINK, "")))


def blocks(markdown: str) -> Markup:
    """Paragraphs, lists and code blocks of the bot's Markdown."""
    return Markup(_parser().render(visible(markdown)))


def _with_words_marked(code: str) -> Markup:
    parts: list[str] = []
    start = 0
    for found in _WORD.finditer(code):
        parts += [code[start : found.start()], _span(str(found.lastgroup), found[0])]
        start = found.end()
    return Markup().join([*parts, code[start:]])


def _span(kind: str, text: str) -> Markup:
    return Markup('<span class="ir-{}">{}</span>').format(kind, text)


def _code_block(code: str, language: str, _: str) -> str:
    shown = highlighted(code) if language == "mlir" else escape(code)
    return f'<pre class="log" tabindex="0">{shown}</pre>'


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False, "highlight": _code_block}).disable(["image", "autolink"])
