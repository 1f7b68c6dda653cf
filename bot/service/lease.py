"""A worker's hold on its jobs. DBOS does not notice a dead worker, so each one beats and watches the others."""

import logging
import socket
import time
from threading import Event

from dbos import DBOS
from sqlalchemy.exc import SQLAlchemyError

from bot.service.queue import Queue
from bot.store.workers import Workers

_BEATS_PER_LEASE = 10
# The rest of the lease is the margin in which a worker ends itself, before another starts its jobs.
_TRUSTED_SHARE = 0.8

log = logging.getLogger(__name__)


class Lease:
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
        while not stopping.wait(self._workers.lease_seconds / _BEATS_PER_LEASE):
            try:
                # In this order: a worker joins before it is busy, so one that has just started is never taken for dead.
                busy = queue.busy_workers()
                if dead := sorted(busy - self._workers.bury_the_silent()):
                    log.warning("taking over", extra={"workers": dead, "jobs": len(DBOS.recover_workflows(dead))})
            except Exception as error:
                log.warning("cannot look for dead workers", extra={"reason": str(error).partition("\n")[0]})

    def give_up(self) -> None:
        """Lets another worker take the unfinished jobs at once."""
        self._workers.leave(self._id)
