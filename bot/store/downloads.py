"""Copies of what issues link to, since links die."""

import hashlib
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Engine, select, update

from bot.store.database import prune_oldest, upsert
from bot.store.tables import downloads


@dataclass(frozen=True)
class Downloads:
    engine: Engine
    issue: str = ""  # that on whose behalf it is used, with which its rows are erased

    def get(self, url: str) -> bytes | None:
        this = downloads.c.key == key_of(url)
        with self.engine.begin() as connection:
            # What a sweep still reads is the last to be pruned.
            connection.execute(update(downloads).where(this).values(stored_at=datetime.now(UTC)))
            if self.issue:
                is_unowned = downloads.c.issue.is_(None) | (downloads.c.issue == "")
                connection.execute(update(downloads).where(this, is_unowned).values(issue=self.issue))
            content = connection.scalar(select(downloads.c.content).where(this))
        return None if content is None else zlib.decompress(content)

    def put(self, url: str, content: bytes) -> None:
        packed = zlib.compress(content, level=1)
        row = {"key": key_of(url), "size": len(packed), "stored_at": datetime.now(UTC), "content": packed}
        with self.engine.begin() as connection:
            upsert(connection, downloads, row | {"issue": self.issue})

    def prune(self, max_bytes: int) -> None:
        prune_oldest(self.engine, downloads, max_bytes)


def key_of(url: str) -> str:
    return hashlib.sha256(url.encode()).hexdigest()
