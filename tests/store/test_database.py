import importlib
import pkgutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

import bot.store
from bot.errors import TriageError
from bot.store.database import open_database
from bot.store.results import Results, StoredResult
from bot.store.tables import metadata


def test_the_migrations_give_the_schema_that_the_code_expects(engine):
    for module in pkgutil.iter_modules(bot.store.__path__):
        importlib.import_module(f"bot.store.{module.name}")
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_processes_that_start_together_migrate_once(settings):
    with ThreadPoolExecutor(4) as pool:
        engines = list(pool.map(open_database, [settings] * 4))
    assert [Results(engine).get("none") for engine in engines] == [None] * 4


def test_a_newer_schema_is_refused_and_left_alone(engine, settings):
    with engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(TriageError, match="newer iree-triage"):
        open_database(settings)


def test_pruning_keeps_the_newest_that_fit(engine):
    results = Results(engine)
    for key in "abc":
        results.put(key, StoredResult(1, 0.5, "log"))
    results.prune(25)
    assert [results.get(key) for key in "abc"] == [None, StoredResult(1, 0.5, "log"), StoredResult(1, 0.5, "log")]
