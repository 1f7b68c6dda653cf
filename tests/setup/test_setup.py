import html
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from bot.github_api.account import Account, web_url
from bot.repository_config import RepositoryConfig
from bot.settings import Settings
from tests.support.app_github import CODE, app_github
from tests.support.service import wait_for

URL = "https://triage.example.org"


@pytest.fixture
def github():
    with app_github() as github:
        yield github


@pytest.fixture
def setup(command, github, tmp_path, monkeypatch):
    """Runs setup, with `person` at the browser."""
    monkeypatch.setattr("bot.setup.app_creation.POLL_SECONDS", 0.02)
    monkeypatch.setattr("bot.setup.app_creation.WAIT_SECONDS", 20)
    monkeypatch.chdir(tmp_path)

    def run(person, *options):
        with ThreadPoolExecutor(1) as pool:
            visits = []
            monkeypatch.setattr("click.launch", lambda page: visits.append(pool.submit(person, page)))
            ran = command("setup", "--url", URL, *options, GITHUB_API_URL=github.url)
            return ran, [visit.result() for visit in visits]

    return run


def confirm(page):
    form = requests.get(page, timeout=10).text
    action, manifest = (html.unescape(re.search(f'{name}="(.*?)"', form)[1]) for name in ("action", "value"))
    return requests.post(action, {"manifest": manifest}, timeout=10)


def test_the_app_has_the_least_permissions_and_its_settings_work_from_a_shell(setup, github, tmp_path):
    def person(page):
        done = confirm(page)
        wait_for(lambda: github.called("installation$"))
        github.repository("acme/widget").labels["regression"] = {"color": "123456"}
        return done.text

    ran, [last_page] = setup(person, "--repository", "acme/widget")
    assert ran.fault is None
    assert github.called("POST /organizations/acme/settings/apps/new")
    assert github.manifest["default_permissions"] == {"issues": "write"} | dict.fromkeys(
        ("actions", "contents", "metadata", "pull_requests"), "read"
    )
    assert github.manifest["default_events"] == ["issues", "issue_comment", "pull_request", "workflow_run"]
    assert (github.manifest["public"], github.manifest["hook_attributes"]["url"]) == (False, f"{URL}/webhook")
    assert "/apps/triage/installations/new" in last_page
    assert "PRIVATE KEY" not in last_page + ran.stdout

    labels = github.repository().labels
    assert labels.keys() == RepositoryConfig().managed_labels
    assert labels["triage: fixed"]["color"] == "0e8a16"
    assert "compiles now" in labels["triage: reproducer-fixed"]["description"]
    assert labels["regression"] == {"color": "123456"}

    file = tmp_path / "iree-triage.env"
    assert file.stat().st_mode & 0o777 == 0o600
    script = 'set -a; . ./iree-triage.env; exec "$0" -m bot labels acme/widget'
    again = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True)
    assert again.stdout == f"acme/widget: 0 labels created, {len(labels)} already there.\n"
    # Docker's --env-file leaves the quotes on.
    literal = dict(line.split("=", 1) for line in file.read_text().splitlines())
    assert Account(Settings(**{name.lower(): value for name, value in literal.items()})).login == "triage[bot]"


def test_an_answer_without_the_state_is_refused_and_the_flow_goes_on(setup, github):
    def person(page):
        origin = page.partition("/?")[0]
        paths = "/", f"/created?code={CODE}", f"/created?code={CODE}&state=wr%C3%B6ng"
        refusals = [requests.get(origin + path, timeout=10).status_code for path in paths]
        return refusals, github.called("conversions"), confirm(page).status_code

    ran, seen = setup(person)
    assert (ran.fault, seen) == (None, [([403] * 3, [], 200)])


def test_a_code_that_github_refuses_leaves_no_file(setup, github, tmp_path):
    github.fail("conversions", 404, message="Not Found")
    ran, [page] = setup(confirm)
    assert (page.status_code, list(tmp_path.iterdir())) == (502, [])
    assert "run setup again" in ran.fault


def test_an_existing_file_is_never_overwritten(setup, tmp_path):
    (tmp_path / "iree-triage.env").write_text("the only key")
    ran, visits = setup(confirm)
    assert "exists" in ran.fault
    assert (visits, (tmp_path / "iree-triage.env").read_text()) == ([], "the only key")


@pytest.mark.parametrize(
    "option", [("--url", "example.org"), ("--org", "a/b"), ("--name", "n" * 35), ("--repository", "widget")]
)
def test_a_bad_option_is_refused_before_the_browser_opens(setup, option):
    ran, visits = setup(confirm, *option)
    assert visits == []
    assert option[0] in ran.fault or option[1] in ran.fault


def test_labels_follow_the_repositorys_settings(command, github):
    widget = github.repository()
    widget.files[".github/iree-triage.toml"] = b'[labels]\nfixed = "works now"\nregression = ""'
    command("labels", "acme/widget", **github.environment())
    assert {"works now", "triage: fixed", "regression"} & widget.labels.keys() == {"works now"}
    assert "does not exist" in command("labels", "acme/absent", **github.environment()).fault


@pytest.mark.parametrize(
    ("api", "web"),
    [("https://api.github.com", "https://github.com"), ("https://api.example.org/api/v3", "https://api.example.org")],
)
def test_the_site_is_found_from_the_api(api, web):
    assert web_url(Settings(github_api_url=api)) == web
