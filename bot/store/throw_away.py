"""What goes into the Action's throw-away database before a run, and what is kept of it afterwards."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Engine

from bot.store.full_text import purge_search_index
from bot.store.tables import history, history_terms, marks, metadata, repositories, repository_names

_KEPT = (history, history_terms, repositories, repository_names, marks)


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
