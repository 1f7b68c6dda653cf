"""GitHub as the command line uses it: one issue, one post, or a repository's history."""

import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from sqlalchemy import Engine

from bot.errors import TriageError
from bot.followups.findings import Findings
from bot.github.accepted_build import held_builds
from bot.github.catch_up import index_pages
from bot.github.issue_facts import chosen_queue
from bot.github.publish import POSTED_BY_HAND, publish
from bot.github.slash import without_commands
from bot.github.state import IssueState, after_state_changes, with_state
from bot.github.state_store import memo_in
from bot.github.tasks import Task, TaskKind, repository_name
from bot.github.thread import Thread
from bot.github.visit import Bot, Visit
from bot.github_api.account import Account
from bot.github_api.client import NotFound, RateLimited
from bot.github_api.repository import Repository
from bot.model.build import Release
from bot.model.triage import Request, Triage
from bot.report.issue import BOT_MARKER, Issue
from bot.repository_config import RepositoryConfig
from bot.settings import Settings
from bot.store.marks import Marks

log = logging.getLogger(__name__)


def fetch_issue(settings: Settings, repository: str, number: int) -> tuple[Issue, RepositoryConfig]:
    """Read an issue, with the corrections in the bot's comment, and its repository's settings."""
    try:
        account = Account(settings)
        with account.reading(repository_name(repository)) as source:
            is_someone = account.is_app or settings.github_token or settings.triage_bot_login
            thread = Thread.read(source, number, account.login if is_someone else "")
            config, _ = source.config()
            state = after_state_changes(memo_in(thread) or IssueState(), thread, source)
            queue = chosen_queue(thread, source, config, (state.record.status,), state.chosen_queue)
    except NotFound:
        raise TriageError(f"{repository}#{number} does not exist, or these credentials cannot see it") from None
    if thread.record.get("pull_request"):
        raise TriageError(f"{repository}#{number} is a pull request")
    return replace(with_state(thread, state).issue, chosen_queue=queue or ""), config


def post(
    settings: Settings,
    engine: Engine,
    triage: Triage,
    findings: Findings | None,
    config: RepositoryConfig,
    request: Request | None = None,
) -> None:
    """Publish a triage that was made on the command line.

    `request` names the issue's own build from now on. Without it, a nightly stands for the newest.
    """
    issue = triage.issue
    if not (issue.repository and issue.number):
        raise TriageError("--post needs an issue on GitHub, such as OWNER/REPO#12")
    if triage.build and not isinstance(triage.build, Release):
        raise TriageError(f"--post gives the issue its verdict, and a run on {triage.build} is an experiment")
    if triage.build and triage.build in held_builds(engine):
        raise TriageError(f"the sweep of {triage.build} is held; release it, or name another with --compiler")
    bot = Bot.create(settings, engine)
    task = Task(TaskKind.TRIAGE, repository_name(issue.repository), issue.number, cause=POSTED_BY_HAND)
    with bot.repository(task.repository, task.issue) as repository:
        visit = Visit.begin(bot, task, repository, Thread.read(repository, task.number, bot.account.login))
        if not visit.writable:
            raise TriageError(f"{task.issue} is locked, or its repository is archived")
        if issue.corrections != visit.thread.corrections:
            raise TriageError(f"{task.issue} has corrections that this run did not read; comment /retest there")
        if triage.is_proven and issue.confirmation != visit.thread.confirmation:
            raise TriageError(f"{task.issue} was confirmed or reopened after this run read it; comment /retest there")
        if _texts_of(visit.thread.issue) - _texts_of(issue):
            raise TriageError(f"{task.issue} has an edit or a comment that this run did not read; run it on its URL")
        if _texts_of(issue) - _texts_of(visit.thread.issue):
            raise TriageError(f"{task.issue} no longer has a comment that this run read; run it again on its URL")
        if config == RepositoryConfig() != visit.config:
            raise TriageError(f"{task.repository} has settings that this run did not read; run it on the issue's URL")
        visit = replace(visit, config=config)
        visit.live.note_what_a_triage_reads()
        known = visit.state.findings_for(triage)
        publish(visit, triage, request or _request_for(triage), known.including(findings) if findings else known)


def _texts_of(issue: Issue) -> set[str]:
    """What people wrote. A saved issue also has commands and the comments of bots, which a thread leaves out."""
    comments = (comment.body for comment in issue.comments if not comment.from_bot)
    remarks = (without_commands(body).strip() for body in comments if not body.startswith(BOT_MARKER))
    return {issue.title, issue.body, *filter(None, remarks)}


def _request_for(triage: Triage) -> Request:
    is_chosen = triage.build and not (triage.build.is_nightly or triage.fallback)
    return Request(triage.build.version) if triage.build and is_chosen else Request()


def backfill_repository(settings: Settings, engine: Engine, repository: str, on_progress: Callable[[int], None]) -> int:
    """Index every issue, going on from the page where an earlier run stopped. Returns how many this run read."""
    name = repository_name(repository)
    count = 0
    try:
        with Account(settings).reading(name) as source:
            for indexed in _index_despite_rate_limits(engine, source):
                count += indexed
                on_progress(count)
    except NotFound:
        raise TriageError(f"{name} does not exist, or these credentials cannot see it") from None
    return count


def _index_despite_rate_limits(engine: Engine, source: Repository) -> Iterator[int]:
    while True:
        try:
            yield from index_pages(engine, source, Marks(engine).backfill_cursor(source.name))
            return
        except RateLimited as limit:
            log.warning(f"waiting {limit.seconds:.0f} s for GitHub's rate limit; it is safe to stop and resume")
            time.sleep(limit.seconds)
