"""Triage examples/ into a temporary database, and serve the dashboard on loopback. GitHub is not involved."""

import multiprocessing
import signal
import socket
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import click
from flask import Flask
from sqlalchemy import Engine

from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.github.state import IssueState
from bot.github.stored_verdict import index, save_verdict
from bot.github.sweep import recheck
from bot.github.task import Kind, Task
from bot.github.thread import Thread
from bot.github.visit import Bot, Visit
from bot.github_api.account import Account
from bot.github_api.repository import About
from bot.report.issue_files import read_issues
from bot.repository_config import RepositoryConfig
from bot.service.dashboard.routes import dashboard_routes
from bot.service.queue import Queue, open_service_database
from bot.service.web import Gunicorn
from bot.settings import Settings, load_settings
from bot.store.sweeps import Sweeps, SweepState
from bot.triage.pipeline import triage_issue
from bot.triage.result import Request, Triage
from bot.triage.workbench import Workbench

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
REPOSITORY = "demo/examples"


class LocalVisit(Visit):
    def workbench(self, prefer_stored: bool = False) -> Workbench:
        """These are our own files, so they may run where no sandbox works."""
        return Workbench(self.bot.settings, self.bot.engine, trusted=True, progress=_say_downloads)


@click.command(help=__doc__)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, envvar="PORT", show_default=True)
@click.option("--bisect/--no-bisect", "bisecting", default=True, help="Bisecting downloads a dozen or so compilers.")
def demo(port: int, bisecting: bool) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise TriageError(f"cannot listen on port {port}; give another with --port or PORT") from None
    with tempfile.TemporaryDirectory(prefix="iree-triage-demo-") as folder:
        nobody = dict.fromkeys(("database_url", "github_app_id", "github_private_key", "github_token"))
        here = {"triage_data_dir": Path(folder).resolve(), "triage_host": "127.0.0.1", "port": port}
        settings = load_settings().model_copy(update=nobody | here | {"web_concurrency": 1})
        engine = open_service_database(settings)
        engine.dispose()  # a connection must not cross the fork
        server = multiprocessing.get_context("fork").Process(target=serve, args=(settings, engine))
        server.start()
        try:
            click.echo(f"The dashboard is at http://127.0.0.1:{port}/ and fills as the examples are triaged.")
            fill(Bot(settings, engine, Account(settings)), bisecting)
            click.echo(f"Done. Serving http://127.0.0.1:{port}/ until Ctrl-C.")
            server.join()
        finally:
            server.terminate()
            server.join()


def serve(settings: Settings, engine: Engine) -> None:
    def create() -> Flask:
        app = Flask(__name__, static_folder=None)
        app.register_blueprint(dashboard_routes(settings, engine, Queue(settings, engine), github_url=None))
        return app

    Gunicorn(settings, create).run()


def fill(bot: Bot, bisecting: bool) -> None:
    """As the bot would have met the issues: first on the reporter's compiler, then in a sweep on the newest."""
    visits = [visit_for(bot, number, path) for number, path in enumerate(sorted(EXAMPLES.glob("*.md")), 1)]
    with visits[0].workbench() as bench:
        compiler, sweeps = bench.compilers.target("nightly").release.version, Sweeps(bot.engine)
        sweeps.begin(compiler)
        triages = []
        for visit in visits:
            try:
                record(visit, triage_issue(visit.thread.issue, bench, Request("reported")))
            except TriageError as error:
                click.echo(f"#{visit.task.number} is not swept: {error}")
            visit.task = replace(visit.task, compiler=compiler)
            recheck(visit)
            triages.append(triage := triage_issue(visit.thread.issue, bench, Request(compiler)))
            record(visit, triage)
            click.echo(f"#{visit.task.number} {triage.status}: {triage.issue.title}")
        sweeps.set_state(compiler, SweepState.DONE)
        for visit, triage in zip(visits, triages, strict=True):
            if bisecting and (triage.is_failing or triage.wants_bisect):
                click.echo(f"Bisecting #{visit.task.number}")
                findings = replace(visit.findings(triage), bisection=bisect(triage, bench))
                save_verdict(visit, triage, findings, IssueState(baseline=triage.status), quietly=True)


def visit_for(bot: Bot, number: int, path: Path) -> Visit:
    [issue] = read_issues(path)
    record = {"number": number, "title": issue.title, "body": issue.body, "repository_url": f"/{REPOSITORY}"}
    task, about = Task(Kind.TRIAGE, REPOSITORY, number, "demo"), About(REPOSITORY, private=False, archived=False)
    with bot.account.repository(REPOSITORY) as never_called:
        return LocalVisit(bot, task, never_called, about, Thread(record, [], ""), RepositoryConfig(), None, None, None)


def record(visit: Visit, triage: Triage) -> None:
    index(visit, triage)
    save_verdict(visit, triage, visit.findings(triage), IssueState(baseline=triage.status))


def _say_downloads(doing: str) -> None:
    if doing.startswith("Installing"):
        click.echo(doing)


if __name__ == "__main__":
    try:
        demo()
    except TriageError as error:
        sys.exit(f"demo: {error}")
