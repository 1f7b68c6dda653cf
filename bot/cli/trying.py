"""Trying a build on many issues: running a suite, and printing what the build fixes and breaks."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bot.cli.session import passing_workbench
from bot.errors import TriageError
from bot.followups.experiments import Effect, TriedIssue
from bot.note import CONTROL
from bot.side_by_side import ISSUES_AT_ONCE, side_by_side
from bot.suite.archive import Suite, read_suite
from bot.suite.running import try_entry

_EFFECT_AS_VERB = {Effect.PASSES: "fixes", Effect.BREAKS: "breaks", Effect.FAILS_DIFFERENTLY: "changes the error of"}
_EFFECT_IN_TABLE = {Effect.PASSES: "fixed", Effect.BREAKS: "broken"}
_WIDTH_IN_A_PIPE = 1000  # keeps each row on one line


def sweep_suite(path: Path, spec: str) -> int:
    """Show what a build changes for the reproducers of a suite. Returns the exit status: 1 if it breaks any."""
    suite, results = read_suite(path), []
    if not suite.entries:
        raise TriageError(f"the suite {path} holds no reproducer")
    with passing_workbench(trusted=False) as bench, side_by_side(ISSUES_AT_ONCE) as pool:
        build = bench.compilers.target(spec).release
        tries = pool.map(lambda entry: try_entry(entry, build, bench), suite.entries)
        for number, entry in enumerate(suite.entries, 1):
            bench.progress(f"Trying {entry.facts.name}, {number} of {len(suite.entries)}")
            results.append(TriedIssue(entry.facts.name, entry.facts.title, next(tries)))

    click.echo(f"Of the reproducers of {len(results)} issues, {build} {changes_in(results)}.")
    print_changes(results)
    click.echo(CONTROL.sub("", _what_was_compared(suite)))
    effects = {issue.tried.effect for issue in results}
    if effects == {Effect.NO_ANSWER}:
        raise TriageError(f"{build} could run none of the reproducers")
    return 1 if Effect.BREAKS in effects else 0


def _what_was_compared(suite: Suite) -> str:
    usual, count = Counter(entry.facts.last_build for entry in suite.entries).most_common(1)[0]
    share = "all" if count == len(suite.entries) else count
    sentences = [f"Each was compared with its last result, {share} of them from {usual}."]
    if only_compiled := sum(entry.facts.is_about_running and not entry.facts.rerun for entry in suite.entries):
        sentences.append(f"For {only_compiled} that the bot also runs, only the compile was tested.")
    if suite.left_out:
        sentences.append(f"The archive's limits left out {suite.left_out} older issues.")
    return " ".join(sentences)


def changes_in(results: Sequence[TriedIssue]) -> str:
    """As in "fixes 2, breaks 0, changes the error of 1"."""
    counts = Counter(issue.tried.effect for issue in results)
    return ", ".join(f"{verb} {counts[effect]}" for effect, verb in _EFFECT_AS_VERB.items())


def print_changes(results: Sequence[TriedIssue]) -> None:
    """Print the issues whose result differs or is missing, the gravest first."""
    rows = []
    for issue in sorted(results, key=lambda issue: list(Effect).index(issue.tried.effect)):
        effect = issue.tried.effect
        if effect not in (Effect.STILL_FAILS, Effect.STILL_PASSES):
            rows.append((issue.name, _EFFECT_IN_TABLE.get(effect, effect), issue.title, issue.tried.detail))
    print_table(("Issue", "Reproducer", "Title", "Why"), rows)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if not rows:
        return
    table = Table(*headings, box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for row in rows:
        # A title may hold Rich's markup, or a terminal's control codes.
        table.add_row(*(Text(" ".join(CONTROL.sub("", cell).split())) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_PIPE
    console.print(table)
