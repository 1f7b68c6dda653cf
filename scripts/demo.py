"""Serve the dashboard on loopback, filled by the real bot and real compilers. GitHub is the tests' stand-in."""

import multiprocessing
import signal
import socket
import sys
import tempfile
from pathlib import Path

import click
from flask import Flask
from sqlalchemy import Engine

from bot.errors import TriageError
from bot.sandbox.sandbox import Sandbox
from bot.service.dashboard.routes import dashboard_routes
from bot.service.queue import Queue, open_service_database
from bot.service.web import Gunicorn
from bot.settings import Settings, load_settings

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))


@click.command(help=__doc__)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, envvar="PORT", show_default=True)
@click.option("--bisect/--no-bisect", "bisecting", default=True, help="Bisecting downloads a dozen or so compilers.")
def demo(port: int, bisecting: bool) -> None:
    from scripts.demo_story import tell

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise TriageError(f"cannot listen on port {port}; give another with --port or PORT") from None
    with tempfile.TemporaryDirectory(prefix="iree-triage-demo-") as folder:
        nobody = ("database_url", "github_app_id", "github_private_key", "github_token", "triage_upstream_token")
        here = {"triage_data_dir": Path(folder).resolve(), "triage_host": "127.0.0.1", "port": port}
        settings = load_settings().model_copy(update=dict.fromkeys(nobody) | here | {"web_concurrency": 1})
        engine = open_service_database(settings)
        engine.dispose()  # a connection must not cross the fork
        server = multiprocessing.get_context("fork").Process(target=serve, args=(settings, engine))
        server.start()
        try:
            click.echo(f"The dashboard is at http://127.0.0.1:{port}/ and fills as the examples are triaged.")
            # These are our own files, so they may run where no sandbox works.
            sandbox = Sandbox(settings, trusted=True).kind
            tell(engine, bisecting, **dict.fromkeys(set(nobody) - {"github_token"}), **here, triage_sandbox=sandbox)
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


if __name__ == "__main__":
    try:
        demo()
    except TriageError as error:
        sys.exit(f"demo: {error}")
