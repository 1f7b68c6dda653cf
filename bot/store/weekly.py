"""The queries behind the weekly report."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, func, or_, select, tuple_

from bot.model.status import FAILING, PROVEN, Status
from bot.store.ledgers import Milestone
from bot.store.listings import Fields, IssueFilter, Listings, Place, Sort, in_order, in_queues
from bot.store.tables import milestones, sweep_checks, verdicts

WAITING = (Status.NEEDS_REPRODUCER, Status.OUTDATED_REPRODUCER)

_ISSUE = verdicts.c.repository, verdicts.c.number
_IS_OPEN = verdicts.c.state == "open"


@dataclass(frozen=True)
class CountedList:
    """A part of a list, and the length of the whole."""

    count: int
    rows: list[Fields]


@dataclass(frozen=True)
class Weekly:
    """The lists of the weekly report. Each has the issues that have waited longest first."""

    listings: Listings
    repository: str  # empty for all
    limit: int  # of each list
    after: Place | None = None

    def is_known(self) -> bool:
        return bool(self.listings.rows(select(verdicts.c.number).where(self._scope).limit(1)))

    def proven(self, queue: Status) -> CountedList:
        """The open issues of that queue, unless a sweep is about to change their verdict."""
        return self._listed(_IS_OPEN, in_queues(queue), ~self._is_in_doubt)

    def in_doubt(self) -> CountedList:
        """Open issues with a proof, for which a sweep has another verdict that it has not posted yet."""
        return self._listed(_IS_OPEN, verdicts.c.status.in_(PROVEN), self._is_in_doubt)

    def regressions(self, since: datetime) -> CountedList:
        """The regressions found since then. Closed issues count too, since a bug that was fixed may be back."""
        still = verdicts.c.status.in_(FAILING), verdicts.c.record["is_regression"].as_boolean()
        return self._listed(self._reached(Milestone.REGRESSION, since), *still)

    def unassigned(self, since: datetime) -> CountedList:
        """The open issues that were reproduced since then, and that nobody is assigned to."""
        is_new = func.coalesce(verdicts.c.status_since, verdicts.c.triaged_at) >= since
        return self._listed(_IS_OPEN, in_queues(Status.REPRODUCED), ~verdicts.c.is_assigned, is_new)

    def not_judged(self) -> CountedList:
        return self._listed(_IS_OPEN, in_queues(Status.INCONCLUSIVE))

    def waiting(self, before: datetime) -> CountedList:
        """The issues whose reporter was asked for a reproducer before that time."""
        is_old = or_(verdicts.c.status_since <= before, verdicts.c.triaged_at <= before)
        was_asked = verdicts.c.status.in_(WAITING), verdicts.c.posted
        return self._listed(_IS_OPEN, in_queues(*WAITING), *was_asked, is_old)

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

    def groups(self, samples: int) -> CountedList:
        """The largest groups, each with some of its issues under `latest`."""
        groups = self.listings.groups(self.limit, repository=self.repository)
        for group in groups:
            members = IssueFilter("open", fingerprint=group["fingerprint"], repository=self.repository)
            group["latest"] = self.listings.issues(members, samples)
        return CountedList(self.listings.group_count(self.repository), groups)

    def _listed(self, *conditions: ColumnElement[bool], more: tuple[ColumnElement[Any], ...] = ()) -> CountedList:
        query = self.listings.visible().add_columns(verdicts.c.status_since, *more).where(self._scope, *conditions)
        rows = self.listings.records(in_order(query, Sort.OLDEST, self.after).limit(self.limit), with_step=True)
        if len(rows) < self.limit and not self.after:
            return CountedList(len(rows), rows)
        counting = select(func.count()).select_from(verdicts).where(self._scope, *conditions)
        return CountedList(self._number(counting), rows)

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
        visible = self.listings.is_visible
        return visible & (verdicts.c.repository == self.repository) if self.repository else visible
