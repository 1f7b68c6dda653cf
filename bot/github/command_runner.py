"""Carrying out a slash command: who may, the reaction, and the one reply."""

import logging
import math
import time
from dataclasses import replace

from bot.comment.markdown import render
from bot.errors import TriageError
from bot.github.commands import Command, Refused, Reply, UsageError, all_commands
from bot.github.publish import publish_state, refuse, reply
from bot.github.slash import MAX_COMMANDS, MAX_LINE, command_in_backticks, split_command
from bot.github.tasks import Priority, Task, digest
from bot.github.thread import Order, Thread, text_of
from bot.github.usage import usage_for
from bot.github.visit import Visit
from bot.github_api.client import GitHubError, OverQuota

_QUOTED_CHARACTERS = 100
_DAY = 24 * 3600

log = logging.getLogger(__name__)


def run_command(visit: Visit) -> list[Task]:
    """Answer a slash command, once. Returns the command's own task where it is slow and has yet to wait its turn."""
    task, key = visit.task, visit.task.reply_key
    was_under_way = key in dict(visit.state.under_way)
    if was_under_way and task.is_resumed:
        visit.live.stage(visit.state.without_command_under_way(key))  # so that the answer takes no edit of its own
    following = []
    if not visit.thread.has_answered(key) and _is_still_wanted(visit):
        following = _carry_out(visit)
    if was_under_way and not following and visit.writable:
        publish_state(visit, visit.state.without_command_under_way(key))
    return following


def give_up(visit: Visit) -> None:
    """Say that a command's job was parked. It is still answered if the job is retried."""
    task = visit.task
    if not visit.thread.has_answered(task.reply_key) and _is_still_wanted(visit) and _may_be_answered(visit):
        text = render(
            "replies/gave_up.md", line=_quoted(task), where_faults_are_shown=visit.live.store.where_faults_are_shown
        )
        reply(visit, f"{task.reply_key}-parked", text)
    if task.reply_key in dict(visit.state.under_way) and visit.writable:
        publish_state(visit, visit.state.without_command_under_way(task.reply_key))


def hint(visit: Visit) -> None:
    """Tell a maintainer that a comment which is only a command in backticks has run nothing."""
    comment_id = visit.task.comment_id
    text = next((text_of(comment) for comment in visit.thread.by_people if comment["id"] == comment_id), "")
    if visit.writable and (line := command_in_backticks(text)):
        usage = usage_for(line)
        reply(visit, f"hint-{comment_id}", render("replies/hint.md", name=usage.name if usage else ""))


def _carry_out(visit: Visit) -> list[Task]:
    task = visit.task
    if not _may_be_answered(visit):
        log.info("command from someone who may not use it")
        return []
    name, arguments = split_command(task.line)
    command = all_commands().get(name)
    is_new = task.priority is Priority.NOW and not task.is_resumed
    try:
        answer = _objection(visit, name, command, arguments)
    except Refused as refusal:
        _refuse(visit, str(refusal))
        return []
    if is_new:
        if not _within_quota(visit):
            return []
        visit.repository.react(task.comment_id, "confused" if answer else "eyes")
    if command and not answer:
        if is_new and command.slow:
            if visit.live.has_verdict:
                publish_state(visit, visit.state.with_command_under_way(task.reply_key, _quoted(task)))
            return [replace(task, priority=Priority.ASKED)]
        answer = _run(visit, command, arguments)
    assert answer
    if task.reply_key != visit.state.answered_by_comment:
        reply(visit, task.reply_key, answer.text, _order(visit.thread, answer))
    return []


def _is_still_wanted(visit: Visit) -> bool:
    """Whether the command was neither withdrawn nor overtaken by a stop while it waited."""
    task, thread = visit.task, visit.thread
    if task.reply_key in visit.state.deleted_replies:
        return False
    if thread.stopped_by and task.comment_id < thread.stopped_by:
        return False
    return visit.writable and task.line in thread.commands_of(task.comment_id)


def _may_be_answered(visit: Visit) -> bool:
    """Whether the reporter or a maintainer sent it. A reply to a stranger would let anyone make the bot write."""
    sender = visit.task.sender
    return bool(sender) and (sender == visit.thread.issue.author.lower() or visit.repository.is_maintainer(sender))


def _objection(visit: Visit, name: str, command: Command | None, arguments: str) -> Reply | None:
    """The answer to a command that is not understood. Raises Refused."""
    is_open = not visit.thread.stopped_by and (command is None or command.for_author)
    if not is_open and not visit.sender_is_maintainer:
        if visit.thread.stopped_by:
            raise Refused("A maintainer has stopped the bot on this issue, and only a maintainer can start it again.")
        raise Refused(f"Only a maintainer, with the triage role or a higher one, may use /{name}.")
    if visit.task.line in visit.thread.commands_of(visit.task.comment_id)[MAX_COMMANDS:]:
        raise Refused(f"A comment may hold {MAX_COMMANDS} commands. Write this one, and any after it, in another.")
    try:
        if len(visit.task.line) > MAX_LINE:
            raise UsageError(f"A command may have at most {MAX_LINE:,} characters. Attach a long input as a file.")
        if command is None:
            raise UsageError
        command.check(visit, arguments)
    except UsageError as error:
        return _help(visit.task, error)
    return None


def _refuse(visit: Visit, reason: str) -> None:
    task = visit.task
    # A maintainer is always answered.
    key = task.reply_key if visit.sender_is_maintainer else f"refused-{digest(reason)}"
    if not visit.thread.replies(key):
        visit.repository.react(task.comment_id, "confused")
    refuse(visit, key, render("replies/refused.md", line=_quoted(task), reason=reason))


def _within_quota(visit: Visit) -> bool:
    try:
        visit.charge()
    except OverQuota as refusal:
        # Said once a day, since a reply is itself something spent.
        text = render("replies/over_quota.md", minutes=math.ceil(refusal.seconds / 60))
        refuse(visit, f"quota-{int(time.time() // _DAY)}", text)
        return False
    return True


def _run(visit: Visit, command: Command, arguments: str) -> Reply:
    try:
        return command.run(visit, arguments)
    except UsageError as error:
        return _help(visit.task, error)
    except GitHubError:
        raise
    except (TriageError, Refused) as error:
        return Reply(render("replies/failed.md", line=_quoted(visit.task), reason=str(error)), stop=None)


def _help(task: Task, error: UsageError) -> Reply:
    text = render("replies/usage.md", line=_quoted(task), usage=usage_for(task.line), fault=str(error))
    return Reply(text, stop=None)


def _quoted(task: Task) -> str:
    return task.line[:_QUOTED_CHARACTERS]


def _order(thread: Thread, answer: Reply) -> Order | None:
    if answer.stop:
        return "stop"
    return "resume" if answer.stop is False and thread.stopped_by else None
