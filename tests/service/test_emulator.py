"""The whole path against a GitHub that someone else wrote. The tests share one service, and each has its own issue."""

import time

import pytest

from tests.support.confirming import confirm_and_withdraw
from tests.support.emulator import MARKS, NIGHTLY, served
from tests.support.reports import FAILING, FIXED, NO_INPUT, RIGHT_COMMAND, WRONG_COMMAND

pytestmark = MARKS


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    with served(tmp_path_factory.mktemp("emulator")) as both:
        yield both


@pytest.fixture
def emulator(both):
    return both[0]


@pytest.fixture
def service(both):
    return both[1]


@pytest.fixture
def opened(emulator, service):
    def open_and_wait(report, queue):
        number = emulator.open(*report)
        service.wait_for(lambda: f"triage: {queue}" in emulator.labels(number))
        service.wait_until_idle()
        return number

    return open_and_wait


@pytest.fixture
def answered(emulator, service):
    def command_and_wait(role, number, line):
        """The bot's comment, and its one new reply."""
        count = len(emulator.from_bot(number))
        emulator.say(role, number, line)
        service.wait_for(lambda: len(emulator.from_bot(number)) > count)
        service.wait_until_idle()
        comments = [one["body"] for one in emulator.from_bot(number)]
        [reply] = comments[count:]
        return comments[0], reply

    return command_and_wait


def test_the_flow_as_an_app(emulator, service, opened, answered):
    number = opened(NO_INPUT, "needs-reproducer")
    emulator.call("reporter", "PATCH", f"/issues/{number}", body=FAILING[1])
    service.wait_for(lambda: emulator.labels(number) == {"triage: reproduced", "integrations/stablehlo"})
    first, notice = emulator.from_bot(number)
    assert "The verdict was `needs-reproducer` before" in notice["body"]
    assert f"Reproduced on nightly {NIGHTLY}" in first["body"]

    emulator.say("writer", number, "/retest nightly")  # who has no role here
    answered("triager", number, "/retest nightly")
    (bisected, _), before = answered("triager", number, "/bisect"), emulator.labels(number)
    assert emulator.from_bot(number)[0]["id"] == first["id"] and "<summary>Bisection" in bisected

    after, answer = answered("reporter", number, "/retest 3.9.0")
    assert "On 3.9.0 it fails as reported" in answer and "Experiments (1)" in after
    assert after.startswith(bisected.partition("<sub>")[0]) and emulator.labels(number) == before
    assert len(emulator.from_bot(number)) == 5
    assert service.logged("no reaction") and not service.logged("job postponed")


def test_an_experiment_names_both_builds_and_the_misspelt_flag(emulator, opened, answered):
    number = opened(FIXED, "reproducer-fixed")
    [before], labels = emulator.from_bot(number), emulator.labels(number)
    after, reply = answered("triager", number, "/try 3.0.0 3.9.0 -- --iree-opt-levle=O3")
    assert "| 3.0.0 | fails |" in reply and "| 3.9.0 | compiles |" in reply
    assert "`--iree-opt-levle=O3`, which it does not know (the nearest is `--iree-opt-level`)" in reply
    assert after.startswith(before["body"].partition("<sub>")[0]) and emulator.labels(number) == labels


def test_corrections_outlast_a_retest_and_a_sweep(emulator, service, opened, answered, command):
    number = opened(WRONG_COMMAND, "not-reproduced")
    answered("reporter", number, f"/triage command `{RIGHT_COMMAND}`")
    answered("triager", number, "/triage component codegen/rocm")
    comment, _ = answered("triager", number, "/retest")
    assert "0 changed" in command("sweep", **service.settings).stdout
    assert emulator.labels(number) == {"triage: reproduced", "codegen/rocm"}
    assert "by `reporter`: the command; by `triager`: the component" in comment == emulator.from_bot(number)[0]["body"]


def test_a_person_confirms_a_fix_and_takes_it_back(emulator, service, opened, command):
    def settle(*_):
        time.sleep(0.3)  # for the emulator's webhook
        service.wait_until_idle()

    number = opened(FIXED, "reproducer-fixed")
    confirm_and_withdraw(emulator, number, settle, lambda: command("sweep", **service.settings), service.wait_for)
