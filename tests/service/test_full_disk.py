import pytest
import requests

from tests.support.reports import FIXED, solve
from tests.support.service import service_for
from tests.support.small_disk import small_disk


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk") as disk:
        yield disk


def health(service):
    return requests.get(service.url + "/healthz", timeout=10)


@pytest.mark.slow
def test_a_job_waits_for_room_and_the_service_says_that_a_workers_disk_is_full(github, disk, tmp_path):
    database = f"sqlite:///{tmp_path / 'triage.sqlite'}"
    with service_for(github, tmp_path, DATABASE_URL=database, TRIAGE_RETRY_SECONDS="0.5") as service:
        service.start("serve", "--no-worker")
        service.wait_for_web()
        service.start("worker", python=disk.python, TRIAGE_DATA_DIR=str(disk.path))
        service.wait_for(lambda: service.logged("worker ready"))
        disk.fill(leaving=4096)
        issue = github.repository().open(*solve())
        service.wait_for(lambda: service.logged("job postponed") or issue.reports)
        assert not issue.reports
        service.wait_for(lambda: service.health() == 503)
        assert health(service).json()["disk"] == "the disk that holds TRIAGE_DATA_DIR is full"

        disk.empty()
        service.wait_for(lambda: issue.queue == ["reproduced"])
        service.wait_for_web()


@pytest.mark.slow
def test_the_service_is_unhealthy_while_a_compiler_that_it_needs_does_not_fit(github, disk, tmp_path):
    with service_for(github, tmp_path, TRIAGE_CACHE_DIR=str(disk.path), TRIAGE_RETRY_SECONDS="600") as service:
        service.start("serve", python=disk.python)
        service.wait_for_web()
        issue = github.repository().open(*FIXED)
        service.wait_for(lambda: service.logged("job postponed") or issue.reports)
        assert not issue.reports
        assert (service.health(), health(service).json()["disk"]) == (
            503,
            "the disk that holds TRIAGE_CACHE_DIR is full",
        )
