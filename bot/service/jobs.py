"""What a worker runs: DBOS's workflows, the retries of a failed job, and the chores that no event asks for.

Each workflow has fixed steps, since a new one would break the jobs that are under way.
"""

import logging
import random
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from threading import Event
from typing import Any

from dbos import DBOS
from sqlalchemy.exc import SQLAlchemyError
from structlog.contextvars import bound_contextvars

from bot.disk import DiskFull
from bot.errors import TriageError
from bot.github import catch_up
from bot.github.fix_checks import checks_due, poll_task
from bot.github.gpu_runs import gpu_tasks_due
from bot.github.sweep import sweep, sweep_target
from bot.github.task_runner import Missed, next_attempt, perform
from bot.github.tasks import TaskKind
from bot.github.visit import Bot
from bot.github_api.client import RateLimited
from bot.model.build import Release
from bot.model.gpu import Device
from bot.model.status import FAILING
from bot.service.monitoring import count_failure, count_success, note_nightly, redact
from bot.service.queue import BACKGROUND, CHORE, CHORES, GPU, ISSUES, JOB, TURN, Job, Queue
from bot.settings import MB
from bot.store.caches import Downloads, ResultCache
from bot.store.ledgers import Spending, Withheld
from bot.store.repositories import Repositories
from bot.store.sweeps import Sweeps, SweepState
from bot.store.verdicts import Verdicts

_STRIKES_FOR_A_DEATH = 3
_MAX_REASON = 300

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.05  # DBOS's default adds most of a second to each job
# An urgent job may itself be waiting for its issue's long bisection, which should not idle the other workers.
_LONGEST_YIELD_SECONDS = 60


class WorkerDied(TriageError):
    """The job was running in a worker that ended, perhaps because of it."""


def attempt(bot: Bot, queue: Queue, job: Job, interrupted: bool = False) -> str | None:
    """Do a job, and queue what follows or its next attempt. Returns the reason if the job is to be parked."""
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
            count_success(bot.engine, task)
        return None


def _after_failure(bot: Bot, queue: Queue, job: Job, error: Exception) -> str | None:
    """Queue a failed job's next attempt, or return the reason to park it."""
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
        count_failure(bot.engine, parked)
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


def queues_to_take(slots: int, devices: Sequence[Device]) -> dict[str, dict[str, Any]]:
    """The queues of a worker with that many slots and those GPUs, each with its limits."""
    return {
        ISSUES: {"worker_concurrency": slots, "partition_concurrency": 1, "polling_interval_sec": _POLL_SECONDS},
        BACKGROUND: {"worker_concurrency": 1, "polling_interval_sec": 2 * _POLL_SECONDS},
        CHORES: {"worker_concurrency": 3, "polling_interval_sec": 0.5},
        **{GPU + device.key: {"worker_concurrency": 1, "polling_interval_sec": 0.5} for device in devices},
    }


def schedule_chores(bot: Bot, queue: Queue, stopping: Event) -> None:
    """Queue the chores at intervals. They go through the queue so that only one worker does each at a time."""
    while not stopping.is_set():
        for name in ("catch-up", "prune", "pull-requests", "gpu-runs"):
            _run_logging_failure(name, partial(queue.submit_chore, name))
        _run_logging_failure("nightly", lambda: _fetch_nightly(bot, queue))
        stopping.wait(bot.settings.triage_chore_seconds)


def do_chore(bot: Bot, queue: Queue, name: str, *arguments: str) -> None:
    chores: dict[str, Callable[..., object]] = {
        "catch-up": _catch_up,
        "prune": prune,
        "pull-requests": _poll_pull_requests,
        "sweep": _sweep,
        "gpu-runs": _submit_gpu_runs,
    }
    _run_logging_failure(name, lambda: chores[name](bot, queue, *arguments))


def prune(bot: Bot, queue: Queue) -> None:
    settings, engine = bot.settings, bot.engine
    ResultCache(engine).prune(int(settings.triage_results_mb * MB))
    Downloads(engine).prune(int(settings.triage_inputs_mb * MB))
    Verdicts(engine).prune(int(settings.triage_details_mb * MB))
    Sweeps(engine).prune()
    Spending(engine).prune()
    Withheld(engine).prune()
    queue.prune(datetime.now(UTC))


def _fetch_nightly(bot: Bot, queue: Queue) -> None:
    """Install the nightly before a job needs it, as workers share no disk, and queue its sweep."""
    compiler = sweep_target(bot)
    note_nightly(bot.engine, Release(compiler))
    last = Sweeps(bot.engine).latest()
    finished = last and last.compiler == compiler and last.state in (SweepState.DONE, SweepState.HELD)
    if bot.settings.triage_sweep and not finished:
        queue.submit_chore("sweep", compiler)


def _sweep(bot: Bot, queue: Queue, compiler: str) -> None:
    started = time.monotonic()
    swept = sweep(bot, compiler, queue.run)
    facts = {"issues": swept.issues, "changes": len(swept.changes), "seconds": round(time.monotonic() - started)}
    log.info("swept", extra={"compiler": compiler, "held": swept.held} | facts)


def _poll_pull_requests(bot: Bot, queue: Queue) -> None:
    if Verdicts(bot.engine).counts().keys() & FAILING:
        for task in checks_due(bot, poll_task(bot)):
            queue.submit(task)


def _submit_gpu_runs(bot: Bot, queue: Queue) -> None:
    for task in gpu_tasks_due(bot):
        queue.submit(task)


def _catch_up(bot: Bot, queue: Queue) -> None:
    def check_visibility(name: str) -> None:
        for task in catch_up.refresh_visibility(bot, name):
            queue.submit(task)

    def submit_missed(name: str) -> None:
        if not bot.account.is_app:
            now = datetime.now(UTC)
            for task in catch_up.missed_tasks(bot, name, now):
                queue.submit(task)
            catch_up.caught_up(bot, name, now)

    # Those that are no longer served too, and upstreams: their issues are still shown.
    for name in dict.fromkeys((*bot.settings.triage_repositories, *Repositories(bot.engine).stored())):
        _run_logging_failure("catch-up", partial(check_visibility, name))
    for name in catch_up.known_repositories(bot):
        _run_logging_failure("catch-up", partial(submit_missed, name))
    if bot.account.is_app and (count := catch_up.redeliver_failed(bot)):
        log.info("asked for missed deliveries", extra={"count": count})


def _run_logging_failure(name: str, chore: Callable[[], object]) -> None:
    """Do a chore. A failure is only logged, since the chore comes round again."""
    with bound_contextvars(chore=name):
        try:
            chore()
        except Exception as error:
            log.warning("chore failed", extra={"reason": str(error)}, exc_info=not isinstance(error, TriageError))
