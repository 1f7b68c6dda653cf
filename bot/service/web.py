"""The web process: the webhook, the health check, and gunicorn around them."""

import hashlib
import hmac
import json
import logging
import re
import socket
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar
from urllib.parse import parse_qs

from flask import Blueprint, Flask, request
from flask.typing import ResponseReturnValue
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from bot.errors import TriageError
from bot.github.tasks import Task, repository_in, tasks_for_event
from bot.github_api.account import web_url
from bot.service.dashboard.access import Guesses
from bot.service.dashboard.routes import dashboard_routes
from bot.service.monitoring import ServiceCollector, configure_logging, own_disk_fault, workers_disk_faults
from bot.service.queue import Queue, open_service_database
from bot.settings import MB, Settings
from bot.store.database import WEB_THREADS, ConnectionShares, service_engine
from bot.store.marks import Marks
from bot.store.repositories import Repositories
from bot.store.workers import Workers

# GitHub waits 10 s, and a delivery may first have waited this long for a thread that a page held.
SECONDS = 4

P = ParamSpec("P")
T = TypeVar("T")

log = logging.getLogger(__name__)

MAX_DELIVERY_BYTES = 25 * MB  # GitHub sends none larger


class Overdue(SQLAlchemyError):
    """The database did not answer in time. The work goes on, and may yet take effect."""


class Deadline:
    """A decorator that raises Overdue when work takes too long.

    While earlier work is overdue, more is refused at once, since requests in line would each add their own wait.
    """

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(WEB_THREADS)
        self._overdue: set[Future[Any]] = set()

    def __call__(self, work: Callable[P, T]) -> Callable[P, T]:
        @wraps(work)
        def in_time(*args: P.args, **kwargs: P.kwargs) -> T:
            if not self._overdue:
                future = self._threads.submit(copy_context().run, partial(work, *args, **kwargs))
                if wait([future], SECONDS).done:
                    return future.result()
                self._overdue.add(future)
                future.add_done_callback(self._overdue.discard)
            raise Overdue(f"no answer in {SECONDS} s")

        return in_time


def webhook_secret(settings: Settings) -> bytes:
    if settings.github_webhook_secret is None:
        raise TriageError("set GITHUB_WEBHOOK_SECRET to the secret of the App's or the repository's webhook")
    return settings.github_webhook_secret.get_secret_value().encode()


def is_signed(secret: bytes, body: bytes, signature: str) -> bool:
    """Whether a delivery's signature was made with the webhook's secret."""
    expected = "sha256=" + hmac.new(secret, body, hashlib.sha256).hexdigest()
    # As bytes, since comparing text that is not ASCII raises.
    return hmac.compare_digest(expected.encode(), signature.encode(errors="replace"))


def webhook_routes(settings: Settings, queue: Queue, deadline: Deadline | None = None) -> Blueprint:
    routes, secret = Blueprint("webhook", __name__), webhook_secret(settings)

    deadline = deadline or Deadline()

    @deadline
    def settings_for(payload: object) -> Settings:
        """A listed repository that has been renamed is known by its id."""
        repository = repository_in(payload)
        if repository is None or settings.serves(repository[1]):
            return settings
        known = Repositories(queue.engine)
        known.note_alias(*repository)
        is_listed = any(map(settings.serves, known.names_of(repository[1])))
        return settings.model_copy(update={"triage_repositories": (repository[1],)}) if is_listed else settings

    @deadline
    def submit(tasks: list[Task]) -> None:
        for task in tasks:
            queue.submit(task)

    @routes.post("/webhook")
    def receive() -> ResponseReturnValue:
        body, event = request.get_data(), request.headers.get("X-GitHub-Event", "")[:40]
        delivery = re.sub(r"[^A-Za-z0-9-]", "", request.headers.get("X-GitHub-Delivery", ""))[:64]
        if not is_signed(secret, body, request.headers.get("X-Hub-Signature-256", "")):
            log.warning("bad signature", extra={"delivery": delivery})
            return {"error": "the signature is missing or wrong"}, 401
        delivery = delivery or hashlib.sha256(body).hexdigest()[:32]
        try:
            payload = _payload(body)
            tasks = tasks_for_event(event, payload, delivery, settings_for(payload))
        except TriageError as error:
            log.warning("bad delivery", extra={"delivery": delivery, "reason": str(error)})
            return {"error": str(error)}, 400
        if tasks:
            submit(tasks)
        log.info("delivery", extra={"delivery": delivery, "type": event, "jobs": [task.key for task in tasks]})
        return {"queued": len(tasks)}, 200 if event == "ping" else 202

    return routes


def _payload(body: bytes) -> object:
    """A delivery's JSON. A hook that was made through the API sends it as a form by default."""
    try:
        return json.loads(parse_qs(body.decode())["payload"][0] if body.startswith(b"payload=") else body)
    except (ValueError, KeyError, RecursionError):
        raise TriageError("the body is not JSON") from None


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
        Marks(engine).last_health_check().set()  # only a real write finds the database's disk full
        # Deliveries are safe while the database is up, so the lack of a worker is shown but is no failure.
        live = workers.live()
        faults = {"sandbox": workers.sandbox_faults(), "disk": workers_disk_faults(engine, live)}
        faults = {kind: reasons for kind, reasons in faults.items() if reasons}
        found = {"database": "ok", "workers": len(live)} | {kind: reasons[0] for kind, reasons in faults.items()}
        if full := own_disk_fault(settings):
            return found | {"disk": full}, 503
        no_worker_can_work = any(len(reasons) >= len(live) for reasons in faults.values())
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
    shares = ConnectionShares.of(settings)
    if shares.web_processes < settings.web_concurrency:
        log.warning(f"TRIAGE_DB_CONNECTIONS allows only {shares.web_processes} of WEB_CONCURRENCY's processes")
    guesses = Guesses()
    Gunicorn(settings, lambda: create_app(settings, service_engine(settings, shares.web_pool), guesses)).run()


class _GunicornLog(Logger):  # type: ignore[misc]
    def setup(self, _: object) -> None:
        """Leaves its lines to the process's own logging."""
        self.error_log.propagate = True


class Gunicorn(BaseApplication):  # type: ignore[misc]
    """The web server, which calls `create` for the app in each of its processes, after the fork."""

    def __init__(self, settings: Settings, create: Callable[[], Flask]) -> None:
        self._settings, self.load = settings, create
        super().__init__()

    def load_config(self) -> None:
        host = self._settings.triage_host
        options = {
            "bind": f"[{host}]:{self._settings.port}" if ":" in host else f"{host}:{self._settings.port}",
            "workers": ConnectionShares.of(self._settings).web_processes,
            "worker_class": "gthread",
            "threads": WEB_THREADS,
            "graceful_timeout": 10,  # its default is as long as a host waits before SIGKILL
            "limit_request_line": 8190,  # the most there is, for an error that is pasted into the search box
            "control_socket_disable": True,
            "logger_class": _GunicornLog,
        }
        for name, value in options.items():
            self.cfg.set(name, value)
