"""Who made the bot run a compiler in the last hour."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import Engine, delete, select

from bot.store.database import upsert
from bot.store.service_tables import spending

WINDOW = timedelta(hours=1)


@dataclass(frozen=True)
class Spending:
    engine: Engine

    def record(self, task: str, login: str, repository: str) -> None:
        """A task counts once, however often it is tried."""
        row = {"task": task, "login": login, "repository": repository, "spent_at": datetime.now(UTC)}
        with self.engine.begin() as connection:
            upsert(connection, spending, row)

    def seconds_until_below(self, quota: int, task: str, **whose: str) -> float:
        """How long until a `login` or a `repository` has spent less than its quota on other tasks."""
        query = select(spending.c.spent_at).filter_by(**whose).where(spending.c.task != task)
        with self.engine.connect() as connection:
            oldest = connection.scalar(query.order_by(spending.c.spent_at.desc()).offset(quota - 1).limit(1))
        return max(0.0, (oldest + WINDOW - datetime.now(UTC)).total_seconds()) if oldest else 0.0

    def prune(self) -> None:
        with self.engine.begin() as connection:
            connection.execute(delete(spending).where(spending.c.spent_at < datetime.now(UTC) - WINDOW))
