"""Finding from GitHub's listings what no event has told the bot: missed events, and a repository's past issues.

The service misses events while it is down, since GitHub never sends a failed delivery again by itself. The Action
misses those whose run was cancelled.
"""

import itertools
import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import Engine

from bot.github.erasure import unlisting_tasks
from bot.github.tasks import Task, TaskKind, tasks_for_event
from bot.github.visit import Bot
from bot.github_api.account import EVENTS
from bot.github_api.client import GitHubError, Unavailable
from bot.github_api.repository import Json, Repository
from bot.report.issue import issue_from_json
from bot.settings import Settings
from bot.store.issue_index import Mentions
from bot.store.marks import Mark, Marks
from bot.store.verdicts import Verdicts
from bot.triage.related import backfill

REACH = timedelta(days=3)  # as far back as GitHub will redeliver
OVERLAP = timedelta(minutes=15)  # deliveries can be minutes late
MAX_DELIVERIES = 20_000
MAX_ISSUES = 2000
_FINAL = (*range(200, 300), 400, 413)  # a malformed delivery would only be refused again

log = logging.getLogger(__name__)


def tasks_for_opening(repository: str, issue: Json, delivery: str, settings: Settings) -> list[Task]:
    """The tasks that the event of this issue's opening would have given."""
    event = {"action": "opened", "repository": {"full_name": repository}, "issue": issue, "sender": issue.get("user")}
    return tasks_for_event("issues", event, delivery, settings)


def tasks_for_comment(repository: str, issue: Json, comment: Json, delivery: str, settings: Settings) -> list[Task]:
    """The tasks that this comment's event would have given.

    They are dated when it was written, so that a correction which is taken up late undoes no later one.
    """
    event = {
        "action": "created",
        "repository": {"full_name": repository},
        "issue": issue,
        "comment": comment,
        "sender": comment.get("user"),
    }
    written_at = datetime.fromisoformat(comment.get("updated_at") or comment["created_at"]).timestamp()
    return [
        replace(task, created_at=written_at) for task in tasks_for_event("issue_comment", event, delivery, settings)
    ]


def index_pages(engine: Engine, repository: Repository, cursor: Mark[str], **filters: str) -> Iterator[int]:
    """Add a listing of open and closed issues to the history, and yield the size of each page once it is stored.

    It starts at the cursor and moves it on, so it can stop after any page. The cursor is empty after the last one.
    """
    for page in repository.issue_pages(cursor.get(), state="all", **filters):
        backfill(engine, map(issue_from_json, page.body), repository.about().private)
        cursor.set(page.next)
        yield len(page.body)


def github_time(moment: datetime) -> str:
    """A time as GitHub's filters take it."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def is_created_since(post: Json, moment: datetime) -> bool:
    """Whether an issue or a comment was first written at that time or later."""
    return datetime.fromisoformat(post["created_at"]) >= moment


def redeliver_failed(bot: Bot) -> int:
    """Ask GitHub to send again each of an App's deliveries that never succeeded."""
    now = datetime.now(UTC)
    since = _since(bot.engine, "deliveries", now)
    latest: dict[str, int] = {}
    settled = set()
    with bot.account.app_api() as api:
        # Not filtered by status: that filter may leave out time-outs.
        newest_first = itertools.islice(api.items("/app/hook/deliveries?per_page=100"), MAX_DELIVERIES)
        for delivery in newest_first:
            if datetime.fromisoformat(delivery["delivered_at"]) < since:
                break
            if (delivery.get("status_code") or 0) in _FINAL:
                settled.add(delivery["guid"])
            elif delivery.get("event") in EVENTS:
                latest.setdefault(delivery["guid"], delivery["id"])
        failed = [number for guid, number in reversed(latest.items()) if guid not in settled]
        for number in failed:
            try:
                api.call("POST", f"/app/hook/deliveries/{number}/attempts")
            except Unavailable:
                raise
            except GitHubError as error:
                log.warning("not redelivered", extra={"reason": str(error)})
    caught_up(bot, "deliveries", now)
    return len(failed)


def missed_tasks(bot: Bot, name: str, now: datetime) -> list[Task]:
    """The tasks for all that changed in a repository. This is for a token, which cannot see deliveries."""
    since = _since(bot.engine, name, now)
    with bot.repository(name) as repository:
        pages = repository.issue_pages(state="all", since=github_time(since))
        issues = list(itertools.islice((issue for page in pages for issue in page.body), MAX_ISSUES))
        tasks = [task for issue in issues for task in _issue_tasks(bot.settings, name, issue, since)]
        return tasks + _command_tasks(bot.settings, repository, issues, since)


def caught_up(bot: Bot, source: str, moment: datetime) -> None:
    """Note that nothing before `moment` is missing from this source."""
    marks = Marks(bot.engine)
    if not marks.first_caught_up(source).get():
        marks.first_caught_up(source).set(moment)
    marks.last_caught_up(source).set(moment)


def known_repositories(bot: Bot) -> list[str]:
    return list(bot.settings.triage_repositories or Verdicts(bot.engine).repositories())


def refresh_visibility(bot: Bot, name: str) -> list[Task]:
    """Check whether a repository went private, which no event says. Returns tasks to take its titles back."""
    about = bot.look_up(name, must_be_installed=name in Verdicts(bot.engine).repositories())
    if about and not about.private:
        return []
    listing = Mentions(bot.engine).from_outside(about.name if about else name)
    return unlisting_tasks(listing, f"{name} private {datetime.now(UTC):%F}")


def _issue_tasks(settings: Settings, name: str, issue: Json, since: datetime) -> list[Task]:
    tasks = tasks_for_opening(name, issue, f"catch-up-{issue['updated_at']}", settings)
    if is_created_since(issue, since):
        return tasks
    # An old issue that was only touched is not thereby taken in.
    return [replace(task, kind=TaskKind.REFRESH) for task in tasks]


def _command_tasks(settings: Settings, repository: Repository, issues: list[Json], since: datetime) -> list[Task]:
    if not issues:
        return []
    by_url = {issue["url"]: issue for issue in issues}
    tasks = []
    for comment in repository.comments_since(github_time(since)):
        issue = by_url.get(comment["issue_url"])
        if issue and is_created_since(comment, since):
            tasks += tasks_for_comment(repository.name, issue, comment, "catch-up", settings)
    return [task for task in tasks if task.kind is TaskKind.COMMAND]


def _since(engine: Engine, source: str, now: datetime) -> datetime:
    """How far back to look. What came before the first start is backlog, and is not answered unasked."""
    marks = Marks(engine)
    first = marks.first_caught_up(source).get() or now
    last = marks.last_caught_up(source).get() or now
    return max(first, last - OVERLAP, now - REACH).replace(microsecond=0)
