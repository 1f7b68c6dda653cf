"""An issue and its comments, as GitHub's REST API or the gh command gives them."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from bot.errors import TriageError

# Every comment of the bot's starts with this, so that it is never read as part of a report.
BOT_MARKER = "<!-- iree-triage"

_MEMBERS = ("OWNER", "MEMBER", "COLLABORATOR")
_REPOSITORY_IN_URL = re.compile(r"/([\w.-]+/[\w.-]+)(?:/issues/\d+)?$")


@dataclass(frozen=True)
class Comment:
    author: str
    body: str
    from_bot: bool = False
    from_member: bool = False  # known to belong to the project; a private member is not


@dataclass(frozen=True)
class Issue:
    title: str
    body: str
    author: str = ""
    comments: tuple[Comment, ...] = ()
    repository: str = ""  # "owner/name" in lower case; empty for a local file
    number: int | None = None
    state: str = "open"
    created_at: datetime | None = None
    labels: tuple[str, ...] = ()


def issue_from_json(record: object) -> Issue:
    if not isinstance(record, dict):
        raise TriageError("an issue must be a JSON object")
    if not isinstance(record.get("title"), str) or "body" not in record:
        raise TriageError('an issue needs a "title" and a "body"')
    # The REST API gives a count under "comments"; gh gives the comments themselves.
    comments = record["comments"] if isinstance(record.get("comments"), list) else []
    return Issue(
        title=_text(record, "title"),
        body=_text(record, "body"),
        author=_login(record),
        comments=tuple(_comment(comment) for comment in comments),
        repository=_repository(record),
        number=_number(record.get("number")),
        state=_text(record, "state").lower() or "open",
        created_at=_moment(_text(record, "createdAt") or _text(record, "created_at")),
        labels=_labels(record.get("labels") or []),
    )


def _comment(record: object) -> Comment:
    if not isinstance(record, dict):
        raise TriageError('each of "comments" must be a JSON object')
    author = _login(record)
    return Comment(
        author,
        _text(record, "body"),
        from_bot=author.endswith("[bot]") or author == "github-actions",
        from_member=(record.get("author_association") or record.get("authorAssociation")) in _MEMBERS,
    )


def _text(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    if value is not None and not isinstance(value, str):
        raise TriageError(f'"{key}" must be text')
    # JSON can carry NUL and lone surrogates, which no database or file accepts.
    return (value or "").replace("\0", "").encode(errors="replace").decode()


def _login(record: dict[str, Any]) -> str:
    person = record.get("author") or record.get("user") or ""
    return _text(person, "login") if isinstance(person, dict) else str(person)


def _repository(record: dict[str, Any]) -> str:
    found = _REPOSITORY_IN_URL.search((_text(record, "repository_url") or _text(record, "url"))[-300:])
    return found[1].lower() if found else ""


def _number(value: object) -> int | None:
    # Exports write a number as text, or with a point.
    if isinstance(value, str | float) and (found := re.fullmatch(r"([0-9]{1,9})(?:\.0)?", str(value))):
        value = int(found[1])
    if value is None or (type(value) is int and 0 < value < 2**31):
        return value
    raise TriageError('"number" must be a positive whole number')


def _moment(text: str) -> datetime | None:
    if not text:
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise TriageError(f"the creation time {text[:40]!r} is not in ISO 8601 form") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _labels(labels: object) -> tuple[str, ...]:
    if not isinstance(labels, list):
        raise TriageError('"labels" must be a list')
    return tuple(_text(label, "name") if isinstance(label, dict) else str(label) for label in labels)
