"""What the commands that take an ISSUE share: finding the issue, and a workbench for it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Engine

from bot import disk
from bot.cli import terminal
from bot.cli.examples import is_an_example
from bot.errors import TriageError
from bot.issue.issue import Issue
from bot.issue.issue_files import read_issues
from bot.repository_config import RepositoryConfig
from bot.reproducer.links import Folder
from bot.settings import MB, Settings, load_settings
from bot.store.database import open_database
from bot.store.downloads import Downloads
from bot.store.named_values import NamedValues
from bot.store.results import Results
from bot.triage.workbench import Workbench

_ON_GITHUB = re.compile(r"(?:https?://[^/]+/)?([\w.-]+/[\w.-]+)(?:#|/issues/)(\d{1,9})/?(?:[#?].*)?")


@dataclass(frozen=True)
class Session:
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


def _prune_daily(settings: Settings, engine: Engine) -> None:
    """Keep cached results and downloads within their limits where no service does. It is too slow for every command."""
    values, name, today = NamedValues(engine), "last pruned by a command", datetime.now(UTC).date().isoformat()
    if values.text(name) == today:
        return
    Results(engine).prune(int(settings.triage_results_mb * MB))
    Downloads(engine).prune(int(settings.triage_inputs_mb * MB))
    values.set(name, text=today)
