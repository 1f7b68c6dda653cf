import json
from dataclasses import dataclass

import pytest
from click.testing import CliRunner

from bot.cli import cli
from bot.errors import TriageError
from tests.adoption.app_github import app_github
from tests.support.fake_github import fake_github
from tests.support.service import BRISK


@dataclass
class Ran:
    stdout: str
    fault: str | None  # the one line that the command would end on
    exit_code: int


@pytest.fixture
def command(monkeypatch):
    monkeypatch.setattr("bot.github.api.PAUSES", (0, 0, 0))

    def run(*arguments, **settings):
        result = CliRunner().invoke(cli, list(map(str, arguments)), env=BRISK | settings)
        if result.exception and not isinstance(result.exception, TriageError | SystemExit):
            raise result.exception
        fault = str(result.exception) if isinstance(result.exception, TriageError) else None
        return Ran(result.stdout, fault, result.exit_code)

    return run


class Runner:
    """Runs the Action as a workflow would: nothing but the history file outlasts a run."""

    def __init__(self, github, command, folder):
        self.github, self.command, self.folder = github, command, folder
        self.repository, self.history = github.repository("acme/widget"), folder / "history.sqlite"
        self.settings, self.runs = {}, 0

    def environment(self, event, payload):
        self.runs += 1
        (self.folder / "event.json").write_text(json.dumps(payload))
        for name in ("summary", "output"):
            (self.folder / name).write_text("")
        files = {"GITHUB_EVENT_PATH": "event.json", "GITHUB_STEP_SUMMARY": "summary", "GITHUB_OUTPUT": "output"}
        about = {"GITHUB_EVENT_NAME": event, "GITHUB_REPOSITORY": "Acme/widget", "GITHUB_RUN_ID": str(self.runs)}
        paths = {name: str(self.folder / file) for name, file in files.items()}
        return self.github.environment() | about | paths | self.settings

    def run(self, event, payload=None, *options):
        return self.command("action", "--history", self.history, *options, **self.environment(event, payload or {}))

    def last_event(self):
        """The others' runs are cancelled, and the bot's own writes start none."""
        delivery = [one for one in self.github.outbox if one.payload["sender"]["login"] != self.github.login][-1]
        self.github.outbox.clear()
        return delivery.event, delivery.payload

    def answer(self):
        ran = self.run(*self.last_event())
        assert (ran.fault, ran.exit_code) == (None, 0)
        return ran


@pytest.fixture
def runner(command, tmp_path):
    with fake_github(login="github-actions[bot]") as github:
        yield Runner(github, command, tmp_path)


@pytest.fixture
def github():
    with app_github() as github:
        yield github
