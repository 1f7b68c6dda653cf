"""How TRIAGE_DB_CONNECTIONS is shared between one web server, one worker and one command, such as `migrate`."""

from dataclasses import dataclass
from typing import Self

from bot.settings import Settings

COMMAND_CONNECTIONS = 3
WEB_THREADS = 4
_BESIDE_THE_WORKERS_POOL = 2  # one for its heartbeat, and one on which DBOS listens


@dataclass(frozen=True)
class Shares:
    web_processes: int
    web_pool: int  # of each of those
    worker_pool: int

    @classmethod
    def of(cls, settings: Settings) -> Self:
        if settings.database.startswith("sqlite"):
            return cls(settings.web_concurrency, WEB_THREADS, 2 * settings.triage_jobs + 8)
        room = settings.triage_db_connections - COMMAND_CONNECTIONS
        # A host may set WEB_CONCURRENCY by the machine's size, whatever the database allows.
        processes = min(settings.web_concurrency, room // 2)
        each = min(WEB_THREADS, room // 2 // processes)
        return cls(processes, each, room - processes * each - _BESIDE_THE_WORKERS_POOL)
