"""Reading a page's address: its filters, its search, and the place in a list where it starts."""

import base64
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import partial
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import urlencode

from flask import abort, request
from pydantic import AwareDatetime, Field, StringConstraints, TypeAdapter
from werkzeug.exceptions import HTTPException

from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.component import component_labels
from bot.diagnosis.failure import Failure
from bot.diagnosis.fingerprint import VERSION, fingerprint
from bot.diagnosis.signatures import built_in_signatures
from bot.model.status import Status
from bot.note import CONTROL
from bot.store.full_text import TextQuery, phrases_in
from bot.store.listings import STATES, Fields, IssueFilter, Listings
from bot.store.verdicts import MAX_FINGERPRINT

_MAX_ECHO = 60

PAGE_SIZE = 25
MAX_NUMBER = 2**31 - 1
FILTERS = tuple(field.name for field in fields(IssueFilter))
ANY_STATE = "all"

T = TypeVar("T")
_Number = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
_Text = Annotated[str, StringConstraints(max_length=MAX_FINGERPRINT, pattern=r"^[^\x00]*$")]


_Moment = Annotated[AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))]

MAX_QUERY = 4000  # characters; written into an address, more would not fit the 8 kB of a request's first line
MAX_WORDS = 40
_MAX_READINGS = 12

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
# A search box turns a paste's line breaks into spaces. These are where the compiler would have begun a line.
_LINE_START = re.compile(
    r"""
    [ ] (?= \S{1,300}:\d+(?::\d+)?:[ ](?:error|note|warning|remark):[ ]   # a diagnostic
          | \#\d+[ ]+0x | \d+[ ]+\S{1,200}[ ]+0x[0-9a-f]{8}               # a frame of a stack
          | \^(?:[ ]|$)                                                   # the caret under a source line
          | //[ ]-----// | Stack[ ]dump | Please[ ]report[ ]issues | PLEASE[ ]submit
          | LLVM[ ]ERROR | Segmentation[ ]fault | Aborted | Traceback[ ]\(
        )
    """,
    re.VERBOSE,
)
_MAYBE_SOURCE = re.compile(r"(?<=\S)(?:  +| (?=%|\"?[a-z_]+\.[a-z_]|module |return |hal\.|failed to ))")
_FIRST_ERROR = re.compile(r"(?:error|ERROR): ")


class BadAddress(HTTPException):
    """A request that cannot be answered, with the choices that the visitor may have meant."""

    def __init__(self, code: int, description: str, choices: Mapping[str, str]) -> None:
        """`choices` has the address to which each leads, or "" where it leads to none."""
        super().__init__(description)
        self.code, self.choices = code, choices


def parameters(*known: str) -> dict[str, str]:
    """The request's parameters, which must be among those known. An empty one counts as not given."""
    found: dict[str, str] = {}
    for name, value in request.args.items(multi=True):
        key = name.strip().lower()
        if key not in known:
            others = f"{nearest(key, known)}" if known else " This page takes none."
            raise BadAddress(400, f"There is no parameter {quoted(name)}.{others}", dict.fromkeys(known, ""))
        if value.strip() and found.setdefault(key, value.strip()) != value.strip():
            raise BadAddress(400, f"{quoted(key)} is given twice, with different values. Give one.", {})
    return found


def _normalized(spelling: str) -> str:
    """Equal for spellings that differ only in letter case, or in what stands between the words."""
    return re.sub(r"[\s_-]+", "-", spelling.strip().casefold())


def nearest(wrong: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the closest choice, or nothing."""
    close = get_close_matches(wrong[:_MAX_ECHO], list(choices), n=1)
    return f" Did you mean {quoted(close[0])}?" if close else ""


def quoted(text: str) -> str:
    if len(text) > _MAX_ECHO:
        return f"“{text[:_MAX_ECHO]}…”"
    return f"“{text}”"


class Paging(Generic[T]):
    """Cuts a list into pages. Each starts after the last row of the one before, so a late page costs no more."""

    def __init__(self, key: TypeAdapter[T], *columns: str) -> None:
        self._key, self._columns = key, columns

    def page(self, fetch: Callable[[int, T | None], list[Fields]], cursor: str = "") -> tuple[list[Fields], str | None]:
        """The rows after the cursor, and the cursor to those that follow."""
        rows = fetch(PAGE_SIZE + 1, self._after(cursor) if cursor else None)
        if len(rows) <= PAGE_SIZE:
            return rows, None
        last: Any = tuple(rows[PAGE_SIZE - 1][column] for column in self._columns)
        return rows[:PAGE_SIZE], base64.urlsafe_b64encode(self._key.dump_json(last)).decode().rstrip("=")

    def _after(self, cursor: str) -> T:
        try:
            return self._key.validate_json(base64.urlsafe_b64decode(cursor + "=="))
        except ValueError:
            abort(400, "“after” must be the “next” of an earlier page.")


ISSUES = Paging(TypeAdapter(tuple[_Moment, _Text, _Number]), "triaged_at", "repository", "number")
FOUND = Paging(TypeAdapter(tuple[_Moment, _Text, _Number, _Number]), "triaged_at", "repository", "number", "place")
GROUPS = Paging(TypeAdapter(tuple[_Number, _Text]), "issues", "fingerprint")
CHANGES = Paging(TypeAdapter(tuple[_Number, _Text, _Number]), "urgency", "repository", "number")


def chosen_filter(listings: Listings, given: Mapping[str, str]) -> IssueFilter:
    """The filter that the parameters give. A search takes in closed issues, as one of them may have the answer."""
    values = {name: given.get(name, "") for name in FILTERS}
    if any(len(value) > MAX_FINGERPRINT or "\0" in value for value in values.values()):
        abort(400, f"A filter is text of at most {MAX_FINGERPRINT} characters.")
    state = _choice("state", given, (*STATES, ANY_STATE)) or (ANY_STATE if "q" in given else "open")
    return IssueFilter(
        state=state if state in STATES else "",
        status=_choice("status", given, Status, {status.value: f"triage: {status}" for status in Status}),
        component=_choice("component", given, component_labels(), component_labels()),
        signature=_signature(listings, given),
        fingerprint=values["fingerprint"],
    )


def _signature(listings: Listings, given: Mapping[str, str]) -> str:
    """The signature that the parameters name. A repository may have its own, which only its issues tell of."""
    typed = given.get("signature", "")
    if not typed or listings.issues(IssueFilter(signature=typed), 1):
        return typed
    titles = {signature.id: signature.title for signature in built_in_signatures()}
    return _choice("signature", given, filter(None, {**titles, **listings.counts("signature", IssueFilter())}), titles)


def _choice(name: str, given: Mapping[str, str], valid: Iterable[str], labels: Mapping[str, str] | None = None) -> str:
    """The valid value that a parameter names, by itself or by its label. Raises BadAddress."""
    if not (typed := given.get(name, "")):
        return ""
    valid, labels = [str(value) for value in valid], labels or {}
    meant = [value for value in valid if _normalized(value) == _normalized(typed)]
    meant = meant or [value for value in valid if _normalized(labels.get(value, "")) == _normalized(typed)]
    if len(meant) == 1:
        return meant[0]
    kept = {key: value for key, value in given.items() if key != "after"}
    choices = {
        value: f"{request.script_root}{request.path}?{urlencode(kept | {name: value})}" for value in meant or valid
    }
    if meant:
        raise BadAddress(400, f"The label {quoted(typed)} stands for several {name}s.", choices)
    raise BadAddress(400, f"There is no {name} {quoted(typed)}.{nearest(_normalized(typed), valid)}", choices)


@dataclass(frozen=True)
class SearchResult:
    """One page of the issues that a search finds, and how its text was read."""

    issues: list[Fields]
    following: str | None
    read_as: str  # "words", "number", "error", or "similar" where no issue has that very error
    fingerprint: str | None = None


def search(listings: Listings, query: str, chosen: IssueFilter, cursor: str) -> SearchResult:
    """Search for an issue's number, a pasted error, or words."""
    if len(query) > MAX_QUERY:
        abort(
            400, f"A search has at most {MAX_QUERY:,} characters, and this has {len(query):,}. Paste the first error."
        )
    query = CONTROL.sub(" ", query.replace("\r\n", "\n")).strip()
    if (named := _ISSUE_NUMBER.fullmatch(query)) and int(named["number"]) <= MAX_NUMBER:
        return _by_number(listings, named, chosen, cursor)
    phrases, readings = phrases_in(query), list(_readings(query))
    if len(phrases) > MAX_WORDS and not readings:
        abort(400, f"A search has at most {MAX_WORDS} words, unless it is an error that the compiler printed.")
    # Rows that the first release wrote keep its fingerprint until a worker has been through them.
    versions = range(VERSION, 0, -1)
    names = (fingerprint(failure, version)[:MAX_FINGERPRINT] for failure in readings for version in versions)
    wanted = TextQuery(phrases if len(phrases) <= MAX_WORDS else (), tuple(dict.fromkeys(names)))
    if not readings:
        return SearchResult(*_page(listings, wanted, chosen, cursor), "words")
    if same := listings.found(TextQuery((), wanted.fingerprints), chosen, 1):
        return SearchResult(*_page(listings, wanted, chosen, cursor), "error", same[0]["fingerprint"])
    # The paste may lack the note that names the operation, or the issue may fail in another way by now.
    complaints = (fingerprint(failure).partition(": ")[2] for failure in readings)
    for alike in (wanted, *(TextQuery(phrases_in(words)[:MAX_WORDS]) for words in dict.fromkeys(complaints))):
        if listings.found(alike, chosen, 1):
            return SearchResult(*_page(listings, alike, chosen, cursor), "similar", wanted.fingerprints[0])
    return SearchResult([], None, "error", wanted.fingerprints[0])


def _by_number(listings: Listings, named: re.Match[str], chosen: IssueFilter, cursor: str) -> SearchResult:
    """The issues with that number and then, as it may also be a word of an error, those that have it as one."""
    number, repository = int(named["number"]), (named["repository"] or "").lower()
    numbered = listings.numbered(number, chosen)
    exact = [issue for issue in numbered if repository in ("", issue["repository"])][:PAGE_SIZE]
    if named["mark"] or repository:
        return SearchResult(exact, None, "number")
    issues, following = _page(listings, TextQuery(phrases_in(named[0])), chosen, cursor)
    others = [issue for issue in issues if issue not in exact]
    return SearchResult(others if cursor else exact + others, following, "number")


def _page(listings: Listings, wanted: TextQuery, chosen: IssueFilter, cursor: str) -> tuple[list[Fields], str | None]:
    rows, following = FOUND.page(partial(listings.found, wanted, chosen), cursor)
    return [{key: value for key, value in row.items() if key != "place"} for row in rows], following


def _readings(query: str) -> Iterator[Failure]:
    """The failures that a paste may be. In one line, nothing marks where a message ends, so each place is tried."""
    texts = [query]
    if "\n" not in query:
        text = _LINE_START.sub("\n", query)
        start = first.end() if (first := _FIRST_ERROR.search(text)) else 0
        end = start + len(text[start:].partition("\n")[0])
        cuts = [found.start() for found in _MAYBE_SOURCE.finditer(text, start, end)][:_MAX_READINGS]
        texts = [text, *(f"{text[:cut]}\n{text[cut:]}" for cut in reversed(cuts))]
    failures = map(read_failure, texts)
    return (failure for failure in failures if failure and not failure.is_vague)
