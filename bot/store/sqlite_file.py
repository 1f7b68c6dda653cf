"""SQLite goes on writing to a file that was deleted or replaced, and says that all is well. This notices."""

import fcntl
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Engine, event
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps out any other process that is creating or migrating the database."""
    with Path(f"{path}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def create(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(path):
        if not path.exists():
            # Those of a deleted database may still be in use, and would spoil the new one.
            for suffix in ("-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            path.touch(0o644)


def follow(engine: Engine, path: Path) -> None:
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
