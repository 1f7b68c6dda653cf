"""When something worth a line in the weekly report first happened to an issue."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import Engine

from bot.store.database import dialect_insert
from bot.store.service_tables import milestones


class Milestone(StrEnum):
    REGRESSION = "regression"
    CORRECTION = "correction"
    DISPUTE = "dispute"
    PULL_REQUEST = "pull request"


@dataclass(frozen=True)
class Milestones:
    engine: Engine

    def note(self, repository: str, number: int, reached: Iterable[tuple[Milestone, str, datetime]]) -> None:
        """One that has been noted under the same key keeps its date."""
        issue = {"repository": repository, "number": number}
        if rows := [issue | {"kind": kind.value, "key": key, "reached_at": moment} for kind, key, moment in reached]:
            with self.engine.begin() as connection:
                connection.execute(dialect_insert(connection, milestones).on_conflict_do_nothing(), rows)
