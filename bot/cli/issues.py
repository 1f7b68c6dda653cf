"""The commands that work on an issue, or on a file in its place: run, bisect, reduce, test and backfill.

Each imports what it needs when it runs, so that `--help` and a plain triage start quickly.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from bot.cli import terminal
from bot.cli.arguments import TakesFlags, check_output, takes_flags
from bot.errors import TriageError
from bot.note import CONTROL

if TYPE_CHECKING:
    from bot.cli.session import Session
    from bot.followups.deadline import Watcher
    from bot.followups.findings import Findings
    from bot.model.triage import Triage
    from bot.report.issue import Issue
    from bot.triage.workbench import Workbench


INTERRUPTED = 130  # the exit status after Ctrl-C, as a shell gives it

F = TypeVar("F", bound=Callable[..., None])

_as_json = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each issue.")


def _takes_an_issue(command: F) -> F:
    files = "Take an issue's links, and the files that its commands name, from this folder, and download nothing."
    command = click.option("--files", metavar="DIR", type=Path, help=files)(command)
    compiler = "nightly (the default), stable, reported, a version, a commit's hash, pr:123, or a build's folder."
    command = click.option("--compiler", metavar="BUILD", default="nightly", help=compiler)(command)
    return click.argument("issue", metavar="ISSUE|FILE")(takes_flags(command))


@click.command(cls=TakesFlags)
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
    flags: tuple[str, ...],
    compiler: str,
    files: Path | None,
    no_compile: bool,
    deep: bool,
    explain: bool,
    as_json: bool,
    post: bool,
) -> None:
    """Triage an issue and print the comment, or compile a file and say where it fails.

    ISSUE is an issue's URL, owner/repo#12, or a .md, .txt, .json or .jsonl file.
    FILE is a .mlir, .mlirbc, .onnx or .py file, and FLAGS are the compiler's.
    """
    from bot.cli.session import is_a_file_to_compile, open_session
    from bot.comment.markdown import render
    from bot.followups.findings import Findings
    from bot.model.triage import Request
    from bot.side_by_side import ISSUES_AT_ONCE, side_by_side
    from bot.triage.pipeline import triage_issue

    def triaged(given: "Issue") -> tuple["Triage", Findings]:
        triage = triage_issue(given, session.bench, Request(compiler, compile=not no_compile))
        if not deep:
            return triage, Findings(triage.subject)
        from bot.followups.investigation import investigate  # slow to import

        return triage, Findings(triage.subject, investigation=investigate(triage, session.bench))

    if no_compile and is_a_file_to_compile(issue):
        raise TriageError("--no-compile reads an issue's text, and a file has none")
    if post and no_compile:
        raise TriageError("--post needs a verdict, so it cannot go with --no-compile")
    with open_session(issue, files, flags) as session:
        if post and not all(given.repository and given.number for given in session.issues):
            raise TriageError("--post needs an issue on GitHub: its URL, or owner/repo#12")
        with side_by_side(1 if no_compile else ISSUES_AT_ONCE) as pool:
            # A single issue stays on this thread, where Ctrl-C also ends a download.
            results = pool.map(triaged, session.issues) if session.is_a_list else map(triaged, session.issues)
            for triage, findings in results:
                if explain:
                    terminal.say(render("explanation.txt.j2", triage=triage, is_a_file=bool(session.file_name)))
                _show(triage, findings, session, as_json)
                if findings.investigation and not findings.investigation.workarounds:
                    terminal.say("--deep found no workaround.")
                if post:
                    from bot.github import command_line

                    bench, named = session.bench, Request(compiler) if compiler == triage.compiler else None
                    command_line.post(bench.settings, bench.engine, triage, findings, bench.config, named)


@click.command(cls=TakesFlags)
@_takes_an_issue
@click.option("--from", "older", metavar="BUILD", help="The older end. Either end may be the failing one.")
@click.option("--to", "newer", metavar="BUILD", help="The newer end; by default, the one that --compiler names.")
@_as_json
def bisect(
    issue: str,
    flags: tuple[str, ...],
    compiler: str,
    files: Path | None,
    older: str | None,
    newer: str | None,
    as_json: bool,
) -> None:
    """Find the release, and then the commit, that fixed an issue or broke it."""
    from bot.cli.session import open_session
    from bot.followups import bisection
    from bot.followups.findings import Findings
    from bot.model.triage import Request
    from bot.triage.pipeline import triage_issue

    with open_session(issue, files, flags, for_commits=True) as session:
        for given in session.issues:
            ends = bisection.ends_named(older, newer or compiler, given, session.bench) if older else None
            triage = triage_issue(given, session.bench, Request(compiler if older else newer or compiler))
            if not ends:
                _require_a_failure(triage, session, " To find a fix, give --from a build on which it fails.")
            try:
                findings = Findings(triage.subject, bisection=bisection.bisect(triage, session.bench, ends))
            except TriageError as nothing_to_do:
                if ends and not session.is_a_list:
                    raise
                terminal.say(str(nothing_to_do))
                findings = Findings(triage.subject)
            _show(triage, findings, session, as_json)


@click.command(cls=TakesFlags)
@_takes_an_issue
@click.option("--no-bisect", is_flag=True, help="Install no older compilers to find one that must compile the result.")
@click.option("-o", "output", metavar="FILE", type=Path, required=True, help="Where to write the reduced input.")
def reduce(
    issue: str, flags: tuple[str, ...], compiler: str, files: Path | None, no_bisect: bool, output: Path
) -> None:
    """Shrink an issue's input for as long as it gives the same error. Ctrl-C keeps the best result so far."""
    from bot.cli.saving import save_reduction
    from bot.comment.installing import commands_for
    from bot.comment.reduction_wording import reduction_summary, what_changed
    from bot.followups.reduction import reducer

    check_output(output, Path(issue))
    with _reproduced(issue, files, flags, compiler) as (triage, bench, watcher):
        reduction = reducer.reduce(triage, bench, may_search=not no_bisect, watcher=watcher)
        saved = save_reduction(reduction, triage, output)
    rewrites = map(str, triage.current.changes if triage.current else ())  # what was done so that the build reads it
    lines = *rewrites, reduction_summary(saved), what_changed(saved, str), commands_for(saved.compiler, saved.argv)
    click.echo(CONTROL.sub("", "\n".join(filter(None, lines))))
    if watcher.has_interrupted:
        sys.exit(INTERRUPTED)


@click.command("test", cls=TakesFlags)
@_takes_an_issue
@click.option("--no-bisect", is_flag=True, help="Install no other compilers to find one on which the test must pass.")
@click.option("-o", "output", metavar="FILE", type=Path, required=True, help="Where to write the test.")
def regression_test(
    issue: str, flags: tuple[str, ...], compiler: str, files: Path | None, no_bisect: bool, output: Path
) -> None:
    """Write a lit test that fails until the issue is fixed. Ctrl-C keeps the best test so far."""
    from bot.cli.saving import save_test
    from bot.comment.lit_wording import in_words_for_a_terminal
    from bot.followups.regression_test import write_test

    check_output(output, Path(issue))
    with _reproduced(issue, files, flags, compiler) as (triage, bench, watcher):
        test = write_test(triage, bench, may_search=not no_bisect, watcher=watcher)
        saved = save_test(test, triage, output)
    click.echo(in_words_for_a_terminal(saved))
    if watcher.has_interrupted:
        sys.exit(INTERRUPTED)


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
            count = backfill(open_database(settings), _counted(issues, done))
    elif re.fullmatch(r"[\w.-]+/[\w.-]+", source):
        from bot.github.command_line import backfill_repository

        with terminal.counter("Indexing") as done:
            count = backfill_repository(settings, open_database(settings), source, done)
    else:
        raise TriageError(f"{source} is neither OWNER/REPO nor a .jsonl file")
    terminal.say(f"Indexed {count} issues.")


def _counted(issues: list["Issue"], done: Callable[[int], object]) -> Iterator["Issue"]:
    for number, issue in enumerate(issues, 1):
        done(number)
        yield issue


@contextmanager
def _reproduced(
    issue: str, files: Path | None, flags: tuple[str, ...], compiler: str
) -> Iterator[tuple["Triage", "Workbench", "Watcher"]]:
    """Triage the one issue or file, for a search that shows its progress on the terminal."""
    from bot.cli.session import open_session
    from bot.followups.deadline import Watcher
    from bot.model.triage import Request
    from bot.triage.pipeline import triage_issue

    with open_session(issue, files, flags) as session, terminal.status("Reproducing the failure") as show:
        triage = triage_issue(session.only_issue, session.bench, Request(compiler))
        _require_a_failure(triage, session)
        yield triage, session.bench, Watcher(show)


def _require_a_failure(triage: "Triage", session: "Session", advice: str = "") -> None:
    """For a user's own file that does not fail, raise TriageError with what it does instead."""
    if session.file_name and not triage.is_failing:
        from bot.comment.for_a_file import result_of

        compiles = triage.current is not None and triage.current.passed
        raise TriageError(result_of(session.file_name, triage) + (advice if compiles else ""))


def _show(triage: "Triage", findings: "Findings", session: "Session", as_json: bool) -> None:
    from bot.comment import render

    if session.file_name:
        from bot.comment.for_a_file import as_json_for_a_file, render_for_a_file

        if as_json:
            terminal.show(json.dumps(as_json_for_a_file(session.file_name, triage, findings)))
        else:
            terminal.show_plain(render_for_a_file(session.file_name, triage, findings))
    elif as_json:
        terminal.show(json.dumps(render.as_json(triage, findings, session.bench.config)))
    else:
        terminal.show_comment(render.render_comment(triage, findings, session.bench.config))


COMMANDS = [run, bisect, reduce, regression_test, backfill]
