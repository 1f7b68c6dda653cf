"""The worker process, and its hold on its jobs."""

import logging
import os
import signal
import socket
import time
import uuid
from collections.abc import Callable, Sequence
from threading import Event, Thread
from typing import NoReturn

from dbos import DBOS, DBOSPortableJSONSerializer
from sqlalchemy.exc import SQLAlchemyError

from bot.builds.compilers import Compilers
from bot.disk import DiskFull
from bot.errors import TriageError
from bot.execution.devices import LocalDevices
from bot.github.visit import Bot
from bot.github_api.account import Account
from bot.model.gpu import Device
from bot.sandbox.sandbox import Sandbox
from bot.service.jobs import queues_to_take, register_workflows, schedule_chores
from bot.service.monitoring import configure_logging, report_own_disk
from bot.service.queue import APPLICATION, VERSION, Queue, open_service_database
from bot.settings import Settings
from bot.store.database import ConnectionShares, service_engine
from bot.store.workers import Workers

_BEATS_PER_LEASE = 10
# The rest of the lease is the margin in which a worker ends itself, before another starts its jobs.
_TRUSTED_SHARE = 0.8

log = logging.getLogger(__name__)

STOP_SIGNALS = signal.SIGTERM, signal.SIGINT
# Hosts allow 30 s between SIGTERM and SIGKILL.
_FINISH_SECONDS, _DESTROY_SECONDS, _LEAVE_SECONDS = 15, 18, 3


class Lease:
    """A worker's hold on its jobs, which it renews by heartbeats. When it runs out, other workers take them."""

    def __init__(self, workers: Workers, worker_id: str, sandbox_fault: str | None = None) -> None:
        """Take it before taking a job, or the job would look abandoned."""
        self._workers, self._id = workers, worker_id
        self._renewed_at = time.monotonic()
        workers.join(worker_id, socket.gethostname(), sandbox_fault)

    @property
    def lost(self) -> bool:
        return time.monotonic() - self._renewed_at > self._workers.lease_seconds * _TRUSTED_SHARE

    def keep(self) -> None:
        """Beat for as long as the process lives."""
        while not self.lost:
            time.sleep(self._workers.lease_seconds / _BEATS_PER_LEASE)
            asked_at = time.monotonic()
            try:
                self._renewed_at = asked_at if self._workers.beat(self._id) else float("-inf")
            except SQLAlchemyError as error:
                log.warning("no heartbeat", extra={"reason": str(error).partition("\n")[0]})

    def adopt_orphans(self, queue: Queue, stopping: Event) -> None:
        """Take over the jobs of dead workers, until this one stops."""
        while not stopping.wait(self._workers.lease_seconds / _BEATS_PER_LEASE):
            try:
                # In this order: a worker joins before it is busy, so one that has just started is never taken for dead.
                busy = queue.busy_workers()
                if dead := sorted(busy - self._workers.remove_expired()):
                    log.warning("taking over", extra={"workers": dead, "jobs": len(DBOS.recover_workflows(dead))})
                self._release_jobs_of_lost_devices(queue)
            except Exception as error:
                log.warning("cannot look for dead workers", extra={"reason": str(error).partition("\n")[0]})

    def _release_jobs_of_lost_devices(self, queue: Queue) -> None:
        if waiting := queue.waiting_for_a_device():
            live = {announced.device.key for announced in self._workers.devices() if announced.is_alive}
            for job_id, key in waiting.items():
                if key not in live:
                    log.warning("no worker has the job's GPU", extra={"job": job_id})
                    queue.take_off_its_device(job_id)

    def give_up(self) -> None:
        """End the lease, so that another worker can take the unfinished jobs at once."""
        self._workers.leave(self._id)


def run_worker(settings: Settings, worker_id: str | None = None) -> NoReturn:
    """Do jobs until a signal says to stop, or the lease is lost."""
    account = Account(settings)
    account.require_credentials()
    configure_logging(settings)
    open_service_database(settings)
    engine = service_engine(settings, ConnectionShares.of(settings).worker_pool)
    workers = Workers(engine, settings.triage_lease_seconds)
    bot = Bot(settings, engine, account, workers=workers)
    if fault := Sandbox(settings).fault():
        log.error("this worker can compile nothing", extra={"reason": fault})
    devices = _working_devices(settings)
    queue, stopping, signals = Queue(settings, bot.engine, patient=True), Event(), note_stop_signals()

    # Under one id, two workers would each run the other's jobs again.
    worker_id = worker_id or uuid.uuid4().hex
    # The heartbeat has its own connection, so that busy jobs cannot cost the worker its lease.
    lease = Lease(Workers(service_engine(settings, 1), settings.triage_lease_seconds), worker_id, fault)
    _start(lease.keep)
    workers.announce(worker_id, devices)
    _launch(bot, queue, worker_id, devices)
    _start(lambda: lease.adopt_orphans(queue, stopping))
    _start(lambda: schedule_chores(bot, queue, stopping))
    _start(lambda: report_own_disk(settings, bot.engine, stopping))
    log.info("worker ready", extra={"worker": worker_id})

    _wait(lease, lambda: bool(signals))
    log.info("worker stopping")
    stopping.set()
    deadline = time.monotonic() + _DESTROY_SECONDS
    finishing = _start(lambda: DBOS.destroy(workflow_completion_timeout_sec=_FINISH_SECONDS))
    _wait(lease, lambda: not finishing.is_alive() or time.monotonic() > deadline)
    _start(lease.give_up).join(_LEAVE_SECONDS)
    # An orderly exit would wait for the threads of unfinished jobs, which are now another worker's.
    os._exit(0)


def note_stop_signals() -> list[int]:
    """A list that grows when one arrives. Setting an Event from a handler could deadlock."""
    signals: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda number, _: signals.append(number))
    return signals


def _working_devices(settings: Settings) -> list[Device]:
    """This machine's GPUs on which a known-good module runs. A driver that fails is logged, and the rest go on."""
    working: list[Device] = []
    for driver in settings.triage_devices:
        try:
            with Compilers(settings) as compilers:
                working += LocalDevices(compilers).checked(driver)
        except (TriageError, DiskFull) as fault:
            log.error("this worker cannot use a GPU", extra={"driver": driver, "reason": str(fault)})
    return working


def _launch(bot: Bot, queue: Queue, worker_id: str, devices: Sequence[Device]) -> None:
    DBOS(
        config={
            "name": APPLICATION,
            "system_database_url": bot.settings.database,
            "system_database_engine": bot.engine,
            "application_version": VERSION,
            "executor_id": worker_id,
            "serializer": DBOSPortableJSONSerializer(),  # the default is pickle
            "log_level": "WARNING",
        }
    )
    register_workflows(bot, queue)
    queues = queues_to_take(bot.settings.triage_jobs, devices)
    DBOS.listen_queues(list(queues))  # by default it would take those of other workers' GPUs too
    DBOS.launch()
    for name, limits in queues.items():
        DBOS.register_queue(name, on_conflict="always_update", **limits)


def _wait(lease: Lease, until: Callable[[], bool]) -> None:
    while not until():
        if lease.lost:
            log.error("the lease is lost; exiting so that no job runs twice at once")
            os._exit(1)
        time.sleep(0.05)


def _start(work: Callable[[], object]) -> Thread:
    thread = Thread(target=work, daemon=True)
    thread.start()
    return thread
