"""Dated lists of what happened: who spent quota, what a dry run withheld, and what the weekly report notes."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from sqlalchemy import Engine, delete, select

from bot.store.database import dialect_insert, prune_oldest, upsert
from bot.store.tables import milestones, spending, withheld

WINDOW = timedelta(hours=1)

MAX_BYTES = 64 * 1024 * 1024


@dataclass(frozen=True)
class Spending:
    """Who has used the hourly quotas, and when."""

    engine: Engine

    def record(self, task: str, login: str, repository: str) -> None:
        """Count a task, once however often it is tried."""
        row = {"task": task, "login": login, "repository": repository, "spent_at": datetime.now(UTC)}
        with self.engine.begin() as connection:
            upsert(connection, spending, row)

    def seconds_until_below(self, quota: int, task: str, **whose: str) -> float:
        """How long until a `login` or a `repository` has spent less than its quota on other tasks."""
        query = select(spending.c.spent_at).filter_by(**whose).where(spending.c.task != task)
        with self.engine.connect() as connection:
            oldest = connection.scalar(query.order_by(spending.c.spent_at.desc()).offset(quota - 1).limit(1))
        return max(0.0, (oldest + WINDOW - datetime.now(UTC)).total_seconds()) if oldest else 0.0

    def current(self) -> list[tuple[str, int]]:
        """The login and Unix time of each use that still counts against a quota, oldest first."""
        query = select(spending).where(spending.c.spent_at > datetime.now(UTC) - WINDOW).order_by(spending.c.spent_at)
        with self.engine.connect() as connection:
            return [(row.login, int(row.spent_at.timestamp())) for row in connection.execute(query)]

    def restore(self, repository: str, entries: Iterable[tuple[str, int]]) -> None:
        """Count again what `current` gave in an earlier run of the Action."""
        with self.engine.begin() as connection:
            for index, (login, moment) in enumerate(entries):
                row = {"task": f"earlier {index}", "login": login, "repository": repository}
                upsert(connection, spending, row | {"spent_at": datetime.fromtimestamp(moment, UTC)})

    def prune(self) -> None:
        with self.engine.begin() as connection:
            connection.execute(delete(spending).where(spending.c.spent_at < datetime.now(UTC) - WINDOW))


@dataclass(frozen=True)
class Withheld:
    """The writes to GitHub that a dry run has left undone."""

    engine: Engine

    def record(self, key: str, text: str, issue: str) -> None:
        """Store a write. A later one to the same place replaces it, as it would on GitHub."""
        row = {"key": key, "text": text, "size": len(text.encode()), "stored_at": datetime.now(UTC)}
        with self.engine.begin() as connection:
            upsert(connection, withheld, row | {"issue": issue})

    def forget(self, issue: str) -> None:
        with self.engine.begin() as connection:
            connection.execute(delete(withheld).filter_by(issue=issue))

    def latest(self, limit: int) -> list[tuple[str, str]]:
        query = select(withheld.c.key, withheld.c.text).order_by(withheld.c.stored_at.desc()).limit(limit)
        with self.engine.connect() as connection:
            return [(key, text) for key, text in connection.execute(query)]

    def prune(self) -> None:
        prune_oldest(self.engine, withheld, MAX_BYTES)


class Milestone(StrEnum):
    """Something that happens to an issue, and that the weekly report counts."""

    REGRESSION = "regression"
    CORRECTION = "correction"
    DISPUTE = "dispute"
    PULL_REQUEST = "pull request"


@dataclass(frozen=True)
class Milestones:
    """When each issue reached which milestone."""

    engine: Engine

    def note(self, repository: str, number: int, reached: Iterable[tuple[Milestone, str, datetime]]) -> None:
        """Store milestones. One that is already stored under its key keeps its date."""
        issue = {"repository": repository, "number": number}
        if rows := [issue | {"kind": kind.value, "key": key, "reached_at": moment} for kind, key, moment in reached]:
            with self.engine.begin() as connection:
                connection.execute(dialect_insert(connection, milestones).on_conflict_do_nothing(), rows)
