"""The report for whoever has the triage rotation. It reads stored verdicts, and posts nothing."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from bot.builds.build_names import in_words
from bot.comment.experiment_wording import pull_request_finding
from bot.comment.markdown import render
from bot.diagnosis.signatures import built_in_signatures
from bot.errors import TriageError
from bot.github.current_step import with_current_step
from bot.github.state import IssueState
from bot.github_api.account import web_url
from bot.model.status import PROVEN, Status
from bot.note import Note
from bot.settings import Settings
from bot.store.counting import count_issues
from bot.store.ledgers import Milestone
from bot.store.listings import Fields, IssueFilter, Listings
from bot.store.weekly import CountedList, Weekly

PERIOD = "7d"
MAX_PERIOD = timedelta(days=3650)
LONG_WAIT = timedelta(days=14)
MAX_LISTED = 100
GROUP_SAMPLES = 10

# The report's lists of issues. Each is given the start of the period.
LISTS: dict[str, Callable[[Weekly, datetime], CountedList]] = {
    "closable": lambda stored, _: stored.proven(Status.FIXED),
    "unconfirmed": lambda stored, _: stored.proven(Status.REPRODUCER_FIXED),
    "in_doubt": lambda stored, _: stored.in_doubt(),
    "regressions": Weekly.regressions,
    "unassigned": Weekly.unassigned,
    "not_judged": lambda stored, _: stored.not_judged(),
    "pull_requests": lambda stored, since: stored.having_reached(Milestone.PULL_REQUEST, since),
    "waiting": lambda stored, _: stored.waiting(datetime.now(UTC) - LONG_WAIT),
    "corrected": lambda stored, since: stored.having_reached(Milestone.CORRECTION, since),
    "disputed": lambda stored, since: stored.having_reached(Milestone.DISPUTE, since),
}

_PERIOD = re.compile(r"([0-9]{1,6}) ?(h|hours?|d|days?|w|weeks?)")
_HOURS = {"h": 1, "d": 24, "w": 7 * 24}


def start_of(period: str, now: datetime) -> datetime:
    """When a period begins. It is a length such as 36h, 7d or 2w, or its first day."""
    typed = period.strip().lower()
    try:
        if length := _PERIOD.fullmatch(typed):
            start = now - timedelta(hours=int(length[1]) * _HOURS[length[2][0]])
        else:
            start = datetime.strptime(typed, "%Y-%m-%d").replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        start = now
    if not now - MAX_PERIOD <= start < now:
        raise TriageError(
            f"{period[:40]!r} is no period: give 36h, 7d, 2w or a past day like 2026-01-31, within 10 years"
        )
    return start


def weekly_report(listings: Listings, repository: str, period: str = PERIOD, limit: int = MAX_LISTED) -> Fields:
    """The report's values, for one repository or for all. Each list has at most `limit` entries; `counts` has all."""
    now = datetime.now(UTC)
    since, stored = start_of(period, now), Weekly(listings, repository, limit)
    counted = count_issues(listings, IssueFilter("open", repository=repository)).facets["queue"]
    queues = {status.value: counted.get(status, 0) for status in Status}
    lists = {name: one_list(name, stored, since) for name in LISTS}
    groups = stored.groups(GROUP_SAMPLES)
    counts = {name: listed.count for name, listed in lists.items()} | {"groups": groups.count}
    counts |= {"corrections": stored.times_reached(Milestone.CORRECTION, since), "judged": stored.judged(since)}
    return {
        "repository": repository or None,
        "since": since,
        "until": now,
        "total": sum(queues.values()),
        "queues": queues,
        "counts": counts,
        "unread": 0,  # issues whose comments there were no calls left to read
        **{name: listed.rows for name, listed in lists.items()},
        "groups": list(map(_with_caution, groups.rows)),
    }


def one_list(name: str, stored: Weekly, since: datetime) -> CountedList:
    """One of `LISTS`, each issue with its next step."""
    listed = LISTS[name](stored, since)
    return CountedList(listed.count, [_with_state(with_current_step(issue), since) for issue in listed.rows])


def json_value(value: object) -> object:
    """For `json.dumps`: the JSON form of a time, a note, a pattern or a dataclass in a report or on a page."""
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Note):
        return str(value)
    if isinstance(value, re.Pattern):
        return value.pattern
    return vars(value)


def as_markdown(report: Fields, settings: Settings) -> str:
    # By way of redirect.github.com, a report that is pasted into an issue leaves no trace on those that it lists.
    site = web_url(settings).replace("//github.com", "//redirect.github.com")
    helpers = {"site": site, "upstream": settings.triage_upstream, "in_words": in_words, "PROVEN": PROVEN}
    return render("weekly_report.md.j2", **report, **helpers)


def _with_state(issue: Fields, since: datetime) -> Fields:
    """The issue with its corrections and checked pull requests in the place of its raw state, if it has that."""
    if "memory" not in issue:
        return issue
    state = IssueState.from_json(issue["memory"])
    return {key: value for key, value in issue.items() if key != "memory"} | {
        "corrections": [
            {"aspect": correction.aspect, "by": correction.by}
            for correction in state.corrections
            if correction.at >= since.timestamp()
        ],
        "checks": [vars(check) | {"says": pull_request_finding(check)} for check in state.pull_requests],
    }


def _with_caution(group: Fields) -> Fields:
    """The group with `is_common`, which says that its error has many causes and need not be one bug."""
    common = {signature.id for signature in built_in_signatures() if signature.common}
    is_vague = group["fingerprint"].endswith("with no root error")
    return group | {"is_common": is_vague or any(issue["signature"] in common for issue in group["latest"])}
