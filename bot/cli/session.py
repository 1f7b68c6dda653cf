"""What the commands on issues share: reading the issue that an argument names, and a workbench to run it on."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Engine

from bot import disk
from bot.cli import terminal
from bot.errors import TriageError
from bot.report.issue import Issue
from bot.report.issue_files import read_issues
from bot.repository_config import RepositoryConfig
from bot.sandbox.sandbox import Sandbox
from bot.settings import MB, Settings, load_settings
from bot.store.caches import Downloads, ResultCache
from bot.store.database import open_database
from bot.store.marks import Marks
from bot.triage.fetching import Folder
from bot.triage.workbench import Workbench

# The shipped examples may run without a sandbox. They are known by content, since anyone
# can give a file the name or the path of an example.
DIGESTS = {
    "04417b8d35ee309b4c3532669c1e8efc6e5e3dcf8a91e18e5dd666f727d96f4d",  # convolution.md
    "60bc351ddfd7fe75293adb2a20d69d0a7102b81a21af55d7d9670ee5c617b7d7",  # scatter.md
    "5072a6d2a4c030d5e31e925b8344ba3be30b3bd68a1cbeb5094e32fd447496ae",  # sitofp.md
    "8dcb799dd08aafa39954cd4f70641e573dbd76ab0b993732243669c7431394c6",  # stream-cmd-dispatch.md
}

_ON_GITHUB = re.compile(r"(?:https?://[^/]+/)?([\w.-]+/[\w.-]+)(?:#|/issues/)(\d{1,9})/?(?:[#?].*)?")


def digest_of(issue: Issue) -> str:
    return hashlib.sha256(json.dumps([issue.title, issue.body]).encode()).hexdigest()


def is_an_example(issue: Issue) -> bool:
    has_nothing_else = issue == Issue(issue.title, issue.body)
    return has_nothing_else and digest_of(issue) in DIGESTS


@dataclass(frozen=True)
class Session:
    """The issues that a command was given, and the workbench for them."""

    issues: list[Issue]
    bench: Workbench
    is_a_list: bool

    @property
    def only_issue(self) -> Issue:
        if len(self.issues) != 1:
            raise TriageError(f"this command takes one issue, and the file has {len(self.issues)}")
        return self.issues[0]


@contextmanager
def open_session(reference: str, files: Path | None) -> Iterator[Session]:
    """Read an issue from GitHub, or issues from a file. `files` is a folder that answers their links."""
    settings, config = load_settings(), RepositoryConfig()
    if files and not files.is_dir():
        raise TriageError(f"--files: {files} is not a folder")
    on_github = None if Path(reference[:255]).is_file() else _ON_GITHUB.fullmatch(reference)
    if on_github:
        from bot.github.command_line import fetch_issue

        issue, config = fetch_issue(settings, on_github[1], int(on_github[2]))
        issues = [issue]
    else:
        issues = read_issues(Path(reference))
    # Opening a database on a full disk would give SQLite's "disk I/O error", which hides the cause.
    disk.require_room(settings.triage_data_dir, "TRIAGE_DATA_DIR")
    links = Folder(files, settings) if files else None
    with (
        terminal.progress() as progress,
        Workbench(
            settings,
            open_database(settings),
            config=config,
            links=links,
            trusted=files is None and all(map(is_an_example, issues)),
            progress=progress,
            folders=True,
            issue=f"{issues[0].repository}#{issues[0].number}" if on_github else "",
        ) as bench,
    ):
        yield Session(issues, bench, reference.lower().endswith(".jsonl"))
    _prune_daily(settings, bench.engine)


@contextmanager
def passing_workbench(trusted: bool) -> Iterator[Workbench]:
    """A workbench that leaves nothing behind but the compilers, and uses neither GitHub nor the user's database."""
    settings = load_settings()
    disk.require_room(settings.triage_data_dir, "TRIAGE_DATA_DIR")
    sandbox = Sandbox(settings)
    sandbox.remove_abandoned()
    with sandbox.scratch() as scratch, terminal.progress() as progress:
        settings = settings.model_copy(update={"triage_data_dir": scratch.work, "database_url": None})
        engine = open_database(settings)
        with Workbench(settings, engine, trusted=trusted, progress=progress, folders=True, asks_github=False) as bench:
            yield bench
        engine.dispose()


def _prune_daily(settings: Settings, engine: Engine) -> None:
    """Keep cached results and downloads within their limits where no service does. It is too slow for every command."""
    last_pruned, today = Marks(engine).last_pruned_by_a_command(), datetime.now(UTC).date()
    if last_pruned.get() == today:
        return
    ResultCache(engine).prune(int(settings.triage_results_mb * MB))
    Downloads(engine).prune(int(settings.triage_inputs_mb * MB))
    last_pruned.set(today)
