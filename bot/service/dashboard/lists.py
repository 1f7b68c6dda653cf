"""What the pages with lists show. The same values go to the template and into the JSON."""

from datetime import UTC, datetime
from functools import partial

from bot.service.dashboard import query
from bot.service.queue import Queue
from bot.status import FAILING, Status
from bot.store.listings import FACETS, Filter, Listings, Record
from bot.store.named_values import NamedValues
from bot.store.sweeps import Sweeps
from bot.store.workers import Workers

LATEST, LARGEST, CHANGES_SHOWN, SAMPLES = 10, 5, 5, 3

_COMPILES = (Status.FIXED, Status.NOT_REPRODUCED)


def overview(listings: Listings, workers: Workers, queue: Queue) -> Record:
    counts, sweep = listings.counts("status", Filter()), _last_sweep(listings)
    changes = listings.changes(sweep["compiler"], CHANGES_SHOWN + 1) if sweep else []
    return {
        "queues": {status.value: counts.get(status, 0) for status in Status if status is not Status.NOT_APPLICABLE},
        "latest": listings.issues(Filter(), LATEST),
        "groups": listings.groups(LARGEST),
        "sweep": sweep,
        "changes": list(map(_with_effect, changes[:CHANGES_SHOWN])),
        "more_changes": len(changes) > CHANGES_SHOWN,
        "health": _health(workers, queue),
    }


def issues(listings: Listings) -> Record:
    chosen = query.chosen_filter()
    rows, following = query.ISSUES.page(partial(listings.issues, chosen))
    # Only open issues are counted, and not within a group.
    counted = chosen.state == "open" and not chosen.fingerprint
    counts = {facet: listings.counts(facet, chosen) for facet in FACETS} if counted else {}
    total = counts["status"].get(chosen.status, 0) if counted else None
    if chosen == Filter("open", fingerprint=chosen.fingerprint) and chosen.fingerprint:
        total = listings.group_size(chosen.fingerprint)
    facets = {facet: {value: count for value, count in found.items() if value} for facet, found in counts.items()}
    return {"filter": chosen.given, "total": total, "facets": facets, "issues": rows, "next": following}


def groups(listings: Listings) -> Record:
    rows, following = query.GROUPS.page(listings.groups)
    for group in rows:
        group["latest"] = listings.issues(Filter("open", fingerprint=group["fingerprint"]), SAMPLES)
    return {"groups": rows, "next": following}


def nightly(listings: Listings) -> Record:
    sweep = _last_sweep(listings)
    rows, following = query.CHANGES.page(partial(listings.changes, sweep["compiler"])) if sweep else ([], None)
    return {"sweep": sweep, "changes": list(map(_with_effect, rows)), "next": following}


def _last_sweep(listings: Listings) -> Record | None:
    sweep = Sweeps(listings.engine).latest()
    return vars(sweep) if sweep else None


def _with_effect(change: Record) -> Record:
    before, after = change["before"], change["after"]
    fixed, broke = before in FAILING and after in _COMPILES, before in _COMPILES and after in FAILING
    return change | {"effect": "fixed" if fixed else "broke" if broke else "changed"}


def _health(workers: Workers, queue: Queue) -> Record:
    """Names no host and no issue, since anyone may read it."""
    marks, live = NamedValues(workers.engine), workers.live()
    return {
        "workers": [{"started_at": _moment(one.started_at), "seen_at": _moment(one.seen_at)} for one in live],
        "sandbox_faults": workers.sandbox_faults(),
        "jobs": queue.depth(),
        "last_success_at": _moment(marks.numbers().get("last success")),
        "nightly": marks.text("nightly"),
    }


def _moment(seconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None
