"""A repository is known by GitHub's id. Its rows carry its current name, and follow it when that changes."""

import json
from dataclasses import dataclass

from sqlalchemy import Connection, Engine, Table, delete, func, select, union, update

from bot.store.database import dialect_insert, upsert
from bot.store.issue_index import History
from bot.store.tables import (
    details,
    downloads,
    excerpts,
    mentions,
    milestones,
    repositories,
    repository_names,
    results,
    spending,
    sweep_checks,
    verdicts,
    withheld,
)

_DISPLACED = "~"  # no name on GitHub has it


@dataclass(frozen=True)
class Repositories:
    """The names and the visibility of the repositories that anything is stored of."""

    engine: Engine

    def identify(self, github_id: int, name: str, asked_as: str) -> None:
        """Record what a repository is called now, and move here what is stored under its earlier names."""
        known = repository_names.c
        query = select(repository_names).where((known.id == github_id) | known.name.in_((name, asked_as)))
        with self.engine.connect() as connection:
            rows = {row.name: row for row in connection.execute(query)}
        if name in rows and rows[name].id != github_id and rows[name].is_current:
            # The name has passed to another repository. The first one's rows are hidden until it is seen again.
            displaced = f"{name}{_DISPLACED}{rows[name].id}"
            self._move(rows[name].id, name, displaced)
            self.set_private(displaced, True)
        earlier = {row.name for row in rows.values() if row.id == github_id and row.is_current}
        if asked_as not in rows:
            earlier.add(asked_as)
        for old in earlier - {name}:
            self._move(github_id, old, name)
        if name not in rows or (rows[name].id, rows[name].is_current) != (github_id, True):
            with self.engine.begin() as connection:
                upsert(connection, repository_names, {"name": name, "id": github_id, "is_current": True})

    def note_alias(self, github_id: int, name: str) -> None:
        """Record a new name of a known repository, as an event gives it. The event's job moves the rows."""
        with self.engine.begin() as connection:
            if connection.scalar(select(repository_names.c.name).filter_by(id=github_id).limit(1)):
                row = {"name": name, "id": github_id, "is_current": False}
                connection.execute(dialect_insert(connection, repository_names).values(row).on_conflict_do_nothing())

    def names_of(self, name: str) -> set[str]:
        """Every name that this repository has been seen under."""
        its_id = select(repository_names.c.id).filter_by(name=name).scalar_subquery()
        with self.engine.connect() as connection:
            return {name, *connection.scalars(select(repository_names.c.name).where(repository_names.c.id == its_id))}

    def current_name(self, name: str) -> str:
        query = select(repository_names.c.name).filter_by(is_current=True)
        query = query.where(repository_names.c.name.in_(self.names_of(name)))
        with self.engine.connect() as connection:
            return connection.scalar(query) or name

    def stored(self) -> list[str]:
        """Those with a verdict or an indexed issue."""
        with self.engine.connect() as connection:
            names = connection.scalars(union(select(verdicts.c.repository), select(repositories.c.repository)))
            return sorted(name for name in names if name and _DISPLACED not in name)

    def set_private(self, name: str, private: bool) -> None:
        with self.engine.begin() as connection:
            for table in (verdicts, repositories):
                stale = (table.c.repository == name) & (table.c.private != private)
                connection.execute(update(table).where(stale).values(private=private))

    def _move(self, github_id: int, old: str, new: str) -> None:
        """Move a repository's rows to its new name. It is safe to repeat, and rows already under that name stand."""
        History(self.engine).rename(old, new)
        with self.engine.begin() as connection:
            for table in (verdicts, milestones, sweep_checks, excerpts, mentions):
                _move_rows(connection, table, old, new)
            connection.execute(update(spending).filter_by(repository=old).values(repository=new))
            _move_references(connection, old, new)
            for column in (details.c.key, results.c.issue, downloads.c.issue, withheld.c.issue):
                is_old, renamed = column.startswith(f"{old}#", autoescape=True), new + func.substr(column, len(old) + 1)
                if column is details.c.key:
                    connection.execute(delete(details).where(is_old, renamed.in_(select(details.alias().c.key))))
                connection.execute(update(column.table).where(is_old).values({column: renamed}))
            upsert(connection, repository_names, {"name": old, "id": github_id, "is_current": False})
            upsert(connection, repository_names, {"name": new, "id": github_id, "is_current": True})


def _move_rows(connection: Connection, table: Table, old: str, new: str) -> None:
    other = table.alias()
    moved = select(other.c.number).where(other.c.repository == new)
    connection.execute(delete(table).where(table.c.repository == old, table.c.number.in_(moved)))
    connection.execute(update(table).filter_by(repository=old).values(repository=new))


def _move_references(connection: Connection, old: str, new: str) -> None:
    """Issues name each other where they are listed as related, and where a person has said that they are not."""
    for row in connection.execute(select(mentions).filter_by(listed_repository=old)).all():
        upsert(connection, mentions, row._asdict() | {"listed_repository": new})
    connection.execute(delete(mentions).filter_by(listed_repository=old))
    for row in connection.execute(select(verdicts.c.number, verdicts.c.memory).filter_by(repository=new)).all():
        memory = json.loads(json.dumps(row.memory).replace(f'"{old}#', f'"{new}#'))
        if memory != row.memory:
            connection.execute(update(verdicts).filter_by(repository=new, number=row.number).values(memory=memory))
