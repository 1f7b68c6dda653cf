"""The DBOS workflows, and what follows a failed attempt.

Each workflow has fixed steps, since a new one would break the jobs that are under way.
"""

import logging
import random
import time
from contextlib import suppress
from typing import Any

from dbos import DBOS
from sqlalchemy.exc import SQLAlchemyError
from structlog.contextvars import bound_contextvars

from bot.disk import DiskFull
from bot.errors import TriageError
from bot.github.task import TaskKind
from bot.github.task_runner import Missed, next_attempt, perform
from bot.github.visit import Bot
from bot.github_api.client import RateLimited
from bot.service import metrics
from bot.service.chores import do_chore
from bot.service.logs import redact
from bot.service.queue import BACKGROUND, CHORE, CHORES, ISSUES, JOB, TURN, Job, Queue

_STRIKES_FOR_A_DEATH = 3
_MAX_REASON = 300

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.05  # DBOS's default adds most of a second to each job
# An urgent job may itself be waiting for its issue's long bisection, which should not idle the other workers.
_LONGEST_YIELD_SECONDS = 60


class WorkerDied(TriageError):
    """The job was running in a worker that ended, perhaps because of it."""


def attempt(bot: Bot, queue: Queue, job: Job, interrupted: bool = False) -> str | None:
    """Returns the reason if the job is to be parked."""
    task, started = job.task, time.monotonic()
    with bound_contextvars(delivery=task.delivery, job=job.id):
        try:
            if interrupted:
                # Run again at once, a job that kills its worker would take the same neighbours down each time.
                raise WorkerDied("its worker died")
            log.info("job started")
            for following in perform(bot, task):
                queue.submit(following)
        except Exception as error:
            return _after_failure(bot, queue, job, error)
        log.info("job done", extra={"seconds": round(time.monotonic() - started, 3)})
        with suppress(SQLAlchemyError):
            queue.drop_text(job)
            metrics.count_success(bot.engine, task)
        return None


def _after_failure(bot: Bot, queue: Queue, job: Job, error: Exception) -> str | None:
    expected = isinstance(error, TriageError | DiskFull)
    reason = str(error) if expected else f"{type(error).__name__}: {error}"
    reason = redact(bot.settings, reason).partition("\n")[0][:_MAX_REASON]
    strikes = job.strikes
    if isinstance(error, WorkerDied):
        strikes += _STRIKES_FOR_A_DEATH
    elif not isinstance(error, RateLimited | Missed):
        strikes += 1
    parked = strikes >= bot.settings.triage_attempts
    with suppress(SQLAlchemyError):
        metrics.count_failure(bot.engine, parked)
    if parked:
        log.error("job parked", extra={"reason": reason}, exc_info=not expected)
        if job.task.kind is TaskKind.COMMAND:
            queue.submit(job.task.given_up())
        return reason

    # The jitter parts jobs that failed together.
    task, delay = next_attempt(job.task, error, job.strikes, bot.settings, jitter=random.uniform(0.5, 1.5))
    log.warning("job postponed", extra={"reason": reason, "seconds": round(delay, 1)}, exc_info=not expected)
    queue.enqueue(Job(task, job.serial + 1, strikes), delay)
    with suppress(SQLAlchemyError):
        queue.drop_text(job)
    return None


class JobParked(Exception):
    """Ends a job's workflow in the state that marks it as parked."""


def register_workflows(bot: Bot, queue: Queue) -> None:
    # `attempt` raises only when it cannot queue the next attempt, so DBOS retries no failure of the task itself.
    @DBOS.step(name="attempt", retries_allowed=True, max_attempts=5)
    def attempt_step(record: dict[str, Any]) -> str | None:
        status = DBOS.get_workflow_status(DBOS.workflow_id or "")
        interrupted = bool(status and (status.recovery_attempts or 0) > 1)
        return attempt(bot, queue, Job.from_json(record), interrupted)

    @DBOS.workflow(name=JOB, max_recovery_attempts=20)
    def job(record: dict[str, Any]) -> None:
        if reason := attempt_step(record):
            raise JobParked(reason)

    @DBOS.step(name="give_way", retries_allowed=True, max_attempts=10)
    def give_way() -> None:
        deadline = time.monotonic() + _LONGEST_YIELD_SECONDS
        while queue.has_urgent_jobs() and time.monotonic() < deadline:
            time.sleep(5 * _POLL_SECONDS)

    @DBOS.workflow(name=TURN)
    def turn(record: dict[str, Any]) -> None:
        give_way()
        handle = DBOS.enqueue_workflow_with_options(Job.from_json(record).on_issues(), record)
        DBOS.wake_queue(ISSUES)
        try:
            handle.get_result(polling_interval_sec=_POLL_SECONDS)
        except Exception as error:
            log.debug("the job has been parked", extra={"reason": str(error)})

    @DBOS.step(name="do_chore")
    def chore_step(name: str, *arguments: str) -> None:
        do_chore(bot, queue, name, *arguments)

    @DBOS.workflow(name=CHORE)
    def chore(name: str, *arguments: str) -> None:
        chore_step(name, *arguments)


def register_queues(slots: int) -> None:
    queues: dict[str, dict[str, Any]] = {
        ISSUES: {"worker_concurrency": slots, "partition_concurrency": 1, "polling_interval_sec": _POLL_SECONDS},
        BACKGROUND: {"worker_concurrency": 1, "polling_interval_sec": 2 * _POLL_SECONDS},
        CHORES: {"worker_concurrency": 3, "polling_interval_sec": 0.5},
    }
    for name, limits in queues.items():
        DBOS.register_queue(name, on_conflict="always_update", **limits)
