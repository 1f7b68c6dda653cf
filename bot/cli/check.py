"""The `check` command. It imports what it needs when it runs."""

import signal
import sys
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.cli import terminal
from bot.cli.arguments import TakesFlags, check_output, takes_flags

if TYPE_CHECKING:
    from bot.check.comparing import Comparison
    from bot.check.preparing import Shareable
    from bot.triage.workbench import Workbench


@click.command(cls=TakesFlags)
@click.argument("file", type=Path)
@click.option("--compiler", metavar="BUILD", default="nightly", help="The newest build to try; by default the nightly.")
@click.option("-o", "output", metavar="FILE", type=Path, help="Where to write the report; by default report.md.")
@takes_flags
def check(file: Path, compiler: str, output: Path | None, flags: tuple[str, ...]) -> None:
    """Say whether your failing compile is worth an issue, and write one without your model in it.

    FILE is a .mlir, .mlirbc, .onnx or .py file, and FLAGS are those that you give iree-compile. Nothing is uploaded.

    \b
    Example:
      iree-triage check model.mlir -- --iree-hal-target-backends=llvm-cpu
    """
    from bot.check.comparing import NothingToFile, compare
    from bot.check.own_compiler import find_own_compiler
    from bot.check.preparing import prepare
    from bot.cli.file_and_flags import read_given
    from bot.cli.session import passing_workbench
    from bot.followups.deadline import Watcher
    from bot.settings import load_settings

    given, own = read_given(file, flags, load_settings()), find_own_compiler()
    output = output or _unused(Path("report.md"))
    check_output(output, file)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))  # so that the model's copies are removed
    with passing_workbench(trusted=True) as bench, terminal.status("Reproducing the failure") as show:
        try:
            comparison = compare(given, file.name, own, compiler, bench)
        except NothingToFile as answer:
            terminal.show_plain(str(answer))
            return
        terminal.show_plain("\n".join(comparison.findings))
        _write(prepare(comparison.failing, bench, Watcher(show)), comparison, bench, output)


def _write(shareable: "Shareable", comparison: "Comparison", bench: "Workbench", output: Path) -> None:
    """Write the report, and tell the user what is in it."""
    from bot.check import bug_report
    from bot.comment import bisection_wording
    from bot.comment.for_a_file import as_plain_text
    from bot.comment.markdown import render

    attachment = _unused(output.with_name("reproducer.zip"))
    output.write_text(bug_report.report_text(shareable, comparison, bench, attachment.name), encoding="utf-8")
    if is_attached := bug_report.needs_an_attachment(shareable):
        attachment.write_bytes(bug_report.attachment_of(shareable))
    assert shareable.attempt.failure
    summary = render(
        "checked.md.j2",
        output=output,
        attachment=attachment if is_attached else "",
        findings=shareable,
        triage=shareable.triage,
        bisected=bisection_wording,
        search=bug_report.search_address(shareable.attempt.failure, bench.settings.triage_upstream),
    )
    terminal.show_plain(as_plain_text(summary))


def _unused(path: Path) -> Path:
    """The path, or a numbered one if a file is there that nobody asked to have replaced."""
    paths = (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(path for path in paths if not path.exists())
