"""What a task has at hand: the process's `Bot`, and the `Visit` to its issue."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from sqlalchemy import Engine

from bot.github.accepted_build import nightly_choice
from bot.github.gpu_state import covered_by_a_command
from bot.github.live_issue import LiveIssue
from bot.github.state import DRY, IssueState
from bot.github.state_store import DatabaseStore, StateStore
from bot.github.tasks import Priority, Task, TaskKind, digest
from bot.github.thread import Thread
from bot.github_api.account import Account
from bot.github_api.client import NotFound, OverQuota
from bot.github_api.repository import About, Json, Repository
from bot.model.gpu_access import Consent, WorkerDevices
from bot.repository_config import RepositoryConfig
from bot.settings import Settings
from bot.store.ledgers import Spending, Withheld
from bot.store.repositories import Repositories
from bot.store.workers import Workers
from bot.triage.materials.large_files import LargeFiles
from bot.triage.workbench import Workbench

# These give their compile result at once. Any other task waits for the runs that it needs on a worker's GPU.
_GO_ON_WITHOUT_A_GPU = (TaskKind.TRIAGE, TaskKind.REFRESH, TaskKind.SURVEY, TaskKind.ADOPT)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SilentRepository(Repository):
    """The repository of a dry run: it is read, and each write is only recorded."""

    withheld: Withheld
    owner: str  # the issue that is being worked on

    def create_comment(self, number: int, body: str) -> Json:
        marker = body.partition("-->")[0]
        self._withhold(f"#{number} comment {digest(marker)[:6]}", body)
        return {"id": 0, "body": body}

    def edit_comment(self, comment_id: int, body: str) -> None:
        self._withhold(f" edit comment {comment_id}", body)

    def delete_comment(self, comment_id: int) -> None:
        self._withhold(f" delete comment {comment_id}", "")

    def add_labels(self, number: int, names: list[str]) -> None:
        self._withhold(f"#{number} add labels", ", ".join(names))

    def remove_label(self, number: int, name: str) -> None:
        self._withhold(f"#{number} remove label {name}", name)

    def define_label(self, name: str, color: str, description: str) -> None:
        """Not worth a record."""

    def react(self, comment_id: int, content: str) -> None:
        """Not worth a record."""

    def _withhold(self, write: str, text: str) -> None:
        log.info("withheld", extra={"write": self.name + write})
        self.withheld.record(self.name + write, text, self.owner)


@dataclass(frozen=True)
class Bot:
    """The settings, database and GitHub account that the tasks of one process share."""

    settings: Settings
    engine: Engine
    account: Account
    store_class: type[StateStore] = DatabaseStore
    workers: Workers | None = None  # in the service, where a GPU may be another worker's

    @classmethod
    def create(cls, settings: Settings, engine: Engine) -> Self:
        account = Account(settings)
        account.require_credentials()
        return cls(settings, engine, account)

    def store_for(self, repository: str, number: int) -> StateStore:
        return self.store_class(self.engine, repository, number)

    @contextmanager
    def repository(self, name: str, issue: str = "") -> Iterator[Repository]:
        """Open a repository to read and write. In a dry run, `issue` owns the writes that are withheld."""
        with self.account.repository(name) as real:
            silent = self.settings.triage_dry_run
            yield SilentRepository(real.api, real.name, real.cache, Withheld(self.engine), issue) if silent else real

    def serves(self, name: str) -> bool:
        """Whether the bot works on this repository, which may be listed under an earlier name."""
        return self.settings.serves(name) or any(map(self.settings.serves, Repositories(self.engine).names_of(name)))

    def charge(self, task: Task, repository: Repository) -> None:
        """Count a task against the quotas, or refuse it. A maintainer is never refused, and a sweep is not counted."""
        if not task.sender:
            return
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


@dataclass(frozen=True)
class Visit:
    """One task on one issue. What changes while the task runs is in `live`, and changes only through its methods."""

    bot: Bot
    task: Task
    repository: Repository
    about: About
    config: RepositoryConfig
    config_fault: str | None  # why the repository's settings file is ignored
    live: LiveIssue

    @classmethod
    def begin(cls, bot: Bot, task: Task, repository: Repository, thread: Thread) -> Self:
        about = repository.about()
        live = LiveIssue(bot.store_for(task.repository, task.number), repository, about, thread)
        config, config_fault = repository.config()
        return cls(bot, task, repository, about, config, config_fault, live)

    @property
    def thread(self) -> Thread:
        return self.live.thread

    @property
    def state(self) -> IssueState:
        return self.live.state

    @property
    def sender_is_maintainer(self) -> bool:
        return self.repository.is_maintainer(self.task.sender)

    @property
    def writable(self) -> bool:
        """Whether GitHub takes a comment on the issue."""
        return not (self.thread.record.get("locked") or self.about.archived)

    @property
    def may_speak_unasked(self) -> bool:
        return self.writable and not self.thread.stopped_by

    @property
    def may_post(self) -> bool:
        """Whether the bot may post its comment anew, unasked."""
        return self.may_speak_unasked and self.thread.issue.state == "open"

    @property
    def lacks_its_comment(self) -> bool:
        """Whether the bot's comment was deleted or emptied, and may be written again."""
        state = self.state
        is_deleted = (state.has_comment or bool(state.labels)) and not self.thread.reports
        return self.may_post and (is_deleted or state.is_erased)

    @property
    def follows_a_dry_run(self) -> bool:
        """Whether the verdict was withheld, and can now be posted."""
        return self.state.is_from_a_dry_run and not self.bot.settings.triage_dry_run

    @property
    def digest(self) -> str:
        """A digest of the issue's text. What a dry run has read is still news to a real one."""
        if self.bot.settings.triage_dry_run:
            return self.thread.digest + DRY
        return self.thread.digest

    def workbench(self, prefer_stored: bool = False) -> Workbench:
        """The compilers, caches and settings with which to run this issue."""
        self.live.note_what_a_triage_reads()  # before anything of it is stored
        bot, store = self.bot, self.live.store
        is_retest = self.task.line.lower().startswith("/retest")
        return Workbench(
            bot.settings,
            bot.engine,
            config=replace(self.config, upstreams=self._upstreams()),
            prefer_stored=prefer_stored,
            large_files=LargeFiles(set(self.state.large_links), is_asked=is_retest and self.sender_is_maintainer),
            forks=store.runs_forks,
            nightly=nightly_choice(bot.settings, bot.engine, self.state.record, store.accepted_build_lasts, is_retest),
            issue=self.task.issue,
            gpu_consent=self._gpu_consent,
            worker_devices=partial(self._devices_of, bot.workers) if bot.workers else None,
        )

    def charge(self) -> None:
        """Count the task against the quotas. Raises OverQuota."""
        self.bot.charge(self.task, self.repository)

    def _gpu_consent(self) -> Consent:
        return Consent(
            digests=covered_by_a_command(self.state.gpu_runs, self.thread, self.repository),
            is_for_added_flags=self.task.kind is TaskKind.COMMAND and self.sender_is_maintainer,
            reporter_is_a_maintainer=self.repository.is_maintainer(self.thread.issue.author.lower()),
        )

    def _devices_of(self, workers: Workers) -> WorkerDevices:
        announced = workers.devices()
        return WorkerDevices(
            live=tuple(entry.device for entry in announced if entry.is_alive),
            gone=tuple(entry.device for entry in announced if not entry.is_alive),
            own=self.task.device,
            visited=self.task.devices_visited,
            may_move=self.task.kind not in _GO_ON_WITHOUT_A_GPU,
        )

    def _upstreams(self) -> tuple[str, ...]:
        """Those that are public, by their current names. No event says that one went private."""
        afresh = self.task.priority is not Priority.SWEEP  # which has few calls to spend
        found = (self.bot.look_up(name, afresh) for name in self.config.upstreams)
        return tuple(about.name for about in found if about and not about.private)
