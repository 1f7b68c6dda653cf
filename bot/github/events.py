"""Which events call for work. This asks nothing of GitHub or the database, so the webhook can afford it."""

import re
from dataclasses import replace
from typing import Any

from bot.errors import TriageError
from bot.github.slash import find_commands
from bot.github.task import Kind, Task
from bot.report.issue import BOT_MARKER
from bot.settings import Settings

_REPOSITORY = re.compile(r"[A-Za-z0-9][\w.-]{0,99}/(?!\.\.?$)[\w.-]{1,100}", re.ASCII)
_LOGIN = re.compile(r"[\w.\[\]-]{0,100}", re.ASCII)


def tasks_for_event(event: str, payload: object, delivery: str, settings: Settings) -> list[Task]:
    if event not in ("issues", "issue_comment"):
        return []
    repository = repository_name(_field(payload, str, "repository", "full_name"))
    number = _field(payload, int, "issue", "number")
    if not 0 < number < 2**31:
        raise TriageError("the event names no issue")
    if not settings.serves(repository) or _field(payload, dict, "issue", "pull_request"):
        return []
    sender = _field(payload, str, "sender", "login").lower()
    if not _LOGIN.fullmatch(sender):
        raise TriageError("the event's sender is no GitHub login")
    task = Task(Kind.REFRESH, repository, number, cause=delivery, sender=sender, delivery=delivery)
    return _for_issue(payload, task, settings) if event == "issues" else _for_comment(payload, task, settings)


def repository_name(text: str) -> str:
    if not _REPOSITORY.fullmatch(text):
        raise TriageError(f"{text[:60]!r} is not a repository's OWNER/NAME")
    return text.lower()


def is_bot(person: object) -> bool:
    return bool(_field(person, str, "type") == "Bot" or _field(person, str, "login").endswith("[bot]"))


def _for_issue(payload: object, task: Task, settings: Settings) -> list[Task]:
    action = _field(payload, str, "action")
    if action not in ("opened", "edited", "reopened", "closed", "transferred", "deleted"):
        return []
    task = replace(task, cause=f"{task.cause} {action}")
    # What a bot does still has to reach the index.
    if action in ("closed", "transferred", "deleted") or is_bot(_field(payload, dict, "sender")):
        return [task]
    # The wait lets a burst of edits end. The first task then reads them all, and the others find nothing new.
    return [replace(task, kind=Kind.TRIAGE, delay=settings.triage_edit_seconds if action == "edited" else 0)]


def _for_comment(payload: object, task: Task, settings: Settings) -> list[Task]:
    action, body = _field(payload, str, "action"), _field(payload, str, "comment", "body")
    people = _field(payload, dict, "sender"), _field(payload, dict, "comment", "user")
    if action not in ("created", "edited", "deleted") or any(map(is_bot, people)) or body.startswith(BOT_MARKER):
        return []
    lines = find_commands(body) if action != "deleted" else []
    if action == "edited":
        changed = _field(payload, dict, "changes", "body")
        before = find_commands(_field(changed, str, "from")) if changed else lines
        lines = [line for line in lines if line not in before]
    task = replace(task, comment_id=_field(payload, int, "comment", "id"))
    commands = [replace(task, kind=Kind.COMMAND, line=line) for line in lines]
    if commands and len(body.split()) == sum(len(line.split()) for line in lines):
        return commands
    return [*commands, replace(task, delay=0 if action == "created" else settings.triage_edit_seconds)]


def _field(record: object, kind: type, *path: str) -> Any:
    """A nested value, or an empty one where it is absent, null or of another type."""
    for key in path:
        record = record.get(key) if isinstance(record, dict) else None
    return record if type(record) is kind else kind()
