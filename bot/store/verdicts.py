"""Each issue's latest record, in a row that lists and searches can index."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Engine, func, select, update

from bot.model.record import IssueRecord, Writeup
from bot.store.database import prune_oldest, upsert
from bot.store.tables import details, verdicts

MAX_LOG_CHARACTERS = 64_000
MAX_FINGERPRINT = 500  # PostgreSQL refuses a long value in an index


@dataclass(frozen=True)
class VerdictRow:
    """One issue's record, with the columns that index it. `tables.verdicts` explains them."""

    repository: str
    number: int
    title: str
    state: str
    closed_as_fixed_at: datetime | None
    private: bool
    posted: bool
    status: str
    component: str | None
    signature: str | None
    fingerprint: str | None
    compiler: str | None
    has_reproducer: bool
    opened_at: datetime | None
    triaged_at: datetime
    checked_at: datetime
    previous_status: str | None
    changed_by: str | None
    memory: dict[str, Any]
    record: IssueRecord
    words: str = ""
    status_since: datetime | None = None
    chosen_queue: str | None = None
    is_stopped: bool = False
    is_assigned: bool = False


@dataclass(frozen=True)
class Verdicts:
    """The stored records of all issues."""

    engine: Engine

    def get(self, repository: str, number: int) -> VerdictRow | None:
        """The issue's row. Its record lacks the writeup."""
        with self.engine.connect() as connection:
            row = connection.execute(select(verdicts).where(_this(repository, number))).first()
        if row is None:
            return None
        columns = row._asdict()
        return VerdictRow(record=IssueRecord.from_json(columns.pop("record")), **columns)

    def writeup(self, repository: str, number: int, with_input: bool = False) -> Writeup | None:
        """The writeup of the issue's record, or None once it has been pruned."""
        columns = [details.c.content, details.c.input] if with_input else [details.c.content]
        with self.engine.connect() as connection:
            row = connection.execute(select(*columns).filter_by(key=f"{repository}#{number}")).first()
        if row is None:
            return None
        writeup = Writeup.from_json(json.loads(zlib.decompress(row.content)))
        if with_input and writeup.bundle:
            return replace(writeup, bundle=replace(writeup.bundle, input=zlib.decompress(row.input)))
        return writeup

    def save(self, row: VerdictRow) -> None:
        """Store a row, with its record's writeup if it has one."""
        columns = vars(row) | {"record": row.record.to_json()}
        if row.fingerprint:
            columns["fingerprint"] = row.fingerprint[:MAX_FINGERPRINT]
        writeup = row.record.writeup
        bulk = _details_row(f"{row.repository}#{row.number}", writeup) if writeup else None
        with self.engine.begin() as connection:
            upsert(connection, verdicts, columns)
            if bulk:
                upsert(connection, details, bulk)

    def replace_writeup(self, repository: str, number: int, writeup: Writeup) -> None:
        """Overwrite a stored writeup. Its bundle's input stays as it is."""
        content = _compressed(writeup)
        size = len(content) + func.coalesce(func.length(details.c.input), 0)
        statement = update(details).filter_by(key=f"{repository}#{number}")
        with self.engine.begin() as connection:
            connection.execute(statement.values(content=content, size=size, stored_at=datetime.now(UTC)))

    def update(self, repository: str, number: int, **columns: object) -> None:
        with self.engine.begin() as connection:
            connection.execute(update(verdicts).where(_this(repository, number)).values(columns))

    def repositories(self) -> list[str]:
        with self.engine.connect() as connection:
            return list(connection.scalars(select(verdicts.c.repository).distinct()))

    def worth_sweeping(self, closed_since: datetime) -> list[tuple[str, int]]:
        """The posted issues with a reproducer that are open, or were closed as fixed since then."""
        alive = (verdicts.c.state == "open") | (verdicts.c.closed_as_fixed_at >= closed_since)
        query = select(verdicts.c.repository, verdicts.c.number).where(verdicts.c.posted, verdicts.c.has_reproducer)
        with self.engine.connect() as connection:
            return [(repository, number) for repository, number in connection.execute(query.where(alive))]

    def public_with_a_reproducer(self) -> list[tuple[str, int]]:
        """The issues of public repositories that have a reproducer, open or closed, the most recently triaged first."""
        query = select(verdicts.c.repository, verdicts.c.number).where(~verdicts.c.private, verdicts.c.has_reproducer)
        with self.engine.connect() as connection:
            rows = connection.execute(query.order_by(verdicts.c.triaged_at.desc()))
            return [(repository, number) for repository, number in rows]

    def open_with_gpu_runs(self) -> list[tuple[str, int]]:
        has_one = verdicts.c.memory["gpu_runs", 0, "gpu", "driver"].as_string().is_not(None)
        query = select(verdicts.c.repository, verdicts.c.number).where(verdicts.c.state == "open", has_one)
        with self.engine.connect() as connection:
            return [(repository, number) for repository, number in connection.execute(query)]

    def judged_before(self, rules: int) -> set[tuple[str, int]]:
        """The issues whose verdict was given by rules older than those."""
        is_older = func.coalesce(verdicts.c.memory["rules"].as_integer(), 0) < rules
        with self.engine.connect() as connection:
            rows = connection.execute(select(verdicts.c.repository, verdicts.c.number).where(is_older))
            return {(repository, number) for repository, number in rows}

    def migrate_fingerprints(self, current: str, migrated: Callable[[str, str], str]) -> None:
        """Rewrite each fingerprint that does not start with `current`. `migrated` gets it and its failure's log."""
        columns = verdicts.c.repository, verdicts.c.number, verdicts.c.fingerprint
        with self.engine.connect() as connection:
            rows = connection.execute(select(*columns).where(~verdicts.c.fingerprint.startswith(current))).all()
        for repository, number, stored in rows:
            writeup = self.writeup(repository, number)
            new = migrated(stored, writeup.failure_log if writeup else "")[:MAX_FINGERPRINT]
            unchanged = _this(repository, number) & (verdicts.c.fingerprint == stored)
            with self.engine.begin() as connection:
                connection.execute(update(verdicts).where(unchanged).values(fingerprint=new))

    def counts(self, with_private: bool = True) -> dict[str, int]:
        query = select(verdicts.c.status, func.count()).group_by(verdicts.c.status)
        if not with_private:
            query = query.where(~verdicts.c.private)
        with self.engine.connect() as connection:
            return {row[0]: row[1] for row in connection.execute(query)}

    def prune(self, max_bytes: int) -> None:
        prune_oldest(self.engine, details, max_bytes)


def _this(repository: str, number: int) -> ColumnElement[bool]:
    return (verdicts.c.repository == repository) & (verdicts.c.number == number)


def _details_row(key: str, writeup: Writeup) -> dict[str, Any]:
    runs = tuple(replace(run, log=_shortened(run.log)) for run in writeup.runs)
    content = _compressed(replace(writeup, runs=runs))
    bundled_input = zlib.compress(writeup.bundle.input, level=1) if writeup.bundle else None
    size = len(content) + len(bundled_input or b"")
    return {"key": key, "content": content, "input": bundled_input, "size": size, "stored_at": datetime.now(UTC)}


def _compressed(writeup: Writeup) -> bytes:
    return zlib.compress(json.dumps(writeup.to_json()).encode())


def _shortened(log: str) -> str:
    """A long log without its middle. The error is at the start, and a crash's stack at the end."""
    if len(log) <= MAX_LOG_CHARACTERS:
        return log
    half = MAX_LOG_CHARACTERS // 2
    return f"{log[:half]}\n[{len(log) - 2 * half} characters left out]\n{log[-half:]}"


def lines_by_pull_request(engine: Engine, to_watch: bool) -> dict[int, list[tuple[str, int]]]:
    """The issues that have a line on each pull request. `to_watch` leaves out closed issues and merged ones."""
    memory = verdicts.c.memory
    has_a_line = memory["pull_requests", 0, "number"].as_integer().is_not(None)
    query = select(verdicts.c.repository, verdicts.c.number, memory["pull_requests"]).where(has_a_line)
    if to_watch:
        query = query.where(verdicts.c.state == "open")
    found: dict[int, list[tuple[str, int]]] = {}
    with engine.connect() as connection:
        for repository, number, checks in connection.execute(query):
            for check in checks:
                if not (to_watch and check.get("is_merged")):
                    found.setdefault(check["number"], []).append((repository, number))
    return found
