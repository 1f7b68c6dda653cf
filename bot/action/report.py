"""The weekly report where no database lasts: its verdicts are the hidden copies in the bot's comments."""

from datetime import UTC, datetime

from bot.action.budget import spare_calls
from bot.action.history import throw_away_database
from bot.action.pending import issues_in_queues
from bot.action.workflow import Workflow
from bot.github.briefing import milestones_in, row_copy_in
from bot.github.memo import memo_in
from bot.github.thread import Thread
from bot.github.weekly_report import PERIOD, as_markdown, start_of, weekly_report
from bot.github_api.account import Account
from bot.github_api.errors import NotFound
from bot.github_api.repository import Json, Repository
from bot.settings import Settings
from bot.status import Status
from bot.store.listings import Listings, Record
from bot.store.milestones import Milestone, Milestones
from bot.store.verdicts import Verdict, Verdicts

MAX_READ = 700  # issues, at a call each
WORKFLOW_LOGIN = "github-actions[bot]"


def summarise_the_week(settings: Settings, workflow: Workflow) -> None:
    workflow.summarise(as_markdown(report_from_comments(settings, workflow.repository, PERIOD), settings))


def report_from_comments(settings: Settings, name: str, period: str) -> Record:
    account, since = Account(settings), start_of(period, datetime.now(UTC))
    account.require_credentials()
    with throw_away_database(settings, None) as (_, engine), account.repository(name) as repository:
        issues = _answered(repository, since)
        unread = len(issues)
        for issue in issues[:MAX_READ]:
            if spare_calls(repository) <= 0:
                break
            unread -= 1
            if found := _stored_in(repository, issue, (account.login, WORKFLOW_LOGIN)):
                verdict, reached = found
                Verdicts(engine).put(verdict)
                Milestones(engine).note(name, verdict.number, reached)
        return weekly_report(Listings(engine, with_private=True), name, period) | {"unread": unread}


def _answered(repository: Repository, since: datetime) -> list[Json]:
    """Those in a queue: the open ones, and then the ones that were closed in the period."""
    config, _ = repository.config()
    statuses = [status for status in Status if status is not Status.NOT_APPLICABLE]
    closed = issues_in_queues(repository, statuses, state="closed", since=f"{since:%Y-%m-%dT%H:%M:%SZ}")
    issues = [issue for issue in issues_in_queues(repository, statuses) + closed if issue.get("comments")]
    queues = {(config.queue_label(status) or "").casefold() for status in statuses}
    # One with no queue's label is there only in case it is in a queue that has none, and so comes last.
    return sorted(issues, key=lambda issue: queues.isdisjoint(label["name"].casefold() for label in issue["labels"]))


def _stored_in(
    repository: Repository, record: Json, logins: tuple[str, ...]
) -> tuple[Verdict, list[tuple[Milestone, str, datetime]]] | None:
    try:
        comments = repository.comments(record["number"])
    except NotFound:
        return None
    thread = next(filter(lambda one: one.reports, (Thread(record, comments, login) for login in logins)), None)
    state, findings = memo_in(thread) if thread else (None, None)
    if not (thread and state and state.baseline):
        return None
    comment, row = thread.reports[0], row_copy_in(state, findings, thread.issue.labels)
    edited = datetime.fromisoformat(comment.get("updated_at") or comment["created_at"])
    since = datetime.fromtimestamp(row.since, UTC) if row.since else edited
    verdict = Verdict(
        repository.name,
        record["number"],
        thread.issue.title,
        thread.issue.state,
        thread.closed_as_fixed_at,
        private=False,
        posted=True,
        status=state.baseline.value,
        component=None,
        signature=row.signature,
        fingerprint=row.fingerprint,
        compiler=state.baseline_compiler,
        has_reproducer=False,
        opened_at=thread.issue.created_at,
        triaged_at=max(since, edited),
        checked_at=edited,
        previous_status=None,
        changed_by=None,
        memory=state.to_json(),
        brief=row.brief.to_json(),
        status_since=since,
    )
    return verdict, [*milestones_in(state, edited), *[(Milestone.REGRESSION, "", since)] * row.brief.is_regression]
