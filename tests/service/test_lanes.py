import pytest

from tests.support.reports import FIXED


@pytest.mark.slow
def test_a_command_is_answered_while_its_issue_is_being_bisected(service, github):
    service.start("serve")
    service.wait_for_web()
    stalled = github.stall("/compare/")
    issue = github.repository("acme/widget").open(*FIXED)
    service.wait_for(lambda: issue.queue == ["reproducer-fixed"])
    issue.comment("/bisect")
    service.wait_for(stalled.reached.is_set)

    issue.comment("/triage component hal")
    [early] = service.wait_for(lambda: issue.replies)
    assert "The component is now" in early and "Under way: `/bisect`" in issue.reports[0]
    stalled.released.set()
    service.wait_for(lambda: len(issue.replies) == 2)
    assert "### The reproducer is fixed in 3.1.0" in issue.reports[0] and "**Corrected:**" in issue.reports[0]
