"""What a dry run would have written to GitHub."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Engine, delete, select

from bot.store.database import prune_oldest, upsert
from bot.store.service_tables import withheld

MAX_BYTES = 64 * 1024 * 1024


@dataclass(frozen=True)
class Withheld:
    engine: Engine

    def record(self, key: str, text: str, issue: str) -> None:
        """A later write to the same place replaces the earlier, as it would on GitHub."""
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
