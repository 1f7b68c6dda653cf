"""Doing a task. The service and the Action differ only in how they wait for their turn."""

import heapq
import itertools
import logging
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from bot.errors import TriageError
from bot.github.command_runner import obey
from bot.github.follow_ups import follow_up, wanted_follow_ups
from bot.github.issue_changes import keep_current, take_in
from bot.github.stored_verdict import forget
from bot.github.sweep import announce, recheck
from bot.github.task import Kind, Task
from bot.github.thread import Thread
from bot.github.visit import Bot, Visit
from bot.github_api.errors import NotFound, ReadOnly, Unavailable
from bot.github_api.repository import Repository
from bot.report.issue import issue_from_json
from bot.store.verdicts import Verdicts

_HANDLERS: dict[Kind, Callable[[Visit], list[Task] | None]] = {
    Kind.TRIAGE: keep_current,
    Kind.REFRESH: keep_current,
    Kind.COMMAND: obey,
    Kind.INVESTIGATE: follow_up,
    Kind.BISECT: follow_up,
    Kind.RECHECK: recheck,
    Kind.ANNOUNCE: announce,
    Kind.SURVEY: take_in,
    Kind.ADOPT: take_in,
}
_MAY_WANT_FOLLOW_UPS = (Kind.TRIAGE, Kind.REFRESH, Kind.COMMAND, Kind.ANNOUNCE)
_TRIES = 4
_LONGEST_WAIT = 120

log = logging.getLogger(__name__)


def perform(bot: Bot, task: Task) -> list[Task]:
    """Do one task, and return those that follow from it. After any exception it is safe to call again."""
    if not bot.settings.serves(task.repository):
        return []
    try:
        with bot.repository(task.repository) as repository:
            return _perform(bot, task, repository)
    except (NotFound, ReadOnly) as error:
        log.warning("out of reach", extra={"reason": str(error)})
        return []


def perform_all(bot: Bot, tasks: Iterable[Task], on_done: Callable[[Task], object] | None = None) -> dict[Task, str]:
    """Do tasks and all that follows from them, here and now. Returns those that failed, with the reason."""
    queue: list[tuple[int, int, Task]] = []
    order, seen, failed = itertools.count(), set(), {}
    following = list(tasks)
    while following or queue:
        for task in following:
            if task.key not in seen:
                seen.add(task.key)
                heapq.heappush(queue, (task.priority, next(order), task))
        following = []
        if queue:
            task = heapq.heappop(queue)[-1]
            try:
                following = _patiently(bot, task)
            except TriageError as error:
                failed[task] = str(error)
            if on_done:
                on_done(task)
    return failed


def _patiently(bot: Bot, task: Task) -> list[Task]:
    for attempt in range(_TRIES - 1):
        try:
            return perform(bot, task)
        except Unavailable as error:
            if error.seconds > _LONGEST_WAIT:
                raise
            time.sleep(max(error.seconds, bot.settings.triage_retry_seconds * 2**attempt))
    return perform(bot, task)


def _perform(bot: Bot, task: Task, repository: Repository) -> list[Task]:
    about, login = repository.about(), bot.account.login
    try:
        thread = Thread.read(repository, task.number, login)
    except NotFound:
        log.info("the issue is gone")
        forget(bot, task)
        return []
    found = issue_from_json(thread.record)
    if (found.repository, found.number) != (task.repository, task.number):
        log.info("the issue has moved")
        forget(bot, task)
        # A transfer is followed by an `opened` event of its own; a renaming is not.
        return [replace(task, repository=about.name)] if about.name != task.repository else []
    if thread.record.get("pull_request"):
        return []

    visit = Visit.begin(bot, task, repository, thread)
    if visit.verdict and visit.verdict.private != about.private:
        Verdicts(bot.engine).set_private(task.repository, about.private)
    for copy in thread.surplus if visit.writable else ():
        repository.delete_comment(copy["id"])
    following = _HANDLERS[task.kind](visit) or []
    return following + (wanted_follow_ups(visit) if task.kind in _MAY_WANT_FOLLOW_UPS else [])
