"""Verdicts, sweeps, quotas, dry runs, workers and marks."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    _verdicts()
    _sweeps()
    _bookkeeping()


def _verdicts() -> None:
    op.create_table(
        "verdicts",
        sa.Column("repository", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("closed_as_fixed_at", MOMENT),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("posted", sa.Boolean, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("component", sa.Text),
        sa.Column("signature", sa.Text),
        sa.Column("fingerprint", sa.Text),
        sa.Column("compiler", sa.Text),
        sa.Column("has_reproducer", sa.Boolean, nullable=False),
        sa.Column("opened_at", MOMENT),
        sa.Column("triaged_at", MOMENT, nullable=False),
        sa.Column("checked_at", MOMENT, nullable=False),
        sa.Column("previous_status", sa.Text),
        sa.Column("changed_by", sa.Text),
        sa.Column("memory", sa.JSON, nullable=False),
    )
    op.create_index("verdicts_by_time", "verdicts", ["triaged_at"])
    for column in ("status", "component", "signature", "fingerprint"):
        op.create_index(f"verdicts_by_{column}", "verdicts", [column, "triaged_at"])
    op.create_index("verdicts_by_nightly", "verdicts", ["changed_by"])
    op.create_table(
        "verdict_details",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("stored_at", MOMENT, nullable=False, index=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Column("input", sa.LargeBinary),
    )


def _sweeps() -> None:
    op.create_table(
        "sweeps",
        sa.Column("compiler", sa.Text, primary_key=True),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("started_at", MOMENT, nullable=False),
    )
    op.create_table(
        "sweep_checks",
        sa.Column("compiler", sa.Text, primary_key=True),
        sa.Column("repository", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("before", sa.Text, nullable=False),
        sa.Column("after", sa.Text, nullable=False),
    )


def _bookkeeping() -> None:
    op.create_table(
        "spending",
        sa.Column("task", sa.Text, primary_key=True),
        sa.Column("login", sa.Text, nullable=False),
        sa.Column("repository", sa.Text, nullable=False),
        sa.Column("spent_at", MOMENT, nullable=False),
    )
    op.create_index("spending_by_login", "spending", ["login", "spent_at"])
    op.create_index("spending_by_repository", "spending", ["repository", "spent_at"])
    op.create_table(
        "withheld_writes",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("stored_at", MOMENT, nullable=False, index=True),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("seen_at", sa.Double, nullable=False),
    )
    op.create_table(
        "marks",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("number", sa.Double),
        sa.Column("text", sa.Text),
    )
