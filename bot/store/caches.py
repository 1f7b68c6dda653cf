"""What need not be done twice: finished runs, and copies of what issues link to."""

import hashlib
import uuid
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Engine, delete, select, update

from bot.store.database import prune_oldest, upsert
from bot.store.marks import Marks
from bot.store.tables import downloads, results


@dataclass(frozen=True)
class StoredResult:
    """How one finished process ended."""

    exit_code: int
    seconds: float
    log: str

    def timed_out(self, limit: float) -> bool:
        """Whether it was stopped at this time limit, in seconds."""
        return self.seconds >= limit and self.exit_code != 0


@dataclass(frozen=True)
class ResultCache:
    """The results of finished runs, by a key that covers the build, the command and the input."""

    engine: Engine
    issue: str = ""  # that on whose behalf it is used, with which its rows are erased

    def get(self, key: str) -> StoredResult | None:
        with self.engine.connect() as connection:
            row = connection.execute(select(results).where(results.c.key == key)).first()
        if row and self.issue and not row.issue:
            with self.engine.begin() as connection:
                connection.execute(update(results).filter_by(key=key).values(issue=self.issue))
        return StoredResult(row.exit_code, row.seconds, zlib.decompress(row.log).decode()) if row else None

    def put(self, key: str, result: StoredResult) -> None:
        log = zlib.compress(result.log.encode())
        row = {"exit_code": result.exit_code, "seconds": result.seconds, "log": log, "size": len(log) + len(key)}
        with self.engine.begin() as connection:
            upsert(connection, results, row | {"key": key, "issue": self.issue, "stored_at": datetime.now(UTC)})

    def edition(self, build: str) -> tuple[str, ...]:
        """What the keys of a build's results must be made with. Nothing, until they have been dropped."""
        edition = Marks(self.engine).results_edition(build).get()
        return (edition,) if edition else ()

    def drop(self, build: str) -> tuple[str, ...]:
        """Invalidate a build's results, and return its new edition. The old rows are pruned in their turn."""
        Marks(self.engine).results_edition(build).set(uuid.uuid4().hex)
        return self.edition(build)

    def prune(self, max_bytes: int) -> None:
        prune_oldest(self.engine, results, max_bytes)


@dataclass(frozen=True)
class Downloads:
    """Copies of the files that issues link to, by address."""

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

    def forget(self, url: str) -> None:
        with self.engine.begin() as connection:
            connection.execute(delete(downloads).filter_by(key=key_of(url)))

    def prune(self, max_bytes: int) -> None:
        prune_oldest(self.engine, downloads, max_bytes)


def key_of(url: str) -> str:
    return hashlib.sha256(url.encode()).hexdigest()
