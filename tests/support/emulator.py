"""A GitHub that someone else wrote. Needs `npm install --ignore-scripts` in tests/emulator."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import requests

from tests.support.nightly_page import nightly_page
from tests.support.service import Service, free_port

FOLDER = Path(__file__).parents[1] / "emulator"
NIGHTLY = "3.15.0rc20261224"
MARKS = [
    pytest.mark.slow,
    pytest.mark.emulator,
    pytest.mark.skipif(
        not (shutil.which("node") and (FOLDER / "node_modules" / "emulate").is_dir()),
        reason="needs Node.js, and `npm install --ignore-scripts` in tests/emulator",
    ),
]


@dataclass
class Emulator:
    url: str
    private_key: str
    bot: str = "demo-bot[bot]"

    def call(self, role, verb, path, **body):
        url, headers = f"{self.url}/repos/acme/widget{path}", {"Authorization": f"token tok-{role}"}
        response = requests.request(verb, url, json=body or None, headers=headers)
        response.raise_for_status()
        return response.json() if response.content else None

    def open(self, title, body):
        return self.call("reporter", "POST", "/issues", title=title, body=body)["number"]

    def say(self, role, number, body):
        return self.call(role, "POST", f"/issues/{number}/comments", body=body)

    def from_bot(self, number):
        comments = self.call("owner", "GET", f"/issues/{number}/comments")
        return [one for one in comments if one["user"]["login"] == self.bot]

    def labels(self, number):
        return {label["name"] for label in self.call("owner", "GET", f"/issues/{number}")["labels"]}


@contextmanager
def emulator_for(webhook):
    command = ["node", "start.mjs", str(free_port()), webhook]
    with subprocess.Popen(command, cwd=FOLDER, stdout=subprocess.PIPE) as process:
        try:
            ready = json.loads(process.stdout.readline())
            emulator = Emulator(ready["url"], ready["private_key"])
            emulator.call("owner", "PUT", "/collaborators/triager", permission="triage")
            yield emulator
        finally:
            process.terminate()


@contextmanager
def served(folder):
    """The emulator, and the service as its App."""
    service = Service(folder, {"GITHUB_APP_ID": "12345", "GITHUB_WEBHOOK_SECRET": "test-secret"})
    with nightly_page({NIGHTLY: "3.14.0"}) as page, emulator_for(service.url + "/webhook") as emulator:
        try:
            service.settings |= {"GITHUB_API_URL": emulator.url, "GITHUB_PRIVATE_KEY": emulator.private_key}
            service.settings["TRIAGE_NIGHTLY_INDEX"] = page.url
            service.start("serve")
            service.wait_for_web()
            yield emulator, service
        finally:
            service.close()
