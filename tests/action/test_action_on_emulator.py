"""The Action with no cache, against a GitHub that someone else wrote."""

import json

import pytest

from tests.support.confirming import confirm_and_withdraw
from tests.support.emulator import MARKS, emulator_for
from tests.support.reports import FIXED, RIGHT_COMMAND, WRONG_COMMAND

pytestmark = MARKS


@pytest.fixture
def emulator(github):
    # The Action takes no webhook, so the emulator's go to a server of ours that ignores them.
    with emulator_for(f"{github.url}/unheard") as emulator:
        emulator.bot = "writer"
        emulator.call("owner", "PUT", "/collaborators/writer", permission="push")
        yield emulator


@pytest.fixture
def run(emulator, command, tmp_path):
    def for_the_first_issue(event, payload=()):
        about = {"repository": {"full_name": "acme/widget"}, "issue": {"number": 1}}
        (tmp_path / "event.json").write_text(json.dumps(about | dict(payload)))
        settings = {"GITHUB_API_URL": emulator.url, "GITHUB_TOKEN": "tok-writer", "GITHUB_REPOSITORY": "acme/widget"}
        ran = command("action", GITHUB_EVENT_NAME=event, GITHUB_EVENT_PATH=str(tmp_path / "event.json"), **settings)
        assert (ran.fault, ran.exit_code) == (None, 0)
        return ran.stdout

    return for_the_first_issue


def test_corrections_outlast_a_retest_and_a_sweep(emulator, run):
    def say(role, line):
        comment = emulator.say(role, number, line)
        return run("issue_comment", {"action": "created", "comment": comment, "sender": comment["user"]})

    number = emulator.open(*WRONG_COMMAND)
    assert "not-reproduced" in run("issues", {"action": "opened", "sender": {"login": "reporter"}})
    assert "1: reproduced" in say("reporter", f"/triage command\n```sh\n{RIGHT_COMMAND}\n```")
    say("triager", "/triage component codegen-rocm")
    assert "1: reproduced" in say("triager", "/retest")
    assert "1 swept, 0 changed" in run("schedule")
    assert emulator.labels(number) == {"triage: reproduced", "codegen/rocm"}
    comment, *replies = emulator.from_bot(number)
    assert "by `reporter`: the command; by `triager`: the component" in comment["body"] and len(replies) == 3


def test_a_person_confirms_a_fix_and_takes_it_back(emulator, run):
    def holds(condition):
        assert condition()

    def sweep():
        assert "1 swept, 0 changed" in run("schedule")

    number = emulator.open(*FIXED)
    assert "1: reproducer-fixed" in run("issues", {"action": "opened", "sender": {"login": "reporter"}})
    confirm_and_withdraw(emulator, number, run, sweep, holds)
