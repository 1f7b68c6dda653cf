"""Every indexed issue, found again by the terms that describe it, and which issues list which as related."""

import hashlib
import zlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from sqlalchemy import CompoundSelect, Engine, Row, bindparam, delete, insert, select, union_all

from bot.store.database import dialect_insert, upsert
from bot.store.tables import history, history_terms, mentions, repositories

# A look-up reads at most this many issues a term, the newest, so its cost does not grow with the history.
ISSUES_PER_TERM = 60
_TERMS_PER_QUERY = 16


@dataclass(frozen=True)
class Entry:
    """One issue in the history."""

    repository: str
    number: int
    title: str
    state: str
    log: str  # the raw error, from which the terms can be made again
    backend: str | None
    fingerprint_version: int
    terms: frozenset[str]


@dataclass(frozen=True)
class History:
    """The index of all known issues, in which related ones are looked for."""

    engine: Engine

    def record(self, entries: Iterable[Entry], private: bool | None = None) -> None:
        """Add or replace entries. `private` is None where the repository's visibility is already recorded."""
        with self.engine.begin() as connection:
            seen = set()
            for entry in entries:
                row = vars(entry) | {"log": zlib.compress(entry.log.encode()), "terms": "\n".join(sorted(entry.terms))}
                statement = dialect_insert(connection, history)
                statement = statement.on_conflict_do_update(
                    index_elements=["repository", "number"], set_={name: statement.excluded[name] for name in row}
                )
                entry_id = connection.scalar(statement.returning(history.c.id), row)
                connection.execute(delete(history_terms).where(history_terms.c.history_id == entry_id))
                if keys := {_key(entry.repository, term) for term in entry.terms}:
                    connection.execute(insert(history_terms), [{"term": key, "history_id": entry_id} for key in keys])
                seen.add(entry.repository)
            if private is None:
                return
            for repository in seen:
                upsert(connection, repositories, {"repository": repository, "private": private})

    def forget(self, repository: str, number: int) -> None:
        this = (history.c.repository == repository.lower()) & (history.c.number == number)
        with self.engine.begin() as connection:
            connection.execute(
                delete(history_terms).where(history_terms.c.history_id.in_(select(history.c.id).where(this)))
            )
            connection.execute(delete(history).where(this))

    def rename(self, old: str, new: str) -> None:
        """Move a repository's entries to its new name. Terms are hashed with the name, so each is recorded anew."""
        with self.engine.connect() as connection:
            private = connection.scalar(select(repositories.c.private).filter_by(repository=old))
            entries = [_entry(row) for row in connection.execute(select(history).filter_by(repository=old))]
        moved = self.numbers(new)
        self.record((replace(entry, repository=new) for entry in entries if entry.number not in moved), private)
        self.forget_repository(old)

    def forget_repository(self, repository: str) -> None:
        its_entries = select(history.c.id).filter_by(repository=repository)
        with self.engine.begin() as connection:
            connection.execute(delete(history_terms).where(history_terms.c.history_id.in_(its_entries)))
            for table in (history, repositories):
                connection.execute(delete(table).filter_by(repository=repository))

    def numbers(self, repository: str) -> set[int]:
        with self.engine.connect() as connection:
            return set(connection.scalars(select(history.c.number).filter_by(repository=repository)))

    def title(self, repository: str, number: int) -> str | None:
        query = select(history.c.title).filter_by(repository=repository, number=number)
        with self.engine.connect() as connection:
            title: str | None = connection.scalar(query)
        return title

    def public_repositories(self) -> list[str]:
        with self.engine.connect() as connection:
            return list(connection.scalars(select(repositories.c.repository).where(~repositories.c.private)))

    def holders(self, searched: Collection[str], terms: Collection[str]) -> dict[str, list[int]]:
        """For each term, the ids of the entries in the searched repositories that have it."""
        wanted = {_key(repository, term): term for repository in searched for term in terms}
        keys, found = list(wanted), {term: list[int]() for term in terms}
        with self.engine.connect() as connection:
            for start in range(0, len(keys), _TERMS_PER_QUERY):
                batch = keys[start : start + _TERMS_PER_QUERY]
                values = {f"term{index}": key for index, key in enumerate(batch)}
                for row in connection.execute(_holders_query(len(batch)), values):
                    found[wanted[row.term]].append(row.history_id)
        return found

    def entries(self, ids: Sequence[int]) -> list[Entry]:
        with self.engine.connect() as connection:
            return [_entry(row) for row in connection.execute(select(history).where(history.c.id.in_(ids)))]

    def older_than(self, fingerprint_version: int, limit: int) -> list[Entry]:
        query = select(history).where(history.c.fingerprint_version < fingerprint_version).limit(limit)
        with self.engine.connect() as connection:
            return [_entry(row) for row in connection.execute(query)]


@cache
def _holders_query(count: int) -> CompoundSelect[Any]:
    newest = select(history_terms).order_by(history_terms.c.history_id.desc()).limit(ISSUES_PER_TERM)
    ranges = (newest.where(history_terms.c.term == bindparam(f"term{index}")).subquery() for index in range(count))
    return union_all(*(select(term_range) for term_range in ranges))


def _key(repository: str, term: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{repository}\n{term}".encode(), digest_size=8).digest(), signed=True)


def _entry(row: Row[Any]) -> Entry:
    log, terms = zlib.decompress(row.log).decode(), frozenset(row.terms.splitlines())
    return Entry(row.repository, row.number, row.title, row.state, log, row.backend, row.fingerprint_version, terms)


@dataclass(frozen=True)
class Mentions:
    """Which issues list which others as related."""

    engine: Engine

    def record(self, repository: str, number: int, listed: Iterable[tuple[str, int]]) -> None:
        """Replace what an issue lists."""
        with self.engine.begin() as connection:
            connection.execute(delete(mentions).filter_by(repository=repository, number=number))
            for other in set(listed):
                connection.execute(insert(mentions).values((repository, number, *other)))

    def of_issue(self, repository: str, number: int) -> list[tuple[str, int]]:
        """The issues that list this one."""
        query = select(mentions.c.repository, mentions.c.number)
        with self.engine.connect() as connection:
            rows = connection.execute(query.filter_by(listed_repository=repository, listed_number=number))
            return [(row.repository, row.number) for row in rows]

    def from_outside(self, repository: str) -> list[tuple[str, int]]:
        """The issues of other repositories that list one of this repository's."""
        query = select(mentions.c.repository, mentions.c.number).filter_by(listed_repository=repository).distinct()
        with self.engine.connect() as connection:
            rows = connection.execute(query.where(mentions.c.repository != repository))
            return [(row.repository, row.number) for row in rows]
