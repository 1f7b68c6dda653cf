"""What a task has at hand while it works on its issue."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

from sqlalchemy import Engine

from bot.followups.findings import Findings
from bot.github.accepted_build import nightly_choice
from bot.github.confirming import after_reopening, with_state
from bot.github.dry_run import SilentRepository
from bot.github.state import IssueState, Spent
from bot.github.state_store import StateStore
from bot.github.thread import Thread
from bot.github_api.account import Account
from bot.github_api.errors import OverQuota
from bot.github_api.repository import About, Repository
from bot.repository_config import RepositoryConfig
from bot.settings import Settings
from bot.store.spending import Spending
from bot.store.throw_away import spent
from bot.store.verdicts import Verdict
from bot.store.withheld import Withheld
from bot.tasks.task import Task
from bot.triage.result import Triage
from bot.triage.workbench import Workbench


@dataclass(frozen=True)
class Bot:
    """One for each process."""

    settings: Settings
    engine: Engine
    account: Account
    is_action: bool = False  # its database ends with the run, and other workflows share its login

    @classmethod
    def create(cls, settings: Settings, engine: Engine) -> Self:
        account = Account(settings)
        account.require_credentials()
        return cls(settings, engine, account)

    @contextmanager
    def repository(self, name: str) -> Iterator[Repository]:
        with self.account.repository(name) as real:
            silent = self.settings.triage_dry_run
            yield SilentRepository(real.api, real.name, real.cache, Withheld(self.engine)) if silent else real


@dataclass
class Visit:
    bot: Bot
    task: Task
    repository: Repository
    about: About
    thread: Thread
    config: RepositoryConfig
    config_fault: str | None
    verdict: Verdict | None
    memory: IssueState | None  # None until the bot has a verdict

    @classmethod
    def begin(cls, bot: Bot, task: Task, repository: Repository, thread: Thread) -> Self:
        verdict, state = StateStore(bot.engine, task.repository, task.number).load(thread)
        state = state and after_reopening(state, thread, repository)
        # Every triage starts from the thread's issue, so none can forget a correction or a confirmation.
        thread = with_state(thread, state or IssueState())
        return cls(bot, task, repository, repository.about(), thread, *repository.config(), verdict, state)

    @property
    def store(self) -> StateStore:
        return StateStore(self.bot.engine, self.task.repository, self.task.number)

    @property
    def state(self) -> IssueState:
        """Empty until the bot has a verdict."""
        return self.memory or IssueState()

    @property
    def writable(self) -> bool:
        return not (self.thread.record.get("locked") or self.about.archived)

    @property
    def welcome(self) -> bool:
        """Whether the bot may speak unasked."""
        return self.writable and not self.thread.stopped_by

    @property
    def digest(self) -> str:
        """What a dry run has read is still news to a real one."""
        return self.thread.digest + (" dry" if self.bot.settings.triage_dry_run else "")

    @property
    def spent(self) -> Spent:
        """The quota that the Action has to carry in the comment. A run for an event spends it on one issue only."""
        # Maintainers have no quota, and leaving them out spares an edit after each of their comments.
        entries = spent(self.bot.engine) if self.bot.is_action else []
        return tuple(entry for entry in entries if not self.repository.is_maintainer(entry[0]))

    def workbench(self, prefer_stored: bool = False) -> Workbench:
        is_retest = self.task.line.lower().startswith("/retest")
        return Workbench(
            self.bot.settings,
            self.bot.engine,
            config=self.config,
            prefer_stored=prefer_stored,
            forks=not self.bot.is_action,
            nightly=nightly_choice(self.bot.settings, self.bot.engine, self.state, self.bot.is_action, is_retest),
        )

    def findings(self, triage: Triage) -> Findings:
        """What earlier follow-ups found, if it still applies."""
        return self.state.findings_for(triage)

    def charge(self) -> None:
        """Count this task against the quotas, or refuse it. Maintainers have none."""
        settings, task, spending = self.bot.settings, self.task, Spending(self.bot.engine)
        wait = max(
            spending.seconds_until_below(settings.triage_user_quota, task.key, login=task.sender),
            spending.seconds_until_below(settings.triage_repository_quota, task.key, repository=task.repository),
        )
        if not wait:
            spending.record(task.key, task.sender, task.repository)
        elif not self.repository.is_maintainer(task.sender):
            raise OverQuota(wait)

    def mark_read(self, digest: str) -> None:
        if self.memory and self.verdict:
            self.memory = replace(self.memory, digest=digest)
            self.store.update(self.memory)
