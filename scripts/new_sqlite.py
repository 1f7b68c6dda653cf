"""Regenerate bot/store/migrations/new_sqlite.sql, which is what the migrations make of an empty SQLite database.

python scripts/new_sqlite.py
"""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bot.settings import Settings
from bot.store.database import NEW_SQLITE, open_database

HEADER = "-- Generated from the migrations by scripts/new_sqlite.py.\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "empty.sqlite")
        path.touch()  # a file that exists goes through the migrations
        open_database(Settings(database_url=f"sqlite:///{path}")).dispose()
        with closing(sqlite3.connect(path)) as connection:
            NEW_SQLITE.write_text(HEADER + "".join(f"{statement}\n" for statement in connection.iterdump()))


if __name__ == "__main__":
    main()
