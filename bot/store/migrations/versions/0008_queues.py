"""What people did to an issue, how far a sweep reached, and no full-text index, as it cannot find part of a word."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("verdicts", sa.Column("chosen_queue", sa.Text))
    op.add_column("verdicts", sa.Column("is_stopped", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("verdicts", sa.Column("is_assigned", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("sweeps", sa.Column("issues", sa.Integer))
    op.add_column("sweeps", sa.Column("public_issues", sa.Integer))
    relabelled = sa.text("chosen_queue IS NOT NULL")
    op.create_index(
        "verdicts_relabelled", "verdicts", ["chosen_queue"], sqlite_where=relabelled, postgresql_where=relabelled
    )
    op.create_index(
        "verdicts_unposted",
        "verdicts",
        ["posted"],
        sqlite_where=sa.text("posted = 0"),
        postgresql_where=sa.text("NOT posted"),
    )
    if op.get_bind().dialect.name == "sqlite":
        for event in ("insert", "update", "delete"):
            op.execute(f"DROP TRIGGER search_{event}")
        op.execute("DROP TABLE verdict_search")
    else:
        op.execute("ALTER TABLE verdicts DROP COLUMN document")
        op.execute("DROP TEXT SEARCH CONFIGURATION verdict_words")
        op.execute("DROP TEXT SEARCH DICTIONARY verdict_stems")
