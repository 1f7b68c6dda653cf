"""The commands that bring the bot to a repository: action, setup, labels and doctor."""

import os
import shlex
from pathlib import Path

import click

from bot.errors import TriageError
from bot.note import CONTROL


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
    from bot.action.cached_compilers import restock, stock
    from bot.action.scheduled import summarise_the_week
    from bot.action.step import NOTHING_TO_DO, SWEEP_EVENTS, calls_for_work, run_step
    from bot.action.workflow import Workflow
    from bot.comment.markdown import render
    from bot.settings import load_settings

    settings, workflow = load_settings(), Workflow.read(os.environ)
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
        more = f" ({len(outcome.faults) - 1} more in the run's summary)" if outcome.faults[1:] else ""
        raise TriageError(outcome.faults[0] + more)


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

    from bot.github.events import repository_name
    from bot.github_api.account import Account
    from bot.settings import load_settings
    from bot.setup.browser import create_app_in_browser
    from bot.setup.label_setup import create_labels, wait_for_installation
    from bot.setup.manifest import MAX_NAME, Plan, owning_organization, reserved, write_settings

    def show(page: str) -> None:
        click.echo(f"Open {page}")
        if browser:
            click.launch(page)

    settings, repository = load_settings(), repository and repository_name(repository)
    Account(settings)  # refuses a bad GITHUB_API_URL before the browser is sent there
    org = org or (owning_organization(settings, repository) if repository else None)
    owner = org or (repository or "").partition("/")[0]
    plan = Plan(url, name or f"iree-triage {owner}"[:MAX_NAME].strip(), org)
    with reserved(output) as file:
        app = create_app_in_browser(settings, plan, port, show, lambda app: write_settings(file, app, settings))
    click.echo(f"Wrote {output}, which only you can read.\nInstall the App: {app.install_url}")
    if repository:
        credentials = {"github_app_id": app.id, "github_private_key": SecretStr(app.private_key)}
        account = Account(settings.model_copy(update=credentials))
        wait_for_installation(account, repository)
        click.echo(create_labels(account, repository))
    click.echo(
        f"Next: set -a; . {shlex.quote(str(output.absolute()))}; set +a; iree-triage doctor {repository or ''}".strip()
    )


@click.command()
@click.argument("repository", metavar="OWNER/REPO")
def labels(repository: str) -> None:
    """Create the bot's labels, with colours and descriptions."""
    from bot.github.events import repository_name
    from bot.github_api.account import Account
    from bot.settings import load_settings
    from bot.setup.label_setup import create_labels

    name, account = repository_name(repository), Account(load_settings())
    account.require_credentials()
    if account.settings.triage_dry_run:
        raise TriageError("TRIAGE_DRY_RUN is set, so no label is created")
    click.echo(create_labels(account, name))


@click.command()
@click.argument("repositories", metavar="[OWNER/REPO]...", nargs=-1)
def doctor(repositories: tuple[str, ...]) -> None:
    """Check that the bot can work here, and say what to mend.

    Without a repository, those in TRIAGE_REPOSITORIES are checked. Nothing is written to GitHub.
    """
    from bot.github.events import repository_name
    from bot.service.doctor import Health, examine
    from bot.settings import load_settings

    settings, faults = load_settings(), 0
    colours = {Health.OK: "green", Health.WARNING: "yellow", Health.FAULT: "red"}
    for check in examine(settings, [repository_name(name) for name in repositories or settings.triage_repositories]):
        found = " ".join(CONTROL.sub("", check.found).split())
        click.echo(f"{click.style(f'{check.health:4}', fg=colours[check.health])}  {check.subject:12}  {found}")
        if check.mend:
            click.echo(f"{'':20}{check.mend}")
        faults += check.health is Health.FAULT
    if faults:
        raise TriageError(f"{faults} of the checks failed")


COMMANDS = [action, setup, labels, doctor]
