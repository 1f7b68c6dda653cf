"""The whole path against a GitHub that someone else wrote. Needs `npm install --ignore-scripts` in tests/emulator."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import requests

from tests.support.nightly_page import nightly_page
from tests.support.reports import FAILING, NO_INPUT
from tests.support.service import Service, free_port

EMULATOR = Path(__file__).parents[1] / "emulator"
NIGHTLY = "3.15.0rc20261224"

pytestmark = [
    pytest.mark.emulator,
    pytest.mark.skipif(
        not (shutil.which("node") and (EMULATOR / "node_modules" / "emulate").is_dir()),
        reason="needs Node.js, and `npm install --ignore-scripts` in tests/emulator",
    ),
]


@pytest.fixture
def service(tmp_path):
    service = Service(tmp_path, {"GITHUB_APP_ID": "12345", "GITHUB_WEBHOOK_SECRET": "test-secret"})
    command = ["node", "start.mjs", str(free_port()), service.url + "/webhook"]
    with (
        nightly_page({NIGHTLY: "3.14.0"}) as page,
        subprocess.Popen(command, cwd=EMULATOR, stdout=subprocess.PIPE) as emulator,
    ):
        try:
            ready = json.loads(emulator.stdout.readline())
            service.settings |= {"GITHUB_API_URL": ready["url"], "GITHUB_PRIVATE_KEY": ready["private_key"]}
            service.start("serve", TRIAGE_NIGHTLY_INDEX=page.url)
            service.wait_for_web()
            yield service
        finally:
            service.close()
            emulator.terminate()


def test_the_flow_as_an_app(service):
    def call(role, verb, path, **body):
        url = f"{service.settings['GITHUB_API_URL']}/repos/acme/widget{path}"
        response = requests.request(verb, url, json=body or None, headers={"Authorization": f"token tok-{role}"})
        response.raise_for_status()
        return response.json() if response.content else None

    def from_bot():
        return [one for one in call("owner", "GET", "/issues/1/comments") if one["user"]["login"] == "demo-bot[bot]"]

    def labels():
        return {label["name"] for label in call("owner", "GET", "/issues/1")["labels"]}

    call("owner", "PUT", "/collaborators/triager", permission="triage")
    call("reporter", "POST", "/issues", title=NO_INPUT[0], body=NO_INPUT[1])
    service.wait_for(lambda: "triage: needs-reproducer" in labels())
    call("reporter", "PATCH", "/issues/1", body=FAILING[1])
    service.wait_for(lambda: labels() == {"triage: reproduced", "integrations/stablehlo"})
    [first] = from_bot()
    assert f"Reproduced on nightly {NIGHTLY}" in first["body"]

    call("writer", "POST", "/issues/1/comments", body="/retest nightly")  # who has no role here
    for count, line in enumerate(["/retest nightly", "/bisect"], start=2):
        call("triager", "POST", "/issues/1/comments", body=line)
        service.wait_for(lambda count=count: len(from_bot()) == count)
        service.wait_until_idle()
    [bisected, *_], before = from_bot(), labels()
    assert bisected["id"] == first["id"] and "<summary>Bisection" in bisected["body"]

    call("reporter", "POST", "/issues/1/comments", body="/retest 3.9.0")
    service.wait_for(lambda: len(from_bot()) == 4)
    service.wait_until_idle()
    after, *_, answer = from_bot()
    assert "On 3.9.0 it fails as reported" in answer["body"] and "Experiments (1)" in after["body"]
    assert after["body"].startswith(bisected["body"].partition("<sub>")[0]) and labels() == before
    assert service.logged("no reaction") and not service.logged("job postponed")
