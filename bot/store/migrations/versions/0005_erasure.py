"""An owner for all that is stored from an issue, which issues list which, and repositories' ids."""

import json
import zlib

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

BATCH = 200


def upgrade() -> None:
    for table in ("results", "downloads", "withheld_writes"):
        op.add_column(table, sa.Column("issue", sa.Text))
        op.create_index(f"ix_{table}_issue", table, ["issue"])
    op.create_table(
        "excerpts",
        sa.Column("repository", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("marks", sa.JSON),
        sa.Column("erased_at", sa.Double),
    )
    mentions = op.create_table(
        "mentions",
        sa.Column("repository", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("listed_repository", sa.Text, primary_key=True),
        sa.Column("listed_number", sa.Integer, primary_key=True, autoincrement=False),
    )
    op.create_index("mentions_by_listed", "mentions", ["listed_repository", "listed_number"])
    op.create_table(
        "repository_names",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("id", sa.BigInteger, nullable=False, index=True),
        sa.Column("is_current", sa.Boolean, nullable=False),
    )
    _fill(mentions)


def _fill(mentions: sa.Table) -> None:
    connection, last = op.get_bind(), ""
    some = sa.text(f"SELECT key, content FROM verdict_details WHERE key > :last ORDER BY key LIMIT {BATCH}")
    while rows := connection.execute(some, {"last": last}).all():
        for key, content in rows:
            repository, _, number = key.rpartition("#")
            related = json.loads(zlib.decompress(content)).get("result", {}).get("related", ())
            for listed in {(other.get("repository") or repository, other["number"]) for other in related}:
                connection.execute(mentions.insert().values((repository, int(number), *listed)))
        last = rows[-1].key
