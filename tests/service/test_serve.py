"""`iree-triage serve` as it runs from day to day. The tests share one service, and each has its own repository."""

import json
import time
import uuid
from urllib.parse import urlencode

import pytest
import requests
from click.testing import CliRunner

from bot.cli import cli
from tests.support.fake_github import SECRET, Delivery, fake_github, sign
from tests.support.nightly_page import nightly_page
from tests.support.postgres import DATABASES, empty_database
from tests.support.reports import FAILING, FIXED, NO_INPUT, SOLVE_ERROR, solve
from tests.support.service import service_for

NIGHTLY = "3.15.0rc20261224"


@pytest.fixture(scope="module")
def github():
    with fake_github(as_app=True) as github:
        yield github


@pytest.fixture(scope="module")
def page():
    with nightly_page({NIGHTLY: "3.14.0"}) as page:
        yield page


@pytest.fixture(scope="module", params=DATABASES)
def service(request, github, page, tmp_path_factory):
    settings = {"TRIAGE_NIGHTLY_INDEX": page.url, "TRIAGE_ATTEMPTS": "2", "WEB_CONCURRENCY": "2"}
    with (
        empty_database(request.param) as database,
        service_for(github, tmp_path_factory.mktemp("serve"), **settings | database) as service,
    ):
        service.start("serve")
        service.wait_for_web()
        service.wait_for(lambda: service.logged("worker ready"))
        yield service


@pytest.fixture
def repository(github, service):
    yield github.repository(f"acme/{uuid.uuid4().hex[:8]}")
    for fault in github.faults:
        fault.times = 0
        fault.released.set()
    service.wait_until_idle()


@pytest.fixture
def command(service):
    """Runs a subcommand on the service's database, and gives what it printed."""
    return lambda *words: CliRunner().invoke(cli, words, env=service.settings, catch_exceptions=False).stdout


def test_from_a_signed_delivery_to_a_comment_and_its_retest(service, github, repository):
    issue = repository.open(*FAILING)
    service.wait_for(lambda: issue.queue)
    [comment] = issue.comments
    assert f"Reproduced on nightly {NIGHTLY}" in comment["body"] and SOLVE_ERROR in comment["body"]
    assert issue.labels == ["triage: reproduced", "integrations/stablehlo"]

    issue.comment("/retest stable")
    service.wait_for(lambda: len(issue.replies) == 1)
    assert "3.14.0" in issue.replies[0] and f"Reproduced on nightly {NIGHTLY}" in comment["body"]
    retest = issue.comment("/retest nightly")
    service.wait_for(lambda: len(issue.replies) == 2)
    assert f"Reproduced on nightly {NIGHTLY}" in comment["body"]
    assert issue.reports == [comment["body"]] and retest["reacted"] == ["eyes"]


def test_what_is_not_a_signed_event_is_refused(service):
    def answer(body, signature=None, event="issues"):
        headers = {"X-GitHub-Event": event, "X-Hub-Signature-256": sign(body) if signature is None else signature}
        return requests.post(service.url + "/webhook", body, headers=headers, timeout=30).status_code

    assert [answer(b"{}", signature) for signature in ("", "sha256=é", sign(b"{}", "another secret"))] == [401] * 3
    assert [answer(body) for body in (b"", b"{", b"\xff", b"[]", b"{}", b"payload=", b"[" * 100_000)] == [400] * 7
    assert [answer(b"{}", event=event) for event in ("ping", "installation")] == [200, 202]


def test_a_form_delivery_is_read(service, repository):
    issue = repository.open(*NO_INPUT, announce=False)
    payload = {"action": "opened", "issue": issue.json(), "repository": repository.json()}
    body = urlencode({"payload": json.dumps(payload)}).encode()
    headers = {"X-GitHub-Event": "issues", "X-Hub-Signature-256": sign(body)}
    headers["Content-Type"] = "application/x-www-form-urlencoded"
    assert requests.post(service.url + "/webhook", body, headers=headers, timeout=30).status_code == 202
    service.wait_for(lambda: issue.queue == ["needs-reproducer"])


def test_a_delivery_that_comes_twice_is_one_job_and_the_logs_name_it(service, github, repository):
    issue = repository.open(*NO_INPUT, announce=False)
    delivery = Delivery("issues", {"action": "opened", "issue": issue.json(), "repository": repository.json()})
    assert [github.send(delivery), github.send(delivery)] == [202, 202]
    service.wait_until_idle()
    assert github.send(delivery) == 202
    service.wait_until_idle()
    assert len(service.logged("job done", delivery=delivery.guid)) == 1
    assert len(service.logged("delivery", delivery=delivery.guid)) == 3


def test_one_issues_jobs_never_overlap_and_a_burst_of_edits_is_one_run(service, github, repository):
    stall = github.stall(f"POST /repos/{repository.name}/issues/1/comments")
    issue = repository.open(*NO_INPUT)
    service.wait_for(stall.reached.is_set)
    edits = [issue.edit(solve(name=name)[1]).guid for name in "abcde"]
    service.wait_for(lambda: service.metrics()["triage_queue_depth waiting"] == 5)
    other = repository.open(*NO_INPUT)
    service.wait_for(lambda: other.queue)
    assert len(github.called(f"GET /repos/{repository.name}/issues/1$")) == 1

    stall.released.set()
    service.wait_until_idle()
    assert issue.queue == ["reproduced"] and len(issue.reports) == len(issue.replies) == 1
    assert sum(len(service.logged("triaged", delivery=guid)) for guid in edits) == 1


def test_a_new_issue_goes_ahead_of_background_work(service, github, repository):
    slow = [repository.open(*NO_INPUT, announce=False) for _ in range(3)]
    stall = github.stall(f"POST /repos/{repository.name}/issues/[123]/comments", times=3)
    for issue in slow:
        issue.comment("/bisect")
    service.wait_for(lambda: stall.reached.is_set() and service.metrics()["triage_queue_depth background"] == 2)
    new = repository.open(*NO_INPUT)
    service.wait_for(lambda: new.queue)
    assert not any(issue.from_bot for issue in slow)
    stall.released.set()
    service.wait_for(lambda: all(issue.replies for issue in slow))


def test_a_rate_limit_is_waited_out_and_is_no_failure(service, github, repository):
    github.fail(f"POST /repos/{repository.name}/issues/1/comments", 429, times=2, headers={"Retry-After": "1"})
    started, issue = time.monotonic(), repository.open(*NO_INPUT)
    service.wait_for(lambda: issue.queue)
    assert time.monotonic() - started >= 2 and len(issue.from_bot) == 1


def test_a_job_that_keeps_failing_is_parked_and_can_be_retried(service, github, repository, command):
    fault = github.fail(f"POST /repos/{repository.name}/issues/1/comments", times=99, message=f"Echo {SECRET}")
    issue = repository.open(*NO_INPUT)
    service.wait_for(lambda: service.metrics()["triage_queue_depth parked"] == 1)
    depth, parked = command("jobs").splitlines()
    assert "1 parked" in depth and f"{repository.name}#1" in parked and "GitHub answered 502" in parked
    assert not any(secret in parked + service.log_path.read_text() for secret in (SECRET, *github.tokens))

    fault.times = 0
    assert "Queued 1" in command("jobs", "retry", parked.split()[0])
    service.wait_for(lambda: issue.queue)
    assert service.metrics()["triage_queue_depth parked"] == 0


def test_health_and_metrics(service, repository):
    before = service.metrics()
    repository.open(*FIXED)
    service.wait_until_idle()
    after = service.metrics()
    for name in ("triage_verdicts reproducer-fixed", "triage_jobs_total done", "triage_latency_seconds_count"):
        assert after[name] == before[name] + 1
    assert after["triage_last_success_timestamp_seconds"] > before["triage_last_success_timestamp_seconds"]
    service.wait_for(lambda: service.metrics()["triage_nightly_age_seconds"] < float("inf"))
    assert after["triage_live_workers"] == 1
    assert requests.get(service.url + "/healthz", timeout=30).json() == {"database": "ok", "workers": 1}


def test_the_sweep_command_leaves_the_work_to_a_running_service(service, repository, command):
    repository.open(*FIXED, announce=False)
    assert f"{repository.name}#1" in command("sweep", "--backlog", repository.name)
    assert any(record["job"].startswith(f"survey/{repository.name}#1") for record in service.logged("job done"))


def test_a_404_just_after_an_issue_is_opened_is_waited_out_and_is_no_failure(service, github, repository):
    github.fail(f"GET /repos/{repository.name}/issues/1$", 404, times=3)
    issue = repository.open(*NO_INPUT)
    service.wait_until_idle()
    assert len(issue.from_bot) == 1 and service.metrics()["triage_queue_depth parked"] == 0
