"""Reading a page's address: its filters, and the place in a list where it starts."""

import base64
from collections.abc import Callable
from dataclasses import fields
from datetime import UTC, datetime
from typing import Annotated, Any, Generic, TypeVar

from flask import abort, request
from pydantic import AwareDatetime, Field, StringConstraints, TypeAdapter

from bot.store.listings import Filter, Record
from bot.store.verdicts import MAX_FINGERPRINT

PAGE_SIZE = 25
MAX_NUMBER = 2**31 - 1

T = TypeVar("T")
_Number = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
_Text = Annotated[str, StringConstraints(max_length=MAX_FINGERPRINT, pattern=r"^[^\x00]*$")]


class Paging(Generic[T]):
    """A page starts after the last row of the one before, so that a late page costs no more than the first."""

    def __init__(self, key: TypeAdapter[T], *columns: str) -> None:
        self._key, self._columns = key, columns

    def page(self, fetch: Callable[[int, T | None], list[Record]]) -> tuple[list[Record], str | None]:
        """The rows that the request asks for, and the cursor to those that follow."""
        rows = fetch(PAGE_SIZE + 1, self._after())
        if len(rows) <= PAGE_SIZE:
            return rows, None
        last: Any = tuple(rows[PAGE_SIZE - 1][column] for column in self._columns)
        return rows[:PAGE_SIZE], base64.urlsafe_b64encode(self._key.dump_json(last)).decode().rstrip("=")

    def _after(self) -> T | None:
        if not (cursor := request.args.get("after")):
            return None
        try:
            return self._key.validate_json(base64.urlsafe_b64decode(cursor + "=="))
        except ValueError:
            abort(400, "`after` must be the `next` of an earlier page.")


_Moment = Annotated[AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))]

ISSUES = Paging(TypeAdapter(tuple[_Moment, _Text, _Number]), "triaged_at", "repository", "number")
GROUPS = Paging(TypeAdapter(tuple[_Number, _Text]), "issues", "fingerprint")
CHANGES = Paging(TypeAdapter(tuple[_Text, _Number]), "repository", "number")


def chosen_filter() -> Filter:
    values = {field.name: request.args.get(field.name, "") for field in fields(Filter)}
    if any(len(value) > MAX_FINGERPRINT or "\0" in value for value in values.values()):
        abort(400, f"A filter is text of at most {MAX_FINGERPRINT} characters.")
    if values["state"] not in ("", "open", "closed"):
        abort(400, "`state` is open or closed.")
    return Filter(**values | {"state": values["state"] or "open"})
