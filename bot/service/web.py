"""The web process: the Flask application, and gunicorn around it."""

import logging
import socket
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
from bot.service.dashboard.routes import dashboard_routes
from bot.service.logs import configure_logging
from bot.service.metrics import ServiceCollector
from bot.service.queue import Queue, open_service_database
from bot.service.webhook import webhook_routes, webhook_secret
from bot.settings import MB, Settings
from bot.store.workers import Workers

MAX_DELIVERY_BYTES = 25 * MB  # GitHub sends none larger

log = logging.getLogger(__name__)


def create_app(settings: Settings, engine: Engine) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_DELIVERY_BYTES
    queue, workers = Queue(settings, engine), Workers(engine, settings.triage_lease_seconds)
    registry = CollectorRegistry()
    registry.register(ServiceCollector(workers, queue))
    app.register_blueprint(webhook_routes(settings, queue))
    app.register_blueprint(dashboard_routes(settings, engine, queue, web_url(settings)))

    @app.get("/healthz")
    def health() -> ResponseReturnValue:
        # Deliveries are safe while the database is up, so the lack of a worker is shown but is no failure.
        return {"database": "ok", "workers": len(workers.live())}

    @app.get("/metrics")
    def metrics() -> ResponseReturnValue:
        return generate_latest(registry), {"Content-Type": CONTENT_TYPE_LATEST}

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
    engine = open_service_database(settings)
    engine.dispose()  # a connection must not cross the fork
    Gunicorn(settings, lambda: create_app(settings, engine)).run()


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
            "workers": self._settings.web_concurrency,
            "worker_class": "gthread",
            "threads": 4,
            "graceful_timeout": 10,  # its default is as long as a host waits before SIGKILL
            "control_socket_disable": True,
            "logger_class": _GunicornLog,
        }
        for name, value in options.items():
            self.cfg.set(name, value)
