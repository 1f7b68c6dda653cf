"""GitHub answers 404 for a while where nothing is missing."""

import pytest

from bot.github.catch_up import refresh_visibility
from tests.support.reports import FAILING, NO_INPUT

ISSUE = "GET /repos/acme/widget/issues/1$"


@pytest.fixture(autouse=True)
def short_waits(direct):
    direct.restart(triage_retry_seconds=0.001)


@pytest.mark.parametrize(
    "call", ["GET /repos/acme/widget$", ISSUE, "GET .*/1/comments", "POST .*/1/comments", "POST .*/1/labels"]
)
def test_a_passing_404_only_delays_the_answer(call, direct, github, widget):
    github.fail(call, 404, times=5)
    issue = widget.open(*NO_INPUT)
    direct.settle()
    assert (len(issue.from_bot), issue.queue) == (1, ["needs-reproducer"])


@pytest.mark.parametrize(
    ("status", "times", "kept", "calls"), [(404, 7, True, 8), (404, 99, False, 8), (410, 1, False, 1)]
)
def test_a_verdict_is_forgotten_only_on_a_410_or_a_lasting_404(status, times, kept, calls, direct, github, widget):
    issue = widget.open(*NO_INPUT)
    direct.settle()
    github.calls.clear()
    github.fail(ISSUE, status, times=times)
    issue.comment("Any news?")
    direct.settle()
    assert (direct.verdict(issue) is not None, len(github.called(ISSUE))) == (kept, calls)


def test_a_deleted_event_makes_the_first_404_final(direct, github, widget):
    issue = widget.open(*NO_INPUT)
    direct.settle()
    github.calls.clear()
    github.fail(ISSUE, 404, times=99)
    issue.delete()
    direct.settle()
    assert direct.verdict(issue) is None and len(github.called(ISSUE)) == 1


def test_other_issues_are_answered_while_one_is_awaited(direct, github, widget):
    github.fail(ISSUE, 404)
    for _ in range(2):
        widget.open(*NO_INPUT)
    direct.settle()
    assert [call.split("/")[-2] for call in github.called("POST .*/comments")] == ["2", "1"]


def test_a_passing_404_is_not_taken_for_a_stranger_or_a_removed_label(direct, github, widget):
    issue = widget.open(*NO_INPUT)
    direct.settle()
    for call in ("GET .*/permission", "DELETE .*/labels/"):
        github.fail(call, 404)
    issue.comment("/retest")
    issue.edit(FAILING[1])
    direct.settle()
    assert (len(issue.replies), issue.queue) == (1, ["reproduced"])


def test_a_passing_404_does_not_hide_a_repository_from_the_dashboard(direct, github, widget):
    issue = widget.open(*NO_INPUT)
    direct.settle()
    direct.restart()
    github.fail("GET /repos/acme/widget$", 404)
    refresh_visibility(direct.bot, widget.name)
    assert not direct.verdict(issue).private
