"""Doing a task. The service and the Action differ only in how they wait for their turn."""

import heapq
import itertools
import logging
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from bot.errors import TriageError
from bot.github.command_runner import give_up, hint, run_command
from bot.github.erasure import erase_removed, tasks_after_retitling, tasks_for_issues_that_list, unlist_outdated
from bot.github.fix_checks import check_fix, checks_due
from bot.github.gpu_runs import gpu_tasks_for, run_on_a_gpu
from bot.github.issue_changes import admit, keep_current, take_in
from bot.github.issue_facts import note_what_people_did
from bot.github.labels import relabel
from bot.github.searches import follow_up, wanted_follow_ups
from bot.github.sweep import announce, recheck
from bot.github.tasks import StartOver, Task, TaskKind, digest
from bot.github.thread import Thread
from bot.github.visit import Bot, Visit
from bot.github_api.client import NotFound, OverQuota, ReadOnly, Unavailable
from bot.github_api.repository import About, Repository
from bot.model.gpu_access import MoveToDevice
from bot.report.issue import issue_from_json
from bot.settings import Settings
from bot.store.issue_erasure import StoredExcerpts, erase, erase_cached
from bot.store.repositories import Repositories

_HANDLERS: dict[TaskKind, Callable[[Visit], list[Task] | None]] = {
    TaskKind.TRIAGE: keep_current,
    TaskKind.REFRESH: keep_current,
    TaskKind.COMMAND: run_command,
    TaskKind.GIVE_UP: give_up,
    TaskKind.HINT: hint,
    TaskKind.RELABEL: relabel,
    TaskKind.INVESTIGATE: follow_up,
    TaskKind.BISECT: follow_up,
    TaskKind.WRITE_TEST: follow_up,
    TaskKind.CHECK_FIX: check_fix,
    TaskKind.RECHECK: recheck,
    TaskKind.ANNOUNCE: announce,
    TaskKind.SURVEY: take_in,
    TaskKind.ADOPT: take_in,
    TaskKind.RUN_ON_GPU: run_on_a_gpu,
    TaskKind.UNLIST: lambda _: None,  # every task begins by unlisting
}
_MAY_WANT_FOLLOW_UPS = (
    TaskKind.TRIAGE,
    TaskKind.REFRESH,
    TaskKind.COMMAND,
    TaskKind.ANNOUNCE,
    TaskKind.ADOPT,
    TaskKind.RUN_ON_GPU,
)
MAX_MISSES = 7  # with the default waits, a 404 has then lasted four minutes
_ATTEMPTS_IN_PLACE = 4
_LONGEST_WAIT_IN_PLACE = 120  # seconds that GitHub may ask for before a task is left undone
_LONGEST_BACKOFF = 900

log = logging.getLogger(__name__)


class Missed(TriageError):
    """GitHub answered 404, as it may for an issue that was opened just now, or in an outage."""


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
            raise Missed(str(error)) from None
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
                add(_perform_with_retries(bot, task))
        except Missed as error:
            again, seconds = next_attempt(task, error, 0, bot.settings)
            heapq.heappush(queue, (time.monotonic() + seconds, task.priority, next(order), again))
            continue
        except TriageError as error:
            failed[task] = str(error)
        if on_done:
            on_done(task)
    return failed


def next_attempt(
    task: Task, error: Exception, failures: int, settings: Settings, jitter: float = 1
) -> tuple[Task, float]:
    """The task to try after an error, and the seconds to wait first. `failures` counts those before this one."""
    if isinstance(error, Missed):
        return replace(task, misses=task.misses + 1), _backoff(task.misses, settings)
    seconds = _backoff(failures, settings) * jitter
    if isinstance(error, Unavailable | OverQuota):
        seconds += error.seconds
    return task, seconds


def _backoff(failures: int, settings: Settings) -> float:
    return min(settings.triage_retry_seconds * 2.0 ** min(failures, 30), _LONGEST_BACKOFF)


def _is_final(error: NotFound, task: Task) -> bool:
    """Whether a 404 is to be believed."""
    return error.status == 410 or task.tells_of_removal or task.misses >= MAX_MISSES


def _perform_with_retries(bot: Bot, task: Task) -> list[Task]:
    """Wait out a short outage in place, so that no later task overtakes this one."""
    for failures in range(_ATTEMPTS_IN_PLACE - 1):
        try:
            return perform(bot, task)
        except Unavailable as error:
            if error.seconds > _LONGEST_WAIT_IN_PLACE:
                raise
            _, seconds = next_attempt(task, error, failures, bot.settings)
            time.sleep(seconds)
    return perform(bot, task)


def _perform(bot: Bot, task: Task, repository: Repository, about: About) -> list[Task]:
    """Read the task's issue, and do the task on it."""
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
    if visit.live.row and visit.live.row.private != about.private:
        Repositories(bot.engine).set_private(task.repository, about.private)
    if not task.is_long_search:
        return _work(visit)
    try:
        return _handle(visit)
    finally:
        if stored.erased_at() != erased_at:  # while it ran, on the text as it was before
            erase_cached(bot.engine, task.issue)


def _work(visit: Visit) -> list[Task]:
    """Do a task that has the issue's turn. What must be taken back comes first, as it waits for nothing."""
    task = visit.task
    if visit.writable:
        for copy in visit.thread.surplus:
            visit.live.delete_comment(copy)
    erase_removed(visit)
    unlist_outdated(visit)
    if unlisting := tasks_after_retitling(visit):
        return [*unlisting, replace(task, cause=digest(task.cause, "retitled"), delay=0)]  # they wait for no quota
    status_before = visit.state.record.status
    following = _handle(visit)
    note_what_people_did(visit, status_before)
    if visit.lacks_its_comment and task.kind not in (TaskKind.TRIAGE, TaskKind.REFRESH, TaskKind.RECHECK):
        following.append(Task(TaskKind.REFRESH, task.repository, task.number, task.key, sender=task.sender))
    return following


def _handle(visit: Visit) -> list[Task]:
    try:
        following = _HANDLERS[visit.task.kind](visit) or []
    except StartOver as again:
        return [again.task]
    except MoveToDevice as move:
        return [visit.task.on_device(move.device.key)]
    if visit.task.kind in _MAY_WANT_FOLLOW_UPS:
        following += wanted_follow_ups(visit)
    if visit.live.row:
        following += gpu_tasks_for(visit.bot, visit.live.row)
    return following


def _forget(bot: Bot, task: Task) -> list[Task]:
    """Erase an issue that was deleted or transferred. Returns tasks for the issues that list it."""
    log.info("the issue is gone")
    erase(bot.engine, task.repository, task.number, is_gone=True)
    return tasks_for_issues_that_list(bot, task)
