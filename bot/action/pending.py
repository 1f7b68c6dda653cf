"""Finding the work that a queue or a table of verdicts would have remembered."""

import itertools
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from bot.github.sweep import WATCHED_AFTER_CLOSING
from bot.github.thread import Thread
from bot.github_api.account import Account
from bot.github_api.errors import GitHubError
from bot.github_api.repository import Json, Repository
from bot.settings import Settings
from bot.status import Status
from bot.tasks.events import tasks_for_event
from bot.tasks.task import Kind, Task

REACH = timedelta(hours=6)  # the longest that the run ahead can have taken
MAX_MISSED = 10
# Each costs two or more of the 1,000 calls an hour that a workflow's token may make.
MAX_SWEPT = 250
MAX_LISTED_PAGES = 50  # of open issues, and again of closed ones


def is_idle(account: Account, tasks: list[Task]) -> bool:
    """Whether the event is a mere remark on an issue where the bot has said nothing and owes nothing."""
    if any(task.kind is not Kind.REFRESH or not task.comment_id for task in tasks):
        return False
    try:
        with account.repository(tasks[0].repository) as repository:
            thread = Thread.read(repository, tasks[0].number, account.login)
            return not thread.reports and not missed_tasks(repository, thread, tasks[0].delivery, account.settings)
    except GitHubError:
        return False  # the full run knows which faults to wait out


def missed_tasks(repository: Repository, thread: Thread, delivery: str, settings: Settings) -> list[Task]:
    """GitHub lets one run wait for each issue and cancels the others, so a run also does what those would have."""
    about: Json = {"repository": {"full_name": repository.name}, "issue": thread.record}
    tasks = []
    if _is_recent(thread.record) and not thread.reports:
        opened = about | {"action": "opened", "sender": thread.record.get("user")}
        tasks += tasks_for_event("issues", opened, delivery, settings)
    commands = []
    for comment in filter(_is_recent, thread.comments):
        own = tasks_of_comment(repository.name, thread.record["number"], comment, delivery, settings)
        commands += [task for task in own if task.line]
    unanswered = [task for task in commands if not thread.replies(task.reply_key)]
    author = thread.issue.author.lower()
    # A stranger's commands are never answered, and must not crowd out the others.
    allowed = (task for task in unanswered[-5 * MAX_MISSED :] if _may_command(repository, task, author))
    return tasks + list(allowed)[-MAX_MISSED:]


def tasks_of_comment(repository: str, number: int, comment: Json, delivery: str, settings: Settings) -> list[Task]:
    """Dated when it was written, so that a correction which is taken up late undoes no later word."""
    about = {"repository": {"full_name": repository}, "issue": {"number": number}}
    created = about | {"action": "created", "comment": comment, "sender": comment.get("user")}
    at = datetime.fromisoformat(comment.get("updated_at") or comment["created_at"]).timestamp()
    return [replace(task, created_at=at) for task in tasks_for_event("issue_comment", created, delivery, settings)]


def issues_to_sweep(repository: Repository, compiler: str) -> list[int]:
    """Those in a queue that has something to run. Of too many, each compiler gets another sample."""
    config, _ = repository.config()
    idle = (Status.NEEDS_REPRODUCER, Status.NOT_APPLICABLE)
    queues = {(config.queue_label(status) or "").casefold() for status in Status if status not in idle}
    since = f"{datetime.now(UTC) - WATCHED_AFTER_CLOSING:%Y-%m-%dT%H:%M:%SZ}"
    lists = (repository.issue_pages(None, direction="desc", **one) for one in ({}, {"state": "closed", "since": since}))
    pages = (page for pages in lists for page in itertools.islice(pages, MAX_LISTED_PAGES))
    numbers = [
        issue["number"]
        for page in pages
        for issue in page.body
        # Where a queue has no label, any issue with a comment may be in it.
        if (issue.get("comments") and "" in queues) or queues & {one["name"].casefold() for one in issue["labels"]}
    ]
    return sorted(random.Random(compiler).sample(numbers, min(len(numbers), MAX_SWEPT)))


def _may_command(repository: Repository, task: Task, author: str) -> bool:
    return task.sender == author or repository.is_maintainer(task.sender)


def _is_recent(record: Json) -> bool:
    return datetime.now(UTC) - datetime.fromisoformat(record["created_at"]) < REACH
