"""The report for whoever has the triage rotation. It reads stored verdicts, and posts nothing."""

import re
from datetime import UTC, datetime, timedelta

from bot.builds.build_names import in_words
from bot.comment.experiment_wording import pull_request_finding
from bot.comment.markdown import render
from bot.comment.next_step import towards_confirming
from bot.diagnosis.signatures import built_in_signatures
from bot.errors import TriageError
from bot.github.state import IssueState
from bot.github_api.account import web_url
from bot.model.status import Status
from bot.note import Note
from bot.settings import Settings
from bot.store.ledgers import Milestone
from bot.store.listings import Fields, Listings, Weekly

PERIOD = "7d"
MAX_PERIOD = timedelta(days=3650)
LONG_WAIT = timedelta(days=14)
MAX_LISTED = 100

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
    counted = stored.queues()
    queues = {status.value: counted.get(status, 0) for status in Status}
    lists = {
        "closable": stored.proven(Status.FIXED),
        "unconfirmed": stored.proven(Status.REPRODUCER_FIXED),
        "in_doubt": stored.in_doubt(),
        "regressions": stored.regressions(since),
        "groups": stored.groups(),
        "pull_requests": stored.having_reached(Milestone.PULL_REQUEST, since),
        "waiting": stored.waiting(now - LONG_WAIT),
        "corrected": stored.having_reached(Milestone.CORRECTION, since),
        "disputed": stored.having_reached(Milestone.DISPUTE, since),
    }
    counts = {name: listed.count for name, listed in lists.items()}
    counts |= {"corrections": stored.times_reached(Milestone.CORRECTION, since), "judged": stored.judged(since)}
    return {
        "repository": repository or None,
        "since": since,
        "until": now,
        "total": sum(queues.values()),
        "queues": queues,
        "counts": counts,
        "unread": 0,  # issues whose comments there were no calls left to read
        **{name: [_with_state(issue, since) for issue in listed.first] for name, listed in lists.items()},
        "unconfirmed": list(map(_with_whose_turn, lists["unconfirmed"].first)),
        "groups": list(map(_with_caution, lists["groups"].first)),
    }


def json_value(value: object) -> object:
    """For `json.dumps`: the JSON form of a time, a note or a dataclass in a report or on a page."""
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, Note):
        return str(value)
    return vars(value)


def as_markdown(report: Fields, settings: Settings) -> str:
    # By way of redirect.github.com, a report that is pasted into an issue leaves no trace on those that it lists.
    site = web_url(settings).replace("//github.com", "//redirect.github.com")
    return render("weekly_report.md.j2", **report, site=site, upstream=settings.triage_upstream, in_words=in_words)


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


def _with_whose_turn(issue: Fields) -> Fields:
    return issue | {"next_step": vars(towards_confirming(issue["asked_at"], issue["is_answered"]))}


def _with_caution(group: Fields) -> Fields:
    """The group with `is_common`, which says that its error has many causes and need not be one bug."""
    common = {signature.id for signature in built_in_signatures() if signature.common}
    is_vague = group["fingerprint"].endswith("with no root error")
    return group | {"is_common": is_vague or any(issue["signature"] in common for issue in group["latest"])}
