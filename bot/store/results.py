"""Finished compiler runs, by a key made of the input, the flags and the compiler."""

import zlib
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Engine, select

from bot.store.database import prune_oldest, upsert
from bot.store.tables import results


@dataclass(frozen=True)
class StoredResult:
    exit_code: int
    seconds: float
    log: str


@dataclass(frozen=True)
class Results:
    engine: Engine

    def get(self, key: str) -> StoredResult | None:
        with self.engine.connect() as connection:
            row = connection.execute(select(results).where(results.c.key == key)).first()
        return StoredResult(row.exit_code, row.seconds, zlib.decompress(row.log).decode()) if row else None

    def put(self, key: str, result: StoredResult) -> None:
        log = zlib.compress(result.log.encode())
        row = {"exit_code": result.exit_code, "seconds": result.seconds, "log": log, "size": len(log) + len(key)}
        with self.engine.begin() as connection:
            upsert(connection, results, row | {"key": key, "stored_at": datetime.now(UTC)})

    def prune(self, max_bytes: int) -> None:
        prune_oldest(self.engine, results, max_bytes)
