"""Output that suits where it goes: rendered in a terminal, plain in a pipe."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show_comment(comment: str) -> None:
    if not sys.stdout.isatty():
        click.echo(comment)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    # A terminal cannot fold, and Rich drops HTML, so each fold becomes a heading.
    text = re.sub(r"(?m)^<details(?: open)?><summary>(.*)</summary>$", r"#### \1", comment)
    text = re.sub(r"(?m)^(?:</details>|<sub>.*|<!--.*)$", "", text).replace("\n**", "  \n**")
    Console().print(Markdown(text, code_theme="ansi_dark"))


def say(text: str) -> None:
    """A line for the user on standard error. Issue text must not reach the terminal as escape codes."""
    click.echo(_CONTROL.sub("", text), err=True)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A spinner with what is under way. A pipe hears only of downloads, which are the long waits."""
    if not sys.stderr.isatty():
        yield lambda doing: say(doing) if doing.startswith("Installing") else None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("Reading")
        yield lambda doing: bar.update(task, description=doing)


@contextmanager
def counter(doing: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A progress bar, which is told how many are done."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn(doing), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(doing, total=total)
        yield lambda done: bar.update(task, completed=done)
