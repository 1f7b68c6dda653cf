"""Erasing all that is stored from one issue. A new table that holds anything of an issue must be added here."""

import json
import time
from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, Engine, TableClause, Text, column, delete, inspect, select, table, update

from bot.model.record import IssueRecord
from bot.report.excerpts import Excerpts
from bot.store.caches import key_of
from bot.store.database import upsert
from bot.store.issue_index import History
from bot.store.tables import (
    details,
    downloads,
    excerpts,
    mentions,
    milestones,
    results,
    sweep_checks,
    verdicts,
    withheld,
)

ACTIVE = ["ENQUEUED", "DELAYED", "PENDING"]
TURN_SUFFIX = "/turn"  # ends the id of the workflow that waits for a background job
_BATCH = 500

MAX_KEPT_LINKS = 1000


@dataclass(frozen=True)
class StoredExcerpts:
    """What the bot has taken from one issue, and when that was last erased."""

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


def replace_argument(connection: Connection, job_id: str, record: dict[str, Any]) -> None:
    """Overwrite the stored argument of one of the queue's jobs."""
    inputs, text = _table(connection, "workflow_input"), json.dumps({"namedArgs": {}, "positionalArgs": [record]})
    is_its = inputs.c.workflow_uuid.in_([job_id, job_id + TURN_SUFFIX])
    connection.execute(update(inputs).where(is_its).values(inputs=text))


def delete_ended_jobs(connection: Connection, issue: str) -> None:
    """Delete an issue's finished and parked jobs, with their arguments, outputs and errors."""
    jobs = _table(connection, "workflow_status")
    if not inspect(connection).has_table(jobs.name, jobs.schema):
        return
    query = select(jobs.c.workflow_uuid, jobs.c.status)
    rows = connection.execute(query.where(jobs.c.workflow_uuid.contains(f"/{issue}/", autoescape=True))).all()
    awaited = {job_id.removesuffix(TURN_SUFFIX) for job_id, status in rows if status in ACTIVE}
    ended = [job_id for job_id, _ in rows if job_id.removesuffix(TURN_SUFFIX) not in awaited]
    for name in ("workflow_input", "workflow_output", "operation_outputs", "workflow_status"):
        holder = _table(connection, name)
        for start in range(0, len(ended), _BATCH):
            connection.execute(delete(holder).where(holder.c.workflow_uuid.in_(ended[start : start + _BATCH])))


def _table(connection: Connection, name: str) -> TableClause:
    columns = (column(field, Text) for field in ("workflow_uuid", "status", "inputs"))
    return table(name, *columns, schema="dbos" if connection.dialect.name == "postgresql" else None)


def erase(
    engine: Engine, repository: str, number: int, *, is_gone: bool, kept_links: Collection[str] | None = ()
) -> None:
    """Erase what is stored from an issue. If it still exists, its title, status and cleaned state stay.

    `kept_links` are those whose downloads may stay. With None all may, as no link was removed.
    """
    issue, this = f"{repository}#{number}", {"repository": repository, "number": number}
    History(engine).forget(repository, number)
    with engine.begin() as connection:
        if is_gone:
            for owned in (verdicts, milestones, sweep_checks, mentions):
                connection.execute(delete(owned).filter_by(**this))
        else:
            record = IssueRecord.from_json(connection.scalar(select(verdicts.c.record).filter_by(**this)))
            emptied = {"fingerprint": None, "words": "", "record": record.without_issue_text().to_json()}
            connection.execute(update(verdicts).filter_by(**this).values(emptied))
        connection.execute(delete(details).filter_by(key=issue))
        # A row from before rows had owners may be anyone's, so it goes with the first erasure that could concern it.
        for owned in (results, withheld):
            connection.execute(delete(owned).where((owned.c.issue == issue) | owned.c.issue.is_(None)))
        if kept_links is not None:
            kept = [key_of(link) for link in sorted(kept_links)[:MAX_KEPT_LINKS]]
            is_theirs = (downloads.c.issue == issue) | downloads.c.issue.is_(None)
            connection.execute(delete(downloads).where(is_theirs, downloads.c.key.not_in(kept)))
        delete_ended_jobs(connection, issue)
        upsert(connection, excerpts, this | {"erased_at": time.time()} | ({"marks": None} if is_gone else {}))


def erase_cached(engine: Engine, issue: str) -> None:
    """Erase the results and downloads that a search has cached while its issue was being erased."""
    with engine.begin() as connection:
        for owned in (results, downloads):
            connection.execute(delete(owned).filter_by(issue=issue))
