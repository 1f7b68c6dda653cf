"""The DBOS workflows. Each has fixed steps, since a new step would break the jobs in flight at a deploy."""

import logging
import time
from typing import Any

from dbos import DBOS

from bot.github.visit import Bot
from bot.service.attempts import attempt
from bot.service.chores import do_chore
from bot.service.queue import BACKGROUND, CHORE, CHORES, ISSUES, JOB, TURN, Job, Queue

_POLL_SECONDS = 0.05  # DBOS's default adds most of a second to each job
# An urgent job may itself be waiting for its issue's long bisection, which should not idle the other workers.
_LONGEST_YIELD_SECONDS = 60

log = logging.getLogger(__name__)


class JobParked(Exception):
    """Ends a job's workflow in the state that marks it as parked."""


def register_workflows(bot: Bot, queue: Queue) -> None:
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
