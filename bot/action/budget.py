"""Spending a workflow token's calls. The repository's CI and the bot's other runs draw on the same 1,000 an hour."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from bot.errors import TriageError
from bot.github_api.repository import Repository
from bot.tasks.task import Kind, Task

RESERVE = 0.4  # the share of the hour's calls that is left to others
# About the most that a task takes. One is started only if that much is spare, since one that stopped between two
# writes would leave a comment that its labels do not match.
CALLS_TO_ANNOUNCE, CALLS_TO_BISECT, CALLS_FOR_OTHER_TASKS = 12, 60, 20
CALLS_AFTER_CHECKS = 100  # for the follow-ups, pull requests and edits that a sweep turns to last
PUT_OFF = "left for the next run"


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
        if task.kind is Kind.RECHECK:
            return spare_calls(self.repository) >= CALLS_AFTER_CHECKS + CALLS_TO_ANNOUNCE * self.changes_to_post()
        needed = {Kind.ANNOUNCE: CALLS_TO_ANNOUNCE, Kind.BISECT: CALLS_TO_BISECT}.get(task.kind, CALLS_FOR_OTHER_TASKS)
        if spare_calls(self.repository) < needed:
            return False
        # The task before may have read IREE's repository, on a connection whose answers are not seen here.
        self.repository.api.call("GET", f"/repos/{self.repository.name}")
        return spare_calls(self.repository) >= needed
