"""The Action's scheduled runs: the sweep, and the weekly report from the bot's comments."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from sqlalchemy import Engine

from bot.action.cached_compilers import count_needs
from bot.action.cached_history import refresh_history, search_for_related, throw_away_database
from bot.action.outcome import CALLS_FOR_OTHER_TASKS, ActionReport, Budget, spare_calls
from bot.action.pending import issues_in_queues, issues_to_sweep, lately_changed
from bot.action.workflow import Workflow
from bot.github.catch_up import github_time
from bot.github.fix_checks import poll_task
from bot.github.live_issue import verdict_row
from bot.github.state_store import memo_in
from bot.github.sweep import sweep, sweep_target
from bot.github.task import Priority, Task, TaskKind
from bot.github.task_runner import perform_all
from bot.github.thread import Thread
from bot.github.visit import Bot
from bot.github.weekly_report import PERIOD, as_markdown, start_of, weekly_report
from bot.github_api.account import Account
from bot.github_api.client import NotFound
from bot.github_api.repository import Json, Repository
from bot.model.status import Status
from bot.settings import Settings
from bot.store.ledgers import Milestone, Milestones
from bot.store.listings import Fields, Listings
from bot.store.marks import Marks
from bot.store.sweeps import Sweeps
from bot.store.verdicts import Verdicts

MAX_READ = 700  # issues, at a call each
WORKFLOW_LOGIN = "github-actions[bot]"

MAX_SWEPT = 250  # in one run, whose time is limited too
MAX_OWED = 50
MAX_HISTORY_PAGES, SHARE_FOR_HISTORY = 150, 0.25  # of the spare calls
_FOLLOW_UPS = (TaskKind.INVESTIGATE, TaskKind.BISECT, TaskKind.WRITE_TEST)


def summarise_the_week(settings: Settings, workflow: Workflow) -> None:
    workflow.summarise(as_markdown(report_from_comments(settings, workflow.repository, PERIOD), settings))


def report_from_comments(settings: Settings, name: str, period: str) -> Fields:
    account, since = Account(settings), start_of(period, datetime.now(UTC))
    account.require_credentials()
    with throw_away_database(settings, None) as (_, engine), account.repository(name) as repository:
        issues = _answered(repository, since)
        unread = len(issues)
        for issue in issues[:MAX_READ]:
            if spare_calls(repository) <= 0:
                break
            unread -= 1
            _store_from_comment(engine, repository, issue, (account.login, WORKFLOW_LOGIN))
        return weekly_report(Listings(engine, with_private=True), name, period) | {"unread": unread}


def _answered(repository: Repository, since: datetime) -> list[Json]:
    """Those in a queue: the open ones, and then the ones that were closed in the period."""
    config, _ = repository.config()
    statuses = [status for status in Status if status is not Status.NOT_APPLICABLE]
    closed = issues_in_queues(repository, statuses, state="closed", since=github_time(since))
    issues = [issue for issue in issues_in_queues(repository, statuses) + closed if issue.get("comments")]
    queues = {(config.queue_label(status) or "").casefold() for status in statuses}
    # One with no queue's label is there only in case it is in a queue that has none, and so comes last.
    return sorted(issues, key=lambda issue: queues.isdisjoint(label["name"].casefold() for label in issue["labels"]))


def _store_from_comment(engine: Engine, repository: Repository, issue: Json, logins: tuple[str, ...]) -> None:
    """Make an issue's row and milestones from the memo in the comment that one of these logins wrote."""
    number = issue["number"]
    try:
        comments = repository.comments(number)
    except NotFound:
        return
    threads = (Thread(issue, comments, login) for login in logins)
    thread = next((thread for thread in threads if thread.reports), None)
    state = memo_in(thread) if thread else None
    if not (thread and state and state.record.status):
        return
    comment = thread.reports[0]
    edited = datetime.fromisoformat(comment.get("updated_at") or comment["created_at"])
    since = datetime.fromtimestamp(state.record.since, UTC) if state.record.since else edited
    row = verdict_row(repository.name, number, thread, state, edited)
    Verdicts(engine).save(replace(row, triaged_at=max(since, edited), status_since=since))
    milestones = state.milestones(edited)
    if state.record.is_regression:
        milestones.append((Milestone.REGRESSION, "", since))
    Milestones(engine).note(repository.name, number, milestones)


def sweep_repository(bot: Bot, name: str, release: bool, outcome: ActionReport) -> None:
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
    outcome: ActionReport
    numbers: list[int] = field(default_factory=list)  # the issues of this run
    searched: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.marks = Marks(self.bot.engine)
        self.budget = Budget(self.repository, self._changes_to_post)

    def run(self) -> None:
        name, waiting = self.repository.name, self._in_turn(issues_to_sweep(self.repository))
        self.numbers = waiting[:MAX_SWEPT]
        issues = [(name, number) for number in self.numbers]
        owed = self.marks.deferred_follow_ups().get() or []
        self._perform([Task(TaskKind(kind), name, number, "owed", Priority.UNASKED) for kind, number in owed])
        swept = sweep(self.bot, self.compiler, self._perform, self.release, issues, self._share_checked)
        self._perform([poll_task(self.bot)])
        if not swept.held:
            self._perform([Task(TaskKind.REFRESH, name, number, "sweep") for number in self._unread()])
        unfinished = self._put_off(TaskKind.RECHECK, TaskKind.ANNOUNCE)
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
        start = self.marks.next_issue_to_sweep().get() or random.Random(self.compiler).choice(numbers)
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
                state = memo_in(thread)
                if state and state.digest != thread.digest:
                    yield number

    def _remember(self, left: list[int]) -> None:
        if left:
            self.marks.next_issue_to_sweep().set(left[0])
        owed = [(task.kind.value, task.number) for task in self.budget.put_off if task.kind in _FOLLOW_UPS]
        self.marks.deferred_follow_ups().set(owed[:MAX_OWED])

    def _perform(self, tasks: Sequence[Task]) -> None:
        self.outcome.note_failures(perform_all(self.bot, tasks, during=self._during))

    @contextmanager
    def _during(self, task: Task) -> Iterator[None]:
        with self.budget.during(task):
            # These write the comment anew, with its related issues.
            if task.kind in (TaskKind.ANNOUNCE, TaskKind.REFRESH, *_FOLLOW_UPS) and task.number not in self.searched:
                self.searched.add(task.number)
                search_for_related(self.bot, task.repository, task.number)
            yield

    def _share_checked(self) -> float:
        return self._checked() / len(self.numbers) if self.numbers else 1

    def _changes_to_post(self) -> int:
        changes = sum(check.before != check.after for check in Sweeps(self.bot.engine).checks(self.compiler))
        return changes if self.release else min(changes, self.bot.settings.triage_sweep_flips)

    def _checked(self) -> int:
        return len(self.numbers) - len(self._put_off(TaskKind.RECHECK))

    def _put_off(self, *kinds: TaskKind) -> set[int]:
        return {task.number for task in self.budget.put_off if task.kind in kinds}
