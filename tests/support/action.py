import json

import pytest

from tests.support.fake_github import fake_github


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
