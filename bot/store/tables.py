"""The tables. A change here needs a migration.

The condition of a partial index stands only in its migration. Here it would make each command import both dialects.
`audience` is "all", or "public" for the count without private repositories.
"""

from datetime import UTC, datetime
from itertools import combinations

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Double,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
)

metadata = MetaData()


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

# Each way in which the dashboard lists issues has an index.
_FACETS = ("status", "component", "signature")
_FILTERS = [("fingerprint",), *(columns for count in range(4) for columns in combinations(_FACETS, count))]

sweep_checks = Table(
    "sweep_checks",
    metadata,
    Column("compiler", Text, primary_key=True),
    Column("repository", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("before", Text, nullable=False),
    Column("after", Text, nullable=False),
    Column("compared_with", Text),
    Index("sweep_changes", "compiler", "repository", "number"),  # WHERE before != after
)

excerpts = Table(
    "excerpts",
    metadata,
    Column("repository", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("marks", JSON),
    Column("erased_at", Double),
)

mentions = Table(
    "mentions",
    metadata,
    Column("repository", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("listed_repository", Text, primary_key=True),
    Column("listed_number", Integer, primary_key=True, autoincrement=False),
    Index("mentions_by_listed", "listed_repository", "listed_number"),
)

repository_names = Table(
    "repository_names",
    metadata,
    Column("name", Text, primary_key=True),
    Column("id", BigInteger, nullable=False, index=True),  # GitHub's
    Column("is_current", Boolean, nullable=False),  # whether the repository's rows carry this name
)

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("host", Text, nullable=False),
    Column("started_at", Double, nullable=False),  # both by the database's clock, in seconds
    Column("seen_at", Double, nullable=False),
)

marks = Table(
    "marks",
    metadata,
    Column("name", Text, primary_key=True),
    Column("number", Double),
    Column("text", Text),
)

# An empty status, component or signature stands for any.
queue_tallies = Table(
    "queue_tallies",
    metadata,
    Column("audience", Text, primary_key=True),
    Column("status", Text, primary_key=True),
    Column("component", Text, primary_key=True),
    Column("signature", Text, primary_key=True),
    Column("issues", Integer, nullable=False),
)

fingerprint_tallies = Table(
    "fingerprint_tallies",
    metadata,
    Column("audience", Text, primary_key=True),
    Column("fingerprint", Text, primary_key=True),
    Column("issues", Integer, nullable=False),
    Index("fingerprint_tallies_by_size", "audience", "issues", "fingerprint"),
)


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite forgets time zones, so this puts it back."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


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

verdicts = Table(
    "verdicts",
    metadata,
    Column("repository", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("title", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("closed_as_fixed_at", Moment),
    Column("private", Boolean, nullable=False),
    Column("posted", Boolean, nullable=False),  # false where a backlog was only surveyed
    Column("status", Text, nullable=False),
    Column("component", Text),
    Column("signature", Text),
    Column("fingerprint", Text),
    Column("compiler", Text),
    Column("has_reproducer", Boolean, nullable=False),
    Column("opened_at", Moment),
    Column("triaged_at", Moment, nullable=False),  # a sweep that changes nothing leaves this alone
    Column("checked_at", Moment, nullable=False),
    Column("previous_status", Text),
    Column("changed_by", Text),  # the nightly that turned previous_status into status
    Column("memory", JSON, nullable=False),  # the `IssueState`
    Column("words", Text, nullable=False, server_default=""),  # what a search finds it by; see `full_text`
    Column("record", JSON),  # the `IssueRecord`; the columns from `status` to `has_reproducer` index it
    Column("status_since", Moment),
    Column("chosen_queue", Text),  # by a maintainer's label
    Column("is_stopped", Boolean, nullable=False, server_default=false()),
    Column("is_assigned", Boolean, nullable=False, server_default=false()),
    Index("verdicts_relabelled", "chosen_queue"),  # WHERE chosen_queue IS NOT NULL
    Index("verdicts_unposted", "posted"),  # WHERE NOT posted
    Index("verdicts_by_number", "number"),
    Index("verdicts_by_repository", "repository", "state", "status", "private"),
    Index("verdicts_by_time", "triaged_at"),
    Index("verdicts_by_status", "status", "triaged_at"),
    Index("verdicts_by_visibility", "private", "triaged_at"),
    *(Index("_".join(("verdicts_by_state", *by)), "private", "state", *by, "triaged_at") for by in _FILTERS),
    Index("verdicts_by_nightly", "changed_by"),
)

# The writeup of each record, apart so that lists stay quick and that it can be pruned.
details = Table(
    "verdict_details",
    metadata,
    Column("key", Text, primary_key=True),
    Column("size", Integer, nullable=False),
    Column("stored_at", Moment, nullable=False, index=True),
    Column("content", LargeBinary, nullable=False),
    Column("input", LargeBinary),
)

milestones = Table(
    "milestones",
    metadata,
    Column("repository", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("reached_at", Moment, nullable=False, index=True),
)

sweeps = Table(
    "sweeps",
    metadata,
    Column("compiler", Text, primary_key=True),
    Column("state", Text, nullable=False),
    Column("started_at", Moment, nullable=False),
    Column("issues", Integer),
    Column("public_issues", Integer),
)

spending = Table(
    "spending",
    metadata,
    Column("task", Text, primary_key=True),
    Column("login", Text, nullable=False),
    Column("repository", Text, nullable=False),
    Column("spent_at", Moment, nullable=False),
    Index("spending_by_login", "login", "spent_at"),
    Index("spending_by_repository", "repository", "spent_at"),
)

withheld = Table(
    "withheld_writes",
    metadata,
    Column("key", Text, primary_key=True),
    Column("size", Integer, nullable=False),
    Column("stored_at", Moment, nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("issue", Text, index=True),
)
