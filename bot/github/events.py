"""Which events call for work. This asks nothing of GitHub or the database, so the webhook can afford it."""

import re
from dataclasses import replace

from pydantic import AliasPath, BaseModel, Field, ValidationError, model_validator

from bot.errors import TriageError
from bot.github.slash import MAX_COMMENT, find_commands
from bot.github.task import Task, TaskKind
from bot.report.excerpts import MAX_REMOVED, link_marks, packed, word_marks
from bot.report.issue import BOT_MARKER
from bot.secrets import without_secrets
from bot.settings import Settings

_REPOSITORY = re.compile(r"[A-Za-z0-9][\w.-]{0,99}/(?!\.\.?$)[\w.-]{1,100}", re.ASCII)
_LOGIN = re.compile(r"[\w.\[\]-]{0,100}", re.ASCII)
_MAX_BRANCH = 400


class _Part(BaseModel):
    """What is null or absent in a payload is empty."""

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
    earlier_body: str | None = Field(None, validation_alias=AliasPath("changes", "body", "from"))


def tasks_for_event(event: str, payload: object, delivery: str, settings: Settings) -> list[Task]:
    if event not in ("issues", "issue_comment", "pull_request", "workflow_run"):
        return []
    try:
        found = _Event.model_validate(payload)
    except ValidationError as error:
        fault = error.errors()[0]
        raise TriageError(f"the event's {'.'.join(map(str, fault['loc'])) or 'payload'}: {fault['msg']}") from None
    repository, sender = repository_name(found.repository or ""), found.sender.login.lower()
    if event in ("pull_request", "workflow_run"):
        return _for_pull_request(found, repository, delivery) if repository == settings.triage_upstream.lower() else []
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
    if not _REPOSITORY.fullmatch(text):
        raise TriageError(f"{text[:60]!r} is not a repository's OWNER/NAME")
    return text.lower()


def is_bot(person: object) -> bool:
    return _Person.model_validate(person or {}).is_bot


def _for_pull_request(event: _Event, repository: str, delivery: str) -> list[Task]:
    """A push needs no task, as nothing can be run until its build has ended."""
    task, run = Task(TaskKind.PULL_REQUEST, repository, 0, cause=delivery, delivery=delivery), event.workflow_run
    if event.action == "completed" and run.event == "pull_request" and "pkgci.yml" in run.path:
        # A fork's run does not say which pull request it is for.
        return [replace(task, line=f"{run.head_repository.partition('/')[0]}:{run.head_branch}"[:_MAX_BRANCH])]
    is_news = event.action in ("opened", "edited", "reopened", "closed") and 0 < event.pull_request.number < 2**31
    return [replace(task, number=event.pull_request.number)] * is_news


def _for_issue(event: _Event, task: Task, settings: Settings) -> list[Task]:
    action = event.action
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
    if action == "created":
        return [*commands, replace(task, adds_a_comment=True)]
    removed = _removed(body, "") if action == "deleted" else _removed(event.earlier_body, body)
    return [*commands, replace(task, delay=settings.triage_edit_seconds, removed=removed)]


def _removed(before: str | None, after: str) -> str:
    if not before:
        return ""
    before, after = before[:MAX_COMMENT], after[:MAX_COMMENT]
    marks = (word_marks(before) | link_marks(before)) - word_marks(after) - link_marks(after)
    return packed(sorted(marks)[:MAX_REMOVED])
