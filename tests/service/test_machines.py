"""The service on a machine that lacks something: a sandbox, its database's file, a free lock, or connections."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
import requests

from bot.settings import Settings
from bot.store.database import open_database
from tests.support.compiling import ROOT
from tests.support.fake_github import Delivery
from tests.support.postgres import SERVER
from tests.support.reports import NO_INPUT
from tests.support.service import service_for
from tests.support.small_plan_run import small_plan_run

UNIT = ROOT / "deploy/iree-triage.service"


def opened(github):
    issue = github.repository().open(*NO_INPUT, announce=False)
    return issue, Delivery("issues", {"action": "opened", "issue": issue.json(), "repository": issue.repository.json()})


@contextmanager
def write_lock(service):
    engine = open_database(Settings(**{name.lower(): value for name, value in service.settings.items()}))
    with engine.begin() as connection:
        sqlite = engine.name == "sqlite"
        connection.exec_driver_sql("BEGIN IMMEDIATE" if sqlite else "LOCK TABLE dbos.workflow_status")
        yield
    engine.dispose()


@pytest.mark.slow
def test_a_worker_without_a_sandbox_says_so_everywhere(service, tmp_path):
    service.start("serve", "--no-worker")
    unable = service.start("worker", TRIAGE_SANDBOX="bubblewrap", PATH=str(tmp_path))
    service.wait_for(lambda: service.logged("worker ready") and service.health())
    health = requests.get(service.url + "/healthz", timeout=10)
    assert health.status_code == 503 and "no sandbox works here" in health.json()["sandbox"]
    assert "no sandbox" in service.logged("this worker can compile nothing", level="error")[0]["reason"]
    assert "1 of 1 workers can compile nothing" in requests.get(service.url, timeout=10).text

    service.start("worker")
    service.wait_for_web()
    assert service.metrics()["triage_workers_without_sandbox"] == 1
    unable.terminate()
    service.wait_for(lambda: "sandbox" not in requests.get(service.url + "/healthz", timeout=10).json())


@pytest.mark.slow
def test_no_delivery_is_taken_into_a_deleted_file_and_a_new_one_is_used(github, tmp_path):
    with service_for(github, tmp_path) as service:
        service.start("serve", "--no-worker")
        service.wait_for_web()
        assert github.send(opened(github)[1]) == 202
        (tmp_path / "data/triage.sqlite").unlink()
        issue, delivery = opened(github)
        assert (service.health(), github.send(delivery)) == (503, 503)

        service.start("worker")
        service.wait_for_web()
        assert github.send(delivery) == 202
        service.wait_for(lambda: issue.queue)


@pytest.mark.slow
def test_under_a_held_lock_every_sender_is_refused_before_github_would_give_up(service, github):
    service.start("serve", "--no-worker")
    service.wait_for_web()
    deliveries = [opened(github)[1] for _ in range(16)]
    with write_lock(service), ThreadPoolExecutor(len(deliveries)) as senders:
        assert set(senders.map(github.send, deliveries)) == {503}
        assert service.health() == 503
    service.wait_for_web()
    assert {github.send(delivery) for delivery in deliveries} == {202}
    assert service.metrics()["triage_queue_depth waiting"] == len(deliveries)


@pytest.mark.slow
@pytest.mark.skipif(not SERVER, reason="needs PostgreSQL")
def test_the_least_cap_holds_however_many_processes_and_jobs_are_asked_for(tmp_path):
    settings = {"TRIAGE_DB_CONNECTIONS": "10", "WEB_CONCURRENCY": "8", "TRIAGE_JOBS": "8"}
    outcome = small_plan_run(tmp_path, deliveries=32, limit=10, **settings)
    assert (outcome.answers, outcome.answered_issues, outcome.turned_away) == ({202: 32}, 32, 0)
    assert set(outcome.migrations) == {0}


def test_the_unit_has_a_home_that_it_can_read_and_a_memory_cap():
    options = [line.partition("=")[::2] for line in UNIT.read_text().splitlines()]
    environment = dict(word.split("=") for name, value in options if name == "Environment" for word in value.split())
    assert environment.get("HOME") == "%S/" + dict(options)["StateDirectory"]
    assert dict(options).get("MemoryMax")


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_unit(tmp_path):
    (unit := tmp_path / UNIT.name).write_text(UNIT.read_text().replace("/opt/iree-triage/bin/iree-triage", "/bin/true"))
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert done.returncode == 0 and UNIT.name not in done.stderr
