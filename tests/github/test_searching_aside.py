"""A long search holds up no command, and overwrites nothing that one has stored."""

from dataclasses import replace

import pytest

from bot.github.task_runner import perform
from bot.github.tasks import Priority, TaskKind
from tests.support.reports import FAILING, FIXED


@pytest.fixture
def bisecting(direct, widget):
    """An issue, and the task that will write down what its bisection has found."""
    issue = widget.open(*FIXED)
    direct.settle()
    issue.comment("/bisect")
    [search] = perform(direct.bot, *direct.take_tasks())
    writes = issue.repository.github.writes
    [resumed] = perform(direct.bot, search)
    assert search.lane != resumed.lane == search.issue and issue.repository.github.writes == writes
    return issue, resumed


@pytest.mark.slow
def test_what_was_stored_meanwhile_is_kept(direct, bisecting, monkeypatch):
    issue, resumed = bisecting
    issue.comment("/try 3.1.0\n/triage component hal")
    direct.settle()
    assert len(issue.replies) == 2 and "Under way: `/bisect`" in issue.reports[0]

    monkeypatch.setattr("bot.github.searches.bisect", lambda *_: pytest.fail("the search was made again"))
    direct.run([resumed])
    assert "3.1.0" in issue.replies[-1] and "Under way" not in issue.reports[0]
    assert all(
        part in issue.reports[0]
        for part in ("### The reproducer is fixed in 3.1.0", "Experiments (1)", "**Corrected:**")
    )


@pytest.mark.slow
def test_a_confirmation_that_came_meanwhile_is_not_undone(direct, bisecting):
    issue, resumed = bisecting
    issue.comment("/triage confirm", by="reporter")
    direct.settle()
    direct.run([resumed])
    assert issue.queue == ["fixed"] and "### Confirmed as fixed in 3.1.0" in issue.reports[0]


@pytest.mark.slow
def test_a_search_of_what_has_since_been_replaced_starts_over(direct, bisecting):
    issue, resumed = bisecting
    issue.edit(FAILING[1])
    direct.settle()
    [again] = perform(direct.bot, resumed)
    assert again.is_long_search and not again.found
    [notice] = issue.replies
    assert notice.startswith("This fails again.") and "3.1.0" not in issue.reports[0]


@pytest.mark.slow
def test_a_command_whose_job_is_parked_says_so_and_can_still_be_answered(direct, bisecting):
    issue, resumed = bisecting
    direct.run([replace(resumed, kind=TaskKind.GIVE_UP, priority=Priority.NOW)])
    assert "was given up" in issue.replies[0] and "Under way" not in issue.reports[0]
    direct.run([resumed])
    assert "3.1.0" in issue.replies[1]
