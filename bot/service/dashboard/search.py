"""What someone who typed or pasted into the search box is looking for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from flask import abort

from bot.diagnosis.failure import Failure
from bot.diagnosis.fingerprint import VERSION, fingerprint
from bot.diagnosis.log import read_failure
from bot.note import CONTROL
from bot.service.dashboard.query import FOUND, MAX_NUMBER, PAGE_SIZE
from bot.store.listings import Filter, Listings, Record
from bot.store.search import Search, phrases_in
from bot.store.verdicts import MAX_FINGERPRINT

MAX_QUERY = 4000  # characters; written into an address, more would not fit the 8 kB of a request's first line
MAX_WORDS = 40
_MAX_READINGS = 12

_NUMBER = re.compile(
    r"(?:(?:https?://[^/\s]{1,200}/)?(?P<repository>[\w.-]{1,100}/[\w.-]{1,100})(?:#|/issues/)"
    r"|(?P<mark>#|(?i:issue #?)))?(?P<number>[0-9]{1,10})(?:[/#?]\S{0,200})?"
)
# A search box turns a paste's line breaks into spaces. These are where the compiler would have begun a line.
_LINE_START = re.compile(
    r" (?=\S{1,300}:\d+(?::\d+)?: (?:error|note|warning|remark): |#\d+ +0x|\d+ +\S{1,200} +0x[0-9a-f]{8}|\^(?: |$)"
    r"|// -----//|Stack dump|Please report issues|PLEASE submit|LLVM ERROR|Segmentation fault|Aborted|Traceback \()"
)
_MAYBE_SOURCE = re.compile(r"(?<=\S)(?:  +| (?=%|\"?[a-z_]+\.[a-z_]|module |return |hal\.|failed to ))")
_FIRST_ERROR = re.compile(r"(?:error|ERROR): ")


@dataclass(frozen=True)
class Found:
    issues: list[Record]
    following: str | None
    read_as: str  # "words", "number", "error", or "similar" where no issue has that very error
    fingerprint: str | None = None


def search(listings: Listings, query: str, chosen: Filter, cursor: str) -> Found:
    if len(query) > MAX_QUERY:
        abort(
            400, f"A search has at most {MAX_QUERY:,} characters, and this has {len(query):,}. Paste the first error."
        )
    query = CONTROL.sub(" ", query.replace("\r\n", "\n")).strip()
    if (named := _NUMBER.fullmatch(query)) and int(named["number"]) <= MAX_NUMBER:
        return _by_number(listings, named, chosen, cursor)
    phrases, readings = phrases_in(query), list(_readings(query))
    if len(phrases) > MAX_WORDS and not readings:
        abort(400, f"A search has at most {MAX_WORDS} words, unless it is an error that the compiler printed.")
    # Rows that the first release wrote keep its fingerprint until a worker has been through them.
    names = (fingerprint(one, version)[:MAX_FINGERPRINT] for one in readings for version in range(VERSION, 0, -1))
    wanted = Search(phrases if len(phrases) <= MAX_WORDS else (), tuple(dict.fromkeys(names)))
    if not readings:
        return Found(*_page(listings, wanted, chosen, cursor), "words")
    if same := listings.found(Search((), wanted.fingerprints), chosen, 1):
        return Found(*_page(listings, wanted, chosen, cursor), "error", same[0]["fingerprint"])
    # The paste may lack the note that names the operation, or the issue may fail in another way by now.
    complaints = (fingerprint(one).partition(": ")[2] for one in readings)
    for alike in (wanted, *(Search(phrases_in(words)[:MAX_WORDS]) for words in dict.fromkeys(complaints))):
        if listings.found(alike, chosen, 1):
            return Found(*_page(listings, alike, chosen, cursor), "similar", wanted.fingerprints[0])
    return Found([], None, "error", wanted.fingerprints[0])


def _by_number(listings: Listings, named: re.Match[str], chosen: Filter, cursor: str) -> Found:
    """A bare number may also be a word of an error, so those issues follow."""
    number, repository = int(named["number"]), (named["repository"] or "").lower()
    exact = [one for one in listings.numbered(number, chosen) if repository in ("", one["repository"])][:PAGE_SIZE]
    if named["mark"] or repository:
        return Found(exact, None, "number")
    issues, following = _page(listings, Search(phrases_in(named[0])), chosen, cursor)
    return Found(exact * (not cursor) + [one for one in issues if one not in exact], following, "number")


def _page(listings: Listings, wanted: Search, chosen: Filter, cursor: str) -> tuple[list[Record], str | None]:
    rows, following = FOUND.page(partial(listings.found, wanted, chosen), cursor)
    return [{key: value for key, value in row.items() if key != "place"} for row in rows], following


def _readings(query: str) -> Iterator[Failure]:
    """In one line, nothing marks where a message ends and the source line under it begins. Each place is tried."""
    texts = [query]
    if "\n" not in query:
        text = _LINE_START.sub("\n", query)
        start = first.end() if (first := _FIRST_ERROR.search(text)) else 0
        end = start + len(text[start:].partition("\n")[0])
        cuts = [found.start() for found in _MAYBE_SOURCE.finditer(text, start, end)][:_MAX_READINGS]
        texts = [text, *(f"{text[:cut]}\n{text[cut:]}" for cut in reversed(cuts))]
    failures = map(read_failure, texts)
    return (failure for failure in failures if failure and not failure.is_vague)
