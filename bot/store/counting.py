"""How many issues a list has, and how many it would have with another queue, component or signature."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, func, select

from bot.store.full_text import TextQuery
from bot.store.listings import NO_COMPONENT, Fields, IssueFilter, Listings
from bot.store.tables import queue_tallies, verdicts

FACETS = ("queue", "component", "signature")
MAX_FACET_VALUES = 100

_ANY = ""  # in the place of a facet's value, as in the tallies
_TALLY_COLUMNS = {"queue": "status", "component": "component", "signature": "signature"}


@dataclass(frozen=True)
class Counts:
    """The length of a list. Each facet's values are counted under the other filters, the commonest first."""

    total: int
    facets: dict[str, dict[str, int]]


def count_issues(listings: Listings, chosen: IssueFilter, search: TextQuery | None = None) -> Counts:
    besides_facets = replace(chosen, queue="", component="", signature="")
    if besides_facets == IssueFilter("open") and chosen.component != NO_COMPONENT and search is None:
        by_facet = _from_the_tallies(listings, chosen)
    else:
        cells = _cells(listings, *besides_facets.conditions(), *([search.condition()] if search else []))
        by_facet = {facet: _summed(cells, facet, chosen) for facet in FACETS}
    total = by_facet["queue"][chosen.queue]
    return Counts(total, {facet: _commonest(counted) for facet, counted in by_facet.items()})


def count_unposted(listings: Listings) -> dict[str, int]:
    """For each queue, the open issues whose verdict was only stored, as a survey of the backlog leaves them."""
    cells = _cells(listings, ~verdicts.c.posted, is_rare=True)
    return _commonest(_summed(cells, "queue", IssueFilter()))


def _from_the_tallies(listings: Listings, chosen: IssueFilter) -> dict[str, Counter[str]]:
    """The counts of open issues. The tallies go by status, so the few issues that were relabelled are moved."""
    relabelled = _cells(listings, verdicts.c.chosen_queue.is_not(None), is_rare=True)
    as_tallied = [cell | {"queue": cell["status"]} for cell in relabelled]
    by_facet = {}
    for facet in FACETS:
        others = {_TALLY_COLUMNS[other]: getattr(chosen, other) for other in FACETS if other != facet}
        query = select(queue_tallies.c[_TALLY_COLUMNS[facet]], queue_tallies.c.issues)
        rows = listings.rows(query.filter_by(audience=listings.audience, **others))
        counted = Counter({row[0]: row[1] for row in rows})
        if facet == "component":
            counted[NO_COMPONENT] = counted[_ANY] - sum(count for value, count in counted.items() if value)
        counted.subtract(_summed(as_tallied, facet, chosen))
        counted.update(_summed(relabelled, facet, chosen))
        by_facet[facet] = counted
    return by_facet


def _cells(listings: Listings, *conditions: ColumnElement[bool], is_rare: bool = False) -> list[Fields]:
    """The number of visible issues with each combination of status, queue, component and signature.

    With `is_rare` it is of open issues, and the rest is checked here, or SQLite would not use the condition's index.
    """
    columns = [verdicts.c[name] for name in ("private", "state", "status", "chosen_queue", "component", "signature")]
    query = select(*columns, func.count().label("issues")).where(*conditions).group_by(*columns)
    rows = listings.rows(query if is_rare else query.where(listings.is_visible))
    if is_rare:
        rows = [row for row in rows if row.state == "open" and (listings.with_private or not row.private)]
    return [
        row._asdict() | {"queue": row.chosen_queue or row.status, "component": row.component or NO_COMPONENT}
        for row in rows
    ]


def _summed(cells: Iterable[Fields], facet: str, chosen: IssueFilter) -> Counter[str]:
    others = {other: getattr(chosen, other) for other in FACETS if other != facet and getattr(chosen, other)}
    counted = Counter[str]()
    for cell in cells:
        if others.items() <= cell.items():
            counted[_ANY] += cell["issues"]
            if cell[facet]:
                counted[cell[facet]] += cell["issues"]
    return counted


def _commonest(counted: Counter[str]) -> dict[str, int]:
    values = sorted((value for value in counted if value and counted[value] > 0), key=lambda v: (-counted[v], v))
    return {value: counted[value] for value in values[:MAX_FACET_VALUES]}
