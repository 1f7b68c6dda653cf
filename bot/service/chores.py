"""Work that no event asks for: fetching the nightly, sweeping, catching up and pruning."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from threading import Event

from structlog.contextvars import bound_contextvars

from bot.errors import TriageError
from bot.github import catch_up
from bot.github.fix_checks import checks_due, poll_task
from bot.github.sweep import sweep, sweep_target
from bot.github.visit import Bot
from bot.model.build import Release
from bot.model.status import FAILING
from bot.service import metrics
from bot.service.queue import Queue
from bot.settings import MB
from bot.store.caches import Downloads, ResultCache
from bot.store.ledgers import Spending, Withheld
from bot.store.repositories import Repositories
from bot.store.sweeps import Sweeps, SweepState
from bot.store.verdicts import Verdicts

log = logging.getLogger(__name__)


def keep_house(bot: Bot, queue: Queue, stopping: Event) -> None:
    """Each worker's own loop. Chores go through the queue, so only one worker does each at a time."""
    while not stopping.is_set():
        for name in ("catch-up", "prune", "pull-requests"):
            _carefully(name, partial(queue.submit_chore, name))
        _carefully("nightly", lambda: _fetch_nightly(bot, queue))
        stopping.wait(bot.settings.triage_chore_seconds)


def do_chore(bot: Bot, queue: Queue, name: str, *arguments: str) -> None:
    chores: dict[str, Callable[..., object]] = {
        "catch-up": _catch_up,
        "prune": prune,
        "pull-requests": _poll_pull_requests,
        "sweep": _sweep,
    }
    _carefully(name, lambda: chores[name](bot, queue, *arguments))


def prune(bot: Bot, queue: Queue) -> None:
    settings, engine = bot.settings, bot.engine
    ResultCache(engine).prune(int(settings.triage_results_mb * MB))
    Downloads(engine).prune(int(settings.triage_inputs_mb * MB))
    Verdicts(engine).prune(int(settings.triage_details_mb * MB))
    Sweeps(engine).prune()
    Spending(engine).prune()
    Withheld(engine).prune()
    queue.prune(datetime.now(UTC))


def _fetch_nightly(bot: Bot, queue: Queue) -> None:
    """Workers share no disk, so each installs the nightly before a job needs it."""
    compiler = sweep_target(bot)
    metrics.note_nightly(bot.engine, Release(compiler))
    last = Sweeps(bot.engine).latest()
    finished = last and last.compiler == compiler and last.state in (SweepState.DONE, SweepState.HELD)
    if bot.settings.triage_sweep and not finished:
        queue.submit_chore("sweep", compiler)


def _sweep(bot: Bot, queue: Queue, compiler: str) -> None:
    started = time.monotonic()
    swept = sweep(bot, compiler, queue.run)
    facts = {"issues": swept.issues, "changes": len(swept.changes), "seconds": round(time.monotonic() - started)}
    log.info("swept", extra={"compiler": compiler, "held": swept.held} | facts)


def _poll_pull_requests(bot: Bot, queue: Queue) -> None:
    if Verdicts(bot.engine).counts().keys() & FAILING:
        for task in checks_due(bot, poll_task(bot)):
            queue.submit(task)


def _catch_up(bot: Bot, queue: Queue) -> None:
    def check_visibility(name: str) -> None:
        for task in catch_up.refresh_visibility(bot, name):
            queue.submit(task)

    def one_repository(name: str) -> None:
        if not bot.account.is_app:
            now = datetime.now(UTC)
            for task in catch_up.missed_tasks(bot, name, now):
                queue.submit(task)
            catch_up.caught_up(bot, name, now)

    # Those that are no longer served too, and upstreams: their issues are still shown.
    for name in dict.fromkeys((*bot.settings.triage_repositories, *Repositories(bot.engine).stored())):
        _carefully("catch-up", partial(check_visibility, name))
    for name in catch_up.known_repositories(bot):
        _carefully("catch-up", partial(one_repository, name))
    if bot.account.is_app and (count := catch_up.redeliver_failed(bot)):
        log.info("asked for missed deliveries", extra={"count": count})


def _carefully(name: str, chore: Callable[[], object]) -> None:
    """A chore that fails comes round again."""
    with bound_contextvars(chore=name):
        try:
            chore()
        except Exception as error:
            log.warning("chore failed", extra={"reason": str(error)}, exc_info=not isinstance(error, TriageError))
