"""Deciding from an issue's record alone whether a comment's event is worth reading the whole thread for."""

from contextlib import suppress

from bot.github.task import Task, TaskKind
from bot.github.thread import login_of
from bot.github.visit import Bot
from bot.github_api.client import OverQuota
from bot.github_api.repository import Json, Repository
from bot.model.status import Status
from bot.report.excerpts import MAX_REMOVED, unpacked
from bot.store.issue_erasure import StoredExcerpts
from bot.store.verdicts import VerdictRow, Verdicts


def admit(bot: Bot, task: Task, repository: Repository, issue: Json) -> bool:
    """Returns whether the task can matter, and charges a comment that can. Raises OverQuota."""

    def is_trusted() -> bool:
        return task.sender == login_of(issue.get("user")) or repository.is_maintainer(task.sender)

    if task.kind is TaskKind.COMMAND:
        return task.is_aside or task.is_resumed or is_trusted()
    if task.kind is not TaskKind.REFRESH or not task.comment_id:
        return True
    is_open = issue.get("state") == "open" and not issue.get("locked")
    if bot.is_action:  # it learns its verdict, and what was spent, only from the thread
        return is_open or not task.adds_a_comment or is_trusted()
    verdict = Verdicts(bot.engine).get(task.repository, task.number)
    if task.adds_a_comment:
        # A new input withdraws a confirmation.
        is_urgent = verdict is not None and verdict.status == Status.FIXED and is_trusted()
    else:
        is_urgent = _may_remove_an_excerpt(bot, task, verdict) or is_trusted()
    if is_urgent:
        with suppress(OverQuota):
            bot.charge(task, repository)
    elif is_open:
        bot.charge(task, repository)
    return is_urgent or is_open


def _may_remove_an_excerpt(bot: Bot, task: Task, verdict: VerdictRow | None) -> bool:
    taken, removed = StoredExcerpts(bot.engine, task.repository, task.number).get(), unpacked(task.removed)
    if taken is None:
        return verdict is not None
    return len(removed) >= MAX_REMOVED or bool(removed & unpacked(taken.words + taken.links))
