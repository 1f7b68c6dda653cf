"""`serve` on one machine: the web process and a worker, each started again if it dies."""

import ctypes
import logging
import multiprocessing
import signal
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess

from sqlalchemy.exc import SQLAlchemyError

from bot.errors import TriageError
from bot.github_api.account import Account
from bot.service.monitoring import configure_logging
from bot.service.queue import open_service_database
from bot.service.web import check_web_settings, run_web
from bot.service.worker import STOP_SIGNALS, note_stop_signals, run_worker
from bot.settings import Settings
from bot.store.workers import Workers

_PR_SET_PDEATHSIG = 1
_STOP_SECONDS = 23
_RESTART_SECONDS = 1

log = logging.getLogger(__name__)


def supervise(settings: Settings) -> None:
    # Whatever would stop a child from starting is reported once, here.
    check_web_settings(settings)
    Account(settings).require_credentials()
    configure_logging(settings)
    engine, signals = open_service_database(settings), note_stop_signals()

    worker_id = uuid.uuid4().hex
    web, worker = _start("web", run_web, settings), _start("worker", run_worker, settings, worker_id)
    while not signals:
        if _has_died(web):
            web = _start("web", run_web, settings)
        if _has_died(worker):
            with suppress(SQLAlchemyError):
                Workers(engine, settings.triage_lease_seconds).leave(worker_id)  # its jobs need not wait for its lease
            engine.dispose()  # a connection must not cross a fork
            worker_id = uuid.uuid4().hex
            worker = _start("worker", run_worker, settings, worker_id)
        time.sleep(0.1)
    _stop(web, worker)


def _start(name: str, run: Callable[..., object], *arguments: object) -> BaseProcess:
    def as_child() -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)  # or an orphan would keep the port
        try:
            run(*arguments)
        except TriageError as error:
            log.error(str(error))
            sys.exit(1)

    # Forking is safe, as this process has no threads, and saves each child seconds of imports.
    child = multiprocessing.get_context("fork").Process(target=as_child, name=name)
    child.start()
    log.info("process started", extra={"role": name, "pid": child.pid})
    return child


def _has_died(child: BaseProcess) -> bool:
    if child.is_alive():
        return False
    log.error("process ended", extra={"role": child.name, "exit_status": child.exitcode})
    time.sleep(_RESTART_SECONDS)
    return True


def _stop(*children: BaseProcess) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    for child in children:
        child.terminate()
    for child in children:
        child.join(max(0.0, deadline - time.monotonic()))
        child.kill()
