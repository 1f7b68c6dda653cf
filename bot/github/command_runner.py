"""Carrying out a slash command: who may, the reaction, and the one reply."""

import logging
import math
import time
from dataclasses import replace

from bot.comment.markdown import render
from bot.errors import TriageError
from bot.github.commands import Command, Reply, UsageError, all_commands, help_text
from bot.github.publish import reply
from bot.github.slash import MAX_LINE, split_command
from bot.github.task import Priority, Task, digest
from bot.github.thread import Order
from bot.github.visit import Visit
from bot.github_api.errors import GitHubError, OverQuota

_QUOTED_CHARACTERS = 100
_DAY = 24 * 3600

log = logging.getLogger(__name__)


def obey(visit: Visit) -> list[Task]:
    """Returns the command's own task where it is slow and has yet to wait its turn."""
    task = visit.task
    name, arguments = split_command(task.line)
    command, key = all_commands().get(name), f"{task.comment_id}-{digest(task.line)}"
    if visit.thread.replies(key) or not _stands(visit):
        return []
    if not _allowed(visit, command):
        log.info("command from someone who may not use it")
        return []
    understood = command and len(task.line) <= MAX_LINE and not (command.slow and arguments)
    if task.priority is Priority.NOW:
        if not _within_quota(visit):
            return []
        visit.repository.react(task.comment_id, "eyes" if understood else "confused")
        if command and understood and command.slow:
            return [replace(task, priority=Priority.ASKED)]
    answer = _run(visit, command if understood else None, arguments)
    reply(visit, key, answer.text, _order(visit, answer))
    return []


def _stands(visit: Visit) -> bool:
    """A command may have been withdrawn, or overtaken by a stop, while it waited."""
    task, thread = visit.task, visit.thread
    return (
        visit.writable and thread.still_says(task.comment_id, task.line) and task.comment_id >= (thread.stopped_by or 0)
    )


def _allowed(visit: Visit, command: Command | None) -> bool:
    sender = visit.task.sender
    is_author = bool(sender) and sender == visit.thread.issue.author.lower()
    if is_author and (command is None or command.for_author) and not visit.thread.stopped_by:
        return True
    return visit.repository.is_maintainer(sender)


def _within_quota(visit: Visit) -> bool:
    try:
        visit.charge()
    except OverQuota as refusal:
        # Said once a day, since a reply is itself something spent.
        text = render("replies/over_quota.md", minutes=math.ceil(refusal.seconds / 60))
        reply(visit, f"quota-{int(time.time() // _DAY)}", text)
        return False
    return True


def _run(visit: Visit, command: Command | None, arguments: str) -> Reply:
    line = visit.task.line[:_QUOTED_CHARACTERS]
    try:
        if command is None:
            raise UsageError
        return command.run(visit, arguments)
    except UsageError:
        return Reply(help_text(misunderstood=line), stop=None)
    except GitHubError:
        raise
    except TriageError as error:
        return Reply(render("replies/failed.md", line=line, reason=str(error)), stop=None)


def _order(visit: Visit, answer: Reply) -> Order | None:
    if answer.stop:
        return "stop"
    return "resume" if answer.stop is False and visit.thread.stopped_by else None
