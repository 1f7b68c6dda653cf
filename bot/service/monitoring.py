"""What the service tells its operator: log lines, Prometheus metrics, and which machines have a full disk."""

import json
import logging
import re
import socket
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from threading import Event

import structlog
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from pydantic import SecretStr
from sqlalchemy import Engine, make_url
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from bot import disk
from bot.builds.install_cache import CompilerCache
from bot.github.tasks import Priority, Task
from bot.model.build import Release
from bot.model.status import Status
from bot.secrets import without_secrets
from bot.service.queue import Queue
from bot.settings import Settings
from bot.store.marks import Marks
from bot.store.sweeps import Sweeps, SweepState
from bot.store.verdicts import Verdicts
from bot.store.workers import Worker, Workers

_TOKENS = (
    r"\bgh[a-z]_[\w.-]{8,}",
    r"\bgithub_pat_\w+",
    r"\beyJ[\w-]{1,500}+\.[\w-]+\.[\w-]+",  # a JSON Web Token
    r"-----BEGIN [A-Z ]*KEY-----[^-]*",
)
_SHORTEST_SECRET = 6  # blanking a shorter one would garble the lines and give it away

LATENCY_BUCKETS = (0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, float("inf"))

_CHECKS_PER_LEASE = 10


def configure_logging(settings: Settings) -> None:
    """Log one JSON object a line on standard error, from this package and its libraries, with secrets blanked."""
    secrets = _secrets(settings)
    stamps: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.stdlib.ExtraAdder(),
        structlog.processors.TimeStamper("iso"),
    ]
    rendering: list[structlog.typing.Processor] = [
        structlog.stdlib.ProcessorFormatter.remove_processors_meta,
        structlog.processors.format_exc_info,
        lambda _, __, event: without_secrets(secrets.sub("[secret]", json.dumps(event, default=str))),
    ]
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(foreign_pre_chain=stamps, processors=rendering))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for name in ("bot", "gunicorn.error"):
        logging.getLogger(name).setLevel(logging.INFO)
    # DBOS prints plain text unless it finds a handler of its own.
    logging.getLogger("dbos").handlers = [logging.NullHandler()]


def redact(settings: Settings, text: str) -> str:
    """The text with the settings' secrets, and anything that looks like a token, blanked."""
    return without_secrets(_secrets(settings).sub("[secret]", text))


def _secrets(settings: Settings) -> re.Pattern[str]:
    values = [value.get_secret_value().strip() for _, value in settings if isinstance(value, SecretStr)]
    with suppress(ArgumentError, ValueError):
        values.append(make_url(settings.database).password or "")
    forms = {form for value in values if len(value) >= _SHORTEST_SECRET for form in (value, json.dumps(value)[1:-1])}
    return re.compile("|".join([*map(re.escape, forms), *_TOKENS]))


def count_success(engine: Engine, task: Task) -> None:
    amounts = {"jobs done": 1.0}
    if task.priority is Priority.NOW:
        seconds = max(0.0, time.time() - task.created_at - task.delay)
        amounts |= {"latency sum": seconds, f"latency {next(top for top in LATENCY_BUCKETS if seconds <= top)}": 1}
    Marks(engine).add_to_counters(amounts)
    Marks(engine).last_successful_job().set()


def count_failure(engine: Engine, parked: bool) -> None:
    Marks(engine).add_to_counters({"jobs parked" if parked else "jobs postponed": 1})


def note_nightly(engine: Engine, release: Release) -> None:
    if day := release.day:
        Marks(engine).newest_nightly().set(release.version, at=datetime(day.year, day.month, day.day, tzinfo=UTC))


@dataclass(frozen=True)
class ServiceCollector(Collector):
    """Reads the metrics from the database, so that any web process reports for all the workers."""

    workers: Workers
    queue: Queue

    def collect(self) -> Iterator[Metric]:
        engine = self.workers.engine
        marks = Marks(engine)
        counts = Verdicts(engine).counts(with_private=False)
        sweep = next(iter(Sweeps(engine).by_build()), None)
        yield _by_label("triage_queue_depth", "Jobs in the queue.", "state", self.queue.depth())
        verdicts = {status.value: counts.get(status, 0) for status in Status}
        yield _by_label("triage_verdicts", "Public issues by their latest verdict.", "status", verdicts)
        yield GaugeMetricFamily("triage_live_workers", "Workers whose lease holds.", len(self.workers.live()))
        unable = len(self.workers.sandbox_faults())
        yield GaugeMetricFamily("triage_workers_without_sandbox", "Live workers that can compile nothing.", unable)
        held = sweep is not None and sweep.state is SweepState.HELD
        yield GaugeMetricFamily("triage_sweep_held", "1 while the last sweep's notices are held.", int(held))
        last_success = marks.last_successful_job().time()
        last = last_success.timestamp() if last_success else 0
        yield GaugeMetricFamily("triage_last_success_timestamp_seconds", "When a job last ended well.", last)
        built_at = marks.newest_nightly().time()
        age = time.time() - built_at.timestamp() if built_at else float("inf")
        yield GaugeMetricFamily("triage_nightly_age_seconds", "Age of the newest compiler seen to work.", age)
        counters = marks.counters()
        yield _outcomes(counters)
        yield _latency(counters)


def _by_label(name: str, meaning: str, label: str, values: dict[str, int]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


def _outcomes(counters: dict[str, float]) -> Metric:
    family = CounterMetricFamily("triage_jobs", "Attempts by how they ended.", labels=["outcome"])
    for outcome in ("done", "postponed", "parked"):
        family.add_metric([outcome], counters.get(f"jobs {outcome}", 0))
    return family


def _latency(counters: dict[str, float]) -> Metric:
    buckets, total = [], 0.0
    for top in LATENCY_BUCKETS:
        total += counters.get(f"latency {top}", 0)
        buckets.append((str(top).replace("inf", "+Inf"), total))
    meaning = "From a delivery to the end of its job, without the wait after an edit."
    return HistogramMetricFamily("triage_latency_seconds", meaning, buckets, counters.get("latency sum", 0))


def own_disk_fault(settings: Settings) -> str | None:
    """Which of this machine's disks is too full, in words."""
    try:
        disk.require_room(settings.triage_data_dir, "TRIAGE_DATA_DIR")
        CompilerCache(settings.triage_cache_dir, settings.cache_bytes).require_room()
    except disk.DiskFull as error:
        return str(error)
    return None


def report_own_disk(settings: Settings, engine: Engine, stopping: Event) -> None:
    """Keep the database's note on this machine's disks up to date, until the worker stops."""
    reported = Marks(engine).disk_fault(socket.gethostname())
    while not stopping.wait(settings.triage_lease_seconds / _CHECKS_PER_LEASE):
        with suppress(SQLAlchemyError):  # the heartbeat logs that
            if (fault := own_disk_fault(settings)) != reported.get():
                reported.set(fault)


def workers_disk_faults(engine: Engine, workers: Sequence[Worker]) -> list[str]:
    """One for each of these workers whose machine has reported a full disk."""
    faults = (Marks(engine).disk_fault(worker.host).get() for worker in workers)
    return [fault for fault in faults if fault]
