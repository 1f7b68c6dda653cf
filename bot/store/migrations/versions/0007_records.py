"""Each verdict as one record, in the place of its brief and its details."""

import json
import zlib

import sqlalchemy as sa
from alembic import op

from bot.store.upgrade import memory_without_record, record_from_row

revision = "0007"
down_revision = "0006"

BATCH = 100

verdicts = sa.table(
    "verdicts",
    *map(sa.column, ("repository", "number", "status", "compiler", "component", "signature", "fingerprint")),
    sa.column("posted", sa.Boolean),
    sa.column("has_reproducer", sa.Boolean),
    sa.column("memory", sa.JSON),
    sa.column("record", sa.JSON),
)
details = sa.table("verdict_details", *map(sa.column, ("key", "size", "content", "input")))


def upgrade() -> None:
    # In plain SQL, since Alembic would copy the table on SQLite, and lose its triggers.
    op.execute("ALTER TABLE verdicts RENAME COLUMN brief TO record")
    order = verdicts.c.repository, verdicts.c.number
    query = first = sa.select(verdicts).order_by(*order).limit(BATCH)
    while rows := op.get_bind().execute(query).mappings().all():
        for row in rows:
            _upgrade_row(row)
        query = first.where(sa.tuple_(*order) > (rows[-1]["repository"], rows[-1]["number"]))


def _upgrade_row(row: sa.RowMapping) -> None:
    connection = op.get_bind()
    key = f"{row['repository']}#{row['number']}"
    input_size = sa.func.coalesce(sa.func.length(details.c.input), 0).label("input_size")
    stored = connection.execute(sa.select(details.c.content, input_size).filter_by(key=key)).first()
    old_details = json.loads(zlib.decompress(stored.content)) if stored else None
    old_row = dict(row) | {"brief": row["record"]}

    record = record_from_row(old_row, old_details, has_input=bool(stored and stored.input_size))
    this_verdict = sa.update(verdicts).filter_by(repository=row["repository"], number=row["number"])
    connection.execute(this_verdict.values(record=record.to_json(), memory=memory_without_record(row["memory"])))
    if stored and record.writeup:
        content = zlib.compress(json.dumps(record.writeup.to_json()).encode())
        size = len(content) + stored.input_size
        connection.execute(sa.update(details).filter_by(key=key).values(content=content, size=size))
