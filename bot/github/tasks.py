"""Tasks, and which of GitHub's events call for which."""

import hashlib
import re
import time
from dataclasses import asdict, dataclass, field, fields, replace
from enum import IntEnum, StrEnum
from typing import Any, Self

from pydantic import AliasPath, BaseModel, Field, ValidationError, model_validator

from bot.errors import TriageError
from bot.github.slash import MAX_COMMENT, command_in_backticks, find_commands
from bot.report.excerpts import MAX_REMOVED, link_marks, packed, word_marks
from bot.report.issue import BOT_MARKER
from bot.secrets import without_secrets
from bot.settings import Settings

_REPOSITORY = re.compile(r"[A-Za-z0-9][\w.-]{0,99}/(?!\.\.?$)[\w.-]{1,100}", re.ASCII)
_LOGIN = re.compile(r"[\w.\[\]-]{0,100}", re.ASCII)
_MAX_BRANCH = 400
_MAX_LABEL = 100


class TaskKind(StrEnum):
    """What a task is to do. Queued tasks hold the values, so never rename one."""

    TRIAGE = "triage"  # opened, edited or reopened
    REFRESH = "refresh"  # commented on, closed, moved or deleted: matters only to an issue already known
    COMMAND = "command"
    HINT = "hint"  # a comment is only a command in backticks, which is not run
    RELABEL = "relabel"  # a person put on or took off the label in `line`, or with none changed the assignees
    # Any of the next three makes all the searches that the verdict calls for.
    INVESTIGATE = "investigate"
    BISECT = "bisect"
    WRITE_TEST = "write-test"
    RECHECK = "recheck"  # a sweep's silent run
    ANNOUNCE = "announce"  # a sweep's word on a changed verdict
    SURVEY = "survey"  # an old issue's verdict, stored and not posted
    ADOPT = "adopt"  # an old issue's verdict, posted
    PULL_REQUEST = "pull-request"  # of IREE's: the one of that number, or with 0 that of the branch in `line`
    CHECK_FIX = "check-fix"  # run the issue on the pull request in `compiler`
    GIVE_UP = "give-up"  # the word that a command's job was parked
    RUN_ON_GPU = "run-on-gpu"  # the issue has its compile result, and waits for a device
    UNLIST = "unlist"  # an issue that it lists as related has gone, or has another title


class Priority(IntEnum):
    """How soon a task runs; the lowest first."""

    NOW = 1
    ASKED = 2
    UNASKED = 3
    SWEEP = 4


@dataclass(frozen=True)
class Task:
    """One piece of work on one issue, whose text is read afresh. It is queued: give a new field a default."""

    kind: TaskKind
    repository: str
    number: int
    cause: str  # a delivery's id, or whatever else tells this task from a repeat of it
    priority: Priority = Priority.NOW
    sender: str = ""
    comment_id: int = 0
    line: str = ""  # a command as it was typed
    compiler: str = ""  # a sweep's
    delivery: str = ""  # the one that set this off, for the logs
    delay: float = 0
    created_at: float = field(default_factory=time.time, compare=False)
    misses: int = field(default=0, compare=False)  # attempts that ended in a 404
    is_resumed: bool = False  # it has done its long part aside, and is back to write
    found: str = field(default="", compare=False, repr=False)  # by that part, as Findings.to_json gives it
    adds_a_comment: bool = False  # and so has removed nothing
    removed: str = field(default="", compare=False, repr=False)  # the marks of the words that the event took out
    device: str = ""  # the key of the GPU in whose queue it is
    devices_visited: tuple[str, ...] = ()  # the keys of all to which it has been sent

    @property
    def issue(self) -> str:
        return f"{self.repository}#{self.number}"

    @property
    def key(self) -> str:
        """Identifies the task. It is the same for every attempt, and for a delivery that comes twice."""
        parts = [self.cause, self.priority.name, str(self.comment_id), self.line, *self.devices_visited]
        if self.device:
            parts.append("on the device")
        if self.is_resumed:
            parts.append("resumed")
        return f"{self.kind}/{self.issue}/{digest(*parts)}"

    @property
    def reply_key(self) -> str:
        """Marks the reply to a command."""
        return command_key(self.comment_id, self.line)

    @property
    def is_long_search(self) -> bool:
        """Whether it runs beside the issue's other tasks and may not store anything: a search, or work on a GPU."""
        return self.priority in (Priority.ASKED, Priority.UNASKED) or bool(self.device)

    @property
    def lane(self) -> str:
        """The name of its lane. The tasks of one lane run one at a time."""
        return f"{self.issue} aside" if self.is_long_search else self.issue

    def resumed(self, found: str = "") -> Self:
        """This task in the issue's own lane, where it may write."""
        return replace(self, priority=Priority.NOW, is_resumed=True, found=found, device="")

    def on_device(self, key: str) -> Self:
        """This task in the queue of a GPU, where it fills the result cache and is resumed when it wants to write."""
        aside = replace(self, priority=max(self.priority, Priority.ASKED), is_resumed=False, found="", delay=0)
        return replace(aside, device=key, devices_visited=(*self.devices_visited, key))

    def without_device(self) -> Self:
        """This task for any worker, which does it without the runs that need its GPU."""
        return replace(self, device="")

    def given_up(self) -> Self:
        """The task that tells the sender of this command that it kept failing."""
        return replace(self, kind=TaskKind.GIVE_UP, priority=Priority.NOW, found="", device="")

    def without_text(self) -> Self:
        """This task without what came from its issue, for a job that is done."""
        return replace(self, line="", found="", removed="")

    def aside_again(self, cause: str) -> Self:
        """This task as a long search once more, since the issue changed while it searched."""
        aside = replace(self, cause=digest(self.cause, cause), priority=Priority.ASKED, is_resumed=False, found="")
        return replace(aside, devices_visited=())

    @property
    def tells_of_removal(self) -> bool:
        """Whether its event says that the issue is gone. The cause ends in the action of an `issues` event."""
        return self.cause.endswith((" deleted", " transferred"))

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"kind": self.kind.value, "priority": self.priority.value}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        known = {item.name: record[item.name] for item in fields(cls) if item.name in record}
        known.update(kind=TaskKind(record["kind"]), priority=Priority(record["priority"]))
        known.update(devices_visited=tuple(record.get("devices_visited", ())))
        return cls(**known)


class StartOver(Exception):
    """Ends a task, which starts over as this one, on the issue and the state as they are by then."""

    def __init__(self, task: Task) -> None:
        self.task = task


def command_key(comment_id: int, line: str) -> str:
    """Identifies a command in a comment, and the reply to it."""
    return f"{comment_id}-{digest(line)}"


def digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


class _Part(BaseModel):
    """A part of a payload, in which what is null or absent is empty."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, value: object) -> object:
        return {key: item for key, item in value.items() if item is not None} if isinstance(value, dict) else value


class _Person(_Part):
    login: str = ""
    type: str = ""

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class _Issue(_Part):
    number: int = 0
    body: str = ""
    pull_request: object = None


class _Comment(_Part):
    id: int = 0
    body: str = ""
    user: _Person = _Person()


class _Run(_Part):
    path: str = ""
    event: str = ""
    head_branch: str = ""
    head_repository: str = Field("", validation_alias=AliasPath("head_repository", "full_name"))


class _Event(_Part):
    action: str = ""
    repository: str | None = Field(None, validation_alias=AliasPath("repository", "full_name"))
    issue: _Issue = _Issue()
    comment: _Comment = _Comment()
    sender: _Person = _Person()
    pull_request: _Issue = _Issue()
    workflow_run: _Run = _Run()
    label: str = Field("", validation_alias=AliasPath("label", "name"))
    earlier_body: str | None = Field(None, validation_alias=AliasPath("changes", "body", "from"))


def tasks_for_event(event: str, payload: object, delivery: str, settings: Settings) -> list[Task]:
    """The tasks that an event calls for. This asks nothing of GitHub or the database, so the webhook can afford it."""
    if event not in ("issues", "issue_comment", "pull_request", "workflow_run"):
        return []
    try:
        found = _Event.model_validate(payload)
    except ValidationError as error:
        fault = error.errors()[0]
        raise TriageError(f"the event's {'.'.join(map(str, fault['loc'])) or 'payload'}: {fault['msg']}") from None
    repository, sender = repository_name(found.repository or ""), found.sender.login.lower()
    if event in ("pull_request", "workflow_run"):
        if repository != settings.triage_upstream.lower():
            return []
        return _for_pull_request(found, repository, delivery)
    if not 0 < found.issue.number < 2**31:
        raise TriageError("the event names no issue")
    if not settings.serves(repository) or found.issue.pull_request:
        return []
    if not _LOGIN.fullmatch(sender):
        raise TriageError("the event's sender is no GitHub login")
    task = Task(TaskKind.REFRESH, repository, found.issue.number, cause=delivery, sender=sender, delivery=delivery)
    return _for_issue(found, task, settings) if event == "issues" else _for_comment(found, task, settings)


def repository_in(payload: object) -> tuple[int, str] | None:
    """The id and the name of an event's repository, if it states them."""
    found = payload.get("repository") if isinstance(payload, dict) else None
    if not isinstance(found, dict) or type(found.get("id")) is not int or not 0 < found["id"] < 2**63:
        return None
    return found["id"], repository_name(str(found.get("full_name")))


def repository_name(text: str) -> str:
    """A repository's OWNER/NAME in lower case. Raises TriageError for anything else."""
    if not _REPOSITORY.fullmatch(text):
        raise TriageError(f"{text[:60]!r} is not a repository's OWNER/NAME")
    return text.lower()


def is_bot(person: object) -> bool:
    return _Person.model_validate(person or {}).is_bot


def _for_pull_request(event: _Event, repository: str, delivery: str) -> list[Task]:
    """Tasks for an event of IREE's. A push needs none, as nothing can be run until its build has ended."""
    task, run = Task(TaskKind.PULL_REQUEST, repository, 0, cause=delivery, delivery=delivery), event.workflow_run
    if event.action == "completed" and run.event == "pull_request" and "pkgci.yml" in run.path:
        # A fork's run does not say which pull request it is for.
        return [replace(task, line=f"{run.head_repository.partition('/')[0]}:{run.head_branch}"[:_MAX_BRANCH])]
    is_news = event.action in ("opened", "edited", "reopened", "closed") and 0 < event.pull_request.number < 2**31
    return [replace(task, number=event.pull_request.number)] if is_news else []


def _for_issue(event: _Event, task: Task, settings: Settings) -> list[Task]:
    action = event.action
    if action in ("labeled", "unlabeled", "assigned", "unassigned") and not event.sender.is_bot:
        return [replace(task, kind=TaskKind.RELABEL, line=event.label[:_MAX_LABEL])]
    if action not in ("opened", "edited", "reopened", "closed", "transferred", "deleted"):
        return []
    task = replace(task, cause=f"{task.cause} {action}", removed=_removed(event.earlier_body, event.issue.body))
    # What a bot does still has to reach the index.
    if action in ("closed", "transferred", "deleted") or event.sender.is_bot:
        return [task]
    # The wait lets a burst of edits end. The first task then reads them all, and the others find nothing new.
    return [replace(task, kind=TaskKind.TRIAGE, delay=settings.triage_edit_seconds if action == "edited" else 0)]


def _for_comment(event: _Event, task: Task, settings: Settings) -> list[Task]:
    action, body = event.action, without_secrets(event.comment.body)
    if action == "deleted" and not event.sender.is_bot and f"{BOT_MARKER} -->" in body and event.comment.user.is_bot:
        return [replace(task, kind=TaskKind.TRIAGE)]  # it may have been the Action's only record of the issue
    by_a_bot = event.comment.user.is_bot or (body.startswith(BOT_MARKER) and action == "created")
    # A bot may edit or delete what a person wrote, as one that moderates does.
    if action not in ("created", "edited", "deleted") or by_a_bot or (event.sender.is_bot and action == "created"):
        return []
    is_marked = body.startswith(BOT_MARKER)
    if is_marked and action == "edited" and (event.earlier_body or body).startswith(BOT_MARKER):
        return []
    lines = find_commands(body) if action != "deleted" and not (event.sender.is_bot or is_marked) else []
    if action == "edited":
        before = lines if event.earlier_body is None else find_commands(without_secrets(event.earlier_body))
        lines = [line for line in lines if line not in before]
    task = replace(task, comment_id=event.comment.id)
    commands = [replace(task, kind=TaskKind.COMMAND, line=line) for line in lines]
    if action == "created" and commands and len(body.split()) == sum(len(line.split()) for line in lines):
        return commands
    if action == "created" and command_in_backticks(body):
        return [replace(task, kind=TaskKind.HINT), replace(task, adds_a_comment=True)]
    if action == "created":
        return [*commands, replace(task, adds_a_comment=True)]
    removed = _removed(body, "") if action == "deleted" else _removed(event.earlier_body, body)
    return [*commands, replace(task, delay=settings.triage_edit_seconds, removed=removed)]


def _removed(before: str | None, after: str) -> str:
    """The packed marks of the words and links that an edit took out."""
    if not before:
        return ""
    before, after = before[:MAX_COMMENT], after[:MAX_COMMENT]
    marks = (word_marks(before) | link_marks(before)) - word_marks(after) - link_marks(after)
    return packed(sorted(marks)[:MAX_REMOVED])
