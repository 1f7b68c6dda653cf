"""The commands that work on issues: run, bisect, reduce, test and backfill."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click
from sqlalchemy import Engine

from bot import disk
from bot.cli import terminal
from bot.errors import TriageError
from bot.report.issue import Issue
from bot.report.issue_files import read_issues
from bot.repository_config import RepositoryConfig
from bot.settings import MB, Settings, load_settings
from bot.store.caches import Downloads, ResultCache
from bot.store.database import open_database
from bot.store.marks import Marks
from bot.triage.fetching import Folder
from bot.triage.workbench import Workbench

if TYPE_CHECKING:
    from bot.followups.findings import Findings
    from bot.model.triage import Triage


# By content, since anyone can give a file the name or the path of an example.
DIGESTS = {
    "04417b8d35ee309b4c3532669c1e8efc6e5e3dcf8a91e18e5dd666f727d96f4d",  # convolution.md
    "60bc351ddfd7fe75293adb2a20d69d0a7102b81a21af55d7d9670ee5c617b7d7",  # scatter.md
    "5072a6d2a4c030d5e31e925b8344ba3be30b3bd68a1cbeb5094e32fd447496ae",  # sitofp.md
    "8dcb799dd08aafa39954cd4f70641e573dbd76ab0b993732243669c7431394c6",  # stream-cmd-dispatch.md
}

_ON_GITHUB = re.compile(r"(?:https?://[^/]+/)?([\w.-]+/[\w.-]+)(?:#|/issues/)(\d{1,9})/?(?:[#?].*)?")

F = TypeVar("F", bound=Callable[..., None])

_as_json = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each issue.")


def digest_of(issue: Issue) -> str:
    return hashlib.sha256(json.dumps([issue.title, issue.body]).encode()).hexdigest()


def is_an_example(issue: Issue) -> bool:
    has_nothing_else = issue == Issue(issue.title, issue.body)
    return has_nothing_else and digest_of(issue) in DIGESTS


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
    last_pruned, today = Marks(engine).last_pruned_by_a_command(), datetime.now(UTC).date()
    if last_pruned.get() == today:
        return
    ResultCache(engine).prune(int(settings.triage_results_mb * MB))
    Downloads(engine).prune(int(settings.triage_inputs_mb * MB))
    last_pruned.set(today)


def _takes_an_issue(command: F) -> F:
    files = "Answer links from this folder, by their last path segment, and download nothing."
    command = click.option("--files", metavar="DIR", type=Path, help=files)(command)
    compiler = "nightly (the default), stable, reported, a version, a commit's hash, pr:123, or a build's folder."
    command = click.option("--compiler", metavar="BUILD", default="nightly", help=compiler)(command)
    return click.argument("issue")(command)


@click.command()
@_takes_an_issue
@click.option(
    "--no-compile", is_flag=True, help="Read the text only: fingerprint, signature, component, related issues."
)
@click.option("--deep", is_flag=True, help="Also cut out the failing dispatch, and look for a workaround.")
@click.option("--explain", is_flag=True, help="Say on standard error which inputs and commands were tried, and why.")
@_as_json
@click.option("--post", is_flag=True, help="Write the comment and labels to the issue on GitHub.")
def run(
    issue: str,
    compiler: str,
    files: Path | None,
    no_compile: bool,
    deep: bool,
    explain: bool,
    as_json: bool,
    post: bool,
) -> None:
    """Triage an issue and print the comment.

    ISSUE is an issue's URL, owner/repo#12, or a .md, .txt, .json or .jsonl file.
    """
    from concurrent.futures import ThreadPoolExecutor

    from bot.comment.markdown import render
    from bot.followups.findings import Findings
    from bot.model.triage import Request
    from bot.report.issue import Issue
    from bot.triage.pipeline import triage_issue

    def triaged(one: Issue) -> tuple["Triage", Findings]:
        triage = triage_issue(one, session.bench, Request(compiler, compile=not no_compile))
        if not deep:
            return triage, Findings(triage.subject)
        from bot.followups.investigation import investigate  # slow to import

        return triage, Findings(triage.subject, investigation=investigate(triage, session.bench))

    if post and no_compile:
        raise TriageError("--post needs a verdict, so it cannot go with --no-compile")
    with open_session(issue, files) as session:
        if post and not all(one.repository and one.number for one in session.issues):
            raise TriageError("--post needs an issue on GitHub: its URL, or owner/repo#12")
        pool = ThreadPoolExecutor(1 if no_compile else min(4, os.cpu_count() or 1))
        try:
            for triage, findings in (pool.map if session.is_a_list else map)(triaged, session.issues):
                if explain:
                    terminal.say(render("explanation.txt.j2", triage=triage))
                _show(triage, findings, session, as_json)
                if findings.investigation and not findings.investigation.workarounds:
                    terminal.say("--deep found no workaround.")
                if post:
                    from bot.github import command_line

                    bench, named = session.bench, Request(compiler) if compiler == triage.compiler else None
                    command_line.post(bench.settings, bench.engine, triage, findings, bench.config, named)
        finally:
            pool.shutdown(cancel_futures=True)


@click.command()
@_takes_an_issue
@click.option("--from", "older", metavar="BUILD", help="The older end. Either end may be the failing one.")
@click.option("--to", "newer", metavar="BUILD", help="The newer end; by default, the one that --compiler names.")
@_as_json
def bisect(issue: str, compiler: str, files: Path | None, older: str | None, newer: str | None, as_json: bool) -> None:
    """Find the release, and then the commit, that fixed an issue or broke it."""
    from bot.followups import bisection
    from bot.followups.findings import Findings
    from bot.model.triage import Request
    from bot.triage.pipeline import triage_issue

    with open_session(issue, files) as session:
        for one in session.issues:
            ends = bisection.ends_named(older, newer or compiler, one, session.bench) if older else None
            triage = triage_issue(one, session.bench, Request(compiler if older else newer or compiler))
            try:
                findings = Findings(triage.subject, bisection=bisection.bisect(triage, session.bench, ends))
            except TriageError as nothing_to_do:
                if ends and not session.is_a_list:
                    raise
                terminal.say(str(nothing_to_do))
                findings = Findings(triage.subject)
            _show(triage, findings, session, as_json)


@click.command()
@_takes_an_issue
@click.option("-o", "output", metavar="FILE", type=Path, required=True, help="Where to write the reduced input.")
def reduce(issue: str, compiler: str, files: Path | None, output: Path) -> None:
    """Shrink an issue's input for as long as it gives the same error."""
    from dataclasses import replace

    from bot.comment.wording import commands_for, reduction_summary
    from bot.followups.reduction import reducer as reduction
    from bot.model.triage import Request
    from bot.triage.pipeline import triage_issue

    _check_output(output, issue)
    with open_session(issue, files) as session:
        reduced = reduction.reduce(triage_issue(session.only_issue, session.bench, Request(compiler)), session.bench)
    output.write_text(reduced.text, encoding="utf-8")
    reduced = replace(reduced, argv=(reduced.argv[0], str(output), *reduced.argv[2:]))
    click.echo(f"{reduction_summary(reduced)}\n{commands_for(reduced.compiler, reduced.argv)}")


@click.command("test")
@_takes_an_issue
@click.option("--no-bisect", is_flag=True, help="Install no older compilers to find one on which the test must pass.")
@click.option("-o", "output", metavar="FILE", type=Path, required=True, help="Where to write the test.")
def regression_test(issue: str, compiler: str, files: Path | None, no_bisect: bool, output: Path) -> None:
    """Write a lit test that fails until the issue is fixed."""
    from bot.comment.wording import in_words_for_a_terminal
    from bot.followups.regression_test import bisection_for_test, write_test
    from bot.model.triage import Request
    from bot.triage.pipeline import triage_issue

    _check_output(output, issue)
    with open_session(issue, files) as session:
        triage = triage_issue(session.only_issue, session.bench, Request(compiler))
        test = write_test(triage, session.bench, None if no_bisect else bisection_for_test(triage, session.bench))
    output.write_text(test.text, encoding="utf-8")
    click.echo(in_words_for_a_terminal(test))


@click.command()
@click.argument("source", metavar="OWNER/REPO | FILE.jsonl")
def backfill(source: str) -> None:
    """Index past issues, so that related ones can be found.

    Writes nothing to GitHub. An interrupted backfill of a repository goes on where it stopped.
    """
    from bot.report.issue_files import read_issues
    from bot.settings import load_settings
    from bot.store.database import open_database
    from bot.triage.related import backfill

    settings = load_settings()
    if source.lower().endswith((".jsonl", ".json")):
        issues = read_issues(Path(source))
        if unnumbered := [place for place, issue in enumerate(issues, 1) if issue.number is None]:
            raise TriageError(f'{source}: issue {unnumbered[0]} of the file has no "number", which the history needs')
        with terminal.counter("Indexing", len(issues)) as done:
            count = backfill(open_database(settings), (done(n) or issue for n, issue in enumerate(issues, 1)))
    elif re.fullmatch(r"[\w.-]+/[\w.-]+", source):
        from bot.github.command_line import backfill_repository

        with terminal.counter("Indexing") as done:
            count = backfill_repository(settings, open_database(settings), source, done)
    else:
        raise TriageError(f"{source} is neither OWNER/REPO nor a .jsonl file")
    terminal.say(f"Indexed {count} issues.")


def _check_output(output: Path, issue: str) -> None:
    if output.is_dir() or not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
        raise TriageError(f"-o: cannot write a file at {output}")
    if output.resolve() == Path(issue).resolve():
        raise TriageError(f"-o: {output} is the issue itself")


def _show(triage: "Triage", findings: "Findings", session: "Session", as_json: bool) -> None:
    from bot.comment import render
    from bot.comment import render as json_form

    if as_json:
        terminal.show(json.dumps(json_form.as_json(triage, findings, session.bench.config)))
    else:
        terminal.show_comment(render.render_comment(triage, findings))


COMMANDS = [run, bisect, reduce, regression_test, backfill]
