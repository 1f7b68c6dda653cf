"""The web process: the Flask application, and gunicorn around it."""

import logging
import socket
import time
from collections.abc import Callable

from flask import Flask
from flask.typing import ResponseReturnValue
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from bot.errors import TriageError
from bot.github_api.account import web_url
from bot.service.dashboard.guesses import Guesses
from bot.service.dashboard.routes import dashboard_routes
from bot.service.deadline import Deadline
from bot.service.disks import own_disk_fault, workers_disk_faults
from bot.service.logs import configure_logging
from bot.service.metrics import ServiceCollector
from bot.service.queue import Queue, open_service_database
from bot.service.webhook import webhook_routes, webhook_secret
from bot.settings import MB, Settings
from bot.store.connections import WEB_THREADS, Shares
from bot.store.database import service_engine
from bot.store.named_values import NamedValues
from bot.store.workers import Workers

MAX_DELIVERY_BYTES = 25 * MB  # GitHub sends none larger

log = logging.getLogger(__name__)


def create_app(settings: Settings, engine: Engine, guesses: Guesses | None = None) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_DELIVERY_BYTES
    queue, workers = Queue(settings, engine), Workers(engine, settings.triage_lease_seconds)
    registry = CollectorRegistry()
    registry.register(ServiceCollector(workers, queue))
    app.register_blueprint(dashboard_routes(settings, engine, queue, web_url(settings), guesses))

    @app.get("/metrics")
    def metrics() -> ResponseReturnValue:
        return generate_latest(registry), {"Content-Type": CONTENT_TYPE_LATEST}

    # Apart, so that a slow page refuses no delivery, and a locked database can still be read.
    reading, writing = Deadline(), Deadline()
    app.view_functions = {name: reading(app.ensure_sync(view)) for name, view in app.view_functions.items()}
    app.register_blueprint(webhook_routes(settings, queue, writing))

    @app.get("/healthz")
    @writing
    def health() -> ResponseReturnValue:
        queue.check_writable()
        NamedValues(engine).set("health check", time.time())  # only a real write finds the database's disk full
        # Deliveries are safe while the database is up, so the lack of a worker is shown but is no failure.
        live = workers.live()
        faults = {"sandbox": workers.sandbox_faults(), "disk": workers_disk_faults(engine, live)}
        found = {"database": "ok", "workers": len(live)} | {kind: said[0] for kind, said in faults.items() if said}
        if full := own_disk_fault(settings):
            return found | {"disk": full}, 503
        no_worker_can_work = any(said and len(said) >= len(live) for said in faults.values())
        return found, 503 if no_worker_can_work else 200

    @app.errorhandler(SQLAlchemyError)
    def database_down(error: SQLAlchemyError) -> ResponseReturnValue:
        log.error("database unavailable", extra={"reason": str(error).partition("\n")[0]})
        return {"database": "unavailable"}, 503

    return app


def check_web_settings(settings: Settings) -> None:
    webhook_secret(settings)
    family = socket.AF_INET6 if ":" in settings.triage_host else socket.AF_INET
    try:
        socket.create_server((settings.triage_host, settings.port), family=family).close()
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise TriageError(f"cannot listen on {settings.triage_host}:{settings.port}: {reason}") from None


def run_web(settings: Settings) -> None:
    check_web_settings(settings)
    configure_logging(settings)
    open_service_database(settings)
    shares = Shares.of(settings)
    if shares.web_processes < settings.web_concurrency:
        log.warning(f"TRIAGE_DB_CONNECTIONS allows only {shares.web_processes} of WEB_CONCURRENCY's processes")
    guesses = Guesses()
    Gunicorn(settings, lambda: create_app(settings, service_engine(settings, shares.web_pool), guesses)).run()


class _GunicornLog(Logger):  # type: ignore[misc]
    def setup(self, _: object) -> None:
        """Leaves its lines to the process's own logging."""
        self.error_log.propagate = True


class Gunicorn(BaseApplication):  # type: ignore[misc]
    """Calls `create` in each of its processes, after the fork."""

    def __init__(self, settings: Settings, create: Callable[[], Flask]) -> None:
        self._settings, self.load = settings, create
        super().__init__()

    def load_config(self) -> None:
        host = self._settings.triage_host
        options = {
            "bind": f"[{host}]:{self._settings.port}" if ":" in host else f"{host}:{self._settings.port}",
            "workers": Shares.of(self._settings).web_processes,
            "worker_class": "gthread",
            "threads": WEB_THREADS,
            "graceful_timeout": 10,  # its default is as long as a host waits before SIGKILL
            "limit_request_line": 8190,  # the most there is, for an error that is pasted into the search box
            "control_socket_disable": True,
            "logger_class": _GunicornLog,
        }
        for name, value in options.items():
            self.cfg.set(name, value)
