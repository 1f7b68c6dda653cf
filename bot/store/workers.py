"""Which workers are alive, and their GPUs. Times come from the database, since the machines' clocks may differ."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import ColumnElement, Double, Engine, delete, insert, literal, literal_column, select, update

from bot.model.gpu import Device
from bot.store.database import upsert
from bot.store.tables import marks, workers

_CLOCKS = {
    "sqlite": "((julianday('now') - 2440587.5) * 86400)",
    "postgresql": "CAST(EXTRACT(EPOCH FROM clock_timestamp()) AS double precision)",
}
_NO_SANDBOX = "no sandbox on "
_FAULT_NAME = literal(_NO_SANDBOX) + workers.c.id
_GPU = "gpu "  # and then the device's key, a space and the worker's id


@dataclass(frozen=True)
class Worker:
    """One worker process, with its times in Unix seconds."""

    id: str
    host: str
    started_at: float
    seen_at: float


@dataclass(frozen=True)
class AnnouncedDevice:
    """A GPU that a worker has seen to work."""

    device: Device
    worker: str
    is_alive: bool


@dataclass(frozen=True)
class Workers:
    """The leases of the workers."""

    engine: Engine
    lease_seconds: float

    def join(self, worker_id: str, host: str, sandbox_fault: str | None = None) -> None:
        with self.engine.begin() as connection:
            connection.execute(insert(workers).values(id=worker_id, host=host, started_at=self._now, seen_at=self._now))
            gone = marks.c.name.startswith(_NO_SANDBOX) & marks.c.name.not_in(select(_FAULT_NAME))
            connection.execute(delete(marks).where(gone))
            if sandbox_fault:
                upsert(connection, marks, {"name": _NO_SANDBOX + worker_id, "text": sandbox_fault})

    def announce(self, worker_id: str, devices: Sequence[Device]) -> None:
        """Name a worker's GPUs. Each stays known after it, until another worker announces the same."""
        keys = [device.key for device in devices]
        replaced = [
            f"{_GPU}{entry.device.key} {entry.worker}"
            for entry in self.devices()
            if not entry.is_alive and entry.device.key in keys
        ]
        with self.engine.begin() as connection:
            connection.execute(delete(marks).where(marks.c.name.in_(replaced)))
            for device in devices:
                name = f"{_GPU}{device.key} {worker_id}"
                upsert(connection, marks, {"name": name, "text": json.dumps(asdict(device))})

    def devices(self) -> list[AnnouncedDevice]:
        with self.engine.connect() as connection:
            rows = connection.execute(select(marks.c.name, marks.c.text).where(marks.c.name.startswith(_GPU))).all()
            alive = set(connection.scalars(select(workers.c.id).where(self._alive)))
        owned = ((Device(**json.loads(text)), name.split(maxsplit=2)[2]) for name, text in rows)
        return [AnnouncedDevice(device, worker, worker in alive) for device, worker in owned]

    def beat(self, worker_id: str) -> bool:
        """Renew a worker's lease. Returns False if the others have given it up for dead."""
        with self._without_a_transaction.begin() as connection:
            beat = update(workers).where(workers.c.id == worker_id).values(seen_at=self._now)
            return connection.execute(beat).rowcount == 1

    def leave(self, worker_id: str) -> None:
        with self.engine.begin() as connection:
            connection.execute(delete(workers).where(workers.c.id == worker_id))

    def remove_expired(self) -> set[str]:
        """Remove the workers whose lease ran out, and name those that remain."""
        with self._without_a_transaction.begin() as connection:
            connection.execute(delete(workers).where(~self._alive))
            return set(connection.scalars(select(workers.c.id)))

    def live(self) -> list[Worker]:
        with self.engine.connect() as connection:
            return [Worker(*row) for row in connection.execute(select(workers).where(self._alive))]

    def sandbox_faults(self) -> list[str]:
        """The reason of each live worker that can compile nothing."""
        query = select(marks.c.text).where(marks.c.name.in_(select(_FAULT_NAME).where(self._alive)))
        with self.engine.connect() as connection:
            return list(connection.scalars(query))

    @property
    def _without_a_transaction(self) -> Engine:
        """A worker that froze before its commit would keep a row locked, and stall the heartbeats of the others."""
        if self.engine.dialect.name == "sqlite":
            return self.engine  # it has no row locks, and a change of mode would outlast this use of the connection
        return self.engine.execution_options(isolation_level="AUTOCOMMIT")

    @property
    def _now(self) -> ColumnElement[float]:
        return literal_column(_CLOCKS[self.engine.dialect.name], Double[float]())

    @property
    def _alive(self) -> ColumnElement[bool]:
        return workers.c.seen_at > self._now - self.lease_seconds
