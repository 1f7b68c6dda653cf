"""Reading a page's address: its filters, and the place in a list where it starts."""

import base64
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from datetime import UTC, datetime
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import urlencode

from flask import abort, request
from pydantic import AwareDatetime, Field, StringConstraints, TypeAdapter

from bot.diagnosis.component import component_labels
from bot.diagnosis.signatures import built_in_signatures
from bot.service.dashboard.mistakes import Mistake, nearest, plain, quoted
from bot.status import Status
from bot.store.listings import STATES, Filter, Listings, Record
from bot.store.verdicts import MAX_FINGERPRINT

PAGE_SIZE = 25
MAX_NUMBER = 2**31 - 1
FILTERS = tuple(field.name for field in fields(Filter))
ANY_STATE = "all"

T = TypeVar("T")
_Number = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
_Text = Annotated[str, StringConstraints(max_length=MAX_FINGERPRINT, pattern=r"^[^\x00]*$")]


class Paging(Generic[T]):
    """A page starts after the last row of the one before, so that a late page costs no more than the first."""

    def __init__(self, key: TypeAdapter[T], *columns: str) -> None:
        self._key, self._columns = key, columns

    def page(self, fetch: Callable[[int, T | None], list[Record]], cursor: str = "") -> tuple[list[Record], str | None]:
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


_Moment = Annotated[AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))]

ISSUES = Paging(TypeAdapter(tuple[_Moment, _Text, _Number]), "triaged_at", "repository", "number")
FOUND = Paging(TypeAdapter(tuple[_Moment, _Text, _Number, _Number]), "triaged_at", "repository", "number", "place")
GROUPS = Paging(TypeAdapter(tuple[_Number, _Text]), "issues", "fingerprint")
CHANGES = Paging(TypeAdapter(tuple[_Number, _Text, _Number]), "urgency", "repository", "number")


def chosen_filter(listings: Listings, given: Mapping[str, str]) -> Filter:
    """A search takes in closed issues, as one of them may have the answer."""
    values = {name: given.get(name, "") for name in FILTERS}
    if any(len(value) > MAX_FINGERPRINT or "\0" in value for value in values.values()):
        abort(400, f"A filter is text of at most {MAX_FINGERPRINT} characters.")
    state = _choice("state", given, (*STATES, ANY_STATE)) or (ANY_STATE if "q" in given else "open")
    return Filter(
        state=state if state in STATES else "",
        status=_choice("status", given, Status, {status.value: f"triage: {status}" for status in Status}),
        component=_choice("component", given, component_labels(), component_labels()),
        signature=_signature(listings, given),
        fingerprint=values["fingerprint"],
    )


def _signature(listings: Listings, given: Mapping[str, str]) -> str:
    """A repository may have signatures of its own, which only its issues tell of."""
    typed = given.get("signature", "")
    if not typed or listings.issues(Filter(signature=typed), 1):
        return typed
    titles = {one.id: one.title for one in built_in_signatures()}
    return _choice("signature", given, filter(None, {**titles, **listings.counts("signature", Filter())}), titles)


def _choice(name: str, given: Mapping[str, str], valid: Iterable[str], labels: Mapping[str, str] | None = None) -> str:
    if not (typed := given.get(name, "")):
        return ""
    valid, labels = [str(value) for value in valid], labels or {}
    meant = [value for value in valid if plain(value) == plain(typed)]
    meant = meant or [value for value in valid if plain(labels.get(value, "")) == plain(typed)]
    if len(meant) == 1:
        return meant[0]
    kept = {key: value for key, value in given.items() if key != "after"}
    choices = {
        value: f"{request.script_root}{request.path}?{urlencode(kept | {name: value})}" for value in meant or valid
    }
    if meant:
        raise Mistake(400, f"The label {quoted(typed)} stands for several {name}s.", choices)
    raise Mistake(400, f"There is no {name} {quoted(typed)}.{nearest(plain(typed), valid)}", choices)
