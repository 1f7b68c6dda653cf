"""Doing a task. The service and the Action differ only in how they wait for their turn."""

import heapq
import itertools
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from bot.errors import TriageError
from bot.github.admission import admit
from bot.github.command_runner import give_up, obey
from bot.github.confirming import with_state
from bot.github.erasure import erase_removed
from bot.github.fix_checks import check_fix, checks_due
from bot.github.issue_changes import keep_current, take_in
from bot.github.neighbours import neighbours_of, neighbours_with_an_old_title, unlist_outdated
from bot.github.searches import follow_up, wanted_follow_ups
from bot.github.sweep import announce, recheck
from bot.github.task import StartOver, Task, TaskKind, digest
from bot.github.thread import Thread
from bot.github.visit import Bot, Visit
from bot.github_api.client import NotFound, ReadOnly, Unavailable
from bot.github_api.repository import About, Repository
from bot.report.issue import issue_from_json
from bot.store.issue_erasure import StoredExcerpts, erase, erase_cached
from bot.store.repositories import Repositories

_HANDLERS: dict[TaskKind, Callable[[Visit], list[Task] | None]] = {
    TaskKind.TRIAGE: keep_current,
    TaskKind.REFRESH: keep_current,
    TaskKind.COMMAND: obey,
    TaskKind.GIVE_UP: give_up,
    TaskKind.INVESTIGATE: follow_up,
    TaskKind.BISECT: follow_up,
    TaskKind.WRITE_TEST: follow_up,
    TaskKind.CHECK_FIX: check_fix,
    TaskKind.RECHECK: recheck,
    TaskKind.ANNOUNCE: announce,
    TaskKind.SURVEY: take_in,
    TaskKind.ADOPT: take_in,
    TaskKind.UNLIST: lambda _: None,  # any task begins with that
}
_MAY_WANT_FOLLOW_UPS = (TaskKind.TRIAGE, TaskKind.REFRESH, TaskKind.COMMAND, TaskKind.ANNOUNCE, TaskKind.BISECT)
MAX_MISSES = 7  # with the default waits, a 404 has then lasted four minutes
_TRIES = 4
_LONGEST_WAIT = 120

log = logging.getLogger(__name__)


class Missed(TriageError):
    """GitHub answered 404, as it may for an issue that was opened just now, or in an outage."""

    def __init__(self, error: NotFound, task: Task, first_wait: float) -> None:
        super().__init__(str(error))
        self.again = replace(task, misses=task.misses + 1)
        self.seconds = first_wait * 2**task.misses


def perform(bot: Bot, task: Task) -> list[Task]:
    """Do one task, and return those that follow from it. After any exception it is safe to call again."""
    if task.kind is TaskKind.PULL_REQUEST:
        return checks_due(bot, task)
    if not bot.serves(task.repository):
        return []
    reached = False
    try:
        with bot.repository(task.repository, task.issue) as repository:
            about, reached = bot.identify(repository), True
            return [replace(following, misses=0) for following in _perform(bot, task, repository, about)]
    except (NotFound, ReadOnly) as error:
        # A repository that is gone would cost each sweep many calls an issue, and the next sweep makes up for a miss.
        if (
            isinstance(error, NotFound)
            and not _is_final(error, task)
            and (reached or task.kind is not TaskKind.RECHECK)
        ):
            raise Missed(error, task, bot.settings.triage_retry_seconds) from None
        log.warning("out of reach", extra={"reason": str(error)})
        return []


def perform_all(
    bot: Bot,
    tasks: Iterable[Task],
    on_done: Callable[[Task], object] | None = None,
    during: Callable[[Task], AbstractContextManager[object]] = nullcontext,
) -> dict[Task, str]:
    """Do tasks and all that follows from them, here and now. Returns those that failed, with the reason."""
    queue: list[tuple[float, int, int, Task]] = []  # by when each is due, so that waits overlap
    order, seen, failed = itertools.count(), set(), {}

    def add(new: Iterable[Task]) -> None:
        for task in new:
            if task.key not in seen:
                seen.add(task.key)
                heapq.heappush(queue, (0, task.priority, next(order), task))

    add(tasks)
    while queue:
        due, _, _, task = heapq.heappop(queue)
        time.sleep(max(0.0, due - time.monotonic()))
        try:
            with during(task):
                add(_patiently(bot, task))
        except Missed as missed:
            heapq.heappush(queue, (time.monotonic() + missed.seconds, task.priority, next(order), missed.again))
            continue
        except TriageError as error:
            failed[task] = str(error)
        if on_done:
            on_done(task)
    return failed


def _is_final(error: NotFound, task: Task) -> bool:
    return error.status == 410 or task.tells_of_removal or task.misses >= MAX_MISSES


def _patiently(bot: Bot, task: Task) -> list[Task]:
    for attempt in range(_TRIES - 1):
        try:
            return perform(bot, task)
        except Unavailable as error:
            if error.seconds > _LONGEST_WAIT:
                raise
            time.sleep(max(error.seconds, bot.settings.triage_retry_seconds * 2**attempt))
    return perform(bot, task)


def _perform(bot: Bot, task: Task, repository: Repository, about: About) -> list[Task]:
    if about.name != task.repository:
        return [replace(task, repository=about.name)]
    stored = StoredExcerpts(bot.engine, task.repository, task.number)
    erased_at = stored.erased_at()
    try:
        record = repository.issue(task.number)
        found = issue_from_json(record)
        if (found.repository, found.number) != (task.repository, task.number):
            # What was last heard of the repository may be from before a renaming.
            if (now := bot.identify(repository, afresh=True)).name != task.repository:
                return _perform(bot, task, repository, now)
            return _forget(bot, task)  # the transfer is followed by an `opened` event of its own
        if record.get("pull_request") or not admit(bot, task, repository, record):
            return []
        thread = Thread.read(repository, task.number, bot.account.login, record)
    except NotFound as error:
        if not _is_final(error, task):
            raise
        return _forget(bot, task)

    visit = Visit.begin(bot, task, repository, thread)
    if visit.verdict and visit.verdict.private != about.private:
        Repositories(bot.engine).set_private(task.repository, about.private)
    if not task.is_aside:
        return _work(visit)
    try:
        return _handle(visit)
    finally:
        if stored.erased_at() != erased_at:  # while it ran, on the text as it was before
            erase_cached(bot.engine, task.issue)


def _work(visit: Visit) -> list[Task]:
    """Do a task that has the issue's turn. What must be taken back comes first, as it waits for nothing."""
    task = visit.task
    for copy in visit.thread.surplus if visit.writable else ():
        visit.repository.delete_comment(copy["id"])
        visit.thread = visit.thread.without_comment(copy["id"])
    erase_removed(visit)
    visit.thread = with_state(visit.thread, visit.state)
    unlist_outdated(visit)
    if neighbours := neighbours_with_an_old_title(visit):
        return [*neighbours, replace(task, cause=digest(task.cause, "retitled"), delay=0)]  # they wait for no quota
    following = _handle(visit)
    if visit.lacks_its_comment and task.kind not in (TaskKind.TRIAGE, TaskKind.REFRESH, TaskKind.RECHECK):
        following.append(Task(TaskKind.REFRESH, task.repository, task.number, task.key, sender=task.sender))
    return following


def _handle(visit: Visit) -> list[Task]:
    try:
        following = _HANDLERS[visit.task.kind](visit) or []
    except StartOver as again:
        return [again.task]
    return following + (wanted_follow_ups(visit) if visit.task.kind in _MAY_WANT_FOLLOW_UPS else [])


def _forget(bot: Bot, task: Task) -> list[Task]:
    log.info("the issue is gone")
    erase(bot.engine, task.repository, task.number, is_gone=True)
    return neighbours_of(bot, task)
