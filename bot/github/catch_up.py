"""Finding what happened while the service was down. GitHub never sends a failed delivery again by itself."""

import itertools
import logging
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import Engine

from bot.github.events import tasks_for_event
from bot.github.neighbours import tasks_for_neighbours
from bot.github.task import Kind, Task
from bot.github.visit import Bot
from bot.github_api.account import EVENTS
from bot.github_api.client import GitHubError, Unavailable
from bot.github_api.repository import Json, Repository
from bot.settings import Settings
from bot.store.issue_index import Mentions
from bot.store.named_values import NamedValues
from bot.store.verdicts import Verdicts

REACH = timedelta(days=3)  # as far back as GitHub will redeliver
OVERLAP = timedelta(minutes=15)  # deliveries can be minutes late
MAX_DELIVERIES = 20_000
MAX_ISSUES = 2000
_FINAL = (*range(200, 300), 400, 413)  # a malformed delivery would only be refused again

log = logging.getLogger(__name__)


def redeliver_failed(bot: Bot) -> int:
    """Ask GitHub to send again each of an App's deliveries that never succeeded."""
    now = datetime.now(UTC)
    since = _since(bot.engine, "deliveries", now)
    latest: dict[str, int] = {}
    settled = set()
    with bot.account.app_api() as api:
        # Not filtered by status: that filter may leave out time-outs.
        newest_first = itertools.islice(api.items("/app/hook/deliveries?per_page=100"), MAX_DELIVERIES)
        for delivery in itertools.takewhile(lambda one: _moment(one["delivered_at"]) >= since, newest_first):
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
    """A token cannot see deliveries, so ask what changed. Work already done will find nothing to do."""
    since = _since(bot.engine, name, now)
    with bot.repository(name) as repository:
        pages = repository.issue_pages(state="all", since=_stamp(since))
        issues = list(itertools.islice((issue for page in pages for issue in page.body), MAX_ISSUES))
        tasks = [task for issue in issues for task in _issue_tasks(bot.settings, name, issue, since)]
        return tasks + (_command_tasks(bot.settings, repository, issues, since) if issues else [])


def caught_up(bot: Bot, source: str, moment: datetime) -> None:
    marks = NamedValues(bot.engine)
    if not marks.text(f"began {source}"):
        marks.set(f"began {source}", text=moment.isoformat())
    marks.set(f"caught up {source}", text=moment.isoformat())


def known_repositories(bot: Bot) -> list[str]:
    return list(bot.settings.triage_repositories or Verdicts(bot.engine).repositories())


def refresh_visibility(bot: Bot, name: str) -> list[Task]:
    """No event says that a repository went private. Returns tasks for the issues elsewhere that list its issues."""
    about = bot.look_up(name, must_be_installed=name in Verdicts(bot.engine).repositories())
    if about and not about.private:
        return []
    listing = Mentions(bot.engine).from_outside(about.name if about else name)
    return tasks_for_neighbours(listing, f"{name} private {datetime.now(UTC):%F}")


def _issue_tasks(settings: Settings, name: str, issue: Json, since: datetime) -> list[Task]:
    payload = {"action": "opened", "repository": {"full_name": name}, "issue": issue, "sender": issue.get("user")}
    tasks = tasks_for_event("issues", payload, f"catch-up-{issue['updated_at']}", settings)
    # An old issue that was only touched is not thereby taken in.
    return tasks if _moment(issue["created_at"]) >= since else [replace(task, kind=Kind.REFRESH) for task in tasks]


def _command_tasks(settings: Settings, repository: Repository, issues: list[Json], since: datetime) -> list[Task]:
    by_url, tasks = {issue["url"]: issue for issue in issues}, []
    for comment in repository.comments_since(_stamp(since)):
        if (issue := by_url.get(comment["issue_url"])) and _moment(comment["created_at"]) >= since:
            payload: Json = {"action": "created", "repository": {"full_name": repository.name}, "issue": issue}
            payload |= {"comment": comment, "sender": comment.get("user")}
            tasks += tasks_for_event("issue_comment", payload, "catch-up", settings)
    return [task for task in tasks if task.kind is Kind.COMMAND]


def _since(engine: Engine, source: str, now: datetime) -> datetime:
    """Never before the first start: what came earlier is backlog, and is not answered unasked."""
    marks = NamedValues(engine)
    began, last = (_moment(marks.text(f"{mark} {source}") or now.isoformat()) for mark in ("began", "caught up"))
    return max(began, last - OVERLAP, now - REACH).replace(microsecond=0)


def _moment(text: str) -> datetime:
    return datetime.fromisoformat(text)


def _stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
