"""Which of the service's machines have a disk too full to work on. Workers need not share the web process's disk."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from threading import Event

from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from bot import disk
from bot.builds.install_cache import CompilerCache
from bot.settings import Settings
from bot.store.marks import Marks
from bot.store.workers import Worker

_CHECKS_PER_LEASE = 10


def own_disk_fault(settings: Settings) -> str | None:
    """Which of this machine's disks is too full, in words."""
    try:
        disk.require_room(settings.triage_data_dir, "TRIAGE_DATA_DIR")
        CompilerCache(settings.triage_cache_dir, settings.cache_bytes).require_room()
    except disk.DiskFull as error:
        return str(error)
    return None


def report_own_disk(settings: Settings, engine: Engine, stopping: Event) -> None:
    """Keep the database's note on this machine's disks up to date, until the worker stops."""
    reported = Marks(engine).disk_fault(socket.gethostname())
    while not stopping.wait(settings.triage_lease_seconds / _CHECKS_PER_LEASE):
        with suppress(SQLAlchemyError):  # the heartbeat logs that
            if (fault := own_disk_fault(settings)) != reported.get():
                reported.set(fault)


def workers_disk_faults(engine: Engine, workers: Sequence[Worker]) -> list[str]:
    """One for each of these workers whose machine has reported a full disk."""
    faults = (Marks(engine).disk_fault(worker.host).get() for worker in workers)
    return [fault for fault in faults if fault]
