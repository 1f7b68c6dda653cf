import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.fake_github import fake_github

ROOT = Path(__file__).parents[2]
STEPS = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]


def run_script(name, runner_temp, environment):
    """One step of action.yml, as a runner starts it. Nothing of the checkout is on its import path."""
    [script] = (step["run"] for step in STEPS if step.get("name") == name)
    inherited = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    environment = inherited | environment | {"RUNNER_TEMP": str(runner_temp), "GITHUB_ACTION_PATH": str(ROOT)}
    command = ["bash", "-eo", "pipefail", "-c", script]
    return subprocess.run(command, env=environment, cwd=runner_temp, capture_output=True, text=True)


def install_action(runner_temp):
    done = run_script("Install iree-triage", runner_temp, {"PYTHON": sys.executable})
    assert done.returncode == 0, done.stderr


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
