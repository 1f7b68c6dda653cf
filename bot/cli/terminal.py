"""Output that suits where it goes: rendered in a terminal, plain in a pipe."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from bot.note import CONTROL

if TYPE_CHECKING:
    from rich.progress import Progress

SECONDS_BETWEEN_LINES = 10  # of progress, where there is no terminal

_spinners: list["Progress"] = []


def show_comment(comment: str) -> None:
    """Print a comment: rendered in a terminal, and as its Markdown in a pipe."""
    if not sys.stdout.isatty():
        show(comment)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    # A terminal cannot fold, and Rich drops HTML, so each fold becomes a heading.
    text = re.sub(r"(?m)^<details(?: open)?><summary>(.*)</summary>$", r"#### \1", comment)
    text = re.sub(r"(?m)^(?:</details>|<sub>.*|<!--.*)$", "", text).replace("\n**", "  \n**")
    with _without_spinner():
        Console().print(Markdown(text, code_theme="ansi_dark"))


def show(text: str) -> None:
    """Print to standard output, clear of any spinner."""
    with _without_spinner():
        click.echo(text)


def show_plain(text: str) -> None:
    """Print to standard output, without the control codes that a file or the compiler's output may hold."""
    show(CONTROL.sub("", text))


def say(text: str) -> None:
    """Print a line on standard error, without the control codes that issue text may hold."""
    with _without_spinner():
        click.echo(CONTROL.sub("", text), err=True)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A spinner with what is under way. A pipe hears only of downloads, which are the long waits."""
    if not sys.stderr.isatty():
        yield _say_if_installing
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as spinner:
        task = spinner.add_task("Reading")
        _spinners.append(spinner)
        try:
            yield lambda doing: spinner.update(task, description=doing)
        finally:
            _spinners.remove(spinner)


@contextmanager
def status(doing: str) -> Iterator[Callable[[str], None]]:
    """Shows how far a long search has come: under the spinner in a terminal, and in an occasional line in a pipe."""
    if _spinners:
        spinner = _spinners[-1]
        task = spinner.add_task(doing)
        try:
            yield lambda now: spinner.update(task, description=now)
        finally:
            spinner.remove_task(task)
        return

    started, is_over = time.monotonic(), threading.Event()

    def update(now: str) -> None:
        nonlocal doing
        doing = now

    def say_now_and_then() -> None:
        while not is_over.wait(SECONDS_BETWEEN_LINES):
            say(f"After {time.monotonic() - started:.0f} s: {doing}")

    threading.Thread(target=say_now_and_then, daemon=True).start()
    try:
        yield update
    finally:
        is_over.set()


@contextmanager
def counter(doing: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A progress bar, which is told how many are done."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn(doing), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(doing, total=total)
        yield lambda done: bar.update(task, completed=done)


def _say_if_installing(doing: str) -> None:
    if doing.startswith("Installing"):
        say(doing)


@contextmanager
def _without_spinner() -> Iterator[None]:
    for spinner in _spinners:
        spinner.stop()
    yield
    for spinner in _spinners:
        spinner.start()
