"""The tables of a bot that stays on. A change here needs a migration."""

from itertools import combinations

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text, text

from bot.store.tables import Moment, metadata

# Each way in which the dashboard lists issues has an index.
_FACETS = ("status", "component", "signature")
_FILTERS = [("fingerprint",), *(columns for count in range(4) for columns in combinations(_FACETS, count))]
_CHANGED = text('"before" != "after"')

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
    Column("memory", JSON, nullable=False),
    Column("words", Text, nullable=False, server_default=""),  # for the full-text index, which `search` describes
    Column("brief", JSON),
    Column("status_since", Moment),
    Index("verdicts_by_number", "number"),
    Index("verdicts_by_repository", "repository", "state", "status", "private"),
    Index("verdicts_by_time", "triaged_at"),
    Index("verdicts_by_status", "status", "triaged_at"),
    Index("verdicts_by_visibility", "private", "triaged_at"),
    *(Index("_".join(("verdicts_by_state", *by)), "private", "state", *by, "triaged_at") for by in _FILTERS),
    Index("verdicts_by_nightly", "changed_by"),
)

# The bulky part of a verdict, apart so that lists stay quick and that it can be pruned.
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
)

sweep_checks = Table(
    "sweep_checks",
    metadata,
    Column("compiler", Text, primary_key=True),
    Column("repository", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("before", Text, nullable=False),
    Column("after", Text, nullable=False),
    Column("compared_with", Text),
    Index("sweep_changes", "compiler", "repository", "number", sqlite_where=_CHANGED, postgresql_where=_CHANGED),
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
