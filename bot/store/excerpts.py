"""What has been taken from each issue, and when it was last erased."""

from dataclasses import asdict, dataclass

from sqlalchemy import Engine, select

from bot.store.database import upsert
from bot.store.service_tables import excerpts
from bot.tasks.excerpts import Excerpts


@dataclass(frozen=True)
class StoredExcerpts:
    engine: Engine
    repository: str
    number: int

    def get(self) -> Excerpts | None:
        with self.engine.connect() as connection:
            marks = connection.scalar(select(excerpts.c.marks).filter_by(**self._issue))
        return Excerpts(marks["words"], marks["links"], tuple(marks["comments"])) if marks else None

    def put(self, taken: Excerpts) -> None:
        with self.engine.begin() as connection:
            upsert(connection, excerpts, self._issue | {"marks": asdict(taken)})

    def erased_at(self) -> float | None:
        with self.engine.connect() as connection:
            moment: float | None = connection.scalar(select(excerpts.c.erased_at).filter_by(**self._issue))
        return moment

    @property
    def _issue(self) -> dict[str, object]:
        return {"repository": self.repository, "number": self.number}
