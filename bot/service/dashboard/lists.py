"""What the pages with lists show. The same values go to the template and into the JSON."""

import re
from datetime import UTC, datetime
from functools import partial

from bot.errors import TriageError
from bot.github.weekly_report import LISTS, PERIOD, one_list, start_of, weekly_report
from bot.model.status import Status
from bot.service.dashboard import query
from bot.service.dashboard.display import QUEUES, REPORTER, address
from bot.service.dashboard.query import BadAddress, nearest, parameters, quoted
from bot.service.dashboard.search import read_search
from bot.service.queue import Queue
from bot.store.counting import count_issues, count_unposted
from bot.store.full_text import lines_of
from bot.store.listings import Fields, IssueFilter, Listings, Place, Sort
from bot.store.marks import Marks
from bot.store.weekly import Weekly
from bot.store.workers import Workers

# How many entries the short lists have.
LATEST = 8
LARGEST = 5
CHANGES_SHOWN = 5
SAMPLES = 3
CLOSABLE = 5


def overview(listings: Listings, workers: Workers, queue: Queue) -> Fields:
    parameters()
    counts, sweep = count_issues(listings, IssueFilter("open")), _last_sweep(listings)
    changes = listings.changes(sweep["compiler"], CHANGES_SHOWN + 1) if sweep else []
    queues, not_posted = counts.facets["queue"], count_unposted(listings)
    for_reporters = [name for name in queues if QUEUES[Status(name)].who == REPORTER]
    return {
        "total": counts.total,
        "queues": {status.value: queues.get(status, 0) for status in QUEUES},
        "not_posted": not_posted,
        "nobody_was_asked": bool(for_reporters) and all(not_posted.get(name) == queues[name] for name in for_reporters),
        "fixed": listings.issues(IssueFilter("open", Status.FIXED), CLOSABLE),
        "unconfirmed": listings.issues(IssueFilter("open", Status.REPRODUCER_FIXED), CLOSABLE),
        "latest": listings.issues(IssueFilter(), LATEST),
        "groups": listings.groups(LARGEST),
        "group_count": listings.group_count(),
        "sweep": sweep,
        "changes": changes[:CHANGES_SHOWN],
        "more_changes": len(changes) > CHANGES_SHOWN,
        "health": _health(workers, queue),
    }


def issues(listings: Listings) -> Fields:
    given = parameters("q", *query.FILTERS, "sort", "after")
    chosen, sort = query.chosen_filter(listings, given), query.chosen_sort(given)
    search = read_search(listings, given["q"]) if "q" in given else None
    wanted = search.wanted if search else None
    fetch = partial(listings.issues, chosen, sort=sort, search=wanted)
    rows, following = query.ISSUES.page(fetch, given.get("after", ""))
    counts = count_issues(listings, chosen, wanted)

    asked = {"state": query.ANY_STATE} | chosen.given
    if sort is not Sort.NEWEST:
        asked["sort"] = sort.value
    values = {"filter": asked, "search": None, "total": counts.total, "facets": counts.facets, "next": following}
    if search is None:
        return values | {"issues": rows}
    pattern = search.wanted.pattern
    return values | {
        "filter": {"q": given["q"]} | asked,
        "search": {
            "read_as": search.read_as,
            "fingerprint": search.fingerprint,
            "errors": search.errors,
            "pattern": pattern,
        },
        "issues": [_with_match(issue, pattern) for issue in rows],
    }


def groups(listings: Listings) -> Fields:
    given = parameters("repository", "after")
    repository = query.chosen_repository(listings, given)
    rows, following = query.GROUPS.page(partial(listings.groups, repository=repository), given.get("after", ""))
    for group in rows:
        members = IssueFilter("open", fingerprint=group["fingerprint"], repository=repository)
        group["latest"] = listings.issues(members, SAMPLES)
    total = listings.group_count(repository)
    return {"repository": repository or None, "total": total, "groups": rows, "next": following}


def nightly(listings: Listings) -> Fields:
    sweep, cursor = _last_sweep(listings), parameters("after").get("after", "")
    rows, following = query.CHANGES.page(partial(listings.changes, sweep["compiler"]), cursor) if sweep else ([], None)
    return {"sweep": sweep, "changes": rows, "next": following}


def report(listings: Listings) -> Fields:
    """The weekly report, with the cursor to the rest of each list that goes on."""
    given = parameters("repository", "since")
    repository = query.chosen_repository(listings, given)
    _start_of_period(given)
    values = weekly_report(listings, repository, given.get("since", PERIOD), query.PAGE_SIZE)
    pagings = dict.fromkeys(LISTS, query.ISSUES) | {"groups": query.GROUPS}
    longer = [name for name in pagings if values["counts"][name] > len(values[name]) > 0]
    return values | {"next": {name: pagings[name].cursor_after(values[name][-1]) for name in longer}}


def report_list(listings: Listings, name: str) -> Fields:
    """One list of the weekly report, in pages."""
    if name not in LISTS:
        choices = {known: address("report_list", name=known) for known in LISTS}
        raise BadAddress(404, f"The report has no list {quoted(name)}.{nearest(name, LISTS)}", choices)
    given = parameters("repository", "since", "after")
    repository, since = query.chosen_repository(listings, given), _start_of_period(given)

    def fetch(limit: int, after: Place | None) -> list[Fields]:
        return one_list(name, Weekly(listings, repository, limit, after), since).rows

    rows, following = query.ISSUES.page(fetch, given.get("after", ""))
    total = LISTS[name](Weekly(listings, repository, 0), since).count
    return {"name": name, "repository": repository or None, "total": total, "issues": rows, "next": following}


def _start_of_period(given: dict[str, str]) -> datetime:
    try:
        return start_of(given.get("since", PERIOD), datetime.now(UTC))
    except TriageError as error:
        raise BadAddress(400, f"{error}.", {}) from None


def _with_match(issue: Fields, pattern: re.Pattern[str] | None) -> Fields:
    """The issue with the line of its errors of which the search found the most, in the place of all its lines."""

    def found_in(line: str) -> int:
        return sum(map(len, set(pattern.findall(line)))) if pattern else 0

    best = max(lines_of(issue.pop("words"), issue["fingerprint"]), key=found_in)
    return issue | {"match": best if found_in(best) else None}


def _last_sweep(listings: Listings) -> Fields | None:
    """The sweep of the newest build, with how many of its issues it has a result for."""
    if not listings.last_sweeps:
        return None
    sweep = listings.last_sweeps[0]
    retested = listings.retested(sweep.compiler)
    issues = sweep.issues if listings.with_private else sweep.public_issues
    return {
        "compiler": sweep.compiler,
        "state": sweep.state,
        "started_at": sweep.started_at,
        "compared_with": listings.compared_with(sweep.compiler),
        "retested": retested,
        "issues": None if issues is None else max(issues, retested),
        "counts": listings.change_counts(sweep.compiler),
    }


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
