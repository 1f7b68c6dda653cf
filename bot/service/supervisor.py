"""`serve` on one machine: the web process and a worker, each started again if it dies."""

import ctypes
import logging
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError

from bot.errors import TriageError
from bot.github.account import Account
from bot.service.logs import configure_logging
from bot.service.queue import open_service_database
from bot.service.webhook import webhook_secret
from bot.settings import Settings
from bot.store.workers import Workers

_PR_SET_PDEATHSIG = 1
_STOP_SECONDS = 23
_RESTART_SECONDS = 1

log = logging.getLogger(__name__)


def supervise(settings: Settings) -> None:
    # Whatever would stop a child from starting is reported once, here.
    webhook_secret(settings)
    Account(settings).require_credentials()
    require_free_port(settings)
    configure_logging(settings)
    workers = Workers(open_service_database(settings), settings.triage_lease_seconds)
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: signals.append(number))

    worker_id = uuid.uuid4().hex
    web, worker = _start("serve", "--no-worker"), _start("worker", "--id", worker_id)
    while not signals:
        if _has_died("web", web):
            web = _start("serve", "--no-worker")
        if _has_died("worker", worker):
            with suppress(SQLAlchemyError):
                workers.leave(worker_id)  # its jobs need not wait for its lease to run out
            worker_id = uuid.uuid4().hex
            worker = _start("worker", "--id", worker_id)
        time.sleep(0.1)
    _stop(web, worker)


def require_free_port(settings: Settings) -> None:
    family = socket.AF_INET6 if ":" in settings.triage_host else socket.AF_INET
    try:
        socket.create_server((settings.triage_host, settings.port), family=family).close()
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (")[0]
        raise TriageError(f"cannot listen on {settings.triage_host}:{settings.port}: {reason}") from None


def _start(*arguments: str) -> subprocess.Popen[bytes]:
    def end_with_parent() -> None:
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)

    # -P: a folder named `bot` where the service was started must not stand in for the package.
    return subprocess.Popen([sys.executable, "-P", "-m", "bot", *arguments], preexec_fn=end_with_parent)


def _has_died(name: str, child: subprocess.Popen[bytes]) -> bool:
    if child.poll() is None:
        return False
    log.error(f"the {name} process ended; starting another", extra={"exit_status": child.returncode})
    time.sleep(_RESTART_SECONDS)
    return True


def _stop(*children: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    for child in children:
        child.terminate()
    for child in children:
        try:
            child.wait(max(0.0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            child.kill()
