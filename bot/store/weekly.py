"""The issues that the weekly report is made of, each list with its whole count."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, func, or_, select, tuple_

from bot.model.status import FAILING, PROVEN, Status
from bot.store.ledgers import Milestone
from bot.store.listings import Fields, IssueFilter, Listings
from bot.store.tables import milestones, sweep_checks, verdicts

WAITING = (Status.NEEDS_REPRODUCER, Status.OUTDATED_REPRODUCER)
GROUP_SAMPLES = 10

_ISSUE = verdicts.c.repository, verdicts.c.number
_IS_OPEN = verdicts.c.state == "open"


@dataclass(frozen=True)
class Listed:
    count: int
    first: list[Fields]


@dataclass(frozen=True)
class Weekly:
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

    def proven(self, status: Status) -> Listed:
        """Open issues with that status, unless a sweep is about to change it."""
        return self._listed(_IS_OPEN, verdicts.c.status == status, ~self._is_in_doubt)

    def in_doubt(self) -> Listed:
        """Open issues with a proof, for which a sweep has another verdict that it has not posted yet."""
        return self._listed(_IS_OPEN, verdicts.c.status.in_(PROVEN), self._is_in_doubt)

    def regressions(self, since: datetime) -> Listed:
        """Closed issues too, since a bug that was fixed may be back."""
        still = verdicts.c.status.in_(FAILING), verdicts.c.record["is_regression"].as_boolean()
        return self._listed(self._reached(Milestone.REGRESSION, since), *still)

    def waiting(self, before: datetime) -> Listed:
        """A verdict that was not posted has asked nobody for anything."""
        is_old = or_(verdicts.c.status_since <= before, verdicts.c.triaged_at <= before)
        return self._listed(_IS_OPEN, verdicts.c.status.in_(WAITING), verdicts.c.posted, is_old)

    def having_reached(self, milestone: Milestone, since: datetime) -> Listed:
        """With each issue's `memory`."""
        return self._listed(self._reached(milestone, since), more=(verdicts.c.memory,))

    def times_reached(self, milestone: Milestone, since: datetime) -> int:
        same_issue = tuple_(*_ISSUE) == tuple_(milestones.c.repository, milestones.c.number)
        query = select(func.count()).select_from(milestones.join(verdicts, same_issue)).where(self._scope)
        return self._number(query.where(milestones.c.kind == milestone, milestones.c.reached_at >= since))

    def judged(self, since: datetime) -> int:
        """Issues that got a verdict, not counting a sweep that only confirmed one."""
        is_verdict = verdicts.c.status != Status.NOT_APPLICABLE
        return self._number(select(func.count()).where(self._scope, is_verdict, verdicts.c.triaged_at >= since))

    def groups(self) -> Listed:
        if self.repository:
            size, name = func.count().label("issues"), verdicts.c.fingerprint
            query = select(size, name).where(self._scope, _IS_OPEN, name != "").group_by(name).having(size > 1)
            every = [row._asdict() for row in self.listings.rows(query.order_by(size.desc(), name.desc()))]
            count, first = len(every), every[: self.limit]
        else:
            count, first = self.listings.group_count(), self.listings.groups(self.limit)
        return Listed(count, [group | {"latest": self._members(group["fingerprint"])} for group in first])

    def _members(self, fingerprint: str) -> list[Fields]:
        return self.listings.issues(
            IssueFilter("open", fingerprint=fingerprint), GROUP_SAMPLES, repository=self.repository
        )

    def _listed(self, *conditions: ColumnElement[bool], more: tuple[ColumnElement[Any], ...] = ()) -> Listed:
        """Those that have waited longest come first."""
        query = self.listings.visible().add_columns(verdicts.c.status_since, *more).where(self._scope, *conditions)
        first = self.listings.records(query.order_by(verdicts.c.triaged_at, *_ISSUE).limit(self.limit))
        counting = select(func.count()).select_from(verdicts).where(self._scope, *conditions)
        return Listed(len(first) if len(first) < self.limit else self._number(counting), first)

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
