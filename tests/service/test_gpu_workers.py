"""Two workers on PostgreSQL, of which one has a GPU."""

import fcntl
from contextlib import contextmanager

import pytest
from sqlalchemy import text

from bot.settings import Settings
from bot.store.database import open_database
from tests.support.gpus import RIGHT, WITH_A_DEVICE, gpu_report, needs_a_device, posted
from tests.support.postgres import SERVER, empty_database
from tests.support.service import service_for

pytestmark = [pytest.mark.slow, needs_a_device, pytest.mark.skipif(not SERVER, reason="needs PostgreSQL")]

WAITING = ["triage: inconclusive", "needs: gpu"]


@pytest.fixture
def service(github, tmp_path):
    with empty_database("postgres") as database, service_for(github, tmp_path, **database) as service:
        service.settings["TRIAGE_LEASE_SECONDS"] = "8"
        service.start("serve", "--no-worker")
        start_worker(service)
        service.wait_for_web()
        yield service


def start_worker(service, **settings):
    """The process and its id."""
    before = len(service.logged("worker ready"))
    process = service.start("worker", **settings)
    return process, service.wait_for(lambda: service.logged("worker ready")[before:])[0]["worker"]


@contextmanager
def database_of(service):
    engine = open_database(Settings(database_url=service.settings["DATABASE_URL"]))
    with engine.begin() as connection:
        yield connection
    engine.dispose()


def gpu_jobs(service):
    """The status and the worker of each job that has been in a GPU's queue."""
    with database_of(service) as connection:
        query = "SELECT status, executor_id FROM dbos.workflow_status WHERE queue_name LIKE 'gpu-%' ORDER BY created_at"
        return list(map(tuple, connection.execute(text(query))))


@contextmanager
def busy_device():
    with (Settings().triage_cache_dir / "gpu.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def test_only_the_worker_with_the_device_runs_and_killing_it_loses_and_doubles_nothing(service, github):
    doomed, doomed_id = start_worker(service, **WITH_A_DEVICE)
    with busy_device():
        issue = github.repository().open(*posted(gpu_report()), author="maintainer")
        service.wait_for(lambda: gpu_jobs(service) == [("PENDING", doomed_id)])
        assert issue.labels == WAITING and "updated when the run ends" in issue.reports[0]
        issue.comment("/try 3.14.0")
        service.wait_for(lambda: len(gpu_jobs(service)) == 2)
        service.kill(doomed)

    # With no such worker left, the command is answered and the issue stays in the queue.
    service.wait_for(lambda: issue.replies and "TRIAGE_DEVICES=vulkan" in issue.reports[0])
    service.wait_until_idle()
    assert issue.labels == WAITING and [status for status, _ in gpu_jobs(service)] == ["CANCELLED"] * 2

    _, next_id = start_worker(service, **WITH_A_DEVICE)
    service.wait_for(lambda: issue.labels == ["triage: reproduced"])
    service.wait_until_idle()
    assert gpu_jobs(service)[2:] == [("SUCCESS", next_id)]
    assert len(issue.reports) == len(issue.replies) == 1 and "**Device:** llvmpipe" in issue.reports[0]
    assert not service.logged("job parked")


def test_a_command_and_a_sweep_wait_for_their_runs(service, github, command):
    _, worker_id = start_worker(service, **WITH_A_DEVICE)
    issue = github.repository().open(*posted(gpu_report(RIGHT)))
    service.wait_for(lambda: issue.labels == WAITING)
    service.wait_until_idle()
    assert "can comment `/retest`" in issue.reports[0] and not gpu_jobs(service)

    issue.comment("/retest")
    service.wait_for(lambda: issue.replies)
    assert "Not reproduced: runs on" in issue.replies[0] and issue.labels == ["triage: not-reproduced"]

    issue.comment("/try 3.12.0")
    service.wait_for(lambda: issue.replies[1:])
    service.wait_until_idle()
    assert "runs on llvmpipe" in issue.replies[1] and len(issue.replies) == 2

    with database_of(service) as connection:
        connection.execute(text("DELETE FROM results"))
    assert "1 swept, 0 changed" in command("sweep", "--compiler", "3.14.0", **service.settings).stdout
    assert gpu_jobs(service) == [("SUCCESS", worker_id)] * 3 and issue.labels == ["triage: not-reproduced"]
    assert service.logged("job done")[-1]["job"].startswith("recheck/")
