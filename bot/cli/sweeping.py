"""What `iree-triage sweep` does and prints."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing

import click
from rich.console import Console
from rich.progress import Progress

from bot.cli import terminal
from bot.cli.trying import changes_in, print_changes, print_table
from bot.errors import TriageError
from bot.github.sweep import backlog_target, issues_to_try, sweep, sweep_target, take_in_backlog, try_issues
from bot.github.task_runner import perform_all
from bot.github.tasks import Task, repository_name
from bot.github.visit import Bot
from bot.model.status import PROVEN
from bot.settings import Settings
from bot.store.database import open_database
from bot.store.verdicts import VerdictRow
from bot.store.workers import Workers


def sweep_known(settings: Settings, spec: str, release: bool) -> None:
    """Retest the stored issues, and post what changed. `release` posts a sweep that was held."""
    bot = Bot.create(settings, open_database(settings))
    runner = _TaskRunner(bot)
    swept = sweep(bot, sweep_target(bot, spec, release), runner, release)
    click.echo(f"{swept.compiler}: {swept.issues} swept, {len(swept.changes)} changed.")
    rows = [(f"{change.repository}#{change.number}", change.before, change.after) for change in swept.changes]
    print_table(("Issue", "Was", "Is"), rows)
    if swept.held:
        click.echo("Held: too many changed at once, so nothing was posted. If they are right, add --release.")
    runner.report_failures()


def sweep_dry(settings: Settings, spec: str, repository: str | None) -> None:
    """Show what a commit, pull request or folder changes for the stored issues, or for a repository's open ones."""
    bot = Bot.create(settings, open_database(settings))
    issues = issues_to_try(bot, repository_name(repository) if repository else None)
    if not issues and not repository:
        raise TriageError("no issue with a reproducer is stored here; add --backlog OWNER/REPO to try its open issues")
    with terminal.progress() as progress:
        results = list(try_issues(bot, spec, issues, progress))
    click.echo(
        f"Of the reproducers of {len(results)} open issues, this build {changes_in(results)}. "
        "Each was compared with the build of its verdict. Nothing was posted."
    )
    print_changes(results)


def sweep_backlog(settings: Settings, spec: str, repository: str, post: bool) -> None:
    """Triage a repository's open issues, and list those whose reproducer is already fixed."""
    name = repository_name(repository)
    if not settings.serves(name):
        raise TriageError(f"{name} is not in TRIAGE_REPOSITORIES")
    bot = Bot.create(settings, open_database(settings))
    runner, compiler = _TaskRunner(bot), backlog_target(bot, spec)
    verdicts = take_in_backlog(bot, name, compiler, runner, post)
    earlier = [verdict for verdict in verdicts if verdict.compiler and verdict.compiler != compiler]
    click.echo(f"{compiler}: {_counted([verdict for verdict in verdicts if verdict not in earlier])}")
    if earlier:
        click.echo(f"Answered before on another build, and not run again: {_counted(earlier)}")
    if not post:
        click.echo("Nothing was posted. Add --post to comment and label.")
    elif settings.triage_dry_run:
        click.echo("Nothing was posted, as TRIAGE_DRY_RUN is set. `iree-triage withheld` shows what would have been.")
    fixed = [(f"{name}#{row.number}", row.compiler or "", row.title) for row in verdicts if row.status in PROVEN]
    print_table(("Reproducer fixed", "Passes on", "Title"), fixed)
    runner.report_failures()


def _counted(verdicts: Sequence[VerdictRow]) -> str:
    counts = Counter(verdict.status for verdict in verdicts)
    return ", ".join(f"{count} {status}" for status, count in counts.most_common()) or "no issues"


class _TaskRunner:
    """Does a sweep's tasks. It leaves them to the service if that is up, so that one issue's jobs never overlap."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._failed: dict[Task, str] = {}

    def __call__(self, tasks: Sequence[Task]) -> None:
        if not tasks:
            return
        settings, engine, console = self._bot.settings, self._bot.engine, Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
            bar = progress.add_task(tasks[0].kind.capitalize(), total=len(tasks))
            workers = Workers(engine, settings.triage_lease_seconds)
            if not workers.live():
                self._failed |= perform_all(self._bot, tasks, lambda _: progress.advance(bar))
                return
            from bot.service.queue import Queue

            def while_waiting(left: int) -> None:
                if not workers.live():
                    raise TriageError("the service's last worker has stopped. The sweep's tasks stay in its queue")
                progress.update(bar, completed=len(tasks) - left)

            with closing(Queue(settings, engine)) as queue:
                queue.run(tasks, while_waiting)
                for parked in queue.parked():
                    if parked.job.task in tasks:
                        self._failed[parked.job.task] = parked.reason

    def report_failures(self) -> None:
        if self._failed:
            task, reason = next(iter(self._failed.items()))
            raise TriageError(f"{len(self._failed)} failed, the first on {task.issue}: {reason}")
