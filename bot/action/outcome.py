"""What may end a run early, and what a run has to say in its log and summary."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from bot.errors import TriageError
from bot.github.task import Task, TaskKind
from bot.github_api.account import Account
from bot.github_api.client import OverQuota
from bot.github_api.repository import Json, Repository
from bot.report.issue import BOT_MARKER
from bot.settings import Settings

RESERVE = 0.4  # the share of the hour's calls that is left to others
# About the most that a task takes. One is started only if that much is spare, since one that stopped between two
# writes would leave a comment that its labels do not match.
CALLS_TO_ANNOUNCE, CALLS_TO_BISECT, CALLS_FOR_OTHER_TASKS = 12, 60, 20
CALLS_AFTER_CHECKS = 100  # for the follow-ups, pull requests and edits that a sweep turns to last
PUT_OFF = "left for the next run"

OVERTAKEN = "left to its own run, which has rewritten the comment"


def spare_calls(repository: Repository) -> float:
    """By GitHub's latest answer. A server that has no rate limit states none."""
    allowance = repository.api.allowance
    return allowance.remaining - RESERVE * allowance.limit if allowance else math.inf


@dataclass
class Budget:
    """Decides which of a sweep's tasks are started."""

    repository: Repository
    changes_to_post: Callable[[], int]
    put_off: list[Task] = field(default_factory=list)

    @contextmanager
    def during(self, task: Task) -> Iterator[None]:
        if not self._affords(task):
            self.put_off.append(task)
            raise TriageError(PUT_OFF)
        yield

    def _affords(self, task: Task) -> bool:
        if task.is_resumed:
            return True  # it only writes what it has found
        if task.kind is TaskKind.RECHECK:
            return spare_calls(self.repository) >= CALLS_AFTER_CHECKS + CALLS_TO_ANNOUNCE * self.changes_to_post()
        needed = {TaskKind.ANNOUNCE: CALLS_TO_ANNOUNCE, TaskKind.BISECT: CALLS_TO_BISECT}.get(
            task.kind, CALLS_FOR_OTHER_TASKS
        )
        if spare_calls(self.repository) < needed:
            return False
        # The task before may have read IREE's repository, on a connection whose answers are not seen here.
        self.repository.api.call("GET", f"/repos/{self.repository.name}")
        return spare_calls(self.repository) >= needed


@dataclass(frozen=True)
class _Known:
    issue: int
    words: int  # a hash that ignores white space, which GitHub trims


@dataclass(frozen=True)
class _YieldingRepository(Repository):
    known: dict[int, _Known]  # the bot's comments by id, as this run first read them or last wrote them

    def comments(self, number: int) -> list[Json]:
        comments = super().comments(number)
        for comment in comments:
            if BOT_MARKER in (comment.get("body") or ""):
                self.known.setdefault(comment["id"], _Known(number, _words(comment["body"])))
        return comments

    def edit_comment(self, comment_id: int, body: str) -> None:
        if known := self.known.get(comment_id):
            now = (comment["body"] for comment in self.comments(known.issue) if comment["id"] == comment_id)
            if any(_words(text) not in (known.words, _words(body)) for text in now):
                raise TriageError(OVERTAKEN)
        super().edit_comment(comment_id, body)
        if known:
            self.known[comment_id] = _Known(known.issue, _words(body))


class SweepAccount(Account):
    """It also asks only once for each role and for the repository's settings, as a sweep has few calls to spend."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, lasting=("role", "config"))
        self._known: dict[int, _Known] = {}

    @contextmanager
    def repository(self, name: str) -> Iterator[Repository]:
        with super().repository(name) as plain:
            yield _YieldingRepository(plain.api, plain.name, plain.cache, self._known)


def _words(text: str) -> int:
    return hash(tuple(text.split()))


@dataclass
class ActionReport:
    lines: list[str] = field(default_factory=list)  # never issue text
    faults: list[str] = field(default_factory=list)
    status: str = ""  # the verdict, if this run reached one for its issue
    withheld: list[tuple[str, str]] = field(default_factory=list)
    needed: Counter[str] = field(default_factory=Counter)  # by version, how many swept issues ran on it

    def note_failures(self, failed: dict[Task, str]) -> None:
        """A fault fails the run, which mails whoever set it off. Work that was rightly left undone is none."""
        for task, reason in failed.items():
            if reason in (str(OverQuota(0)), OVERTAKEN):
                self.lines.append(f"Issue {task.number}: {reason}.")
            elif reason != PUT_OFF:
                self.faults.append(f"Issue {task.number}: {reason}.")
