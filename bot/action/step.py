"""One run of the Action: an issue's event, or a sweep."""

from contextlib import suppress
from pathlib import Path

from bot.action.actions_cache import refresh_history, search_for_related, throw_away_database
from bot.action.pending import Listener, cancelled_tasks, is_idle
from bot.action.quota import carry_quota, spent_before
from bot.action.scheduled import SweepAccount, sweep_repository
from bot.action.workflow import ActionReport, Workflow
from bot.errors import TriageError
from bot.github.state_store import CommentStore
from bot.github.task_runner import perform_all
from bot.github.tasks import Task, TaskKind, tasks_for_event
from bot.github.thread import Thread
from bot.github.visit import Bot
from bot.github_api.account import EVENTS, Account
from bot.github_api.client import NotFound
from bot.settings import Settings
from bot.store.ledgers import Spending, Withheld
from bot.store.verdicts import Verdicts

SWEEP_EVENTS = ("schedule", "workflow_dispatch")
HISTORY_PAGES_FOR_EVENT = 5  # of 100 issues; a reporter is waiting
NOTHING_TO_DO = "This event calls for nothing."
_MAX_WITHHELD = 50


def calls_for_work(settings: Settings, workflow: Workflow) -> bool:
    """Whether the event needs a run. It is asked before the caches are restored, and so uses none of them."""
    if workflow.event not in (*EVENTS, *SWEEP_EVENTS):
        raise TriageError(f"`action` takes {', '.join(EVENTS)}, {' and '.join(SWEEP_EVENTS)}, not {workflow.event!r}")
    if not settings.serves(workflow.repository):
        raise TriageError(f"{workflow.repository} is not in TRIAGE_REPOSITORIES")
    settings = _serving_only(workflow.repository, settings)
    account = Account(settings)
    account.require_credentials()
    tasks = tasks_for_event(workflow.event, workflow.payload, workflow.run, settings)
    return workflow.event in SWEEP_EVENTS or (bool(tasks) and not is_idle(account, tasks))


def run_step(settings: Settings, workflow: Workflow, history: Path | None, release: bool) -> ActionReport:
    """Do what the workflow's event calls for: answer its issue, check a pull request, or sweep."""
    if not calls_for_work(settings, workflow):
        return ActionReport([NOTHING_TO_DO])
    settings = _serving_only(workflow.repository, settings)
    report = ActionReport()
    tasks = tasks_for_event(workflow.event, workflow.payload, workflow.run, settings)
    with throw_away_database(settings, history) as (own, engine):
        bot = Bot(own, engine, Account(settings) if tasks else SweepAccount(settings), CommentStore)
        if tasks and tasks[0].kind is TaskKind.PULL_REQUEST:
            report.note_failures(perform_all(bot, tasks))
            report.lines.append("The issues that the pull request says it fixes were looked at.")
        elif tasks:
            _answer(bot, tasks, report)
        else:
            sweep_repository(bot, workflow.repository, release, report)
        report.withheld = Withheld(engine).latest(_MAX_WITHHELD)[::-1]
    return report


def _serving_only(repository: str, settings: Settings) -> Settings:
    """Settings that serve this repository alone, as another's workflows comment under the same login."""
    return settings.model_copy(update={"triage_repositories": (repository,)})


def _answer(bot: Bot, tasks: list[Task], report: ActionReport) -> None:
    """Do an event's tasks, and those of earlier events on its issue whose runs were cancelled."""
    first, listener = tasks[0], Listener(bot)
    refresh_history(bot, first.repository, HISTORY_PAGES_FOR_EVENT)
    with suppress(NotFound), bot.repository(first.repository) as repository:
        thread = repository.api.doubting_404(lambda: Thread.read(repository, first.number, bot.account.login))
        _, state = bot.store_for(first.repository, first.number).load(thread)
        missed = cancelled_tasks(repository, thread, first.delivery, bot.settings)
        listener.seen.update(comment["id"] for comment in thread.comments)
        triaged = any(task.kind is TaskKind.TRIAGE for task in tasks)
        tasks = [task for task in missed if not (triaged and task.kind is TaskKind.TRIAGE)] + tasks
        Spending(bot.engine).restore(first.repository, spent_before(tasks, state, thread, repository, bot.settings))
        search_for_related(bot, first.repository, first.number)
    spent = Spending(bot.engine).current()
    failed = perform_all(bot, tasks, during=listener.during)
    report.note_failures(failed)
    unanswered = (task for task in failed if task.kind is TaskKind.COMMAND)
    perform_all(bot, [task.given_up() for task in unanswered])
    if len(Spending(bot.engine).current()) > len(spent) and not bot.settings.triage_dry_run:
        carry_quota(bot, first, tuple(spent))
    verdict = Verdicts(bot.engine).get(first.repository, first.number)
    report.status = verdict.status if verdict else ""
    report.lines.append(f"Issue {first.number}: {report.status or 'no new verdict'}.")
