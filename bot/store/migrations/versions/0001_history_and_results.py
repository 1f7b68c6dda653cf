"""The history of issues, cached results and stored downloads."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "history",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("repository", sa.Text, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("log", sa.LargeBinary, nullable=False),
        sa.Column("backend", sa.Text),
        sa.Column("fingerprint_version", sa.Integer, nullable=False),
        sa.Column("terms", sa.Text, nullable=False),
        sa.UniqueConstraint("repository", "number", name="history_issue"),
    )
    op.create_index("history_by_fingerprint_version", "history", ["fingerprint_version"])
    op.create_table(
        "history_terms",
        sa.Column("term", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("history_id", sa.Integer, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    op.create_index("history_terms_by_issue", "history_terms", ["history_id"])
    op.create_table(
        "history_repositories",
        sa.Column("repository", sa.Text, primary_key=True),
        sa.Column("private", sa.Boolean, nullable=False),
    )
    op.create_table(
        "results",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("exit_code", sa.Integer, nullable=False),
        sa.Column("seconds", sa.Float, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("stored_at", sa.DateTime(timezone=True), nullable=False, index=True),
        sa.Column("log", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "downloads",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("stored_at", sa.DateTime(timezone=True), nullable=False, index=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
