"""The Action's scheduled runs, within the hour's calls to GitHub: the sweep, and the weekly report."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from sqlalchemy import Engine

from bot.action.actions_cache import count_needs, refresh_history, search_for_related, throw_away_database
from bot.action.pending import issues_in_queues, issues_to_sweep, lately_changed
from bot.action.workflow import OVERTAKEN, PUT_OFF, ActionReport, Workflow
from bot.errors import TriageError
from bot.github.catch_up import github_time
from bot.github.fix_checks import poll_task
from bot.github.live_issue import verdict_row
from bot.github.state_store import memo_in
from bot.github.sweep import Swept, sweep, sweep_target
from bot.github.task_runner import perform_all
from bot.github.tasks import Priority, Task, TaskKind
from bot.github.thread import Thread
from bot.github.visit import Bot
from bot.github.weekly_report import PERIOD, as_markdown, start_of, weekly_report
from bot.github_api.account import Account
from bot.github_api.client import NotFound
from bot.github_api.repository import Json, Repository
from bot.model.status import Status
from bot.report.issue import BOT_MARKER
from bot.settings import Settings
from bot.store.ledgers import Milestone, Milestones
from bot.store.listings import Fields, Listings
from bot.store.marks import Marks
from bot.store.sweeps import Sweeps
from bot.store.verdicts import Verdicts

RESERVE = 0.4  # the share of the hour's calls that is left to others
# About the most that a task takes. One is started only if that much is spare, since one that stopped between two
# writes would leave a comment that its labels do not match.
CALLS_TO_ANNOUNCE, CALLS_TO_BISECT, CALLS_FOR_OTHER_TASKS = 12, 60, 20
CALLS_AFTER_CHECKS = 100  # for the follow-ups, pull requests and edits that a sweep turns to last

MAX_READ = 700  # issues, at a call each
WORKFLOW_LOGIN = "github-actions[bot]"

MAX_SWEPT = 250  # in one run, whose time is limited too
MAX_OWED = 50
MAX_HISTORY_PAGES, SHARE_FOR_HISTORY = 150, 0.25  # of the spare calls
_FOLLOW_UPS = (TaskKind.INVESTIGATE, TaskKind.BISECT, TaskKind.WRITE_TEST)


def spare_calls(repository: Repository) -> float:
    """How many calls a sweep may still make this hour, by GitHub's latest answer."""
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
        calls_by_kind = {TaskKind.ANNOUNCE: CALLS_TO_ANNOUNCE, TaskKind.BISECT: CALLS_TO_BISECT}
        needed = calls_by_kind.get(task.kind, CALLS_FOR_OTHER_TASKS)
        if spare_calls(self.repository) < needed:
            return False
        # The task before may have read IREE's repository, on a connection whose answers are not seen here.
        self.repository.api.call("GET", f"/repos/{self.repository.name}")
        return spare_calls(self.repository) >= needed


@dataclass(frozen=True)
class _Known:
    """One of the bot's comments, as this run last saw it."""

    issue: int
    words: int  # a hash that ignores white space, which GitHub trims


@dataclass(frozen=True)
class _YieldingRepository(Repository):
    """Refuses to overwrite a comment that another run has rewritten since this one read it."""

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
    """The account of a sweep, which gives way to events' runs, and asks only once for roles and settings."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, lasting=("role", "config"))
        self._known: dict[int, _Known] = {}

    @contextmanager
    def repository(self, name: str) -> Iterator[Repository]:
        with super().repository(name) as plain:
            yield _YieldingRepository(plain.api, plain.name, plain.cache, self._known)


def _words(text: str) -> int:
    return hash(tuple(text.split()))


def summarise_the_week(settings: Settings, workflow: Workflow) -> None:
    workflow.summarise(as_markdown(report_from_comments(settings, workflow.repository, PERIOD), settings))


def report_from_comments(settings: Settings, name: str, period: str) -> Fields:
    """The weekly report's values, from the memos in the bot's comments and with no database."""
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


def sweep_repository(bot: Bot, name: str, release: bool, report: ActionReport) -> None:
    with bot.repository(name) as repository:
        repository.about()  # its answer says how many calls are left
        if spare_calls(repository) <= 0:
            report.lines.append("Too few of the hour's calls are left for a sweep.")
            return
        pages = math.ceil(min(MAX_HISTORY_PAGES, SHARE_FOR_HISTORY * spare_calls(repository)))
        refresh_history(bot, name, pages, drops_missing=True)
        _Sweep(bot, repository, sweep_target(bot, release=release), release, report).run()


@dataclass
class _Sweep:
    """One sweep by the Action, which does as much as the hour's calls allow and notes where it stopped."""

    bot: Bot
    repository: Repository
    compiler: str
    release: bool
    report: ActionReport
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
            self._perform([Task(TaskKind.REFRESH, name, number, "sweep", Priority.SWEEP) for number in self._unread()])
        unfinished = self._put_off(TaskKind.RECHECK, TaskKind.ANNOUNCE)
        left = [number for number in self.numbers if number in unfinished] + waiting[MAX_SWEPT:]
        self._remember(waiting if swept.held else left)

        self.report.needed = count_needs(self.bot.engine, issues)
        self._describe(swept, left)

    def _describe(self, swept: Swept, left: list[int]) -> None:
        lines = self.report.lines
        lines.append(f"{self.compiler}: {self._checked()} swept, {len(swept.changes)} changed.")
        lines += [f"Issue {change.number}: was {change.before}, is {change.after}." for change in swept.changes]
        if left:
            lines.append(f"{len(left)} issues are left for the next run.")
        if swept.held:
            self.report.faults.append(
                f"{len(swept.changes)} verdicts changed at once, so none was posted; "
                "if they are right, run the workflow by hand with `release` ticked"
            )

    def _in_turn(self, numbers: list[int]) -> list[int]:
        """The issues in order, from where the last sweep stopped, or else from a place that varies by compiler."""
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
                if state and (state.is_erased or state.written_for != thread.digest):
                    yield number

    def _remember(self, left: list[int]) -> None:
        if left:
            self.marks.next_issue_to_sweep().set(left[0])
        owed = [(task.kind.value, task.number) for task in self.budget.put_off if task.kind in _FOLLOW_UPS]
        self.marks.deferred_follow_ups().set(owed[:MAX_OWED])

    def _perform(self, tasks: Sequence[Task]) -> None:
        self.report.note_failures(perform_all(self.bot, tasks, during=self._during))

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
