"""Finding the work that a queue would have remembered, also while a search runs."""

import itertools
import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from bot.errors import TriageError
from bot.github.catch_up import github_time, is_created_since, tasks_for_comment, tasks_for_opening
from bot.github.labels import is_a_queue_label
from bot.github.state import IssueState
from bot.github.state_store import memo_in
from bot.github.sweep import WATCHED_AFTER_CLOSING, WORTH_RETESTING
from bot.github.task_runner import perform
from bot.github.tasks import Task, TaskKind
from bot.github.thread import Thread
from bot.github.visit import Bot
from bot.github_api.account import Account
from bot.github_api.client import GitHubError
from bot.github_api.repository import Json, Repository
from bot.model.status import Status
from bot.settings import Settings

REACH = timedelta(hours=6)  # the longest that the run ahead can have taken
MAX_MISSED = 10
MAX_LISTED_PAGES = 50  # in one listing
LATELY, MAX_LATELY_CHANGED = timedelta(days=2), 50

# Between looks at the comments, each of which costs one of the 1,000 calls an hour that the token may make.
FIRST_WAIT, LONGEST_WAIT = 2.0, 30.0
MAX_TAKEN = 30  # tasks in one run, as each costs several calls more

log = logging.getLogger(__name__)


def is_idle(account: Account, tasks: list[Task]) -> bool:
    """Whether the event is a label that names no queue, or a trifle on an issue where the bot has no part."""
    first = tasks[0]
    is_a_label = first.kind is TaskKind.RELABEL
    if not is_a_label and any(task.kind is not TaskKind.REFRESH or not task.comment_id for task in tasks):
        return False
    try:
        with account.repository(first.repository) as repository:
            if is_a_label and not is_a_queue_label(first.line, repository.config()[0]):
                return True
            thread = Thread.read(repository, first.number, account.login)
            return not thread.own and not cancelled_tasks(repository, thread, first.delivery, account.settings)
    except GitHubError:
        return False  # the full run knows which faults to wait out


def cancelled_tasks(repository: Repository, thread: Thread, delivery: str, settings: Settings) -> list[Task]:
    """The tasks of this issue's recent events that are still undone.

    GitHub cancels runs that wait beyond the length of the issue's queue, so a run also does what those would have.
    """
    since = datetime.now(UTC) - REACH
    tasks = []
    if is_created_since(thread.record, since) and not thread.reports:
        tasks += tasks_for_opening(repository.name, thread.record, delivery, settings)
    unanswered, memo = [], memo_in(thread) or IssueState()
    for comment in thread.comments:
        if is_created_since(comment, since) and not thread.was_stopped_after(comment["id"]):
            for task in tasks_for_comment(repository.name, thread.record, comment, delivery, settings):
                is_answered = thread.has_answered(task.reply_key) or task.reply_key == memo.answered_by_comment
                if task.kind is TaskKind.COMMAND and not is_answered:
                    unanswered.append(task)
    author = thread.issue.author.lower()
    # A stranger's commands are never answered, and must not crowd out the others.
    allowed = [task for task in unanswered[-5 * MAX_MISSED :] if _may_command(repository, task, author)]
    return tasks + allowed[-MAX_MISSED:]


def issues_to_sweep(repository: Repository) -> list[int]:
    """The issues in a queue that has something to run, open or closed not long ago."""
    closed = issues_in_queues(repository, WORTH_RETESTING, state="closed", since=_ago(WATCHED_AFTER_CLOSING))
    return sorted({issue["number"] for issue in issues_in_queues(repository, WORTH_RETESTING) + closed})


def lately_changed(repository: Repository) -> list[int]:
    """The open issues with a comment of the bot's that may have been edited since the last sweep."""
    config, _ = repository.config()
    labels = {config.queue_label(status) or "" for status in Status if status is not Status.NOT_APPLICABLE}
    newest = next(repository.issue_pages(sort="updated", direction="desc", since=_ago(LATELY))).body
    return [issue["number"] for issue in newest if _is_queued(issue, labels)][:MAX_LATELY_CHANGED]


def issues_in_queues(repository: Repository, statuses: Iterable[Status], **filters: str) -> list[Json]:
    """The issues with these statuses, newest first. Asking by label takes few calls, however many others there are."""
    config, _ = repository.config()
    labels = {config.queue_label(status) or "" for status in statuses}
    # GitHub reads a comma as the end of a label's name.
    can_ask_by_label = all(label and "," not in label for label in labels)
    listings = [filters | {"labels": label} for label in sorted(labels)] if can_ask_by_label else [filters]
    found = {
        issue["number"]: issue
        for listing in listings
        for page in itertools.islice(repository.issue_pages(None, direction="desc", **listing), MAX_LISTED_PAGES)
        for issue in page.body
        if _is_queued(issue, labels)
    }
    return [found[number] for number in sorted(found, reverse=True)]


def _is_queued(issue: Json, labels: set[str]) -> bool:
    """Whether an issue has one of these labels. Where a queue has none, any issue with a comment may be in it."""
    if "" in labels and issue.get("comments"):
        return True
    return bool({label.casefold() for label in labels} & {label["name"].casefold() for label in issue["labels"]})


def _ago(span: timedelta) -> str:
    return github_time(datetime.now(UTC) - span)


def _may_command(repository: Repository, task: Task, author: str) -> bool:
    return task.sender == author or repository.is_maintainer(task.sender)


@dataclass
class Listener:
    """Answers an issue's new comments while a long search runs on it.

    Each comment's own run still follows. It does whatever is slow or has failed here, and finds the rest done.
    """

    bot: Bot
    seen: set[int] = field(default_factory=set)  # comments, by id
    taken: int = 0

    @contextmanager
    def during(self, task: Task) -> Iterator[None]:
        if not task.is_long_search:
            yield
            return
        done = threading.Event()
        listening = threading.Thread(target=self._listen, args=(task, done), daemon=True)
        listening.start()
        try:
            yield
        finally:
            done.set()
            listening.join()  # the search's result is written next, and nothing else may be writing then

    def _listen(self, search: Task, done: threading.Event) -> None:
        seconds = FIRST_WAIT
        while self.taken < MAX_TAKEN and not done.wait(seconds):
            seconds = min(1.5 * seconds, LONGEST_WAIT)
            try:
                for task in self._new_tasks(search)[: MAX_TAKEN - self.taken]:
                    self.taken += 1
                    perform(self.bot, task)
            except TriageError as error:
                log.warning("left to its own run", extra={"reason": str(error)})

    def _new_tasks(self, search: Task) -> list[Task]:
        with self.bot.repository(search.repository) as repository:
            new = [comment for comment in repository.comments(search.number) if comment["id"] not in self.seen]
        self.seen.update(comment["id"] for comment in new)
        issue = {"number": search.number}
        tasks = []
        for comment in new:
            tasks += tasks_for_comment(search.repository, issue, comment, search.delivery, self.bot.settings)
        return tasks
