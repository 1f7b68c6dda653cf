"""An issue and its comments, with what people have corrected and confirmed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from bot.errors import TriageError
from bot.secrets import without_secrets

REPLY_SECONDS = 14 * 24 * 3600  # after which a maintainer need not wait for the reporter

# Every comment of the bot's starts with this, so that it is never read as part of a report.
BOT_MARKER = "<!-- iree-triage"

_MEMBERS = ("OWNER", "MEMBER", "COLLABORATOR")
_REPOSITORY_IN_URL = re.compile(r"/([\w.-]+/[\w.-]+)(?:/issues/\d+)?$")
_Moment = Annotated[
    datetime | None,
    BeforeValidator(lambda value: value or None),
    AfterValidator(lambda moment: moment and moment.replace(tzinfo=moment.tzinfo or UTC)),
]


class Aspect(StrEnum):
    """What a correction is about."""

    COMMAND = "command"
    INPUT = "input"
    VERSION = "version"
    COMPONENT = "component"
    UNRELATED = "unrelated"

    @property
    def changes_the_run(self) -> bool:
        return self in (Aspect.COMMAND, Aspect.INPUT, Aspect.VERSION)


@dataclass(frozen=True)
class Correction:
    """What a person has set by a `/triage` command, in place of what the bot read or guessed."""

    aspect: Aspect
    value: str  # untrusted: a command, a link or IR, a version or commit, a component, or an issue as owner/name#12
    by: str  # a login
    by_maintainer: bool = False
    at: int = 0  # Unix time
    source: str = field(default="", compare=False)  # the key of the command that made it, with which it goes

    def replaces(self, other: "Correction") -> bool:
        """Whether it takes the other's place. An issue has one of each aspect, but any number of unrelated issues."""
        return self.aspect is other.aspect and (self.aspect is not Aspect.UNRELATED or self.value == other.value)


def correction_of(aspect: Aspect, corrections: Iterable[Correction]) -> Correction | None:
    return next((correction for correction in corrections if correction.aspect is aspect), None)


@dataclass(frozen=True)
class Material:
    """Digests of the inputs and commands that the reporter and the maintainers have given."""

    inputs: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()

    def adds_an_input_to(self, earlier: "Material") -> bool:
        return not set(self.inputs) <= set(earlier.inputs)

    def adds_to(self, earlier: "Material") -> bool:
        return self.adds_an_input_to(earlier) or not set(self.commands) <= set(earlier.commands)


@dataclass(frozen=True)
class Question:
    """The bot's question to the reporter: does the fixed reproducer cover the report?"""

    material: Material
    asked_at: int  # Unix time
    last_comment: int  # the id of the newest comment then; any later one of the reporter's is an answer
    is_answered: bool = False


@dataclass(frozen=True)
class Confirmation:
    """A person's word that the issue is fixed: `/triage confirm`, or closing it as completed."""

    by: str  # a login; empty where a saved issue does not say who closed it
    material: Material | None = None  # what it was given for; None for a close that no proof has met yet
    by_maintainer: bool = False
    reopenings: int = 0  # how often the issue had been reopened by then
    is_closed: bool = False  # the issue has been closed while this stood
    is_by_closing: bool = False  # the close itself gave it, and no command
    at: int = 0  # Unix time

    def covers(self, material: Material) -> bool:
        """Whether no input or command has been added since it was given."""
        return self.material is None or not material.adds_to(self.material)


def waits_for_the_reporter(asked_at: int, is_answered: bool, now: float) -> bool:
    """Whether the bot's question is unanswered and still recent. Times are Unix times."""
    return not is_answered and now < asked_at + REPLY_SECONDS


@dataclass(frozen=True)
class Comment:
    """A comment on an issue."""

    author: str
    body: str
    from_bot: bool = False
    from_member: bool = False  # a maintainer: by role, or by `author_association` where GitHub cannot be asked
    created_at: datetime | None = None


@dataclass(frozen=True)
class Issue:
    """All that a triage reads of an issue, whether that comes from GitHub or from a file."""

    title: str
    body: str
    author: str = ""
    comments: tuple[Comment, ...] = ()
    repository: str = ""  # "owner/name" in lower case; empty for a local file
    number: int | None = None
    state: str = "open"
    created_at: datetime | None = None
    labels: tuple[str, ...] = ()
    corrections: tuple[Correction, ...] = ()  # they take the place of what the text says
    confirmation: Confirmation | None = None
    question: Question | None = None
    chosen_queue: str = ""  # by a maintainer's label; set for the command line, as a task has it in the state


def issue_from_json(record: object) -> Issue:
    """An issue as GitHub's REST API or `gh issue view --json` gives it. Raises TriageError for any other JSON."""
    try:
        found = _IssueJson.model_validate(record)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise TriageError(f'"{where}": {fault["msg"]}' if where else "an issue must be a JSON object") from None
    repository = _REPOSITORY_IN_URL.search(found.url[-300:])
    return Issue(
        title=found.title,
        body=found.body,
        author=found.author,
        comments=tuple(
            Comment(post.author, post.body, _is_a_bot(post.author), post.association in _MEMBERS, post.created_at)
            for post in found.comments
        ),
        repository=repository[1].lower() if repository else "",
        number=found.number,
        state=found.state.lower() or "open",
        created_at=found.created_at,
        labels=tuple(found.labels),
        confirmation=found.confirmation,
    )


def _is_a_bot(login: str) -> bool:
    return login.endswith("[bot]") or login == "github-actions"


def _storable(value: object) -> object:
    """The value without NUL and lone surrogates, which no database or file accepts, and without secrets."""
    if isinstance(value, str):
        return without_secrets(value.replace("\0", "").encode(errors="replace").decode())
    return "" if value is None else value


def _under(key: str) -> BeforeValidator:
    """Takes a field from an object, since people and labels come as objects or as their bare names."""
    return BeforeValidator(lambda value: value.get(key) if isinstance(value, dict) else value)


_Text = Annotated[str, BeforeValidator(_storable)]


class _PostJson(BaseModel):
    model_config = ConfigDict(defer_build=True)

    author: Annotated[_Text, _under("login")] = Field("", validation_alias=AliasChoices("author", "user"))
    created_at: _Moment = Field(None, validation_alias=AliasChoices("createdAt", "created_at"))


class _CommentJson(_PostJson):
    body: _Text = ""
    association: _Text = Field("", validation_alias=AliasChoices("author_association", "authorAssociation"))


class _IssueJson(_PostJson):
    title: _Text
    body: _Text
    # The REST API gives a count; gh gives the comments themselves.
    comments: Annotated[list[_CommentJson], BeforeValidator(lambda value: value if type(value) is list else [])] = []
    url: _Text = Field("", validation_alias=AliasChoices("repository_url", "url"))
    number: int | None = Field(None, gt=0, lt=2**31)
    state: _Text = ""
    labels: Annotated[list[Annotated[_Text, _under("name")]], BeforeValidator(lambda value: value or [])] = []
    state_reason: _Text = Field("", validation_alias=AliasChoices("state_reason", "stateReason"))
    closed_by: Annotated[_Text, _under("login")] = ""
    closed_at: _Moment = Field(None, validation_alias=AliasChoices("closedAt", "closed_at"))

    @property
    def confirmation(self) -> Confirmation | None:
        """That of a person who has closed the issue as completed."""
        is_completed = (self.state.lower(), self.state_reason.lower()) == ("closed", "completed")
        if not is_completed or _is_a_bot(self.closed_by):
            return None
        at = int(self.closed_at.timestamp()) if self.closed_at else 0
        return Confirmation(self.closed_by.lower(), is_closed=True, is_by_closing=True, at=at)
