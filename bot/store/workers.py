"""Which workers are alive. Times come from the database, since the machines' clocks may differ."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Double, Engine, delete, insert, literal_column, select, update

from bot.store.service_tables import workers

_CLOCKS = {
    "sqlite": "((julianday('now') - 2440587.5) * 86400)",
    "postgresql": "CAST(EXTRACT(EPOCH FROM clock_timestamp()) AS double precision)",
}


@dataclass(frozen=True)
class Worker:
    id: str
    host: str
    started_at: float
    seen_at: float


@dataclass(frozen=True)
class Workers:
    engine: Engine
    lease_seconds: float

    def join(self, worker_id: str, host: str) -> None:
        with self.engine.begin() as connection:
            connection.execute(insert(workers).values(id=worker_id, host=host, started_at=self._now, seen_at=self._now))

    def beat(self, worker_id: str) -> bool:
        """False if the others have given this worker up for dead."""
        with self.engine.begin() as connection:
            beat = update(workers).where(workers.c.id == worker_id).values(seen_at=self._now)
            return connection.execute(beat).rowcount == 1

    def leave(self, worker_id: str) -> None:
        with self.engine.begin() as connection:
            connection.execute(delete(workers).where(workers.c.id == worker_id))

    def bury_the_silent(self) -> set[str]:
        """Remove the workers whose lease ran out, and name those that remain."""
        with self.engine.begin() as connection:
            connection.execute(delete(workers).where(~self._alive))
            return set(connection.scalars(select(workers.c.id)))

    def live(self) -> list[Worker]:
        with self.engine.connect() as connection:
            return [Worker(*row) for row in connection.execute(select(workers).where(self._alive))]

    @property
    def _now(self) -> ColumnElement[float]:
        return literal_column(_CLOCKS[self.engine.dialect.name], Double[float]())

    @property
    def _alive(self) -> ColumnElement[bool]:
        return workers.c.seen_at > self._now - self.lease_seconds
