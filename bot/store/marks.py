"""Small values that every process can see: cursors, counters, times and remembered answers.

Each has an accessor on `Marks`, which gives its type. The names are stored, so they never change.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Generic, TypeVar

from sqlalchemy import Engine, select

from bot.store.database import dialect_insert, upsert
from bot.store.tables import marks

T = TypeVar("T")


@dataclass(frozen=True)
class Mark(Generic[T]):
    """One value, stored as text."""

    engine: Engine
    name: str
    parse: Callable[[str], T]
    serialize: Callable[[T], str] = str

    def get(self) -> T | None:
        with self.engine.connect() as connection:
            text = connection.scalar(select(marks.c.text).filter_by(name=self.name))
        return self.parse(text) if text else None

    def set(self, value: T | None) -> None:
        """Store the value, or with None clear it."""
        text = None if value is None else self.serialize(value)
        with self.engine.begin() as connection:
            upsert(connection, marks, {"name": self.name, "text": text})


@dataclass(frozen=True)
class DatedMark:
    """A time, and optionally the build that it is about."""

    engine: Engine
    name: str

    def time(self) -> datetime | None:
        with self.engine.connect() as connection:
            seconds = connection.scalar(select(marks.c.number).filter_by(name=self.name))
        return datetime.fromtimestamp(seconds, UTC) if seconds else None

    def build(self) -> str | None:
        return Mark(self.engine, self.name, str).get()

    def set(self, build: str | None = None, at: datetime | None = None) -> None:
        """Store the time `at`, which by default is now."""
        moment = at or datetime.now(UTC)
        with self.engine.begin() as connection:
            upsert(connection, marks, {"name": self.name, "number": moment.timestamp(), "text": build})


@dataclass(frozen=True)
class Marks:
    """The accessors of all marks."""

    engine: Engine

    # What GitHub said about IREE's repository.

    def commit_day(self, upstream: str, commit: str) -> Mark[date]:
        return Mark(self.engine, f"day of {upstream}@{commit}", date.fromisoformat)

    def commit_artifact(self, upstream: str, commit: str) -> Mark[str]:
        """Whether a commit's build was once seen, or is known to be gone."""
        return self._text(f"artifact of {upstream}@{commit}")

    def codeowners(self, upstream: str, api_url: str) -> Mark[str]:
        return self._text(f"owners of {upstream} at {api_url}")

    def codeowners_requested_at(self, upstream: str, api_url: str) -> Mark[int]:
        """The Unix time of the last request, whether or not it was answered."""
        return Mark(self.engine, f"owners of {upstream} at {api_url}, asked", int)

    # Upkeep of the database.

    def results_edition(self, build: str) -> Mark[str]:
        """A part of the keys of a build's cached results. A new one invalidates them all."""
        return self._text(f"results of {build}")

    def fingerprint_prefix(self) -> Mark[str]:
        """The version, such as `v2 `, to which the verdicts' fingerprints were last migrated."""
        return self._text("fingerprints of verdicts")

    def last_pruned_by_a_command(self) -> Mark[date]:
        return Mark(self.engine, "last pruned by a command", date.fromisoformat)

    # Sweeps. Their rows are pruned, and the Action keeps none between its runs.

    def accepted_build(self) -> DatedMark:
        return DatedMark(self.engine, "accepted build")

    def held_builds(self) -> Mark[list[str]]:
        return Mark(self.engine, "held builds", lambda text: text.split(), " ".join)

    def next_issue_to_sweep(self) -> Mark[int]:
        """Where the Action's last sweep ran out of calls."""
        return Mark(self.engine, "sweep starts at", int)

    def deferred_follow_ups(self) -> Mark[list[tuple[str, int]]]:
        """The kind and the issue number of each task that the Action's last sweep left to the next."""
        return Mark(self.engine, "sweep owes", json.loads, json.dumps)

    # Catching up. A source is a repository's name, or `deliveries`.

    def first_caught_up(self, source: str) -> Mark[datetime]:
        return Mark(self.engine, f"began {source}", datetime.fromisoformat, datetime.isoformat)

    def last_caught_up(self, source: str) -> Mark[datetime]:
        return Mark(self.engine, f"caught up {source}", datetime.fromisoformat, datetime.isoformat)

    # Reading a repository's history. A cursor is the address of the next page of a listing.

    def backfill_cursor(self, repository: str) -> Mark[str]:
        return self._text(f"backfill {repository}")

    def history_cursor(self, repository: str) -> Mark[str]:
        return self._text(f"history next {repository}")

    def history_listing_began(self, repository: str) -> Mark[str]:
        """When the listing under way was begun, as GitHub writes a time."""
        return self._text(f"history began {repository}")

    def history_complete_until(self, repository: str) -> Mark[str]:
        """When the last finished listing was begun, as GitHub writes a time."""
        return self._text(f"history since {repository}")

    def deletion_check_cursor(self, repository: str) -> Mark[str]:
        return self._text(f"history check next {repository}")

    def deletion_check_unseen(self, repository: str) -> Mark[list[int]]:
        """The indexed issues that the check under way has not found on GitHub yet."""
        return Mark(self.engine, f"history check unseen {repository}", json.loads, json.dumps)

    # The service's health.

    def newest_nightly(self) -> DatedMark:
        """The newest build that a worker has installed, with the day on which it was built."""
        return DatedMark(self.engine, "nightly")

    def last_successful_job(self) -> DatedMark:
        return DatedMark(self.engine, "last success")

    def last_health_check(self) -> DatedMark:
        """Written only to learn whether the database takes writes."""
        return DatedMark(self.engine, "health check")

    def disk_fault(self, host: str) -> Mark[str]:
        return self._text(f"full disk on {host}")

    def counters(self) -> dict[str, float]:
        """The totals behind the metrics, by name."""
        query = select(marks.c.name, marks.c.number).where(marks.c.number.is_not(None))
        with self.engine.connect() as connection:
            return {row.name: row.number for row in connection.execute(query)}

    def add_to_counters(self, amounts: Mapping[str, float]) -> None:
        # In one order, so that two workers cannot deadlock.
        rows = [{"name": name, "number": amounts[name]} for name in sorted(amounts)]
        with self.engine.begin() as connection:
            statement = dialect_insert(connection, marks)
            total = {"number": marks.c.number + statement.excluded.number}
            connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_=total), rows)

    def _text(self, name: str) -> Mark[str]:
        return Mark(self.engine, name, str)
