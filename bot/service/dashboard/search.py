"""What a search is taken for: an issue's number, an error, or words."""

import re
import threading
from dataclasses import dataclass
from urllib.parse import quote_plus

from flask import abort
from werkzeug.exceptions import TooManyRequests

from bot.diagnosis.failure import Kind
from bot.diagnosis.fingerprint import VERSION
from bot.note import CONTROL
from bot.service.dashboard.pasted_log import read_pasted_log
from bot.store.full_text import TextQuery, words_in
from bot.store.listings import MAX_NUMBER, IssueFilter, Listings

MAX_PASTE_BYTES = 4 * 1024 * 1024  # as the browser encodes it
MAX_IN_AN_ADDRESS = 4000  # bytes once encoded, which leaves a request's first line of 8 kB room for the filters
MAX_WORDS = 40
MAX_OWN_LINES = 10
MIN_DIGITS_OF_A_WORD = 3  # a shorter number is part of nearly every error

_KINDS = tuple(Kind)
_reading_a_long_log = threading.Lock()

_ISSUE_NUMBER = re.compile(
    r"""
    (?: (?:https?://[^/\s]{1,200}/)? (?P<repository>[\w.-]{1,100}/[\w.-]{1,100}) (?:\#|/issues/)
      | (?P<mark> \# | (?i:issue[ ]\#?) )
    )?
    (?P<number>[0-9]{1,10})
    (?:[/\#?]\S{0,200})?
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Search:
    """How the text of a search was read."""

    wanted: TextQuery
    read_as: str  # "words", "number", "error", or "similar" where no issue has that very error
    errors: tuple[str, ...] = ()  # the names of those that were pasted

    @property
    def fingerprint(self) -> str | None:
        return f"v{VERSION} {self.errors[0]}" if self.errors else None


def read_search(listings: Listings, text: str) -> Search:
    """The first reading of the text that finds an issue. Filters play no part in choosing it."""
    if (named := _ISSUE_NUMBER.fullmatch(text)) and int(named["number"]) <= MAX_NUMBER:
        return _by_number(named)
    log = read_pasted_log(text)
    words = words_in(CONTROL.sub(" ", text), MAX_WORDS + 1)
    is_short = len(words) <= MAX_WORDS
    if not (is_short or log.names or log.vague_names):
        abort(400, f"No error was found in that text, and a search for words has at most {MAX_WORDS} words.")
    as_words = TextQuery(words if is_short else ())

    # The text may itself be names, as `shortened` gives them.
    own_lines = [line for line in text.splitlines()[:MAX_OWN_LINES] if line.partition(": ")[0] in _KINDS]
    names = tuple(dict.fromkeys((*log.names, *log.other_names, *own_lines)))
    if known := listings.known_errors(names):
        return Search(TextQuery(as_words.words, known), "error", known)
    if not log.names:
        if listings.issues(IssueFilter(), 1, search=as_words) or not log.vague_names:
            return Search(as_words, "words")
        return Search(TextQuery(errors=log.vague_names), "error", log.vague_names)

    # The paste may lack the note that names the operation, or the issue may fail in another way by now.
    messages = (name.partition(": ")[2] for name in log.names if not name.startswith(Kind.WRONG))
    complaints = (TextQuery(words_in(message, MAX_WORDS)) for message in messages)
    for alike in (as_words, *complaints):
        if listings.issues(IssueFilter(), 1, search=alike):
            return Search(alike, "similar", log.names)
    return Search(TextQuery(), "error", log.names)


def shortened(listings: Listings, text: str) -> str:
    """Text that fits into an address and finds the same issues: of a long log, the names of its errors."""
    if len(quote_plus(text)) <= MAX_IN_AN_ADDRESS:
        return text
    # Reading megabytes takes a second or two of a process that also has deliveries to answer.
    if not _reading_a_long_log.acquire(blocking=False):
        raise TooManyRequests("Someone else's log is being read. Try again in a few seconds.", retry_after=3)
    try:
        search = read_search(listings, text)
    finally:
        _reading_a_long_log.release()
    lines = list(search.errors[:MAX_OWN_LINES] or [" ".join(search.wanted.words)])
    while len(lines) > 1 and len(quote_plus("\n".join(lines))) > MAX_IN_AN_ADDRESS:
        lines.pop()
    if len(quote_plus(lines[0])) > MAX_IN_AN_ADDRESS:
        abort(400, f"No error was found in that text, and a search for words has at most {MAX_IN_AN_ADDRESS:,} bytes.")
    return "\n".join(lines)


def _by_number(named: re.Match[str]) -> Search:
    """The issues with that number and, as a bare one may also be a word of an error, those that have it as one."""
    repository = (named["repository"] or "").lower()
    is_a_word_too = named[0] == named["number"] and len(named[0]) >= MIN_DIGITS_OF_A_WORD
    words = (named[0],) if is_a_word_too else ()
    return Search(TextQuery(words, number=int(named["number"]), repository=repository), "number")
