"""The queries behind the dashboard and the weekly report. Each reads ranges of an index, so its cost stays flat."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import product
from typing import Any

from sqlalchemy import ColumnElement, Engine, Row, Select, case, func, literal, or_, select, tuple_, union_all

from bot.model.record import IssueRecord
from bot.model.status import FAILING, PASSING, PROVEN, Status
from bot.store.full_text import TextQuery, on_postgresql, on_sqlite
from bot.store.ledgers import Milestone
from bot.store.sweeps import SweepState
from bot.store.tables import fingerprint_tallies, milestones, queue_tallies, sweep_checks, sweeps, verdicts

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

Fields = dict[str, Any]  # values by name, for a template or as JSON
Place = tuple[datetime, str, int]
FoundPlace = tuple[datetime, str, int, int]  # ends with a row's `place` in the full-text index

WAITING = (Status.NEEDS_REPRODUCER, Status.OUTDATED_REPRODUCER)
GROUP_SAMPLES = 10

_ISSUE = verdicts.c.repository, verdicts.c.number
_IS_OPEN = verdicts.c.state == "open"


@dataclass(frozen=True)
class IssueFilter:
    """Which issues a list shows. An empty value lets every issue through."""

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
    """The lists and counts that one viewer may see. Make one for each request, as it remembers the sweeps' state."""

    engine: Engine
    with_private: bool

    def issues(self, chosen: IssueFilter, limit: int, after: Place | None = None, repository: str = "") -> list[Fields]:
        """The issues that pass a filter, the most recently triaged first."""
        query = _newest_first(select(*COLUMNS).filter_by(**chosen.given), after).limit(limit)
        if repository:
            query = query.filter_by(repository=repository)
        # Public and private issues are two ranges, so that a stranger's page never has to skip the private ones.
        visibilities = (False, True) if self.with_private else (False,)
        states = [chosen.state] if chosen.state else STATES
        ranges = [query.filter_by(private=private, state=state) for private, state in product(visibilities, states)]
        if len(ranges) == 1:
            return self.records(ranges[0])
        both = union_all(*(select(index_range.subquery()) for index_range in ranges)).subquery()
        return self.records(select(both).order_by(*(both.c[column.name].desc() for column in _NEWEST)).limit(limit))

    def found(
        self, search: TextQuery, chosen: IssueFilter, limit: int, after: FoundPlace | None = None
    ) -> list[Fields]:
        """The issues that a search finds, the most recently changed first."""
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
        """A query for all issues that the viewer may see."""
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
        """What unposted sweeps have found, by each issue's repository, number and present status."""
        found, check = {}, sweep_checks.c
        for sweep in reversed(self.unposted_sweeps if issues else ()):
            query = select(check.repository, check.number, check.before, check.after).filter_by(compiler=sweep.compiler)
            query = query.where(check.repository.in_({issue["repository"] for issue in issues}))
            query = query.where(check.number.in_({issue["number"] for issue in issues}))
            for repository, number, before, after in self.rows(query):
                change = {"compiler": sweep.compiler, "status": after, "sweep": sweep.state}
                found[repository, number, before] = change if after != before else None
        return found

    @cached_property
    def _last_sweeps(self) -> list[Row[*tuple[Any, ...]]]:
        return self.rows(select(sweeps.c.compiler, sweeps.c.state).order_by(sweeps.c.started_at.desc()).limit(2))

    @property
    def unposted_sweeps(self) -> list[Row[*tuple[Any, ...]]]:
        """The unfinished sweeps, newest first. A held one counts until the next has been through all issues."""
        last = self._last_sweeps
        counted = last if last and last[0].state == SweepState.RUNNING else last[:1]
        return [sweep for sweep in counted if sweep.state != SweepState.DONE]

    @property
    def _audience(self) -> str:
        return "all" if self.with_private else "public"


def _newest_first(query: Select[Any], after: Place | None) -> Select[Any]:
    query = query.order_by(*(column.desc() for column in _NEWEST))
    return query.where(_NEWEST[0] <= after[0], tuple_(*_NEWEST) < after) if after else query


@dataclass(frozen=True)
class CountedList:
    """The start of a list, and the length of the whole."""

    count: int
    first: list[Fields]


@dataclass(frozen=True)
class Weekly:
    """The lists of the weekly report."""

    listings: Listings
    repository: str  # empty for all
    limit: int  # of each list

    def is_known(self) -> bool:
        return bool(self.listings.rows(select(verdicts.c.number).where(self._scope).limit(1)))

    def queues(self) -> dict[str, int]:
        if not self.repository:
            return self.listings.counts("status", IssueFilter())
        query = select(verdicts.c.status, func.count()).where(self._scope, _IS_OPEN).group_by(verdicts.c.status)
        return {row[0]: row[1] for row in self.listings.rows(query)}

    def proven(self, status: Status) -> CountedList:
        """Open issues with that status, unless a sweep is about to change it."""
        return self._listed(_IS_OPEN, verdicts.c.status == status, ~self._is_in_doubt)

    def in_doubt(self) -> CountedList:
        """Open issues with a proof, for which a sweep has another verdict that it has not posted yet."""
        return self._listed(_IS_OPEN, verdicts.c.status.in_(PROVEN), self._is_in_doubt)

    def regressions(self, since: datetime) -> CountedList:
        """The regressions found since then. Closed issues count too, since a bug that was fixed may be back."""
        still = verdicts.c.status.in_(FAILING), verdicts.c.record["is_regression"].as_boolean()
        return self._listed(self._reached(Milestone.REGRESSION, since), *still)

    def waiting(self, before: datetime) -> CountedList:
        """The issues whose reporter was asked for a reproducer before that time."""
        is_old = or_(verdicts.c.status_since <= before, verdicts.c.triaged_at <= before)
        return self._listed(_IS_OPEN, verdicts.c.status.in_(WAITING), verdicts.c.posted, is_old)

    def having_reached(self, milestone: Milestone, since: datetime) -> CountedList:
        """The issues that reached a milestone since then, each with its raw state under `memory`."""
        return self._listed(self._reached(milestone, since), more=(verdicts.c.memory,))

    def times_reached(self, milestone: Milestone, since: datetime) -> int:
        same_issue = tuple_(*_ISSUE) == tuple_(milestones.c.repository, milestones.c.number)
        query = select(func.count()).select_from(milestones.join(verdicts, same_issue)).where(self._scope)
        return self._number(query.where(milestones.c.kind == milestone, milestones.c.reached_at >= since))

    def judged(self, since: datetime) -> int:
        """Issues that got a verdict, not counting a sweep that only confirmed one."""
        is_verdict = verdicts.c.status != Status.NOT_APPLICABLE
        return self._number(select(func.count()).where(self._scope, is_verdict, verdicts.c.triaged_at >= since))

    def groups(self) -> CountedList:
        if self.repository:
            size, name = func.count().label("issues"), verdicts.c.fingerprint
            query = select(size, name).where(self._scope, _IS_OPEN, name != "").group_by(name).having(size > 1)
            every = [row._asdict() for row in self.listings.rows(query.order_by(size.desc(), name.desc()))]
            count, first = len(every), every[: self.limit]
        else:
            count, first = self.listings.group_count(), self.listings.groups(self.limit)
        return CountedList(count, [group | {"latest": self._members(group["fingerprint"])} for group in first])

    def _members(self, fingerprint: str) -> list[Fields]:
        return self.listings.issues(
            IssueFilter("open", fingerprint=fingerprint), GROUP_SAMPLES, repository=self.repository
        )

    def _listed(self, *conditions: ColumnElement[bool], more: tuple[ColumnElement[Any], ...] = ()) -> CountedList:
        """The issues that meet the conditions, those that have waited longest first."""
        query = self.listings.visible().add_columns(verdicts.c.status_since, *more).where(self._scope, *conditions)
        first = self.listings.records(query.order_by(verdicts.c.triaged_at, *_ISSUE).limit(self.limit))
        counting = select(func.count()).select_from(verdicts).where(self._scope, *conditions)
        return CountedList(len(first) if len(first) < self.limit else self._number(counting), first)

    def _reached(self, milestone: Milestone, since: datetime) -> ColumnElement[bool]:
        query = select(milestones.c.repository, milestones.c.number).where(milestones.c.reached_at >= since)
        return tuple_(*_ISSUE).in_(query.where(milestones.c.kind == milestone))

    def _number(self, query: Select[Any]) -> int:
        return int(self.listings.rows(query)[0][0])

    @property
    def _is_in_doubt(self) -> ColumnElement[bool]:
        check, unposted = sweep_checks.c, [sweep.compiler for sweep in self.listings.unposted_sweeps]
        changed = select(check.repository, check.number).where(check.before != check.after)
        return tuple_(*_ISSUE).in_(changed.where(check.compiler.in_(unposted), check.before.in_(PROVEN)))

    @property
    def _scope(self) -> ColumnElement[bool]:
        visible = verdicts.c.private.in_((False, True) if self.listings.with_private else (False,))
        return visible & (verdicts.c.repository == self.repository) if self.repository else visible
