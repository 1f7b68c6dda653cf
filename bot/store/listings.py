"""What the dashboard reads. Each query is one range of an index, so its cost does not grow with the issues."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Engine, Row, Select, select, tuple_, union_all

from bot.store.dashboard_tables import fingerprint_tallies, queue_tallies
from bot.store.service_tables import sweep_checks, verdicts

FACETS = ("status", "component", "signature")
MAX_FACET_VALUES = 100

_SHOWN = ("repository", "number", "title", "state", "private", *FACETS, "fingerprint", "compiler", "triaged_at")
_COLUMNS = [verdicts.c[name] for name in _SHOWN]

Record = dict[str, Any]


@dataclass(frozen=True)
class Filter:
    """An empty value lets every issue through."""

    state: str = ""
    status: str = ""
    component: str = ""
    signature: str = ""
    fingerprint: str = ""

    @property
    def given(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}


@dataclass(frozen=True)
class Listings:
    engine: Engine
    with_private: bool

    def issues(self, chosen: Filter, limit: int, after: tuple[datetime, str, int] | None = None) -> list[Record]:
        """The most recently triaged first."""
        order = verdicts.c.triaged_at, verdicts.c.repository, verdicts.c.number
        query = select(*_COLUMNS).filter_by(**chosen.given).order_by(*(column.desc() for column in order)).limit(limit)
        if after:
            query = query.where(order[0] <= after[0], tuple_(*order) < after)
        public = query.filter_by(private=False)
        if not self.with_private:
            return [row._asdict() for row in self._rows(public)]
        # Public and private issues are two ranges, so that a stranger's page never has to skip the private ones.
        both = union_all(select(public.subquery()), select(query.filter_by(private=True).subquery())).subquery()
        merged = select(both).order_by(*(both.c[column.name].desc() for column in order))
        return [row._asdict() for row in self._rows(merged.limit(limit))]

    def issue(self, repository: str, number: int) -> Record | None:
        query = self._verdicts().add_columns(verdicts.c.checked_at, verdicts.c.previous_status, verdicts.c.posted)
        rows = self._rows(query.filter_by(repository=repository, number=number))
        return rows[0]._asdict() if rows else None

    def counts(self, facet: str, chosen: Filter) -> dict[str, int]:
        """How many open issues each value of one facet has, given the other two. The total is under ""."""
        tally = queue_tallies.c
        others = {name: getattr(chosen, name) for name in FACETS if name != facet}
        query = select(tally[facet], tally.issues).filter_by(audience=self._audience, **others).where(tally.issues > 0)
        rows = self._rows(query.order_by(tally.issues.desc(), tally[facet]).limit(MAX_FACET_VALUES + 1))
        return {row[0]: row[1] for row in rows}

    def groups(self, limit: int, after: tuple[int, str] | None = None) -> list[Record]:
        """Fingerprints by their number of open issues, largest first."""
        order = fingerprint_tallies.c.issues, fingerprint_tallies.c.fingerprint
        query = select(*order).filter_by(audience=self._audience).order_by(*(column.desc() for column in order))
        if after:
            query = query.where(tuple_(*order) < after)
        return [row._asdict() for row in self._rows(query.limit(limit))]

    def group_size(self, fingerprint: str) -> int:
        query = select(fingerprint_tallies.c.issues).filter_by(audience=self._audience, fingerprint=fingerprint)
        return sum(row.issues for row in self._rows(query))

    def changes(self, compiler: str, limit: int, after: tuple[str, int] | None = None) -> list[Record]:
        """The verdicts that a sweep changed, or would if it were not held."""
        check = sweep_checks.c
        same_issue = (check.repository == verdicts.c.repository) & (check.number == verdicts.c.number)
        query = self._verdicts().add_columns(check.before, check.after).join(sweep_checks, same_issue)
        query = query.where(check.compiler == compiler, check.before != check.after)
        if after:
            query = query.where(tuple_(check.repository, check.number) > after)
        return [row._asdict() for row in self._rows(query.order_by(check.repository, check.number).limit(limit))]

    @property
    def _audience(self) -> str:
        return "all" if self.with_private else "public"

    def _verdicts(self) -> Select[Any]:
        query = select(*_COLUMNS)
        return query if self.with_private else query.where(~verdicts.c.private)

    def _rows(self, query: Select[*tuple[Any, ...]]) -> list[Row[*tuple[Any, ...]]]:
        with self.engine.connect() as connection:
            return list(connection.execute(query))
