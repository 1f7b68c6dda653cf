"""People delete the bot's comment, and write in it."""

import pytest

from tests.support.reports import FAILING, FIXED, NO_INPUT, SOLVE_IR, fenced


def test_a_deleted_comment_comes_back_with_its_state(direct, widget):
    issue = widget.open(*FAILING)
    issue.comment("/triage component vm")
    direct.settle()
    issue.delete_comment(next(comment for comment in issue.comments if comment["body"] in issue.reports))
    direct.settle()
    [report] = issue.reports
    assert "Corrected" in report


@pytest.mark.parametrize("state", ["closed", "locked", "stopped"])
def test_but_not_where_the_bot_is_to_be_silent(direct, widget, state):
    issue = widget.open(*FIXED)
    if state == "stopped":
        direct.settle()
        issue.comment("/triage stop")
    direct.settle()
    issue.locked = state == "locked"
    issue.delete_comment(issue.comments[0])
    if state == "closed":
        issue.close()
    direct.settle()
    assert issue.reports == []


def test_the_action_posts_it_again_and_reads_it_between_notes(runner):
    issue = runner.repository.open(*FAILING, created_at="2020-01-01T00:00:00Z")
    runner.answer()
    issue.delete_comment(issue.comments[0])
    runner.answer()
    [report] = issue.comments
    issue.comment("/triage component vm")
    runner.answer()
    issue.edit_comment(report, f"Above.\n\n{report['body']}\n\nBelow.".replace("\n", "\r\n"))
    issue.edit(FIXED[1])
    runner.answer()
    [text] = issue.reports
    assert text.startswith("Above.") and text.endswith("Below.") and text.count(":memo ") == 1
    assert "is fixed" in text and "Corrected" in text


@pytest.mark.slow
def test_notes_above_and_below_stay_in_the_one_comment(direct, widget):
    issue = widget.open(*FAILING)
    direct.settle()
    issue.edit_comment(issue.comments[0], f"Above.\n\n{issue.reports[0]}\n\nBelow.".replace("\n", "\r\n"))
    issue.comment("/try 3.13.0")
    issue.comment("/retest")
    direct.settle()
    [text] = issue.reports
    assert text.startswith("Above.") and text.endswith("Below.") and text.count(":memo ") == 1 and "3.13.0" in text


def test_another_workflows_comment_that_quotes_the_marker_is_not_the_bots(runner):
    issue = runner.repository.open(*FAILING)
    quoting = issue.comment("They wrote:\n<!-- iree-triage -->\nFixed!", by=runner.github.login)
    runner.answer()
    assert quoting["body"].endswith("Fixed!") and len(issue.comments) == 2


def test_a_note_is_kept_when_the_comment_is_posted_anew(direct, widget):
    issue = widget.open(*NO_INPUT)
    source = issue.comment(fenced(SOLVE_IR), by="reporter")
    direct.settle()
    issue.edit_comment(issue.comments[1], f"A note.\n\n{issue.reports[0]}")
    issue.delete_comment(source)
    direct.settle()
    [text] = issue.reports
    assert text.endswith("A note.") and issue.queue == ["needs-reproducer"]
