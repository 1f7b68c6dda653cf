"""The commands of those who operate the bot: setting it up, running it as a service or an Action, and reports."""

import json
import os
import shlex
import sys
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.errors import TriageError
from bot.note import CONTROL

if TYPE_CHECKING:
    from bot.github_api.account import Account
    from bot.service.queue import Queue
    from bot.settings import Settings


def _settings() -> "Settings":
    from bot.settings import load_settings  # slow to import, and `--help` needs none

    return load_settings()


@click.command()
@click.option("--url", required=True, help="Where the service will be reached, such as https://triage.example.org.")
@click.option(
    "--repository", metavar="OWNER/REPO", help="Wait until the App is installed there, and create its labels."
)
@click.option("--org", help="The organization that will own the App. By default the repository's, else you.")
@click.option("--name", help="The App's name, which must be unique on GitHub.")
@click.option("--output", metavar="FILE", type=Path, default="iree-triage.env", show_default=True)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="Of the page on loopback; any free one by default."
)
@click.option("--browser/--no-browser", default=True, help="Open the page, or only print its address.")
def setup(
    url: str, repository: str | None, org: str | None, name: str | None, output: Path, port: int, browser: bool
) -> None:
    """Create the bot's GitHub App, and write its settings to a file."""
    from pydantic import SecretStr

    from bot.github.tasks import repository_name
    from bot.github_api.account import Account
    from bot.setup import app_creation

    def show(page: str) -> None:
        click.echo(f"Open {page}")
        if browser:
            click.launch(page)

    settings = _settings()
    repository = repository_name(repository) if repository else ""
    Account(settings)  # refuses a bad GITHUB_API_URL before the browser is sent there
    if repository and not org:
        org = app_creation.owning_organization(settings, repository)
    owner = org or repository.partition("/")[0]
    wanted = app_creation.AppRequest(url, name or f"iree-triage {owner}"[: app_creation.MAX_NAME].strip(), org)
    with app_creation.new_private_file(output) as file:
        keep = partial(app_creation.write_settings, file, settings=settings)
        app = app_creation.create_app_in_browser(settings, wanted, port, show, keep)
    click.echo(f"Wrote {output}, which only you can read.\nInstall the App: {app.install_url}")
    if repository:
        credentials = {"github_app_id": app.id, "github_private_key": SecretStr(app.private_key)}
        account = Account(settings.model_copy(update=credentials))
        app_creation.wait_for_installation(account, repository)
        click.echo(_create_labels(account, repository))
    settings_file = shlex.quote(str(output.absolute()))
    click.echo(f"Next: set -a; . {settings_file}; set +a; iree-triage doctor {repository}".strip())


@click.command()
@click.argument("repository", metavar="OWNER/REPO")
def labels(repository: str) -> None:
    """Create the bot's labels, with colours and descriptions."""
    from bot.github.tasks import repository_name
    from bot.github_api.account import Account

    name, account = repository_name(repository), Account(_settings())
    account.require_credentials()
    if account.settings.triage_dry_run:
        raise TriageError("TRIAGE_DRY_RUN is set, so no label is created")
    click.echo(_create_labels(account, name))


@click.command()
@click.argument("repositories", metavar="[OWNER/REPO]...", nargs=-1)
def doctor(repositories: tuple[str, ...]) -> None:
    """Check that the bot can work here, and say what to fix.

    Without a repository, those in TRIAGE_REPOSITORIES are checked. Nothing is written to GitHub.
    """
    from bot.github.tasks import repository_name
    from bot.service.doctor import Health, examine

    settings, faults = _settings(), 0
    colours = {Health.OK: "green", Health.WARNING: "yellow", Health.FAULT: "red"}
    for check in examine(settings, [repository_name(name) for name in repositories or settings.triage_repositories]):
        found = " ".join(CONTROL.sub("", check.found).split())
        health = click.style(f"{check.health:4}", fg=colours[check.health])
        click.echo(f"{health}  {check.subject:12}  {found}")
        if check.remedy:
            click.echo(f"{'':20}{check.remedy}")
        if check.health is Health.FAULT:
            faults += 1
    if faults:
        raise TriageError(f"{faults} of the checks failed")


@click.command()
@click.option(
    "--history", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path), help="Cache the history here."
)
@click.option("--release", is_flag=True, help="Post a sweep's changes however many there are.")
@click.option(
    "--keep-gb",
    metavar="GB",
    type=click.FloatRange(0, 1000),
    help="After a sweep, leave in the cache only this much: the releases most often needed.",
)
@click.option("--report", is_flag=True, help="Only put the weekly report in the run's summary.")
@click.option("--look", is_flag=True, help="Only set the output `idle`: whether the event calls for nothing.")
def action(
    history: Path | None, release: bool, keep_gb: float | None, report: bool = False, look: bool = False
) -> None:
    """Answer a GitHub workflow's event, with no server."""
    from bot.action.actions_cache import restock, stock
    from bot.action.scheduled import summarise_the_week
    from bot.action.step import NOTHING_TO_DO, SWEEP_EVENTS, calls_for_work, run_step
    from bot.action.workflow import Workflow
    from bot.comment.markdown import render

    settings, workflow = _settings(), Workflow.read(os.environ)
    if report:
        summarise_the_week(settings, workflow)
        click.echo("The weekly report is in the run's summary.")
        return
    if look:
        is_idle = not calls_for_work(settings, workflow)
        workflow.set_output("idle", "true" if is_idle else "false")
        click.echo(NOTHING_TO_DO if is_idle else "This event calls for work.")
        return
    restored = stock(settings)
    outcome = run_step(settings, workflow, history, release)
    is_sweep = workflow.event in SWEEP_EVENTS  # GitHub lets no other run save a cache
    if is_sweep and keep_gb is not None:
        restock(settings, outcome.needed, restored, keep_gb)
    is_new = is_sweep and stock(settings) not in (restored, {})
    click.echo("\n".join(outcome.lines))
    workflow.summarise(render("setup/action_summary.md.j2", outcome=outcome))
    workflow.set_output("status", outcome.status)
    workflow.set_output("new-compilers", "true" if is_new else "false")
    workflow.set_output("has-history", "true" if history and history.exists() else "false")
    if outcome.faults:
        more = f" ({len(outcome.faults) - 1} more in the run's summary)" if len(outcome.faults) > 1 else ""
        raise TriageError(outcome.faults[0] + more)


@click.command()
@click.option("--no-worker", is_flag=True, help="Only take deliveries; `iree-triage worker` runs elsewhere.")
def serve(no_worker: bool) -> None:
    """Take GitHub's webhooks and work on them."""
    if no_worker:
        from bot.service.web import run_web

        run_web(_settings())
    else:
        from bot.service.supervisor import supervise

        supervise(_settings())


@click.command()
def worker() -> None:
    """Work on queued jobs."""
    from bot.service.worker import run_worker

    run_worker(_settings())


@click.command()
def migrate() -> None:
    """Bring the database's schema up to date."""
    from bot.service.queue import open_service_database

    open_service_database(_settings())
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
@click.option(
    "--suite",
    metavar="PATH",
    type=Path,
    help="Run a dashboard's reproducers.tar.gz, or its folder, instead. Exits with 1 if the build breaks any.",
)
def sweep(compiler: str, release: bool, backlog: str | None, post: bool, suite: Path | None) -> None:
    """Retest the known issues on the newest nightly, or on your own build."""
    if suite and (release or backlog or post):
        raise TriageError("--suite goes with --compiler alone")
    if suite:
        from bot.cli.trying import sweep_suite

        sys.exit(sweep_suite(suite, compiler))
    if post and not backlog:
        raise TriageError("--post needs --backlog")
    if release and backlog:
        raise TriageError("--release cannot go with --backlog")
    from bot.builds.build_names import BuildKind, parse_build
    from bot.cli.sweeping import sweep_backlog, sweep_dry, sweep_known

    if (kind := parse_build(compiler).kind) not in (BuildKind.ALIAS, BuildKind.RELEASE):
        if post or release:
            raise TriageError(f"a sweep with a {kind} is a dry run, so it takes neither --post nor --release")
        sweep_dry(_settings(), compiler, backlog)
    elif backlog:
        sweep_backlog(_settings(), compiler, backlog, post)
    else:
        sweep_known(_settings(), compiler, release)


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
    parked = {entry.job.id: entry.job for entry in queue.parked(limit=None)}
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

    writes = Withheld(open_database(_settings())).latest(limit)
    click.echo("\n".join(f"=== {key}\n{text}\n" for key, text in writes) or "Nothing has been withheld.")


@click.command()
@click.argument("repository", metavar="OWNER/REPO")
@click.option("--since", default="7d", show_default=True, metavar="PERIOD", help="Such as 36h, 2w or 2026-01-31.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of Markdown.")
@click.option("--from-comments", is_flag=True, help="Read the bot's comments on GitHub, where the Action keeps them.")
def report(repository: str, since: str, as_json: bool, from_comments: bool) -> None:
    """Print what needs a person: fixed issues, regressions, groups, long waits. Nothing is posted."""
    from bot.action.scheduled import report_from_comments
    from bot.github.tasks import repository_name
    from bot.github.weekly_report import as_markdown, json_value, start_of, weekly_report
    from bot.store.database import open_database
    from bot.store.listings import Listings
    from bot.store.weekly import Weekly

    settings, name = _settings(), repository_name(repository)
    start_of(since, datetime.now(UTC))  # refuses a bad period before any work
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


def _create_labels(account: "Account", name: str) -> str:
    """Create the labels that are missing, and return a line on what was done. The others keep their style."""
    from bot.github_api.client import NotFound
    from bot.github_api.repository import CONFIG_PATH

    try:
        with account.repository(name) as repository:
            repository.about()
            config, fault = repository.config()
            if fault:
                raise TriageError(f"{CONFIG_PATH} of {name} cannot be used: {fault}")
            styles = config.label_styles()
            created = [label for label, style in styles.items() if repository.create_label(label, *style)]
    except NotFound:
        raise TriageError(f"{name} does not exist, or the bot has not been given access to it") from None
    return f"{name}: {len(created)} labels created, {len(styles) - len(created)} already there."


def _queue() -> "Queue":
    from bot.service.queue import Queue, open_service_database

    settings = _settings()
    return click.get_current_context().with_resource(closing(Queue(settings, open_service_database(settings))))


COMMANDS = [setup, labels, doctor, action, serve, worker, migrate, sweep, jobs, withheld, report]
