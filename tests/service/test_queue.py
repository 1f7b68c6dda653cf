"""The queue, the attempts and the limits, with no worker running."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from click.testing import CliRunner
from sqlalchemy import text

from bot.cli import operating as cli
from bot.cli.sweeping import _TaskRunner
from bot.errors import TriageError
from bot.github.tasks import Priority, Task, TaskKind
from bot.github.visit import Bot
from bot.service.jobs import attempt, prune
from bot.service.queue import Job, Queue, open_service_database
from bot.service.web import MAX_DELIVERY_BYTES, create_app, is_signed
from bot.store.sweeps import KEPT_SWEEPS, Sweeps
from bot.store.tables import metadata
from bot.store.verdicts import Verdicts
from bot.store.workers import Workers
from tests.support.direct import Direct, settings_for
from tests.support.reports import FAILING, NO_INPUT
from tests.support.service import free_port

TASK = Task(TaskKind.TRIAGE, "acme/widget", 1, "guid", sender="reporter")


@pytest.fixture
def settings(github, database):
    return settings_for(github, database_url=database.get("DATABASE_URL"))


@pytest.fixture
def engine(settings):
    engine = open_service_database(settings)
    yield engine
    engine.dispose()


@pytest.fixture
def queue(settings, engine):
    queue = Queue(settings, engine)
    yield queue
    queue.close()


def in_jobs(engine, statement):
    with engine.begin() as connection:
        found = connection.execute(text(statement.format("dbos." if engine.name == "postgresql" else "")))
        return found.all() if found.returns_rows else None


def test_the_migrations_make_the_tables_that_the_code_expects(engine):
    def ours(name, kind, _):
        return kind != "table" or name in metadata.tables

    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection, opts={"include_name": ours}), metadata) == []


def test_a_stored_job_is_json_and_keeps_the_names_that_older_workers_know(queue, engine):
    queue.submit(TASK)
    [row] = in_jobs(engine, "SELECT name, queue_name, queue_partition_key, application_version FROM {}workflow_status")
    assert tuple(row) == ("job", "issues", "acme/widget#1", "1")
    [[stored]] = in_jobs(engine, "SELECT inputs FROM {}workflow_input")
    assert "acme/widget" in json.dumps(json.loads(stored))


def test_a_job_that_kills_its_workers_is_put_off_and_then_parked(github, engine, queue):
    bot = Direct(github, engine).bot
    assert attempt(bot, queue, Job(TASK), interrupted=True) is None
    assert queue.depth()["delayed"] == 1 and github.calls == []
    assert attempt(bot, queue, Job(TASK, 5, strikes=15), interrupted=True) == "its worker died"


def test_work_over_the_quota_waits_for_its_hour(github, engine, queue):
    direct = Direct(github, engine, triage_user_quota=1)
    issues = [github.repository().open(*NO_INPUT) for _ in range(2)]
    assert [attempt(direct.bot, queue, Job(task)) for task in direct.take_tasks()] == [None, None]
    assert [len(issue.from_bot) for issue in issues] == [1, 0]
    [[due]] = in_jobs(engine, "SELECT delay_until_epoch_ms FROM {}workflow_status")
    assert due / 1000 - datetime.now(UTC).timestamp() == pytest.approx(3600, abs=200)


def test_finished_jobs_are_kept_past_githubs_three_days_and_waiting_ones_for_ever(queue, engine):
    queue.submit(TASK)
    in_jobs(engine, "UPDATE {}workflow_status SET status = 'SUCCESS'")
    queue.submit(Task(TaskKind.RECHECK, "acme/widget", 1, "nightly", Priority.SWEEP))
    for days, left in (3, 2), (400, 1):
        queue.prune(datetime.now(UTC) + timedelta(days=days))
        assert len(in_jobs(engine, "SELECT 1 FROM {}workflow_status")) == left
        assert len(in_jobs(engine, "SELECT 1 FROM {}workflow_input")) == left


def test_pruning_keeps_to_the_limits_and_keeps_the_verdicts(github, engine, queue):
    direct = Direct(github, engine, triage_results_mb=1e-6, triage_details_mb=1e-6)
    issue = github.repository().open(*FAILING)
    direct.settle()
    for day in range(KEPT_SWEEPS + 2):
        Sweeps(engine).begin(f"nightly {day}")
    prune(direct.bot, queue)
    counts = [in_jobs(engine, f"SELECT count(*) FROM {name}")[0][0] for name in ("results", "sweeps", "verdicts")]
    assert counts == [0, KEPT_SWEEPS, 1] and Verdicts(engine).writeup("acme/widget", 1) is None
    issue.comment("/retest")
    direct.settle()
    assert Verdicts(engine).writeup("acme/widget", 1).heading.startswith("Reproduced")


def test_githubs_own_signature_example():
    digest = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    assert is_signed(b"It's a Secret to Everybody", b"Hello, World!", f"sha256={digest}")


def test_a_delivery_has_a_size_limit(settings, engine):
    client = create_app(settings, engine).test_client()
    assert client.post("/webhook", data=b" " * (MAX_DELIVERY_BYTES + 1)).status_code == 413


@pytest.mark.parametrize(
    ("command", "environment", "message"),
    [
        ("serve", {}, "GITHUB_WEBHOOK_SECRET"),
        ("serve", {"GITHUB_WEBHOOK_SECRET": "s"}, "GITHUB_TOKEN"),
        ("serve --no-worker", {"GITHUB_WEBHOOK_SECRET": "s", "PORT": None}, "cannot listen on 127.0.0.1"),
        ("worker", {}, "GITHUB_TOKEN"),
        ("migrate", {"DATABASE_URL": "mysql://"}, "DATABASE_URL"),
        ("sweep --post", {}, "--backlog"),
        ("sweep --backlog widget", {}, "OWNER/NAME"),
        ("jobs retry", {}, "--all"),
        ("jobs retry unknown", {}, "not a parked job"),
    ],
)
def test_bad_settings_and_arguments_give_one_clear_line(github, monkeypatch, command, environment, message):
    monkeypatch.setenv("TRIAGE_HOST", "127.0.0.1")
    monkeypatch.setenv("PORT", str(free_port()))
    for name, value in environment.items():
        monkeypatch.setenv(name, value or str(github.server.server_port))
    name, *arguments = command.split()
    with pytest.raises(TriageError, match=message):
        CliRunner().invoke(getattr(cli, name), arguments, catch_exceptions=False)


@pytest.mark.slow
def test_a_sweep_stops_waiting_when_the_last_worker_is_gone(settings):
    engine = open_service_database(settings)
    Workers(engine, 2).join("killed", "a-host")
    run_tasks = _TaskRunner(Bot.create(settings.model_copy(update={"triage_lease_seconds": 2}), engine))
    with pytest.raises(TriageError, match="last worker has stopped"):
        run_tasks([replace(TASK, priority=Priority.NOW)])
    engine.dispose()
