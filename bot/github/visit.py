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
from bot.github.excerpting import excerpts_of
from bot.github.state import IssueState, Spent
from bot.github.state_store import StateStore
from bot.github.task import Priority, Task
from bot.github.thread import Thread
from bot.github_api.account import Account
from bot.github_api.client import NotFound, OverQuota
from bot.github_api.repository import About, Repository
from bot.model.triage import Triage
from bot.report.excerpts import Excerpts
from bot.repository_config import RepositoryConfig
from bot.settings import Settings
from bot.store.ledgers import Spending, Withheld
from bot.store.repositories import Repositories
from bot.store.throw_away import spent
from bot.store.verdicts import VerdictRow, Verdicts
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
    def repository(self, name: str, issue: str = "") -> Iterator[Repository]:
        """`issue` owns the writes that a dry run withholds."""
        with self.account.repository(name) as real:
            silent = self.settings.triage_dry_run
            yield SilentRepository(real.api, real.name, real.cache, Withheld(self.engine), issue) if silent else real

    def serves(self, name: str) -> bool:
        """A repository that is listed under an earlier name is still served."""
        return self.settings.serves(name) or any(map(self.settings.serves, Repositories(self.engine).names_of(name)))

    def charge(self, task: Task, repository: Repository) -> None:
        """Count a task against the quotas, or refuse it. Maintainers have none."""
        spending = Spending(self.engine)
        wait = max(
            spending.seconds_until_below(self.settings.triage_user_quota, task.key, login=task.sender),
            spending.seconds_until_below(self.settings.triage_repository_quota, task.key, repository=task.repository),
        )
        if not wait:
            spending.record(task.key, task.sender, task.repository)
        elif not repository.is_maintainer(task.sender):
            raise OverQuota(wait)

    def identify(self, repository: Repository, afresh: bool = False) -> About:
        """Ask what a repository is called now, and move what is stored of it to that name."""
        repositories, about = Repositories(self.engine), repository.about(afresh)
        if repositories.current_name(about.name) != about.name:
            about = repository.about(afresh=True)  # a remembered answer must not undo a renaming
        repositories.identify(about.id, about.name, repository.name)
        return about

    def look_up(self, name: str, afresh: bool = True, must_be_installed: bool = False) -> About | None:
        """Record a repository's name and visibility. One that is out of sight gives None, and counts as private."""
        try:
            with self.repository(name) if must_be_installed else self.account.reading(name) as repository:
                about = repository.api.doubting_404(lambda: self.identify(repository, afresh))
        except NotFound:
            Repositories(self.engine).set_private(name, True)
            return None
        Repositories(self.engine).set_private(about.name, about.private)
        return about


@dataclass
class Visit:
    bot: Bot
    task: Task
    repository: Repository
    about: About
    thread: Thread
    config: RepositoryConfig
    config_fault: str | None
    verdict: VerdictRow | None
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
    def may_post(self) -> bool:
        """Whether the bot may post its comment anew, unasked."""
        return self.welcome and self.thread.issue.state == "open"

    @property
    def lacks_its_comment(self) -> bool:
        """Whether the bot's comment was deleted or emptied, and may be written again."""
        state = self.state
        is_deleted = (state.has_comment or bool(state.labels)) and not self.thread.reports
        return self.may_post and (is_deleted or state.is_erased)

    @property
    def excerpts(self) -> Excerpts | None:
        return self.store.excerpts.get() or self.state.excerpts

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
        self.note_taken(excerpts_of(self.thread))  # before anything of it is stored
        return Workbench(
            self.bot.settings,
            self.bot.engine,
            config=replace(self.config, upstreams=self._upstreams()),
            prefer_stored=prefer_stored,
            forks=not self.bot.is_action,
            nightly=nightly_choice(self.bot.settings, self.bot.engine, self.state, self.bot.is_action, is_retest),
            issue=self.task.issue,
        )

    def note_taken(self, new: Excerpts) -> None:
        self.store.excerpts.put(new.including(self.excerpts or Excerpts()))

    def reload_verdict(self) -> None:
        self.verdict = Verdicts(self.bot.engine).get(self.task.repository, self.task.number)

    def findings(self, triage: Triage) -> Findings:
        """What earlier follow-ups found, if it still applies."""
        return self.state.findings_for(triage)

    def charge(self) -> None:
        self.bot.charge(self.task, self.repository)

    def mark_read(self, digest: str) -> None:
        if self.memory and self.verdict:
            self.memory = replace(self.memory, digest=digest)
            self.store.update(self.memory)

    def _upstreams(self) -> tuple[str, ...]:
        """Those that are public, by their current names. No event says that one went private."""
        afresh = self.task.priority is not Priority.SWEEP  # which has few calls to spend
        found = (self.bot.look_up(name, afresh) for name in self.config.upstreams)
        return tuple(about.name for about in found if about and not about.private)
