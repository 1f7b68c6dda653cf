"""One attempt at a task, and what follows a failed one. A job waits in the database, never in a worker's slot."""

import logging
import random
import time
from contextlib import suppress
from dataclasses import replace

from sqlalchemy.exc import SQLAlchemyError
from structlog.contextvars import bound_contextvars

from bot.disk import DiskFull
from bot.errors import TriageError
from bot.github.task_runner import Missed, perform
from bot.github.visit import Bot
from bot.github_api.errors import OverQuota, RateLimited, Unavailable
from bot.service import metrics
from bot.service.logs import redact
from bot.service.queue import Job, Queue
from bot.tasks.task import Kind, Priority

LONGEST_BACKOFF = 900
_STRIKES_FOR_A_DEATH = 3
_MAX_REASON = 300

log = logging.getLogger(__name__)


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
    strikes = job.strikes + (0 if isinstance(error, RateLimited | Missed) else 1)
    if isinstance(error, WorkerDied):
        strikes = job.strikes + _STRIKES_FOR_A_DEATH
    parked = strikes >= bot.settings.triage_attempts
    with suppress(SQLAlchemyError):
        metrics.count_failure(bot.engine, parked)
    if parked:
        log.error("job parked", extra={"reason": reason}, exc_info=not expected)
        if job.task.kind is Kind.COMMAND:
            queue.submit(replace(job.task, kind=Kind.GIVE_UP, priority=Priority.NOW, found=""))
        return reason

    # The jitter parts jobs that failed together.
    backoff = min(bot.settings.triage_retry_seconds * 2 ** min(job.strikes, 30), LONGEST_BACKOFF)
    delay = backoff * random.uniform(0.5, 1.5) + (error.seconds if isinstance(error, Unavailable | OverQuota) else 0)
    if isinstance(error, Missed):
        job, delay = replace(job, task=error.again), error.seconds
    log.warning("job postponed", extra={"reason": reason, "seconds": round(delay, 1)}, exc_info=not expected)
    queue.enqueue(replace(job, serial=job.serial + 1, strikes=strikes), delay)
    with suppress(SQLAlchemyError):
        queue.drop_text(job)
    return None
