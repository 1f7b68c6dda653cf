"""The commands that run the bot as a service and look after it, and the weekly report."""

from contextlib import closing
from typing import TYPE_CHECKING

import click

from bot.errors import TriageError
from bot.settings import load_settings

if TYPE_CHECKING:
    from bot.service.queue import Queue


@click.command()
@click.argument("repository", metavar="OWNER/REPO")
@click.option("--since", default="7d", show_default=True, metavar="PERIOD", help="Such as 36h, 2w or 2026-01-31.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of Markdown.")
@click.option("--from-comments", is_flag=True, help="Read the bot's comments on GitHub, where the Action keeps them.")
def report(repository: str, since: str, as_json: bool, from_comments: bool) -> None:
    """Print what needs a person: fixed issues, regressions, groups, long waits. Nothing is posted."""
    import json
    from datetime import UTC, datetime

    from bot.action.scheduled import report_from_comments
    from bot.comment.synopsis import json_value
    from bot.errors import TriageError
    from bot.github.events import repository_name
    from bot.github.weekly_report import as_markdown, start_of, weekly_report
    from bot.settings import load_settings
    from bot.store.database import open_database
    from bot.store.listings import Listings
    from bot.store.weekly import Weekly

    settings, name = load_settings(), repository_name(repository)
    start_of(since, datetime.now(UTC))
    if from_comments:
        values = report_from_comments(settings, name, since)
    else:
        listings = Listings(open_database(settings), with_private=True)
        if not Weekly(listings, name, 1).is_known():
            raise TriageError(
                f"the database has no verdict on {name}: set DATABASE_URL to the service's, "
                "or for the Action add --from-comments"
            )
        values = weekly_report(listings, name, since)
    click.echo(json.dumps(values, indent=2, default=json_value) if as_json else as_markdown(values, settings).rstrip())


@click.command()
@click.option("--no-worker", is_flag=True, help="Only take deliveries; `iree-triage worker` runs elsewhere.")
def serve(no_worker: bool) -> None:
    """Take GitHub's webhooks and work on them."""
    if no_worker:
        from bot.service.web import run_web

        run_web(load_settings())
    else:
        from bot.service.supervisor import supervise

        supervise(load_settings())


@click.command()
def worker() -> None:
    """Work on queued jobs."""
    from bot.service.worker import run_worker

    run_worker(load_settings())


@click.command()
def migrate() -> None:
    """Bring the database's schema up to date."""
    from bot.service.queue import open_service_database

    open_service_database(load_settings())
    click.echo("The database is up to date.")


@click.command()
@click.option(
    "--compiler",
    default="nightly",
    metavar="BUILD",
    help="nightly (default), stable or a version. A folder, commit or pull request makes a dry run.",
)
@click.option("--release", is_flag=True, help="Post the changes of a sweep that was held.")
@click.option("--backlog", metavar="OWNER/REPO", help="Triage its open issues instead, and list those already fixed.")
@click.option("--post", is_flag=True, help="With --backlog: comment and label too.")
def sweep(compiler: str, release: bool, backlog: str | None, post: bool) -> None:
    """Retest the known issues on the newest nightly."""
    if (post and not backlog) or (release and backlog):
        raise TriageError("--post goes with --backlog, and --release without it")
    from bot.builds.build_names import BuildKind, parse_build
    from bot.cli.sweeping import sweep_backlog, sweep_dry, sweep_known

    if (kind := parse_build(compiler).kind) not in (BuildKind.ALIAS, BuildKind.RELEASE):
        if post or release:
            raise TriageError(f"a sweep with a {kind} is a dry run, so it takes neither --post nor --release")
        sweep_dry(load_settings(), compiler, backlog)
    elif backlog:
        sweep_backlog(load_settings(), compiler, backlog, post)
    else:
        sweep_known(load_settings(), compiler, release)


@click.group(invoke_without_command=True)
@click.pass_context
def jobs(context: click.Context) -> None:
    """Show the queue and the parked jobs."""
    if context.invoked_subcommand is None:
        queue = _queue()
        click.echo(", ".join(f"{count} {state}" for state, count in queue.depth().items()))
        for parked in queue.parked():
            click.echo(f"{parked.job.id}  {parked.parked_at:%Y-%m-%d %H:%M}  {parked.reason}")


@jobs.command()
@click.argument("ids", metavar="[JOB]...", nargs=-1)
@click.option("--all", "every", is_flag=True, help="Every parked job.")
def retry(ids: tuple[str, ...], every: bool) -> None:
    """Queue parked jobs again."""
    if bool(ids) == every:
        raise TriageError("name the jobs to retry, or give --all")
    queue = _queue()
    parked = {one.job.id: one.job for one in queue.parked(limit=None)}
    if unknown := [name for name in ids if name not in parked]:
        raise TriageError(f"{unknown[0]!r} is not a parked job; `iree-triage jobs` lists them")
    chosen = set(ids or parked)
    for name in chosen:
        queue.retry(parked[name])
    click.echo(f"Queued {len(chosen)} again.")


@click.command()
@click.option("--limit", default=20, type=click.IntRange(1, 100_000), show_default=True)
def withheld(limit: int) -> None:
    """Show what a dry run would have written, newest first."""
    from bot.store.database import open_database
    from bot.store.ledgers import Withheld

    writes = Withheld(open_database(load_settings())).latest(limit)
    click.echo("\n".join(f"=== {key}\n{text}\n" for key, text in writes) or "Nothing has been withheld.")


def _queue() -> "Queue":
    from bot.service.queue import Queue, open_service_database

    settings = load_settings()
    return click.get_current_context().with_resource(closing(Queue(settings, open_service_database(settings))))


COMMANDS = [serve, worker, sweep, migrate, jobs, withheld]
