"""A proof gives `reproducer-fixed`. Only a person makes that `fixed`."""

import time
from dataclasses import replace

import pytest

from bot.comment.next_step import CLOSE
from bot.github.sweep import sweep, sweep_target
from bot.report.issue import REPLY_SECONDS
from tests.support.direct import Direct
from tests.support.nightly_page import nightly_page
from tests.support.pages import Pages
from tests.support.reports import FAILING, FIXED, PADDING_IR, fenced

ASKED, PASSED_ON = "If that covers your report", "A maintainer can close the issue"
ANOTHER_INPUT = f"This failed too:\n\n{fenced(PADDING_IR.replace('@padding', '@another'))}"


@pytest.fixture
def issue(direct, widget):
    issue = widget.open(*FIXED)
    direct.settle()
    assert issue.queue == ["reproducer-fixed"] and ASKED in issue.reports[0]
    return issue


@pytest.fixture
def say(direct, issue):
    def and_settle(text, by):
        issue.comment(text, by=by)
        direct.settle()

    return and_settle


@pytest.fixture
def page(direct):
    return lambda: Pages(direct.bot.settings, direct.engine).show("/issues/acme/widget/1").json


def test_the_comment_names_the_input_and_both_builds_and_says_what_was_tested(issue, page):
    lines = issue.reports[0].splitlines()
    assert lines[1:3] == ["### The reproducer is fixed", "`model.mlir` fails on 3.0.0 and compiles on 3.14.0."]
    assert lines[6].startswith("**Tested:** this input only, for `llvm-cpu`, on Linux")
    assert lines[6].endswith("It was compiled and not run.") and "can be closed" not in issue.reports[0]
    assert (page()["confirmed_by"], page()["next_step"]["who"]) == (None, "reporter")


@pytest.mark.parametrize("by", ["reporter", "triager"])
def test_the_reporter_or_a_maintainer_confirms(issue, say, page, by):
    say("/triage confirm", by)
    assert issue.queue == ["fixed"] and issue.replies[0].startswith("Confirmed as fixed: `model.mlir` fails on 3.0.0")
    assert (page()["confirmed_by"], page()["next_step"]) == (by, {"who": "maintainer", "text": CLOSE.text})


def test_a_stranger_cannot_confirm_and_cannot_withdraw(issue, say):
    say("/triage confirm", "stranger")
    assert (issue.queue, issue.replies) == (["reproducer-fixed"], [])
    say("/triage confirm", "reporter")
    say(f"/triage reset\n\n{ANOTHER_INPUT}", "stranger")
    assert issue.queue == ["fixed"]


def test_without_a_proof_there_is_nothing_to_confirm(direct, widget):
    issue = widget.open(*FAILING)
    issue.comment("/triage confirm")
    direct.settle()
    assert issue.queue == ["reproduced"] and "There is no fix to confirm" in issue.replies[0]
    issue.edit(FIXED[1])
    direct.settle()
    assert issue.queue == ["reproducer-fixed"]


@pytest.mark.parametrize(
    "reply", ["Thanks, it works now", "It still fails on the latest nightly.", "Nein, leider nicht"]
)
def test_any_reply_of_the_reporters_passes_it_to_a_maintainer(issue, say, page, reply):
    say(reply, "stranger")
    say(reply, "maintainer")
    assert ASKED in issue.reports[0]
    say(reply, "reporter")
    assert (issue.queue, issue.replies, page()["next_step"]["who"]) == (["reproducer-fixed"], [], "maintainer")
    assert f"The reporter has replied. {PASSED_ON}" in issue.reports[0]


def test_a_reply_with_a_new_input_is_run_and_the_reporter_is_asked_about_both(issue, say):
    say(ANOTHER_INPUT, "reporter")
    assert ASKED in issue.reports[0] and "**Tested:** `input.mlir` and `model.mlir` only" in issue.reports[0]


def test_inputs_that_no_name_tells_apart_are_counted(issue, say):
    say(ANOTHER_INPUT, "reporter")
    say(ANOTHER_INPUT.replace("@another", "@a_third"), "reporter")
    assert "**Tested:** 3 inputs only" in issue.reports[0]


def test_after_two_weeks_it_is_a_maintainers_turn(direct, issue, page, monkeypatch):
    later = time.time() + REPLY_SECONDS + 60
    monkeypatch.setattr("bot.comment.next_step.time", type("Clock", (), {"time": lambda: later}))
    assert page()["next_step"]["who"] == "maintainer"
    assert sweep(direct.bot, "3.14.0", direct.run).changes == []
    assert f"has not replied in two weeks. {PASSED_ON}" in issue.reports[0] and not issue.replies


@pytest.mark.parametrize(("reason", "queue"), [("completed", "fixed"), ("not_planned", "reproducer-fixed")])
def test_only_a_close_as_completed_confirms(direct, issue, page, reason, queue):
    issue.close(reason)
    direct.settle()
    assert (issue.queue, issue.replies, page()["next_step"]["who"]) == ([queue], [], None)
    assert ASKED not in issue.reports[0]


def test_a_close_by_a_bot_confirms_nothing(direct, issue):
    issue.close(by="stale[bot]")
    direct.settle()
    assert issue.queue == ["reproducer-fixed"]


def test_a_close_and_a_reopening_that_come_together_withdraw_it_each_time(direct, issue, say):
    for _ in range(2):
        say("/triage confirm", "reporter")
        say("Thanks again.", "reporter")
        assert issue.queue == ["fixed"]
        issue.close()
        issue.reopen()
        direct.settle()
        assert issue.queue == ["reproducer-fixed"]


@pytest.mark.parametrize(
    "new", [ANOTHER_INPUT, "```\niree-compile model.mlir --iree-hal-target-backends=llvm-cpu --iree-opt-level=O1\n```"]
)
@pytest.mark.parametrize("is_closed", [False, True])
def test_a_new_input_or_command_withdraws_it(direct, issue, say, new, is_closed):
    issue.close() if is_closed else issue.comment("/triage confirm")
    say(f"> {fenced(PADDING_IR)}".replace("\n", "\n> ") + "\n\nThat is the one. It works on CUDA too.", "reporter")
    assert issue.queue == ["fixed"], "a quotation and a remark are nothing new"
    say(new, "reporter")
    sweep(direct.bot, "3.14.0", direct.run)
    assert issue.queue == ["reproducer-fixed"]


def test_a_confirmation_does_not_cover_an_input_that_came_after_it(direct, issue):
    issue.comment("/triage confirm")
    issue.comment(ANOTHER_INPUT, by="reporter")
    direct.settle()
    assert issue.queue == ["reproducer-fixed"] and "The fix is not confirmed" in issue.replies[0]


def test_the_reporter_resets_only_what_is_their_own(issue, say):
    say("/triage component vm", "maintainer")
    say("/triage version 3.0.0", "reporter")
    say("/triage confirm", "reporter")
    say("/triage reset", "reporter")
    assert issue.queue == ["reproducer-fixed"] and "**Corrected:** by `maintainer`: the component\n" in issue.reports[0]
    say("/triage confirm", "maintainer")
    say("/triage confirm", "reporter")
    say("/triage reset", "reporter")
    assert issue.queue == ["fixed"]
    say("/triage reset", "maintainer")
    assert issue.queue == ["reproducer-fixed"] and "Corrected" not in issue.reports[0]


@pytest.mark.slow
def test_a_sweep_asks_the_reporter_once_and_a_failing_nightly_withdraws_the_confirmation(github, engine, widget):
    def sweep_on(nightly, release):
        nightlies.add(nightly, release)
        direct.restart()
        return sweep(direct.bot, sweep_target(direct.bot), direct.run)

    with nightly_page({"3.1.0rc20241201": "3.0.0"}) as nightlies:
        direct, issue = Direct(github, engine, triage_nightly_index=nightlies.url), widget.open(*FIXED)
        direct.settle()
        sweep_on("3.2.0rc20250110", "3.1.0")
        issue.comment("/triage confirm", by="reporter")
        direct.settle()
        assert sweep_on("3.2.0rc20250111", "3.1.0").changes == [] and issue.queue == ["fixed"]
        assert [ASKED in reply for reply in issue.replies] == [True, False]
        sweep_on("3.2.0rc20250120", "3.0.0")
        assert issue.queue == ["reproduced"] and issue.replies[-1].startswith("This fails again.")
        sweep_on("3.2.0rc20250121", "3.1.0")
        assert issue.queue == ["reproducer-fixed"]


@pytest.mark.parametrize("confirms_first", [True, False])
def test_the_reporter_cannot_reset_a_maintainers_close(direct, issue, say, page, confirms_first):
    if confirms_first:
        say("/triage confirm", "reporter")
    issue.close()
    direct.settle()
    if not confirms_first:
        say("/triage confirm", "reporter")
    say("/triage reset", "reporter")
    assert (issue.queue, page()["confirmed_by"]) == (["fixed"], "maintainer")
    say("/triage reset", "maintainer")
    assert issue.queue == ["reproducer-fixed"]


@pytest.mark.slow
def test_the_reporter_can_reset_their_own_close(issue, say):
    issue.close(by="reporter")
    say("/triage reset", "reporter")
    assert issue.queue == ["reproducer-fixed"]


@pytest.mark.slow
def test_a_reset_does_not_stretch_a_close_over_a_later_input(direct, issue, say):
    issue.close()
    direct.settle()
    say(f"{ANOTHER_INPUT}\n\n/triage confirm", "reporter")
    assert issue.queue == ["fixed"]
    say("/triage reset", "reporter")
    assert issue.queue == ["reproducer-fixed"]


@pytest.mark.slow
def test_nor_over_an_input_that_comes_with_the_reset(direct, issue, say):
    say("/triage confirm", "reporter")
    issue.close()
    direct.settle()
    say(f"{ANOTHER_INPUT}\n\n/triage reset", "reporter")
    assert issue.queue == ["reproducer-fixed"]


def postponed(direct, issue, command):
    """The task of a maintainer's command that was written a minute ago."""
    issue.comment(command)
    return [replace(task, created_at=time.time() - 60) for task in direct.take_tasks()]


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_postponed_reset_leaves_a_later_confirmation(direct, issue, is_closed):
    reset = postponed(direct, issue, "/triage reset")
    issue.close() if is_closed else issue.comment("/triage confirm")
    direct.settle()
    direct.run(reset)
    assert issue.queue == ["fixed"] and "after this command stays" in issue.replies[-1]


@pytest.mark.slow
def test_a_postponed_confirmation_leaves_a_later_one(direct, issue, say):
    confirm = postponed(direct, issue, "/triage confirm")
    say(ANOTHER_INPUT, "reporter")
    say("/triage confirm", "triager")
    direct.run(confirm)
    assert issue.queue == ["fixed"]


def test_a_close_confirms_only_while_its_reason_is_completed(direct, issue):
    for reason, queue in ("completed", "fixed"), ("not_planned", "reproducer-fixed"), ("completed", "fixed"):
        issue.close(reason)
        direct.settle()
        assert issue.queue == [queue]
    issue.comment("/triage confirm")
    direct.settle()
    issue.close("not_planned")
    direct.settle()
    assert issue.queue == ["fixed"], "the command's confirmation does not rest on the close"
