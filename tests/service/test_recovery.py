"""The service while its processes and its database come and go."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import pytest
from sqlalchemy import select

from bot.settings import Settings
from bot.store.database import open_database
from bot.store.tables import results
from tests.support.nightly_page import nightly_page
from tests.support.postgres import SERVER, Relay, empty_database
from tests.support.reports import ENDLESS, FAILING, FIXED, NO_INPUT
from tests.support.service import service_for

CREATE = "POST .*/comments$"


def children(service):
    return {record["role"]: record["pid"] for record in service.logged("process started")}


def compiles(service):
    """Every finished compile, with the time that it was stored."""
    engine = open_database(Settings(**{name.lower(): value for name, value in service.settings.items()}))
    with engine.connect() as connection:
        found = set(connection.execute(select(results.c.key, results.c.stored_at)))
    engine.dispose()
    return found


@pytest.mark.slow
def test_serve_replaces_killed_processes_and_stops_cleanly(service, github):
    serve = service.start("serve", TRIAGE_LEASE_SECONDS="6")
    service.wait_for_web()
    stall = github.stall(CREATE, after_effect=True)
    issue = github.repository().open(*FIXED)
    service.wait_for(stall.reached.is_set)
    os.kill(children(service)["worker"], signal.SIGKILL)
    service.wait_for(lambda: issue.queue)
    assert len(issue.from_bot) == 1
    assert service.logged("job postponed", reason="its worker died")

    github.repository("iree-org/iree")
    stall = github.stall("GET .*/compare/")  # the last thing that a bisection does
    issue.comment("/bisect")
    service.wait_for(stall.reached.is_set)
    before = compiles(service)
    os.kill(children(service)["worker"], signal.SIGKILL)
    service.wait_for(lambda: issue.replies)
    assert "3.1.0" in issue.replies[0] and compiles(service) == before

    os.kill(children(service)["web"], signal.SIGKILL)
    service.wait_for(lambda: service.log_path.read_text().count("Booting worker") == 2)
    service.wait_for_web()

    started = children(service)
    serve.terminate()
    assert serve.wait(25) == 0
    assert not any(Path(f"/proc/{pid}").exists() for pid in started.values())


def test_a_compiler_dies_with_its_worker_and_the_children_with_serve(github, tmp_path):
    def compilers():
        folders = []
        for process in Path("/proc").iterdir():
            with suppress(OSError):
                folders.append((process / "cwd").readlink())
        return [folder for folder in folders if folder.is_relative_to(tmp_path) and (folder / "model.mlir").exists()]

    with service_for(github, tmp_path) as service:
        serve = service.start("serve")
        service.wait_for_web()
        github.repository().open(*ENDLESS)
        service.wait_for(compilers)
        os.kill(children(service)["worker"], signal.SIGKILL)
        serve.kill()
        service.wait_for(lambda: not compilers() and service.health() is None, seconds=20)


@pytest.mark.slow
def test_a_new_nightly_is_fetched_and_swept_and_missed_deliveries_are_caught_up(service, github):
    with nightly_page({"3.1.0rc20241201": "3.0.0"}) as page:
        service.settings |= {"TRIAGE_NIGHTLY_INDEX": page.url, "TRIAGE_SWEEP": "true", "TRIAGE_CHORE_SECONDS": "1"}
        service.start("worker")
        service.wait_for(lambda: len(github.called("GET /app/hook/deliveries")) >= 2)
        issue = github.repository().open(*FIXED)
        assert github.deliveries[-1]["status_code"] == 0
        service.start("serve", "--no-worker")
        service.wait_for(lambda: issue.queue == ["reproduced"])

        page.add("3.2.0rc20250110", "3.1.0")
        service.wait_for(lambda: service.logged("swept", compiler="3.2.0rc20250110", changes=1))
        assert issue.queue == ["reproducer-fixed"] and len(issue.replies) == 1


@pytest.mark.skipif(not SERVER, reason="needs PostgreSQL")
@pytest.mark.slow_for("frozen")
@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_worker_with_another_data_folder_finishes_the_job_of_one_that_is_gone(github, tmp_path, fate):
    with empty_database("postgres") as database, service_for(github, tmp_path, **database) as service:
        service.settings |= {"TRIAGE_LEASE_SECONDS": "6", "TRIAGE_GITHUB_SECONDS": "120"}
        service.start("serve", "--no-worker")
        first = service.start("worker", TRIAGE_DATA_DIR=str(tmp_path / "first"))
        service.wait_for_web()
        stall = github.stall(CREATE, 120, after_effect=True)
        issue = github.repository().open(*FAILING)
        service.wait_for(stall.reached.is_set)

        service.start("worker", TRIAGE_DATA_DIR=str(tmp_path / "second"))
        service.wait_for(lambda: len(service.logged("worker ready")) == 2)
        assert len(service.logged("job started")) == 1, "a live worker's job is its own"
        before = compiles(service)
        first.send_signal(fate)
        service.wait_for(lambda: issue.queue == ["reproduced"])
        assert len(issue.from_bot) == 1 and compiles(service) == before
        assert service.metrics()["triage_live_workers"] == 1

        first.send_signal(signal.SIGCONT)
        assert first.wait(25) != 0, "a worker that was given up for dead must not go on"


@pytest.mark.slow
@pytest.mark.skipif(not SERVER, reason="needs PostgreSQL")
def test_a_job_outlasts_a_database_outage(github, tmp_path):
    with (
        empty_database("postgres") as database,
        Relay(database["DATABASE_URL"]) as relay,
        service_for(github, tmp_path, DATABASE_URL=relay.url) as service,
    ):
        service.start("serve")
        service.wait_for_web()
        stall = github.stall(CREATE)
        issue = github.repository().open(*NO_INPUT)
        service.wait_for(stall.reached.is_set)
        with relay.outage():
            stall.released.set()
            assert service.health() == 503
            github.repository().open(*NO_INPUT)
            assert 503 in [delivery["status_code"] for delivery in github.deliveries]
            service.wait_for(lambda: service.logged("job postponed"))
        service.wait_for_web()
        service.wait_until_idle()
        assert any(record["job"].startswith("triage/acme/widget#1/") for record in service.logged("job done"))
        assert len(issue.from_bot) == 1 and issue.queue == ["needs-reproducer"]
        assert relay.target.password not in service.log_path.read_text()


@pytest.mark.slow
@pytest.mark.skipif(not SERVER, reason="takes 20 s, so it runs only with the PostgreSQL tests")
def test_sigterm_hands_on_a_job_that_will_not_finish(github, tmp_path):
    with empty_database("postgres") as database, service_for(github, tmp_path, **database) as service:
        service.settings["TRIAGE_GITHUB_SECONDS"] = "120"
        service.start("serve", "--no-worker")
        old = service.start("worker")
        service.wait_for_web()
        stall = github.stall(CREATE, 120, after_effect=True)
        issue = github.repository().open(*NO_INPUT)
        service.wait_for(stall.reached.is_set)
        old.terminate()
        service.start("worker")
        assert old.wait(25) == 0
        service.wait_for(lambda: issue.queue)
        assert len(issue.from_bot) == 1
