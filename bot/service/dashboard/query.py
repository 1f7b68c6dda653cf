"""Reading a page's address: its filters, its order, and the place in a list where it starts."""

import base64
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import urlencode

from flask import abort, request
from pydantic import AwareDatetime, Field, StringConstraints, TypeAdapter
from werkzeug.exceptions import HTTPException

from bot.diagnosis.component import component_labels
from bot.diagnosis.signatures import built_in_signatures
from bot.model.status import Status
from bot.store.counting import count_issues
from bot.store.listings import MAX_NUMBER, NO_COMPONENT, STATES, Fields, IssueFilter, Listings, Sort
from bot.store.verdicts import MAX_FINGERPRINT
from bot.store.weekly import Weekly

_MAX_ECHO = 60
_ALIKE = 0.75  # how much of a mistyped name is right

PAGE_SIZE = 25
FILTERS = tuple(field.name for field in fields(IssueFilter))
ANY_STATE = "all"
PARAMETERS = (*FILTERS, "q", "sort", "after", "since")  # of all pages together

T = TypeVar("T")
_Number = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
_Text = Annotated[str, StringConstraints(max_length=MAX_FINGERPRINT, pattern=r"^[^\x00]*$")]


_Moment = Annotated[AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))]


class BadAddress(HTTPException):
    """A request that cannot be answered, with the choices that the visitor may have meant."""

    def __init__(self, code: int, description: str, choices: Mapping[str, str]) -> None:
        """`choices` has the address to which each leads, or "" where it leads to none."""
        super().__init__(description)
        self.code, self.choices = code, choices


def parameters(*known: str) -> dict[str, str]:
    """The request's parameters that are known. An empty one counts as not given.

    One that was meant for the dashboard is refused. Others are ignored, as mail and chat programs add their own.
    """
    found: dict[str, str] = {}
    for name, value in request.args.items(multi=True):
        key = name.strip().lower()
        if key not in known and not nearest(key, PARAMETERS, _ALIKE):
            continue
        if key not in known:
            others = f"{nearest(key, known)}" if known else " This page takes none."
            raise BadAddress(400, f"There is no parameter {quoted(name)}.{others}", dict.fromkeys(known, ""))
        if value.strip() and found.setdefault(key, value.strip()) != value.strip():
            raise BadAddress(400, f"{quoted(key)} is given twice, with different values. Give one.", {})
    return found


def _normalized(spelling: str) -> str:
    """Equal for spellings that differ only in letter case, or in what stands between the words."""
    return re.sub(r"[\s_-]+", "-", spelling.strip().casefold())


def nearest(wrong: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence that suggests the closest choice, or nothing."""
    close = get_close_matches(wrong[:_MAX_ECHO], list(choices), n=1, cutoff=cutoff)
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
        return rows[:PAGE_SIZE], self.cursor_after(rows[PAGE_SIZE - 1])

    def cursor_after(self, row: Fields) -> str:
        last: Any = tuple(row[column] for column in self._columns)
        return base64.urlsafe_b64encode(self._key.dump_json(last)).decode().rstrip("=")

    def _after(self, cursor: str) -> T:
        try:
            return self._key.validate_json(base64.urlsafe_b64decode(cursor + "=="))
        except ValueError:
            abort(400, "“after” must be the “next” of an earlier page.")


ISSUES = Paging(TypeAdapter(tuple[_Moment, _Text, _Number]), "triaged_at", "repository", "number")
GROUPS = Paging(TypeAdapter(tuple[_Number, _Text]), "issues", "fingerprint")
CHANGES = Paging(TypeAdapter(tuple[_Number, _Text, _Number]), "urgency", "repository", "number")


def chosen_filter(listings: Listings, given: Mapping[str, str]) -> IssueFilter:
    """The filter that the parameters give. A search takes in closed issues, as one of them may have the answer."""
    values = {name: given.get(name, "") for name in FILTERS}
    if any(len(value) > MAX_FINGERPRINT or "\0" in value for value in values.values()):
        abort(400, f"A filter is text of at most {MAX_FINGERPRINT} characters.")
    state = _choice("state", given, (*STATES, ANY_STATE)) or (ANY_STATE if "q" in given else "open")
    labels = {status.value: f"triage: {status}" for status in Status}
    return IssueFilter(
        state=state if state in STATES else "",
        queue=_choice("queue", given, Status, labels),
        status=_choice("status", given, Status, labels),
        component=_choice("component", given, (*component_labels(), NO_COMPONENT), component_labels()),
        signature=_signature(listings, given),
        fingerprint=values["fingerprint"],
        repository=chosen_repository(listings, given),
    )


def chosen_sort(given: Mapping[str, str]) -> Sort:
    return Sort(_choice("sort", given, Sort) or Sort.NEWEST)


def chosen_repository(listings: Listings, given: Mapping[str, str]) -> str:
    repository = given.get("repository", "").lower()
    if repository and not (repository.isprintable() and Weekly(listings, repository, 1).is_known()):
        choices = _addresses("repository", listings.repositories(), given)
        raise BadAddress(404, "No verdict on that repository is stored, or it is private.", choices)
    return repository


def _signature(listings: Listings, given: Mapping[str, str]) -> str:
    """The signature that the parameters name. A repository may have its own, which only its issues tell of."""
    typed = given.get("signature", "")
    if not typed or listings.issues(IssueFilter(signature=typed), 1):
        return typed
    titles = {signature.id: signature.title for signature in built_in_signatures()}
    in_use = count_issues(listings, IssueFilter("open")).facets["signature"]
    return _choice("signature", given, {**titles, **in_use}, titles)


def _choice(name: str, given: Mapping[str, str], valid: Iterable[str], labels: Mapping[str, str] | None = None) -> str:
    """The valid value that a parameter names, by itself or by its label. Raises BadAddress."""
    if not (typed := given.get(name, "")):
        return ""
    valid, labels = [str(value) for value in valid], labels or {}
    meant = [value for value in valid if _normalized(value) == _normalized(typed)]
    meant = meant or [value for value in valid if _normalized(labels.get(value, "")) == _normalized(typed)]
    if len(meant) == 1:
        return meant[0]
    choices = _addresses(name, meant or valid, given)
    if meant:
        raise BadAddress(400, f"The label {quoted(typed)} stands for several {name}s.", choices)
    raise BadAddress(400, f"There is no {name} {quoted(typed)}.{nearest(_normalized(typed), valid)}", choices)


def _addresses(name: str, values: Iterable[str], given: Mapping[str, str]) -> dict[str, str]:
    """For each value, the address of this page with that value for the parameter."""
    kept = {key: value for key, value in given.items() if key != "after"}
    return {value: f"{request.script_root}{request.path}?{urlencode(kept | {name: value})}" for value in values}
