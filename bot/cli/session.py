"""What the commands on issues share: reading the issue that an argument names, and a workbench to run it on."""

import gc
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Engine

from bot import disk
from bot.cli import terminal
from bot.comment.markdown import compiled_templates_in
from bot.comment.queues import labelled_queues
from bot.errors import TriageError
from bot.model.gpu_access import Consent
from bot.report.formats import INPUTS, MODELS
from bot.report.issue import BOT_MARKER, Issue
from bot.report.issue_files import read_issues
from bot.repository_config import RepositoryConfig
from bot.sandbox.sandbox import Sandbox
from bot.settings import MB, Settings, load_settings
from bot.store.caches import Downloads, ResultCache
from bot.store.database import open_database
from bot.store.marks import Marks
from bot.triage.materials.fetching import Folder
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
    file_name: str = ""  # of the user's own file, where that was given in place of an issue

    @property
    def only_issue(self) -> Issue:
        if len(self.issues) != 1:
            raise TriageError(f"this command takes one issue, and the file has {len(self.issues)}")
        return self.issues[0]


def is_a_file_to_compile(reference: str) -> bool:
    """Whether an argument names an input, a model or a script, and not an issue."""
    return reference.lower().endswith((*INPUTS, *MODELS, ".py", ".mlir.txt")) and "://" not in reference


def open_session(
    reference: str, files: Path | None, flags: Sequence[str] = (), for_commits: bool = False
) -> AbstractContextManager[Session]:
    """Read an issue from GitHub, issues from a file, or a file to compile with `flags`.

    `files` is a folder that answers the issues' links. For a file, GitHub is asked nothing unless `for_commits`.
    """
    if is_a_file_to_compile(reference):
        if files:
            raise TriageError("--files is for an issue; the files that your flags name are read from their paths")
        return _session_for_a_file(Path(reference), flags, for_commits)
    if flags:
        raise TriageError(f"flags go with a .mlir, .mlirbc, .onnx or .py file, which {reference} is not")
    return _session_for_issues(reference, files)


@contextmanager
def _session_for_a_file(path: Path, flags: Sequence[str], for_commits: bool) -> Iterator[Session]:
    from bot.cli.file_and_flags import read_given  # slow to import

    settings = load_settings()
    given = read_given(path, flags, settings)
    # Commits can be searched only with a token, so setting one is the way to ask for that.
    has_a_token = bool(settings.github_token or settings.triage_upstream_token)
    with _workbench(settings, links=given, trusted=True, asks_github=for_commits and has_a_token) as bench:
        yield Session([given.issue], bench, is_a_list=False, file_name=path.name)


@contextmanager
def _session_for_issues(reference: str, files: Path | None) -> Iterator[Session]:
    settings, config = load_settings(), RepositoryConfig()
    if files and not files.is_dir():
        raise TriageError(f"--files: {files} is not a folder")
    on_github = None if Path(reference[:255]).is_file() else _ON_GITHUB.fullmatch(reference)
    if on_github:
        from bot.github.command_line import fetch_issue

        issue, config = fetch_issue(settings, on_github[1], int(on_github[2]))
        issues = [issue]
    else:
        issues = list(map(_in_its_queue, read_issues(Path(reference))))
    with _workbench(
        settings,
        config=config,
        links=Folder(files, settings) if files else None,
        trusted=files is None and all(map(is_an_example, issues)),
        issue=f"{issues[0].repository}#{issues[0].number}" if on_github else "",
        gpu_consent=lambda: Consent(is_for_everything=True),
    ) as bench:
        yield Session(issues, bench, reference.lower().endswith(".jsonl"))


def _in_its_queue(issue: Issue) -> Issue:
    """A saved issue with the queue that its label names, unless the bot's comment shows that label to be the bot's."""
    labelled = labelled_queues(issue.labels, RepositoryConfig())
    if not labelled:
        return issue
    from bot.github.state_store import read_memo  # slow to import

    memos = (read_memo(comment.body) for comment in issue.comments if comment.body.startswith(BOT_MARKER))
    own = [memo.record.status for memo in memos if memo and not memo.chosen_queue]
    return replace(issue, chosen_queue=next((queue for queue in labelled if queue not in own), ""))


@contextmanager
def passing_workbench(trusted: bool) -> Iterator[Workbench]:
    """A workbench that leaves nothing behind but the compilers, and uses neither GitHub nor the user's database."""
    settings = load_settings()
    sandbox = Sandbox(settings)
    sandbox.remove_abandoned()
    with sandbox.scratch() as scratch:
        settings = settings.model_copy(update={"triage_data_dir": scratch.work, "database_url": None})
        with _workbench(settings, trusted=trusted, asks_github=False) as bench:
            yield bench
        bench.engine.dispose()


@contextmanager
def _workbench(settings: Settings, **options: Any) -> Iterator[Workbench]:
    """A workbench that shows its progress, and takes folders for builds."""
    # Opening a database on a full disk would give SQLite's "disk I/O error", which hides the cause.
    disk.require_room(settings.triage_data_dir, "TRIAGE_DATA_DIR")
    gc.freeze()  # what was imported lives to the end, so no collection need look through it
    with (
        terminal.progress() as progress,
        Workbench(settings, open_database(settings), progress=progress, folders=True, **options) as bench,
        compiled_templates_in(settings.triage_data_dir / "templates"),
    ):
        yield bench
    _prune_daily(settings, bench.engine)


def _prune_daily(settings: Settings, engine: Engine) -> None:
    """Keep cached results and downloads within their limits where no service does. It is too slow for every command."""
    last_pruned, today = Marks(engine).last_pruned_by_a_command(), datetime.now(UTC).date()
    if last_pruned.get() == today:
        return
    ResultCache(engine).prune(int(settings.triage_results_mb * MB))
    Downloads(engine).prune(int(settings.triage_inputs_mb * MB))
    last_pruned.set(today)
