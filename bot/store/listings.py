"""What the dashboard reads. Each query reads ranges of an index, so its cost does not grow with the issues."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import product
from typing import Any

from sqlalchemy import Engine, Row, Select, case, func, literal, select, tuple_, union_all

from bot.model.record import IssueRecord
from bot.model.status import FAILING, PASSING
from bot.store.full_text import Search, on_postgresql, on_sqlite
from bot.store.sweeps import SweepState
from bot.store.tables import fingerprint_tallies, queue_tallies, sweep_checks, sweeps, verdicts

FACETS = ("status", "component", "signature")
STATES = ("open", "closed")
EFFECTS = ("broke", "fixed", "changed")  # of a sweep on an issue, the most urgent first
MAX_FACET_VALUES = 100

_SHOWN = ("repository", "number", "title", "state", "private", *FACETS, "fingerprint", "compiler", "triaged_at")
COLUMNS = [verdicts.c[name] for name in (*_SHOWN, "has_reproducer", "record")]
_SHOWN_OF_RECORD = (
    "has_comment",
    "is_partly_fixed",
    "is_regression",
    "failed_on",
    "fixed_in",
    "compiled_on",
    "broken_in",
    "is_blurred",
    "commit",
    "owners",
    "confirmed_by",
    "asked_at",
    "is_answered",
)
_NEWEST = verdicts.c.triaged_at, verdicts.c.repository, verdicts.c.number

Fields = dict[str, Any]
Place = tuple[datetime, str, int]
FoundPlace = tuple[datetime, str, int, int]  # ends with a row's `place` in the full-text index


@dataclass(frozen=True)
class IssueFilter:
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
    """Make one for each request: it remembers the state of the sweeps."""

    engine: Engine
    with_private: bool

    def issues(self, chosen: IssueFilter, limit: int, after: Place | None = None, repository: str = "") -> list[Fields]:
        """The most recently triaged first."""
        query = _newest_first(select(*COLUMNS).filter_by(**chosen.given), after).limit(limit)
        if repository:
            query = query.filter_by(repository=repository)
        # Public and private issues are two ranges, so that a stranger's page never has to skip the private ones.
        kinds = product((False, True) if self.with_private else (False,), [chosen.state] if chosen.state else STATES)
        ranges = [query.filter_by(private=private, state=state) for private, state in kinds]
        if len(ranges) == 1:
            return self.records(ranges[0])
        both = union_all(*(select(one.subquery()) for one in ranges)).subquery()
        return self.records(select(both).order_by(*(both.c[column.name].desc() for column in _NEWEST)).limit(limit))

    def found(self, search: Search, chosen: IssueFilter, limit: int, after: FoundPlace | None = None) -> list[Fields]:
        """The most recently changed first."""
        if not (search.phrases or search.fingerprints):
            return []
        query = self.visible().filter_by(**chosen.given).limit(limit)
        if self.engine.name == "sqlite":
            wanted = chosen.given | ({} if self.with_private else {"private": "0"})
            return self.records(on_sqlite(query, search, wanted, after[3] if after else None))
        query = query.add_columns(literal(0).label("place")).where(on_postgresql(search))
        return self.records(_newest_first(query, after[:3] if after else None), replanned=True)

    def numbered(self, number: int, chosen: IssueFilter) -> list[Fields]:
        """The issue with that number in each repository."""
        rows = self.records(select(*COLUMNS).filter_by(number=number).order_by(verdicts.c.repository))
        # Given any other condition, SQLite may choose an index that is far longer to read.
        shown = (row for row in rows if self.with_private or not row["private"])
        return [row for row in shown if chosen.given.items() <= row.items()]

    def issue(self, repository: str, number: int) -> Fields | None:
        more = (verdicts.c[name] for name in ("checked_at", "previous_status", "posted", "status_since"))
        rows = self.records(self.visible().add_columns(*more).filter_by(repository=repository, number=number))
        return rows[0] | {"posted": rows[0]["posted"] and rows[0]["has_comment"]} if rows else None

    def counts(self, facet: str, chosen: IssueFilter) -> dict[str, int]:
        """How many open issues each value of one facet has, given the other two. The total is under ""."""
        tally = queue_tallies.c
        others = {name: getattr(chosen, name) for name in FACETS if name != facet}
        query = select(tally[facet], tally.issues).filter_by(audience=self._audience, **others).where(tally.issues > 0)
        rows = self.rows(query.order_by(tally.issues.desc(), tally[facet]).limit(MAX_FACET_VALUES + 1))
        return {row[0]: row[1] for row in rows}

    def groups(self, limit: int, after: tuple[int, str] | None = None) -> list[Fields]:
        """The fingerprints that several open issues have, largest group first."""
        order = fingerprint_tallies.c.issues, fingerprint_tallies.c.fingerprint
        query = select(*order).filter_by(audience=self._audience).order_by(*(column.desc() for column in order))
        if after:
            query = query.where(tuple_(*order) < after)
        return [row._asdict() for row in self.rows(query.where(order[0] > 1).limit(limit))]

    def group_count(self) -> int:
        tally = fingerprint_tallies.c
        return int(self.rows(select(func.count()).where(tally.audience == self._audience, tally.issues > 1))[0][0])

    def repositories(self) -> list[str]:
        query = self.visible().with_only_columns(verdicts.c.repository).distinct().order_by(verdicts.c.repository)
        return [row[0] for row in self.rows(query.limit(MAX_FACET_VALUES))]

    def group_size(self, fingerprint: str) -> int:
        query = select(fingerprint_tallies.c.issues).filter_by(audience=self._audience, fingerprint=fingerprint)
        return sum(row.issues for row in self.rows(query))

    def changes(self, compiler: str, limit: int, after: tuple[int, str, int] | None = None) -> list[Fields]:
        """The verdicts that a sweep changed, or would if it were not held. What it broke comes first."""
        check = sweep_checks.c
        urgency = case(
            (check.before.in_(PASSING) & check.after.in_(FAILING), 0),
            (check.before.in_(FAILING) & check.after.in_(PASSING), 1),
            else_=2,
        )
        order = urgency, check.repository, check.number
        same_issue = (check.repository == verdicts.c.repository) & (check.number == verdicts.c.number)
        query = self.visible().add_columns(check.before, check.after, check.compared_with, urgency.label("urgency"))
        query = query.join(sweep_checks, same_issue).where(check.compiler == compiler, check.before != check.after)
        if after:
            query = query.where(tuple_(*order) > after)
        return [row | {"effect": EFFECTS[row["urgency"]]} for row in self.records(query.order_by(*order).limit(limit))]

    def compared_with(self, compiler: str) -> list[str]:
        """The builds that gave the verdicts which a sweep changed. With no change, that of the sweep before."""
        check = sweep_checks.c
        query = select(check.compared_with).where(check.compiler == compiler, check.before != check.after)
        found = sorted(filter(None, (row[0] for row in self.rows(query.distinct()))))
        return found or [sweep.compiler for sweep in self._last_sweeps if sweep.compiler != compiler][:1]

    def held(self) -> str | None:
        """The build whose sweep is held."""
        return next((sweep.compiler for sweep in self.unposted_sweeps if sweep.state == SweepState.HELD), None)

    def visible(self) -> Select[Any]:
        query = select(*COLUMNS)
        return query if self.with_private else query.where(~verdicts.c.private)

    def records(self, query: Select[*tuple[Any, ...]], replanned: bool = False) -> list[Fields]:
        """The issues that a query finds, each with the facts of its record and any change that a sweep has pending."""
        issues = [row._asdict() for row in self.rows(query, replanned)]
        pending = self._pending(issues)
        for issue in issues:
            record = IssueRecord.from_json(issue.pop("record"))
            issue |= {name: getattr(record, name) for name in _SHOWN_OF_RECORD}
            issue["pending"] = pending.get((issue["repository"], issue["number"], issue["status"]))
        return issues

    def rows(self, query: Select[*tuple[Any, ...]], replanned: bool = False) -> list[Row[*tuple[Any, ...]]]:
        with self.engine.connect() as connection:
            if replanned:  # a rare word and a common one need different plans
                connection.exec_driver_sql("SET LOCAL plan_cache_mode = force_custom_plan")
            return list(connection.execute(query))

    def _pending(self, issues: Sequence[Fields]) -> dict[tuple[Any, ...], Fields | None]:
        found, check = {}, sweep_checks.c
        for sweep in reversed(self.unposted_sweeps if issues else ()):
            query = select(check.repository, check.number, check.before, check.after).filter_by(compiler=sweep.compiler)
            query = query.where(check.repository.in_({one["repository"] for one in issues}))
            for *issue, after in self.rows(query.where(check.number.in_({one["number"] for one in issues}))):
                change = {"compiler": sweep.compiler, "status": after, "sweep": sweep.state}
                found[tuple(issue)] = change if after != issue[-1] else None
        return found

    @cached_property
    def _last_sweeps(self) -> list[Row[*tuple[Any, ...]]]:
        return self.rows(select(sweeps.c.compiler, sweeps.c.state).order_by(sweeps.c.started_at.desc()).limit(2))

    @property
    def unposted_sweeps(self) -> list[Row[*tuple[Any, ...]]]:
        """Newest first. A held one counts until the one after it has been through all issues."""
        last = self._last_sweeps
        counted = last if last and last[0].state == SweepState.RUNNING else last[:1]
        return [sweep for sweep in counted if sweep.state != SweepState.DONE]

    @property
    def _audience(self) -> str:
        return "all" if self.with_private else "public"


def _newest_first(query: Select[Any], after: Place | None) -> Select[Any]:
    query = query.order_by(*(column.desc() for column in _NEWEST))
    return query.where(_NEWEST[0] <= after[0], tuple_(*_NEWEST) < after) if after else query
