"""Named counters, times and cursors that every process can see."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Engine, select

from bot.store.database import dialect_insert, upsert
from bot.store.tables import marks


@dataclass(frozen=True)
class NamedValues:
    engine: Engine

    def numbers(self) -> dict[str, float]:
        query = select(marks.c.name, marks.c.number).where(marks.c.number.is_not(None))
        with self.engine.connect() as connection:
            return {row.name: row.number for row in connection.execute(query)}

    def text(self, name: str) -> str | None:
        with self.engine.connect() as connection:
            text: str | None = connection.scalar(select(marks.c.text).where(marks.c.name == name))
        return text

    def set(self, name: str, number: float | None = None, text: str | None = None) -> None:
        with self.engine.begin() as connection:
            upsert(connection, marks, {"name": name, "number": number, "text": text})

    def add(self, amounts: Mapping[str, float]) -> None:
        # In one order, so that two workers cannot deadlock.
        rows = [{"name": name, "number": amounts[name]} for name in sorted(amounts)]
        with self.engine.begin() as connection:
            statement = dialect_insert(connection, marks)
            total = {"number": marks.c.number + statement.excluded.number}
            connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_=total), rows)
