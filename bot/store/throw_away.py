"""What goes into the Action's throw-away database before a run, and what is kept of it afterwards."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Engine, select

from bot.store.database import upsert
from bot.store.full_text import purge_search_index
from bot.store.ledgers import WINDOW
from bot.store.tables import history, history_terms, marks, metadata, repositories, repository_names, spending

_KEPT = (history, history_terms, repositories, repository_names, marks)


def restore_spending(engine: Engine, repository: str, entries: Iterable[tuple[str, int]]) -> None:
    with engine.begin() as connection:
        for place, (login, moment) in enumerate(entries):
            row = {"task": f"earlier {place}", "login": login, "repository": repository}
            upsert(connection, spending, row | {"spent_at": datetime.fromtimestamp(moment, UTC)})


def spent(engine: Engine) -> list[tuple[str, int]]:
    """The login and Unix time of all that still counts against a quota, oldest first."""
    query = select(spending).where(spending.c.spent_at > datetime.now(UTC) - WINDOW).order_by(spending.c.spent_at)
    with engine.connect() as connection:
        return [(row.login, int(row.spent_at.timestamp())) for row in connection.execute(query)]


def is_sound(database: Path) -> bool:
    try:
        with closing(sqlite3.connect(database)) as connection:
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.Error:
        return False


def keep_history(engine: Engine, path: Path) -> None:
    """Empty all but the history, and write that to `path`. A kept verdict could be older than the comment's."""
    with engine.begin() as connection:
        for table in metadata.sorted_tables:
            if table not in _KEPT:
                connection.execute(table.delete())
        purge_search_index(connection)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)
    with engine.connect() as connection:
        connection.exec_driver_sql("VACUUM INTO ?", (str(partial),))
    partial.replace(path)
