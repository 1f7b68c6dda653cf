"""Which issues are listed as related on which. It finds the places where an issue's title is repeated."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Engine, delete, insert, select

from bot.store.service_tables import mentions


@dataclass(frozen=True)
class Mentions:
    engine: Engine

    def record(self, repository: str, number: int, listed: Iterable[tuple[str, int]]) -> None:
        """Replace what an issue lists."""
        with self.engine.begin() as connection:
            connection.execute(delete(mentions).filter_by(repository=repository, number=number))
            for other in set(listed):
                connection.execute(insert(mentions).values((repository, number, *other)))

    def of_issue(self, repository: str, number: int) -> list[tuple[str, int]]:
        """The issues that list this one."""
        query = select(mentions.c.repository, mentions.c.number)
        with self.engine.connect() as connection:
            rows = connection.execute(query.filter_by(listed_repository=repository, listed_number=number))
            return [(row.repository, row.number) for row in rows]

    def from_outside(self, repository: str) -> list[tuple[str, int]]:
        """The issues of other repositories that list one of this repository's."""
        query = select(mentions.c.repository, mentions.c.number).filter_by(listed_repository=repository).distinct()
        with self.engine.connect() as connection:
            rows = connection.execute(query.where(mentions.c.repository != repository))
            return [(row.repository, row.number) for row in rows]
