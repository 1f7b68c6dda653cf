"""Prometheus metrics. They live in the database, so any web process reports for all the workers."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import Engine

from bot.github.task import Priority, Task
from bot.model.build import Release
from bot.model.status import Status
from bot.service.queue import Queue
from bot.store.marks import Marks
from bot.store.sweeps import Sweeps, SweepState
from bot.store.verdicts import Verdicts
from bot.store.workers import Workers

LATENCY_BUCKETS = (0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, float("inf"))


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
    workers: Workers
    queue: Queue

    def collect(self) -> Iterator[Metric]:
        engine = self.workers.engine
        marks = Marks(engine)
        counts = Verdicts(engine).counts(with_private=False)
        sweep = Sweeps(engine).latest()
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
