"""Opening the database, and bringing its schema up to date."""

import fcntl
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from sqlalchemy import (
    BigInteger,
    Connection,
    Engine,
    Table,
    cast,
    create_engine,
    delete,
    event,
    func,
    inspect,
    make_url,
    select,
    text,
)
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, DBAPIError, DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry

from bot.errors import TriageError
from bot.settings import Settings

COMMAND_CONNECTIONS = 3
WEB_THREADS = 4
_BESIDE_THE_WORKERS_POOL = 2  # one for its heartbeat, and one on which DBOS listens

MIGRATIONS = Path(__file__).parent / "migrations"
NEW_SQLITE = MIGRATIONS / "new_sqlite.sql"
_MIGRATION_LOCK = 0x1EE7  # any number that no other program on the server locks


@dataclass(frozen=True)
class ConnectionShares:
    """How the database's connections are divided between the web processes and the worker."""

    web_processes: int
    web_pool: int  # of each of those
    worker_pool: int

    @classmethod
    def of(cls, settings: Settings) -> Self:
        if settings.database.startswith("sqlite"):
            return cls(settings.web_concurrency, WEB_THREADS, 2 * settings.triage_jobs + 8)
        room = settings.triage_db_connections - COMMAND_CONNECTIONS
        # A host may set WEB_CONCURRENCY by the machine's size, whatever the database allows.
        processes = min(settings.web_concurrency, room // 2)
        each = min(WEB_THREADS, room // 2 // processes)
        return cls(processes, each, room - processes * each - _BESIDE_THE_WORKERS_POOL)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Keeps out any other process that is creating or migrating the database."""
    with Path(f"{path}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _create_file(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with _locked(path):
        if not path.exists():
            # Those of a deleted database may still be in use, and would spoil the new one.
            for suffix in ("-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            path.touch(0o644)
            # Running the migrations would add half to the time of a small triage.
            with closing(sqlite3.connect(path, timeout=30)) as connection:
                connection.executescript(f"PRAGMA journal_mode=WAL; {NEW_SQLITE.read_text()}")


def _follow_file(engine: Engine, path: Path) -> None:
    """Have the engine use only the file that is now at `path`, and fail while there is none."""

    @event.listens_for(engine, "do_connect")
    def refuse_to_create(_: object, entry: ConnectionPoolEntry, *__: object) -> None:
        entry.info["file"] = _identity(path)
        if entry.info["file"] is None:
            raise sqlite3.OperationalError("the database's file is gone")

    @event.listens_for(engine, "checkout")
    def leave_a_lost_file(_: object, entry: ConnectionPoolEntry, *__: object) -> None:
        if entry.info["file"] != _identity(path):
            raise DisconnectionError


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino


def open_database(settings: Settings) -> Engine:
    """The database as a command uses it, with its schema brought up to date."""
    with explained():
        engine = _connect(settings.database, COMMAND_CONNECTIONS, {"sqlite": "PRAGMA synchronous=NORMAL"})
        if engine.name == "sqlite":
            _create_file(Path(str(engine.url.database)))
        _migrate(engine)
    return engine


def service_engine(settings: Settings, connections: int) -> Engine:
    """An engine on a database that is migrated. A job outlasts a power cut, and a frozen process loses its locks."""
    setup = {"sqlite": "PRAGMA synchronous=FULL", "postgresql": "SET idle_in_transaction_session_timeout = '60s'"}
    return _connect(settings.database, connections, setup)


@contextmanager
def explained() -> Iterator[None]:
    """Turns a failure to open the database into one line."""
    try:
        yield
    except (ArgumentError, ValueError):
        raise TriageError("DATABASE_URL must be a sqlite:// or postgresql:// URL") from None
    except (DBAPIError, sqlite3.Error, OSError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        raise TriageError(f"cannot open the database: {str(cause).splitlines()[0]}") from None


def upsert(connection: Connection, table: Table, values: Mapping[str, Any]) -> None:
    """Insert a row, or overwrite the given columns of the row with the same primary key."""
    statement = dialect_insert(connection, table).values(values)
    keys = [column.name for column in table.primary_key]
    changed = {name: statement.excluded[name] for name in values if name not in keys}
    if changed:
        connection.execute(statement.on_conflict_do_update(index_elements=keys, set_=changed))
    else:
        connection.execute(statement.on_conflict_do_nothing())


def dialect_insert(connection: Connection, table: Table) -> Any:
    """An INSERT that knows ON CONFLICT. The dialects are imported late, as each takes a while."""
    if connection.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def prune_oldest(engine: Engine, table: Table, max_bytes: int) -> None:
    """Keep the newest rows of a table with `key`, `size` and `stored_at` that fit in `max_bytes`."""
    total = func.sum(cast(table.c.size, BigInteger)).over(order_by=(table.c.stored_at.desc(), table.c.key))
    ranked = select(table.c.key, total.label("total")).subquery()
    with engine.begin() as connection:
        connection.execute(delete(table).where(table.c.key.in_(select(ranked.c.key).where(ranked.c.total > max_bytes))))


def _connect(address: str, connections: int, setup: Mapping[str, str]) -> Engine:
    """`setup` holds a statement to start each connection with, by the kind of database."""
    url = make_url(address)
    if url.get_backend_name() == "postgresql":
        # Without the last two, a server that vanished in the middle of a statement is awaited for a quarter of an hour.
        patience = {"connect_timeout": 5, "tcp_user_timeout": 20_000, "keepalives_idle": 10}
        engine = create_engine(url, pool_size=connections, max_overflow=0, pool_pre_ping=True, connect_args=patience)
        statements = []
    elif url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        # DBOS shares the engine, and counts on both IMMEDIATE and foreign keys.
        writing = {"timeout": 30, "isolation_level": "IMMEDIATE"}
        engine = create_engine(url, pool_size=connections, max_overflow=-1, connect_args=writing)
        _follow_file(engine, Path(str(url.database)))
        statements = ["PRAGMA foreign_keys=ON", "PRAGMA secure_delete=ON"]
    else:
        raise ValueError(url.get_backend_name())

    engine.hide_parameters = True  # or a logged error would quote issues

    @event.listens_for(engine, "connect")
    def configure(connection: DBAPIConnection, _: object) -> None:
        with closing(connection.cursor()) as cursor:
            for statement in filter(None, [*statements, setup.get(engine.name)]):
                cursor.execute(statement)
        connection.commit()

    return engine


def _migrate(engine: Engine) -> None:
    # Alembic is slow to import, so the newest revision is read from the file names.
    newest = max(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
    with engine.connect() as connection:
        versioned = inspect(connection).has_table("alembic_version")
        current = connection.scalar(text("SELECT version_num FROM alembic_version")) if versioned else None
    if current == newest:
        return
    if current and current > newest:
        raise TriageError(f"the database has schema {current}, from a newer iree-triage; this one knows {newest}")

    from alembic import command
    from alembic.config import Config

    with _sole_transaction(engine) as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


@contextmanager
def _sole_transaction(engine: Engine) -> Iterator[Connection]:
    """A transaction that waits for any other process that is migrating."""
    if engine.dialect.name == "postgresql":
        with engine.begin() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            yield connection
        return
    with _locked(Path(str(engine.url.database))), engine.begin() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        # The driver opens no transaction for DDL, and a killed migration would leave half a schema.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection
