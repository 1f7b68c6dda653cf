import importlib
import pkgutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

import bot.store
from bot.errors import TriageError
from bot.settings import Settings
from bot.store.caches import ResultCache, StoredResult
from bot.store.database import open_database
from bot.store.tables import metadata
from tests.support.postgres import DATABASES, empty_database


def test_the_migrations_give_the_schema_that_the_code_expects(engine):
    for module in pkgutil.iter_modules(bot.store.__path__):
        importlib.import_module(f"bot.store.{module.name}")
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_new_sqlite_file_is_what_the_migrations_make(tmp_path):
    def statements(path):
        with closing(sqlite3.connect(path)) as connection:
            return connection.execute("PRAGMA journal_mode").fetchall(), list(connection.iterdump())

    migrated, new = tmp_path / "migrated.sqlite", tmp_path / "new.sqlite"
    migrated.touch()
    for path in migrated, new:
        open_database(Settings(database_url=f"sqlite:///{path}")).dispose()
    assert statements(new) == statements(migrated), "run scripts/new_sqlite.py"


@pytest.mark.parametrize("exists", [False, True])
def test_processes_that_start_together_migrate_once(settings, exists):
    if exists:
        settings.triage_data_dir.mkdir(parents=True, exist_ok=True)
        (settings.triage_data_dir / "triage.sqlite").touch()
    with ThreadPoolExecutor(4) as pool:
        engines = list(pool.map(open_database, [settings] * 4))
    assert [ResultCache(engine).get("none") for engine in engines] == [None] * 4


def test_a_newer_schema_is_refused_and_left_alone(engine, settings):
    with engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(TriageError, match="newer iree-triage"):
        open_database(settings)


@pytest.mark.parametrize("kind", DATABASES)
def test_pruning_keeps_the_newest_that_fit(kind):
    with empty_database(kind) as selecting:
        engine = open_database(Settings(database_url=selecting.get("DATABASE_URL")))
        results, result = ResultCache(engine), StoredResult(1, 0.5, "log")
        for key in "abc":
            results.put(key, result)
        results.prune(2**40)
        results.prune(25)
        assert [results.get(key) for key in "abc"] == [None, result, result]
        engine.dispose()
