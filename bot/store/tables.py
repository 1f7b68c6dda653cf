"""The tables that a triage needs. A change here needs a migration."""

from datetime import UTC, datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

metadata = MetaData()


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite forgets time zones, so this puts it back."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


history = Table(
    "history",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("repository", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("title", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("log", LargeBinary, nullable=False),
    Column("backend", Text),
    Column("fingerprint_version", Integer, nullable=False),
    Column("terms", Text, nullable=False),
    UniqueConstraint("repository", "number", name="history_issue"),
    Index("history_by_fingerprint_version", "fingerprint_version"),
)

# An inverted index. A term is hashed together with its repository, so that a look-up is one index range.
history_terms = Table(
    "history_terms",
    metadata,
    Column("term", BigInteger, primary_key=True, autoincrement=False),
    Column("history_id", Integer, primary_key=True, autoincrement=False),
    Index("history_terms_by_issue", "history_id"),
    sqlite_with_rowid=False,
)

repositories = Table(
    "history_repositories",
    metadata,
    Column("repository", Text, primary_key=True),
    Column("private", Boolean, nullable=False),
)

results = Table(
    "results",
    metadata,
    Column("key", Text, primary_key=True),
    Column("exit_code", Integer, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("size", Integer, nullable=False),
    Column("stored_at", Moment, nullable=False, index=True),
    Column("log", LargeBinary, nullable=False),
    Column("issue", Text, index=True),  # its owner, as owner/name#12; empty for a local file, null if not known
)

downloads = Table(
    "downloads",
    metadata,
    Column("key", Text, primary_key=True),
    Column("size", Integer, nullable=False),
    Column("stored_at", Moment, nullable=False, index=True),
    Column("content", LargeBinary, nullable=False),
    Column("issue", Text, index=True),  # as in `results`
)
