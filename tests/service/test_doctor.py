import re

import pytest

from tests.support.app_github import app_github
from tests.support.fake_github import fake_github
from tests.support.nightly_page import nightly_page


@pytest.fixture
def github():
    with app_github() as github:
        yield github


@pytest.fixture
def doctor(command, github):
    github.repository()
    return lambda *names, **settings: command("doctor", *names, **github.environment() | settings)


def said(ran, health, subject):
    """What was found, and on the next line how to mend it."""
    return "\n".join(re.findall(rf"^{health} +{subject} +(.*(?:\n {{20}}.*)?)", ran.stdout, re.MULTILINE))


def test_a_sound_installation_passes_and_nothing_is_written(doctor, github):
    with nightly_page({"3.1.0rc20241201": "3.0.0"}) as page:
        ran = doctor("acme/widget", TRIAGE_NIGHTLY_INDEX=page.url)
    assert (ran.exit_code, github.writes, page.downloads) == (0, [], [])
    assert "triage[bot]" in said(ran, "ok", "credentials")
    assert said(ran, "ok", "permissions").count("no more") == 2
    assert "takes writes" in said(ran, "ok", "database")
    assert re.search("under (landlock|bubblewrap)", said(ran, "ok", "sandbox"))
    assert "days old" in said(ran, "warn", "nightly page")


def test_each_fault_is_named_with_its_mend(doctor, github, tmp_path):
    (tmp_path / "file").touch()
    github.granted, github.events = {"issues": "read", "metadata": "read", "contents": "read"}, ["issues"]
    broken = {
        "DATABASE_URL": "mysql://user:hidden@127.0.0.1/triage",
        "TRIAGE_NIGHTLY_INDEX": f"{github.url}/files/absent",
        "TRIAGE_DATA_DIR": str(tmp_path / "file/data"),
        "TRIAGE_CACHE_GB": "1000000",
        "GITHUB_WEBHOOK_SECRET": "",
    }
    ran = doctor("acme/widget", "acme/absent", **broken)
    assert ran.fault.endswith("of the checks failed")
    assert "lacks issues: write, actions: read, pull_requests: read, the event issue_comment" in said(
        ran, "FAIL", "permissions"
    )
    assert "cannot see acme/absent" in said(ran, "FAIL", "permissions")
    assert "GITHUB_WEBHOOK_SECRET" in said(ran, "warn", "webhook")
    assert "Check DATABASE_URL" in said(ran, "FAIL", "database")
    assert "TRIAGE_DATA_DIR" in said(ran, "FAIL", "sandbox")
    assert "TRIAGE_NIGHTLY_INDEX" in said(ran, "FAIL", "nightly page")
    assert "Set TRIAGE_DATA_DIR" in said(ran, "FAIL", "disk")
    assert "TRIAGE_CACHE_GB" in said(ran, "warn", "disk")
    assert "hidden" not in ran.stdout


def test_what_works_but_is_unwise_is_a_warning(doctor, github):
    github.granted["administration"] = "write"
    github.events.remove("workflow_run")
    github.repository().files[".github/iree-triage.toml"] = b"labels = 3"
    ran = doctor(TRIAGE_SANDBOX="off", TRIAGE_REPOSITORIES="acme/widget")
    assert ran.exit_code == 0
    assert "administration: write" in said(ran, "warn", "permissions")
    assert "lacks the event workflow_run" in said(ran, "warn", "permissions")
    assert "Edit .github/iree-triage.toml" in said(ran, "warn", "repository")
    assert "Unset TRIAGE_SANDBOX" in said(ran, "warn", "sandbox")


@pytest.mark.parametrize(
    ("settings", "found"),
    [
        ({"GITHUB_APP_ID": "", "GITHUB_PRIVATE_KEY": ""}, "or GITHUB_TOKEN"),
        ({"GITHUB_APP_ID": "7"}, "401"),
        ({"GITHUB_PRIVATE_KEY": "key.pem"}, "PEM text"),
    ],
)
def test_bad_credentials_do_not_stop_the_other_checks(doctor, settings, found):
    ran = doctor(**settings)
    assert found in said(ran, "FAIL", "credentials")
    assert said(ran, "ok", "database")


def test_a_token_is_checked_too(command):
    with fake_github() as github:
        github.repository(archived=True)
        ran = command("doctor", "acme/widget", **github.environment())
    assert "triage-account" in said(ran, "ok", "credentials")
    assert "write role" in said(ran, "warn", "permissions")
    assert "archived" in said(ran, "FAIL", "repository")
