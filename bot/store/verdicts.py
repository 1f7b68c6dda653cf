"""Each issue's latest verdict."""

import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import Field, TypeAdapter
from sqlalchemy import ColumnElement, Engine, func, select, update

from bot.store.database import prune_oldest, upsert
from bot.store.tables import details, verdicts

UnixTime = Annotated[int, Field(ge=0, lt=2**33)]

MAX_LOG_CHARACTERS = 64_000
MAX_INPUT_BYTES = 8 * 1024 * 1024
MAX_EXTRA_BYTES = 1024 * 1024
MAX_FINGERPRINT = 500  # PostgreSQL refuses a long value in an index


@dataclass(frozen=True)
class Brief:
    """It outlives a deploy: give a new field a default, and never rename one."""

    has_comment: bool = True  # false where the bot kept silent
    is_partly_fixed: bool = False
    is_regression: bool = False
    # Each of these names a build, and is empty where it is not known.
    failed_on: str = ""  # the newest seen to fail, of an issue that is fixed
    fixed_in: str = ""  # by bisection
    compiled_on: str = ""  # the newest seen to compile, of an issue that fails
    broken_in: str = ""  # by bisection
    is_blurred: bool = False  # builds just before the one that the bisection names could not be run
    commit: str = ""  # the one that was measured to make the change
    owners: tuple[str, ...] = ()
    confirmed_by: str | None = None
    asked_at: UnixTime = 0  # when the reporter was asked to confirm the fix
    is_answered: bool = False

    def to_json(self) -> dict[str, Any]:
        return dict(_ADAPTER.dump_python(self, mode="json"))

    @staticmethod
    def from_json(record: dict[str, Any] | None) -> "Brief":
        return _ADAPTER.validate_python(record or {})


@dataclass(frozen=True)
class RowCopy:
    """What the weekly report needs of a verdict's row. The Action keeps no rows, so this goes into the comment."""

    brief: Brief
    fingerprint: str | None
    signature: str | None
    since: UnixTime  # from when the status has stood


_ADAPTER = TypeAdapter(Brief)


@dataclass(frozen=True)
class VerdictRow:
    """A row of `verdicts`, which explains the columns."""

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
    words: str = ""
    brief: dict[str, Any] | None = None
    status_since: datetime | None = None


@dataclass(frozen=True)
class Details:
    result: dict[str, Any]  # as `run --json` prints it
    logs: list[str]  # one for each of result["runs"]
    failure_log: str  # of the failure that the issue is indexed by
    backend: str
    findings: str  # as Findings.to_json gives them
    command: list[str]  # of the leading case, as it ran on `compiler`
    input_name: str | None
    input: bytes | None  # None where there is none, or it is over MAX_INPUT_BYTES
    compiler: str = ""  # the target, or for a fixed issue the release that failed
    extras: dict[str, str] = field(default_factory=dict)  # the files that the flags name, in base64
    evidence: dict[str, Any] | None = None  # what the verdict was decided on
    synopsis: dict[str, Any] | None = None  # what the comment says, as values; the first release stored none
    run_command: list[str] = field(default_factory=list)  # of the module that `command` makes, where that was run


@dataclass(frozen=True)
class Verdicts:
    engine: Engine

    def get(self, repository: str, number: int) -> VerdictRow | None:
        with self.engine.connect() as connection:
            row = connection.execute(select(verdicts).where(_this(repository, number))).first()
        return VerdictRow(**row._asdict()) if row else None

    def details(self, repository: str, number: int, with_input: bool = True) -> Details | None:
        """None once they have been pruned."""
        columns = [details.c.content, details.c.input] if with_input else [details.c.content]
        with self.engine.connect() as connection:
            row = connection.execute(select(*columns).where(details.c.key == f"{repository}#{number}")).first()
        if row is None:
            return None
        content = zlib.decompress(row.input) if with_input and row.input else None
        return Details(**json.loads(zlib.decompress(row.content)), input=content)

    def save(self, verdict: VerdictRow, bulk: Details) -> None:
        fields = vars(bulk) | {"logs": [_capped(log) for log in bulk.logs]}
        del fields["input"]
        content = zlib.compress(json.dumps(fields).encode())
        packed = zlib.compress(bulk.input, level=1) if bulk.input and len(bulk.input) <= MAX_INPUT_BYTES else None
        row = {"content": content, "input": packed, "size": len(content) + len(packed or b"")}
        with self.engine.begin() as connection:
            upsert(connection, verdicts, _row(verdict))
            key = f"{verdict.repository}#{verdict.number}"
            upsert(connection, details, row | {"key": key, "stored_at": datetime.now(UTC)})

    def put(self, verdict: VerdictRow) -> None:
        """Without details."""
        with self.engine.begin() as connection:
            upsert(connection, verdicts, _row(verdict))

    def update(self, repository: str, number: int, **columns: object) -> None:
        with self.engine.begin() as connection:
            connection.execute(update(verdicts).where(_this(repository, number)).values(columns))

    def repositories(self) -> list[str]:
        with self.engine.connect() as connection:
            return list(connection.scalars(select(verdicts.c.repository).distinct()))

    def worth_sweeping(self, closed_since: datetime) -> list[tuple[str, int]]:
        alive = (verdicts.c.state == "open") | (verdicts.c.closed_as_fixed_at >= closed_since)
        query = select(verdicts.c.repository, verdicts.c.number).where(verdicts.c.posted, verdicts.c.has_reproducer)
        with self.engine.connect() as connection:
            return [(repository, number) for repository, number in connection.execute(query.where(alive))]

    def judged_before(self, rules: int) -> set[tuple[str, int]]:
        """The issues whose verdict was given by rules older than those."""
        is_older = func.coalesce(verdicts.c.memory["rules"].as_integer(), 0) < rules
        with self.engine.connect() as connection:
            rows = connection.execute(select(verdicts.c.repository, verdicts.c.number).where(is_older))
            return {(repository, number) for repository, number in rows}

    def migrate_fingerprints(self, current: str, migrated: Callable[[str, str], str]) -> None:
        """`migrated` is given each fingerprint that does not start with `current`, and its failure's log."""
        columns = verdicts.c.repository, verdicts.c.number, verdicts.c.fingerprint
        with self.engine.connect() as connection:
            rows = connection.execute(select(*columns).where(~verdicts.c.fingerprint.startswith(current))).all()
        for repository, number, stored in rows:
            bulk = self.details(repository, number, with_input=False)
            new = migrated(stored, bulk.failure_log if bulk else "")[:MAX_FINGERPRINT]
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


def _row(verdict: VerdictRow) -> dict[str, Any]:
    return vars(verdict) | {"fingerprint": verdict.fingerprint and verdict.fingerprint[:MAX_FINGERPRINT]}


def _capped(log: str) -> str:
    """The error is at the start of a log and a crash's stack at its end."""
    half = MAX_LOG_CHARACTERS // 2
    return log if len(log) <= 2 * half else f"{log[:half]}\n[{len(log) - 2 * half} characters left out]\n{log[-half:]}"


def lines_by_pull_request(engine: Engine, to_watch: bool) -> dict[int, list[tuple[str, int]]]:
    """Each issue's repository and number. `to_watch` leaves out closed issues and merged pull requests."""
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
