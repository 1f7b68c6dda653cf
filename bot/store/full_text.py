"""Finding verdicts through the database's own full-text index, which migration 0004 makes and keeps current.

Both databases index an issue's title, fingerprint and `words`, cut at punctuation and stemmed.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Select,
    Text,
    and_,
    column,
    false,
    func,
    literal_column,
    or_,
    table,
)

from bot.diagnosis.compiler_log import operation_in
from bot.diagnosis.failure import Failure
from bot.diagnosis.fingerprint import fingerprint
from bot.note import CONTROL
from bot.store.tables import verdicts

MAX_WORDS = 4000  # characters for each issue
_MAX_MESSAGE = 400
_PUNCTUATION = re.compile(r"[\W_]+")

_fts = table("verdict_search", column("rowid", Integer), column("repository"), column("number"))


@dataclass(frozen=True)
class TextQuery:
    """Finds the issues that have every one of the phrases, and those that have any of the fingerprints."""

    phrases: tuple[str, ...] = ()
    fingerprints: tuple[str, ...] = ()


def phrases_in(text: str) -> tuple[str, ...]:
    """The phrases to search for, such as `arith sitofp`. Only letters and digits are left, so none is an operator."""
    return tuple(dict.fromkeys(filter(None, (_PUNCTUATION.sub(" ", word).strip() for word in text.split()))))


def words_of(failures: Iterable[Failure]) -> str:
    """What an issue is found by, besides its title."""
    found: list[str] = []
    for failure in failures:
        found += [failure.headline[:_MAX_MESSAGE], fingerprint(failure).partition(" ")[2]]
        found += [failure.operation, failure.operator, operation_in(failure.source_line), failure.backend]
        found += [frame.function[:_MAX_MESSAGE] for frame in failure.frames[:3]]
        for failing_pass in failure.passes[:2]:
            name = failing_pass.name.removesuffix("Pass")
            found += [failing_pass.argument, name, f"{name}Pass"]
    return CONTROL.sub(" ", "\n".join(dict.fromkeys(filter(None, found))))[:MAX_WORDS]


def on_postgresql(search: TextQuery) -> ColumnElement[bool]:
    """The condition of a search on PostgreSQL."""
    document, words = literal_column("verdicts.document", Text), literal_column("'verdict_words'", Text)
    has_each = [document.bool_op("@@")(func.phraseto_tsquery(words, phrase)) for phrase in search.phrases]
    return or_(
        and_(*has_each) if has_each else false(),
        verdicts.c.fingerprint.in_(search.fingerprints) if search.fingerprints else false(),
    )


def on_sqlite(query: Select[Any], search: TextQuery, wanted: Mapping[str, str], before: int | None) -> Select[Any]:
    """The query as a search on SQLite. The filters are terms of the index too, which is read only as far as needed."""
    either = [_key("fingerprint", name) for name in search.fingerprints]
    if search.phrases:
        each = " AND ".join(f'words: "{phrase}"' for phrase in search.phrases)
        either.append(f"({each})")
    match = " AND ".join([f"({' OR '.join(either)})", *(_key(*pair) for pair in wanted.items())])
    same_issue = (_fts.c.repository == verdicts.c.repository) & (_fts.c.number == verdicts.c.number)
    query = query.select_from(_fts.join(verdicts, same_issue)).add_columns(_fts.c.rowid.label("place"))
    query = query.where(literal_column("verdict_search", Text).match(match)).order_by(_fts.c.rowid.desc())
    return query.where(_fts.c.rowid < before) if before else query


def purge_search_index(connection: Connection) -> None:
    """Drop the words of deleted rows, which SQLite's full-text index keeps until its segments are merged."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("INSERT INTO verdict_search(verdict_search) VALUES ('optimize')")


def _key(name: str, value: str) -> str:
    return f'keys: "{name}{value.encode().hex()}0"'
