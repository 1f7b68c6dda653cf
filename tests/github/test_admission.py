import pytest

from bot.github.task_runner import perform
from bot.github_api.client import OverQuota
from tests.support.reports import FAILING, FEATURE


def test_a_thread_is_not_read_for_a_comment_that_cannot_matter(direct, github, widget):
    closed, locked, known = (widget.open(*FAILING) for _ in range(3))
    direct.settle()
    closed.close("not_planned")
    direct.settle()
    locked.locked = True
    github.calls.clear()
    for issue in (closed, locked, widget.open(*FEATURE, announce=False, state="closed")):
        comment = issue.comment("x" * 65_000, by="stranger")
        issue.edit_comment(comment, "Never mind.", by="stranger")
        issue.comment("Any news?", by="reporter")
    known.comment("/retest", by="stranger")
    direct.settle()
    assert not github.called("/comments")


def test_comments_are_charged_before_the_thread_is_read(direct, github, widget):
    direct.restart(triage_user_quota=1)
    issue = widget.open(*FEATURE, announce=False)
    issue.comment("One.", by="stranger")
    direct.settle()
    github.calls.clear()
    issue.comment("Two.", by="stranger")
    with pytest.raises(OverQuota):
        perform(direct.bot, *direct.take_tasks())
    assert not github.called("/comments")


def test_edits_of_a_closed_issue_are_charged(direct, widget):
    direct.restart(triage_user_quota=1)
    issue = widget.open(*FEATURE, announce=False, state="closed")
    issue.edit("One.")
    direct.settle()
    issue.edit("Two.")
    with pytest.raises(OverQuota):
        perform(direct.bot, *direct.take_tasks())
