"""The Action's sweep: as many issues as the hour's calls allow, starting where the run before stopped."""

import json
import math
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from bot.action.budget import CALLS_FOR_OTHER_TASKS, Budget, spare_calls
from bot.action.history import refresh_history
from bot.action.outcome import Outcome
from bot.action.pending import issues_to_sweep, lately_changed
from bot.action.related import search_for_related
from bot.action.shelf import count_needs
from bot.github.memo import memo_in
from bot.github.pull_requests import poll_task
from bot.github.sweep import sweep, sweep_target
from bot.github.task_runner import perform_all
from bot.github.thread import Thread
from bot.github.visit import Bot
from bot.github_api.errors import NotFound
from bot.github_api.repository import Repository
from bot.store.named_values import NamedValues
from bot.store.sweeps import Sweeps
from bot.tasks.task import Kind, Priority, Task

MAX_SWEPT = 250  # in one run, whose time is limited too
MAX_OWED = 50
MAX_HISTORY_PAGES, SHARE_FOR_HISTORY = 150, 0.25  # of the spare calls
_FOLLOW_UPS = (Kind.INVESTIGATE, Kind.BISECT, Kind.WRITE_TEST)
_NEXT, _OWED = "sweep starts at", "sweep owes"


def sweep_repository(bot: Bot, name: str, release: bool, outcome: Outcome) -> None:
    with bot.repository(name) as repository:
        repository.about()  # its answer says how many calls are left
        if spare_calls(repository) <= 0:
            outcome.lines.append("Too few of the hour's calls are left for a sweep.")
            return
        pages = math.ceil(min(MAX_HISTORY_PAGES, SHARE_FOR_HISTORY * spare_calls(repository)))
        refresh_history(bot, name, pages, drops_missing=True)
        _Sweep(bot, repository, sweep_target(bot, release=release), release, outcome).run()


@dataclass
class _Sweep:
    bot: Bot
    repository: Repository
    compiler: str
    release: bool
    outcome: Outcome
    numbers: list[int] = field(default_factory=list)  # the issues of this run
    searched: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.marks = NamedValues(self.bot.engine)
        self.budget = Budget(self.repository, self._changes_to_post)

    def run(self) -> None:
        name, waiting = self.repository.name, self._in_turn(issues_to_sweep(self.repository))
        self.numbers = waiting[:MAX_SWEPT]
        issues = [(name, number) for number in self.numbers]
        owed = json.loads(self.marks.text(_OWED) or "[]")
        self._perform([Task(Kind(kind), name, number, "owed", Priority.UNASKED) for kind, number in owed])
        swept = sweep(self.bot, self.compiler, self._perform, self.release, issues, self._share_checked)
        self._perform([poll_task(self.bot)])
        if not swept.held:
            self._perform([Task(Kind.REFRESH, name, number, "sweep") for number in self._unread()])
        unfinished = self._put_off(Kind.RECHECK, Kind.ANNOUNCE)
        left = [number for number in self.numbers if number in unfinished] + waiting[MAX_SWEPT:]
        self._remember(waiting if swept.held else left)

        lines = self.outcome.lines
        self.outcome.needed = count_needs(self.bot.engine, issues)
        lines.append(f"{self.compiler}: {self._checked()} swept, {len(swept.changes)} changed.")
        lines += [f"Issue {change.number}: was {change.before}, is {change.after}." for change in swept.changes]
        if left:
            lines.append(f"{len(left)} issues are left for the next run.")
        if swept.held:
            self.outcome.faults.append(
                f"{len(swept.changes)} verdicts changed at once, so none was posted; "
                "if they are right, run the workflow by hand with `release` ticked"
            )

    def _in_turn(self, numbers: list[int]) -> list[int]:
        """Where the cache has lost the place, each compiler starts at another, so that no issue is always last."""
        if not numbers:
            return []
        start = int(self.marks.text(_NEXT) or random.Random(self.compiler).choice(numbers))
        return sorted(numbers, key=lambda number: (number < start, number))

    def _unread(self) -> Iterator[int]:
        """Issues that have changed since their comment was written. An edit's run may be cancelled, or over quota."""
        if spare_calls(self.repository) < CALLS_FOR_OTHER_TASKS:
            return
        for number in lately_changed(self.repository):
            if spare_calls(self.repository) < 2 * CALLS_FOR_OTHER_TASKS:
                return
            with suppress(NotFound):
                thread = Thread.read(self.repository, number, self.bot.account.login)
                state, _ = memo_in(thread)
                if state and state.digest != thread.digest:
                    yield number

    def _remember(self, left: list[int]) -> None:
        if left:
            self.marks.set(_NEXT, text=str(left[0]))
        owed = [(task.kind.value, task.number) for task in self.budget.put_off if task.kind in _FOLLOW_UPS]
        self.marks.set(_OWED, text=json.dumps(owed[:MAX_OWED]))

    def _perform(self, tasks: Sequence[Task]) -> None:
        self.outcome.note_failures(perform_all(self.bot, tasks, during=self._during))

    @contextmanager
    def _during(self, task: Task) -> Iterator[None]:
        with self.budget.during(task):
            # These write the comment anew, with its related issues.
            if task.kind in (Kind.ANNOUNCE, Kind.REFRESH, *_FOLLOW_UPS) and task.number not in self.searched:
                self.searched.add(task.number)
                search_for_related(self.bot, task.repository, task.number)
            yield

    def _share_checked(self) -> float:
        return self._checked() / len(self.numbers) if self.numbers else 1

    def _changes_to_post(self) -> int:
        changes = sum(check.before != check.after for check in Sweeps(self.bot.engine).checks(self.compiler))
        return changes if self.release else min(changes, self.bot.settings.triage_sweep_flips)

    def _checked(self) -> int:
        return len(self.numbers) - len(self._put_off(Kind.RECHECK))

    def _put_off(self, *kinds: Kind) -> set[int]:
        return {task.number for task in self.budget.put_off if task.kind in kinds}
