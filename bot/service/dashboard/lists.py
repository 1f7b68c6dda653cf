"""What the pages with lists show. The same values go to the template and into the JSON."""

from datetime import UTC, datetime
from functools import partial

from bot.errors import TriageError
from bot.github.weekly_report import PERIOD, weekly_report
from bot.model.status import Status
from bot.service.dashboard import query
from bot.service.dashboard.display import QUEUES, address
from bot.service.dashboard.query import BadAddress, parameters, search
from bot.service.queue import Queue
from bot.store.listings import FACETS, Fields, IssueFilter, Listings, Weekly
from bot.store.marks import Marks
from bot.store.sweeps import Sweeps
from bot.store.workers import Workers

# How many entries the short lists have.
LATEST = 10
LARGEST = 5
CHANGES_SHOWN = 5
SAMPLES = 3
CLOSABLE = 5


def overview(listings: Listings, workers: Workers, queue: Queue) -> Fields:
    parameters()
    counts, sweep = listings.counts("status", IssueFilter()), _last_sweep(listings)
    changes = listings.changes(sweep["compiler"], CHANGES_SHOWN + 1) if sweep else []
    return {
        "total": counts.get("", 0),
        "queues": {status.value: counts.get(status, 0) for status in QUEUES},
        "fixed": listings.issues(IssueFilter("open", Status.FIXED), CLOSABLE),
        "unconfirmed": listings.issues(IssueFilter("open", Status.REPRODUCER_FIXED), CLOSABLE),
        "latest": listings.issues(IssueFilter(), LATEST),
        "groups": listings.groups(LARGEST),
        "sweep": sweep,
        "changes": changes[:CHANGES_SHOWN],
        "more_changes": len(changes) > CHANGES_SHOWN,
        "health": _health(workers, queue),
    }


def issues(listings: Listings) -> Fields:
    given = parameters("q", *query.FILTERS, "after")
    chosen, cursor = query.chosen_filter(listings, given), given.get("after", "")
    asked = {"state": query.ANY_STATE} | chosen.given
    if words := given.get("q"):
        found = search(listings, words, chosen, cursor)
        return {
            "filter": {"q": words} | asked,
            "search": {"read_as": found.read_as, "fingerprint": found.fingerprint},
            "total": None if cursor or found.following else len(found.issues),
            "facets": {},
            "issues": found.issues,
            "next": found.following,
        }
    rows, following = query.ISSUES.page(partial(listings.issues, chosen), cursor)
    # Only open issues are counted, and not within a group.
    counted = chosen.state == "open" and not chosen.fingerprint
    counts = {facet: listings.counts(facet, chosen) for facet in FACETS} if counted else {}
    total = counts["status"].get(chosen.status, 0) if counted else None
    if chosen == IssueFilter("open", fingerprint=chosen.fingerprint) and chosen.fingerprint:
        total = listings.group_size(chosen.fingerprint)
    facets = {facet: {value: count for value, count in found.items() if value} for facet, found in counts.items()}
    return {"filter": asked, "search": None, "total": total, "facets": facets, "issues": rows, "next": following}


def groups(listings: Listings) -> Fields:
    rows, following = query.GROUPS.page(listings.groups, parameters("after").get("after", ""))
    for group in rows:
        group["latest"] = listings.issues(IssueFilter("open", fingerprint=group["fingerprint"]), SAMPLES)
    return {"groups": rows, "next": following}


def nightly(listings: Listings) -> Fields:
    sweep, cursor = _last_sweep(listings), parameters("after").get("after", "")
    rows, following = query.CHANGES.page(partial(listings.changes, sweep["compiler"]), cursor) if sweep else ([], None)
    return {"sweep": sweep, "changes": rows, "next": following}


def report(listings: Listings) -> Fields:
    given = parameters("repository", "since")
    repository = given.get("repository", "").lower()
    if repository and not (repository.isprintable() and Weekly(listings, repository, 1).is_known()):
        choices = {name: address("report", repository=name) for name in listings.repositories()}
        raise BadAddress(404, "No verdict on that repository is stored, or it is private.", choices)
    try:
        return weekly_report(listings, repository, given.get("since", PERIOD), query.PAGE_SIZE)
    except TriageError as error:
        raise BadAddress(400, f"{error}.", {}) from None


def _last_sweep(listings: Listings) -> Fields | None:
    sweep = Sweeps(listings.engine).latest()
    return vars(sweep) | {"compared_with": listings.compared_with(sweep.compiler)} if sweep else None


def _health(workers: Workers, queue: Queue) -> Fields:
    """The state of the workers and the queue. It names no host and no issue, since anyone may read it."""
    marks, live = Marks(workers.engine), workers.live()
    return {
        "workers": [{"started_at": _moment(worker.started_at), "seen_at": _moment(worker.seen_at)} for worker in live],
        "sandbox_faults": workers.sandbox_faults(),
        "jobs": queue.depth(),
        "last_success_at": marks.last_successful_job().time(),
        "nightly": marks.newest_nightly().build(),
    }


def _moment(seconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None
