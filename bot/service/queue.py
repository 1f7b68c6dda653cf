"""The durable queue, from outside: putting jobs in, counting them, and retrying those that were parked.

A job is one attempt at a task. It runs on ISSUES, which takes one at a time for each lane. DBOS has no
priority between issues, so background jobs first wait on BACKGROUND, which hands over one for each worker.
Each model of GPU has a queue of its own, which only the workers that have it take, and whose jobs store nothing.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Self

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions
from sqlalchemy import ColumnElement, Engine, Text, column, false, func, select, table, update

from bot.github.tasks import Priority, Task
from bot.settings import Settings
from bot.store.database import explained, open_database
from bot.store.issue_erasure import ACTIVE, TURN_SUFFIX, replace_argument

APPLICATION = "iree-triage"
# Never change these names: queued jobs carry them across a deploy. Left to DBOS, the version would follow the source.
VERSION = "1"
ISSUES, BACKGROUND, CHORES = "issues", "background", "chores"
GPU = "gpu-"  # and then the device's key
JOB, TURN, CHORE = "job", "turn", "chore"

# Deleting a job lets its delivery be queued again, and GitHub can resend one for three days.
KEPT_DONE, KEPT_PARKED = timedelta(days=4), timedelta(days=30)
_PARKED = ["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_BATCH = 500


def open_service_database(settings: Settings) -> Engine:
    """The database, with our tables and the queue's brought up to date."""
    engine = open_database(settings)
    engine.dispose()  # DBOS brings connections of its own, and none may cross a fork
    with explained():
        DBOS.migrate(settings.database)
    return engine


@dataclass(frozen=True)
class Job:
    """One attempt at a task."""

    task: Task
    serial: int = 0  # of the attempt
    strikes: int = 0  # failures so far; waiting out a rate limit is none

    @property
    def id(self) -> str:
        return f"{self.task.key}/{self.serial}"

    def to_json(self) -> dict[str, Any]:
        return {"task": self.task.to_json(), "serial": self.serial, "strikes": self.strikes}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        return cls(Task.from_json(record["task"]), record["serial"], record["strikes"])

    def on_issues(self) -> EnqueueOptions:
        return {
            "workflow_name": JOB,
            "workflow_id": self.id,
            "queue_name": ISSUES,
            "queue_partition_key": self.task.lane,  # without one, a job is accepted and never runs
            "priority": self.task.priority.value,
            "app_version": VERSION,
        }

    def on_its_device(self) -> EnqueueOptions:
        return {
            "workflow_name": JOB,
            "workflow_id": self.id,
            "queue_name": GPU + self.task.device,
            "priority": self.task.priority.value,
            "app_version": VERSION,
        }

    def on_background(self) -> EnqueueOptions:
        return {
            "workflow_name": TURN,
            "workflow_id": self.id + TURN_SUFFIX,
            "queue_name": BACKGROUND,
            "priority": self.task.priority.value,
            "app_version": VERSION,
        }


@dataclass(frozen=True)
class Parked:
    """A job that kept failing, and waits for a person to retry it."""

    job: Job
    reason: str
    parked_at: datetime


class Queue:
    """A client of the queue, to be made after forking. A `patient` one waits for a lost database; another raises."""

    def __init__(self, settings: Settings, engine: Engine, patient: bool = False) -> None:
        self.engine, self._patient = engine, patient
        # Writers that meet in SQLite sleep for longer than a write takes, so a process's threads take turns here.
        self._turn = threading.Lock() if engine.name == "sqlite" else nullcontext()
        self._client = DBOSClient(
            system_database_url=settings.database,
            system_database_engine=engine,
            application_name=APPLICATION,
            serializer=DBOSPortableJSONSerializer(),
            retry_connection_errors=patient,
            lazy=True,
        )
        # DBOS can list jobs but not count them.
        columns = [column(name, Text) for name in ("workflow_uuid", "name", "status", "executor_id", "queue_name")]
        schema = "dbos" if engine.name == "postgresql" else None
        self._jobs = table("workflow_status", *columns, column("priority"), schema=schema)

    def close(self) -> None:
        self._client.destroy()

    def submit(self, task: Task) -> None:
        """Store a task. Submitting it again does nothing."""
        self.enqueue(Job(task), task.delay)

    def enqueue(self, job: Job, delay: float) -> None:
        if job.task.device:
            options = job.on_its_device()
        else:
            options = job.on_issues() if job.task.priority is Priority.NOW else job.on_background()
        if delay:
            options["delay_seconds"] = delay
        with self._turn:
            if self._patient:
                self._client.enqueue(options, job.to_json())
            else:
                with self.engine.begin() as connection:  # on its own, DBOS would wait out a lock for ever
                    self._client.enqueue_in_transaction(connection, options, job.to_json())

    def drop_text(self, job: Job) -> None:
        """Take what came from its issue out of the stored arguments of a job that has no more need of it."""
        if job.task.line or job.task.found or job.task.removed:
            with self._turn, self.engine.begin() as connection:
                replace_argument(connection, job.id, replace(job, task=job.task.without_text()).to_json())

    def check_writable(self) -> None:
        """Raise if a job could not be stored now. It takes the same locks, and changes nothing."""
        with self._turn, self.engine.begin() as connection:
            connection.execute(update(self._jobs).where(false()).values(name=JOB))

    def submit_chore(self, name: str, *arguments: str) -> None:
        """Queue a chore, unless one of that name is already waiting or running."""
        options: EnqueueOptions = {
            "workflow_name": CHORE,
            "queue_name": CHORES,
            "deduplication_id": name,
            "duplication_policy": "return-existing",
            "app_version": VERSION,
        }
        self._client.enqueue(options, name, *arguments)

    def run(self, tasks: Sequence[Task], on_left: Callable[[int], object] | None = None) -> None:
        """Submit background tasks, and wait until every task of their kinds is done or parked."""
        for task in tasks:
            self.submit(task)
        jobs = self._jobs.c
        # A task that moves to a GPU, and back from there, has left its turn behind.
        is_counted = (jobs.name == TURN) | jobs.queue_name.startswith(GPU) | (jobs.priority == Priority.NOW.value)
        for kind in {task.kind for task in tasks}:
            theirs = jobs.status.in_(ACTIVE), is_counted, jobs.workflow_uuid.startswith(f"{kind}/")
            while left := self._count(*theirs):
                if on_left:
                    on_left(left)
                time.sleep(0.5)

    def depth(self) -> dict[str, int]:
        """The number of jobs in each state."""
        jobs = self._jobs.c
        is_job = jobs.name == JOB
        return {
            "waiting": self._count(jobs.status == "ENQUEUED", is_job),
            "running": self._count(jobs.status == "PENDING", is_job),
            "delayed": self._count(jobs.status == "DELAYED"),
            "background": self._count(jobs.status == "ENQUEUED", jobs.name == TURN),
            "parked": self._count(jobs.status.in_(_PARKED), is_job),
        }

    def has_urgent_jobs(self) -> bool:
        jobs = self._jobs.c
        return self._count(jobs.status == "ENQUEUED", jobs.name == JOB, jobs.priority == Priority.NOW.value) > 0

    def busy_workers(self) -> set[str]:
        query = select(self._jobs.c.executor_id).where(self._jobs.c.status == "PENDING").distinct()
        with self.engine.connect() as connection:
            return set(connection.scalars(query))

    def waiting_for_a_device(self) -> dict[str, str]:
        """The id of each job that waits in the queue of a GPU, with the key of that."""
        jobs = self._jobs.c
        is_waiting = jobs.status == "ENQUEUED", jobs.queue_name.startswith(GPU)
        with self.engine.connect() as connection:
            rows = connection.execute(select(jobs.workflow_uuid, jobs.queue_name).where(*is_waiting))
            return {job_id: name.removeprefix(GPU) for job_id, name in rows}

    def take_off_its_device(self, job_id: str) -> None:
        """Give a job to any worker, as none has its GPU any more."""
        for workflow in self._client.list_workflows(workflow_ids=[job_id]):
            if workflow.input:
                job = Job.from_json(workflow.input["args"][0])
                self.submit(job.task.without_device())
                self._client.cancel_workflow(job_id)
                self.drop_text(job)

    def parked(self, limit: int | None = 1000) -> list[Parked]:
        """The jobs that were given up, newest first."""
        parked = []
        for workflow in self._client.list_workflows(status=_PARKED, name=JOB, limit=limit, sort_desc=True):
            if workflow.input:
                reason = str(workflow.error or "its worker kept dying")
                parked_at = datetime.fromtimestamp((workflow.updated_at or 0) / 1000, UTC)
                parked.append(Parked(Job.from_json(workflow.input["args"][0]), reason, parked_at))
        return parked

    def retry(self, job: Job) -> None:
        self.enqueue(replace(job, serial=job.serial + 1, strikes=0), delay=0)
        self.drop_text(job)
        self._client.delete_workflow(job.id)

    def prune(self, now: datetime) -> None:
        for statuses, kept in (["SUCCESS", "CANCELLED"], KEPT_DONE), (_PARKED, KEPT_PARKED):
            before = (now - kept).isoformat()
            while old := self._client.list_workflows(
                status=statuses, end_time=before, limit=_BATCH, load_input=False, load_output=False
            ):
                self._client.delete_workflows([workflow.workflow_id for workflow in old])

    def _count(self, *conditions: ColumnElement[bool]) -> int:
        with self.engine.connect() as connection:
            return connection.scalar(select(func.count()).select_from(self._jobs).where(*conditions)) or 0
