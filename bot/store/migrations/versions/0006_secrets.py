"""Blanks the secrets in what was stored before they were blanked on reading."""

import zlib
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from bot.secrets import file_without_secrets, without_secrets

revision = "0006"
down_revision = "0005"

BATCH = 20  # a download may be large

# For each table, its key and the columns that hold an issue's text, plain or compressed.
COLUMNS = {
    "verdicts": (("repository", "number"), ("title", "words", "fingerprint")),
    "verdict_details": (("key",), ("content", "input")),
    "history": (("id",), ("title", "log", "terms")),
    "results": (("key",), ("log",)),
    "withheld_writes": (("key",), ("text",)),
}


def upgrade() -> None:
    connection = op.get_bind()
    for name, (keys, columns) in COLUMNS.items():
        table = sa.table(name, *map(sa.column, (*keys, *columns)))
        for row in _rows(table, keys):
            changes = {column: blanked for column in columns if (blanked := _blanked(row[column])) is not None}
            if changes:
                connection.execute(sa.update(table).filter_by(**{key: row[key] for key in keys}).values(changes))
    # A download may be an archive, which blanking would break. It is fetched again.
    downloads = sa.table("downloads", sa.column("key"), sa.column("content"))
    for row in _rows(downloads, ("key",)):
        if _blanked(row["content"]) is not None:
            connection.execute(sa.delete(downloads).filter_by(key=row["key"]))


def _rows(table: sa.TableClause, keys: tuple[str, ...]) -> Iterator[sa.RowMapping]:
    order = [table.c[key] for key in keys]
    query = first = sa.select(table).order_by(*order).limit(BATCH)
    while rows := op.get_bind().execute(query).mappings().all():
        yield from rows
        query = first.where(sa.tuple_(*order) > tuple(rows[-1][key] for key in keys))


def _blanked(value: Any) -> str | bytes | None:
    """None where the value holds no secret."""
    if not value:
        return None
    if isinstance(value, str):
        return text if (text := without_secrets(value)) != value else None
    content = zlib.decompress(value)
    return zlib.compress(blanked) if (blanked := file_without_secrets(content)) != content else None
