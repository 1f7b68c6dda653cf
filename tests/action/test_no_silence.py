from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.github_state import stamp
from tests.support.reports import FIXED, NO_INPUT
from tests.support.service import wait_for


@pytest.mark.slow
def test_commands_are_taken_while_the_run_bisects(runner, monkeypatch):
    monkeypatch.setattr("bot.action.pending.FIRST_WAIT", 0.05)
    issue = runner.repository.open(*FIXED)
    issue.comment("/bisect")
    stalled = runner.github.stall("/compare/")

    def talk():
        try:
            wait_for(stalled.reached.is_set)
            issue.comment("/triage component hal")
            issue.comment("/triage confirm", by="reporter")
            wait_for(lambda: len(issue.replies) == 2 and issue.queue == ["fixed"])
            return list(issue.replies)
        finally:
            stalled.released.set()

    with ThreadPoolExecutor(1) as pool:
        talking = pool.submit(talk)
        runner.answer()
    early, _ = talking.result()
    assert "The component is now" in early and "3.1.0" in issue.replies[2]
    assert issue.queue == ["fixed"] and "**Corrected:**" in issue.reports[0]
    runner.answer()
    assert len(issue.replies) == 3 and "Under way" not in issue.reports[0]


def test_a_command_that_keeps_failing_is_answered_all_the_same(runner):
    issue = runner.repository.open(*FIXED)
    runner.answer()
    issue.comment("/triage component hal")
    runner.github.fail("PATCH .*/comments/", times=99)
    assert runner.run(*runner.last_event()).exit_code
    [reply] = issue.replies
    assert "was given up" in reply and "summary says why" in reply


def test_a_refused_correction_is_not_taken_up_after_a_reset(runner):
    issue = runner.repository.open(*FIXED)
    issue.comment("/triage version 3.0.0")
    runner.answer()
    issue.comment("/triage version 3.9.0", by="reporter")["created_at"] = stamp(datetime.now(UTC) - timedelta(hours=1))
    issue.comment("/triage reset")
    runner.answer()
    issue.comment("/retest")
    runner.answer()
    assert issue.queue == ["reproducer-fixed"] and "**Corrected:**" not in issue.reports[0]


def test_commands_that_were_refused_during_a_stop_are_not_run_after_it(runner):
    issue = runner.repository.open(*FIXED)
    issue.comment("/triage stop")
    issue.comment("/triage version 3.0.0", by="reporter")
    issue.comment("/triage confirm", by="reporter")  # for the same reason, so with no reply of its own
    issue.comment("/retest")
    runner.answer()
    said = issue.from_bot
    issue.comment("Thanks.", by="stranger")
    runner.answer()
    assert issue.queue == ["reproducer-fixed"] and issue.from_bot == said
    assert sum("was not run" in reply for reply in issue.replies) == 1


def test_commands_that_were_over_the_quota_are_not_run_later(runner):
    runner.settings["TRIAGE_USER_QUOTA"] = "1"
    issue = runner.repository.open(*NO_INPUT)
    issue.comment("/triage version 3.0.0\n/triage help", by="reporter")
    runner.answer()
    runner.settings["TRIAGE_USER_QUOTA"] = "20"
    issue.comment("Thanks.", by="stranger")
    runner.answer()
    assert ["quota" in reply for reply in issue.replies] == [True]


@pytest.mark.slow
def test_a_command_that_a_stop_overtook_is_not_run_after_it(runner):
    issue = runner.repository.open(*NO_INPUT)
    for command in "/bisect", "/triage stop":
        issue.comment(command)
    runner.answer()
    issue.comment("/retest")
    runner.answer()
    issue.comment("Thanks.", by="stranger")
    runner.answer()
    assert len(issue.replies) == 2


@pytest.mark.slow
def test_refusals_cost_a_bounded_number_of_edits(runner, monkeypatch):
    monkeypatch.setattr("bot.github.publish.MAX_REFUSED", 2)
    issue = runner.repository.open(*NO_INPUT)
    for _ in range(4):
        issue.comment("/bisect", by="reporter")
    runner.answer()
    assert len(issue.replies) == len(runner.github.called("PATCH .*/comments/")) == 1
