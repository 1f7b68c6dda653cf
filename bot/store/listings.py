"""The lists of stored issues. Without a search, each reads ranges of an index, so its cost stays flat."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from itertools import product
from typing import Any

from sqlalchemy import ColumnElement, Engine, Row, Select, case, func, select, tuple_, union_all

from bot.model.record import IssueRecord
from bot.model.status import FAILING, PASSING
from bot.store.full_text import TextQuery, lines_of, may_have_any
from bot.store.sweeps import Sweep, Sweeps, SweepState
from bot.store.tables import fingerprint_tallies, sweep_checks, verdicts

STATES = ("open", "closed")
NO_COMPONENT = "none"
EFFECTS = ("broke", "fixed", "changed")  # of a sweep on an issue, the most urgent first
MAX_NUMBER = 2**31 - 1
MAX_REPOSITORIES = 100

_SHOWN = (
    "repository",
    "number",
    "title",
    "state",
    "private",
    "status",
    "component",
    "signature",
    "fingerprint",
    "compiler",
    "triaged_at",
    "has_reproducer",
    "posted",
    "is_stopped",
    "is_assigned",
)
COLUMNS = [
    *(verdicts.c[name] for name in (*_SHOWN, "record")),
    func.coalesce(verdicts.c.chosen_queue, verdicts.c.status).label("queue"),
    verdicts.c.closed_as_fixed_at.is_not(None).label("is_closed_as_fixed"),
]
_SHOWN_OF_RECORD = (
    "has_comment",
    "needed_gpu",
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
_IS_CHECKED = (sweep_checks.c.repository == verdicts.c.repository) & (sweep_checks.c.number == verdicts.c.number)
_URGENCY = case(  # the place in `EFFECTS`
    (sweep_checks.c.before.in_(PASSING) & sweep_checks.c.after.in_(FAILING), 0),
    (sweep_checks.c.before.in_(FAILING) & sweep_checks.c.after.in_(PASSING), 1),
    else_=2,
)

Fields = dict[str, Any]  # values by name, for a template or as JSON
Place = tuple[datetime, str, int]  # of a row in a list: its `triaged_at`, repository and number


class Sort(StrEnum):
    """The orders of a list."""

    NEWEST = "newest"  # by the time of the verdict
    OLDEST = "oldest"
    NUMBER = "number"  # the highest first


@dataclass(frozen=True)
class IssueFilter:
    """Which issues a list shows. An empty value lets every issue through."""

    state: str = ""
    queue: str = ""
    status: str = ""
    component: str = ""
    signature: str = ""
    fingerprint: str = ""
    repository: str = ""

    @property
    def given(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}

    def conditions(self) -> list[ColumnElement[bool]]:
        """For all but the queue, whose issues are two ranges of two indexes."""
        values: dict[str, str | None] = {name: value for name, value in self.given.items() if name != "queue"}
        if self.component == NO_COMPONENT:
            values["component"] = None
        return [verdicts.c[name] == value for name, value in values.items()]


def in_queues(*queues: str) -> ColumnElement[bool]:
    by_status, by_label = _ways_into(*queues)
    return by_status | by_label


def in_order(query: Select[Any], sort: Sort, after: Place | None = None) -> Select[Any]:
    """The query in that order, from the row after that place."""
    names = ("number", "repository") if sort is Sort.NUMBER else ("triaged_at", "repository", "number")
    columns = [query.selected_columns[name] for name in names]
    query = query.order_by(*(column if sort is Sort.OLDEST else column.desc() for column in columns))
    if after is None:
        return query
    last = (after[2], after[1]) if sort is Sort.NUMBER else after
    # The comparison of the first column alone is what lets SQLite start in the middle of an index.
    if sort is Sort.OLDEST:
        return query.where(columns[0] >= last[0], tuple_(*columns) > last)
    return query.where(columns[0] <= last[0], tuple_(*columns) < last)


def _ways_into(*queues: str) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
    chosen = verdicts.c.chosen_queue
    return verdicts.c.status.in_(queues) & chosen.is_(None), chosen.in_(queues)


@dataclass(frozen=True)
class Listings:
    """The lists that one viewer may see. Make one for each request, as it remembers the sweeps' state."""

    engine: Engine
    with_private: bool

    def issues(
        self,
        chosen: IssueFilter,
        limit: int,
        after: Place | None = None,
        sort: Sort = Sort.NEWEST,
        search: TextQuery | None = None,
    ) -> list[Fields]:
        """The issues that pass a filter. With a search, each has its searchable text under `words`."""
        query = select(*COLUMNS).where(*chosen.conditions())
        if search:
            query = query.add_columns(verdicts.c.words).where(search.condition())
        query = in_order(query, sort, after).limit(limit)
        # Public and private issues are two ranges, so that a stranger's page never has to skip the private ones.
        visibilities = (False, True) if self.with_private else (False,)
        states = [chosen.state] if chosen.state else STATES
        ranges = [query.filter_by(private=private, state=state) for private, state in product(visibilities, states)]
        if chosen.queue:
            ranges = [index_range.where(way) for index_range, way in product(ranges, _ways_into(chosen.queue))]
        if len(ranges) == 1:
            return self.records(ranges[0])
        together = union_all(*(select(index_range.subquery()) for index_range in ranges)).subquery()
        return self.records(in_order(select(together), sort).limit(limit))

    def known_errors(self, names: Collection[str]) -> tuple[str, ...]:
        """Those of the errors that some issue has."""
        if not names:
            return ()
        query = select(verdicts.c.words, verdicts.c.fingerprint).where(self.is_visible, may_have_any(names))
        stored = {line for words, fingerprint in self.rows(query) for line in lines_of(words, fingerprint)}
        return tuple(name for name in names if name in stored)

    def numbered(self, number: int) -> list[Fields]:
        """The issue with that number in each repository."""
        rows = self.records(select(*COLUMNS).filter_by(number=number).order_by(verdicts.c.repository))
        # Given any other condition, SQLite may choose an index that is far longer to read.
        return [row for row in rows if self.with_private or not row["private"]]

    def issue(self, repository: str, number: int) -> Fields | None:
        more = (verdicts.c[name] for name in ("checked_at", "previous_status", "status_since"))
        query = self.visible().add_columns(*more).filter_by(repository=repository, number=number)
        return next(iter(self.records(query, with_step=True)), None)

    def groups(self, limit: int, after: tuple[int, str] | None = None, repository: str = "") -> list[Fields]:
        """The fingerprints that several open issues have, largest group first."""
        groups = self._groups(repository).subquery()
        query = select(groups).order_by(*(column.desc() for column in groups.c)).limit(limit)
        if after:
            query = query.where(tuple_(*groups.c) < after)
        return [row._asdict() for row in self.rows(query)]

    def group_count(self, repository: str = "") -> int:
        return int(self.rows(select(func.count()).select_from(self._groups(repository).subquery()))[0][0])

    def repositories(self) -> list[str]:
        query = self.visible().with_only_columns(verdicts.c.repository).distinct().order_by(verdicts.c.repository)
        return [row[0] for row in self.rows(query.limit(MAX_REPOSITORIES))]

    def group_size(self, fingerprint: str) -> int:
        query = select(fingerprint_tallies.c.issues).filter_by(audience=self.audience, fingerprint=fingerprint)
        return sum(row.issues for row in self.rows(query))

    def changes(self, compiler: str, limit: int, after: tuple[int, str, int] | None = None) -> list[Fields]:
        """The verdicts that a sweep changed, or would if it were not held. What it broke comes first."""
        check = sweep_checks.c
        order = _URGENCY, check.repository, check.number
        query = self.visible().add_columns(check.before, check.after, check.compared_with, _URGENCY.label("urgency"))
        query = query.join(sweep_checks, _IS_CHECKED).where(check.compiler == compiler, check.before != check.after)
        if after:
            query = query.where(tuple_(*order) > after)
        return [row | {"effect": EFFECTS[row["urgency"]]} for row in self.records(query.order_by(*order).limit(limit))]

    def change_counts(self, compiler: str) -> dict[str, int]:
        """How many of a sweep's changes have each effect."""
        check = sweep_checks.c
        query = select(_URGENCY).select_from(sweep_checks.join(verdicts, _IS_CHECKED)).where(self.is_visible)
        found = [row[0] for row in self.rows(query.where(check.compiler == compiler, check.before != check.after))]
        return {effect: found.count(urgency) for urgency, effect in enumerate(EFFECTS)}

    def retested(self, compiler: str) -> int:
        """How many issues a sweep has a result for."""
        checked = select(func.count()).select_from(sweep_checks).where(sweep_checks.c.compiler == compiler)
        count = int(self.rows(checked)[0][0])
        if self.with_private:
            return count
        # Private issues are the fewer, so it is they that are looked up.
        return count - int(self.rows(checked.join(verdicts, _IS_CHECKED).where(verdicts.c.private))[0][0])

    def compared_with(self, compiler: str) -> list[str]:
        """The builds that gave the verdicts which a sweep changed. With no change, that of the sweep before."""
        check = sweep_checks.c
        query = select(check.compared_with).where(check.compiler == compiler, check.before != check.after)
        found = sorted(filter(None, (row[0] for row in self.rows(query.distinct()))))
        return found or [sweep.compiler for sweep in self.last_sweeps if sweep.compiler != compiler][:1]

    def held(self) -> str | None:
        """The build whose sweep is held."""
        return next((sweep.compiler for sweep in self.unposted_sweeps if sweep.state == SweepState.HELD), None)

    def visible(self) -> Select[Any]:
        """A query for all issues that the viewer may see."""
        return select(*COLUMNS).where(self.is_visible)

    @property
    def is_visible(self) -> ColumnElement[bool]:
        return verdicts.c.private.in_((False, True) if self.with_private else (False,))

    def records(self, query: Select[*tuple[Any, ...]], with_step: bool = False) -> list[Fields]:
        """The issues that a query finds, each with the facts of its record and any change that a sweep has pending."""
        issues = [row._asdict() for row in self.rows(query)]
        pending = self._pending(issues)
        for issue in issues:
            record = IssueRecord.from_json(issue.pop("record"))
            issue |= {name: getattr(record, name) for name in _SHOWN_OF_RECORD}
            issue["posted"] = issue["posted"] and record.has_comment
            issue["pending"] = pending.get((issue["repository"], issue["number"], issue["status"]))
            if with_step:
                issue["recorded_step"] = record.next_step
        return issues

    def rows(self, query: Select[*tuple[Any, ...]]) -> list[Row[*tuple[Any, ...]]]:
        with self.engine.connect() as connection:
            return list(connection.execute(query))

    def _groups(self, repository: str) -> Select[int, Any]:
        if not repository:
            tally = fingerprint_tallies.c
            return select(tally.issues, tally.fingerprint).where(tally.audience == self.audience, tally.issues > 1)
        size, name = func.count().label("issues"), verdicts.c.fingerprint
        is_counted = IssueFilter("open", repository=repository).conditions()
        return select(size, name).where(self.is_visible, *is_counted, name != "").group_by(name).having(size > 1)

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
    def last_sweeps(self) -> list[Sweep]:
        """Those of the two newest builds, the newer first."""
        return Sweeps(self.engine).by_build()[:2]

    @property
    def unposted_sweeps(self) -> list[Sweep]:
        """The unfinished sweeps, newest first. A held one counts until the next has been through all issues."""
        last = self.last_sweeps
        counted = last if last and last[0].state is SweepState.RUNNING else last[:1]
        return [sweep for sweep in counted if sweep.state is not SweepState.DONE]

    @property
    def audience(self) -> str:
        """Which rows of the tallies are the viewer's."""
        return "all" if self.with_private else "public"
