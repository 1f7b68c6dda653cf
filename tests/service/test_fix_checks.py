"""A pull request's fix, checked by the real service."""

import pytest

from tests.support.builds import PASSING, failing
from tests.support.reports import FAILING, SOLVE_ERROR


@pytest.mark.slow
def test_an_event_starts_the_check_and_polling_finds_a_build_that_no_event_told_of(service, github, history):
    history.commit(holds=failing(SOLVE_ERROR))
    worker = service.start("worker")
    service.start("serve", "--no-worker")
    service.wait_for_web()
    issue = history.repository.open(*FAILING)
    service.wait_for(lambda: issue.queue)
    service.wait_until_idle()
    labels = list(issue.labels)

    def restart():
        """A worker polls as it starts, and not again for ten minutes."""
        service.kill(worker)
        return service.start("worker", TRIAGE_FOLLOW_UPS="true")

    worker = restart()
    service.wait_for(lambda: len(service.logged("worker ready")) == 2)
    service.wait_until_idle()
    history.open_pull("Fixes #1").build(PASSING)
    service.wait_for(lambda: "passes there and fails on its base" in issue.reports[0])
    service.wait_until_idle()

    github.webhook = None
    history.open_pull("Fixes #1").build(failing(SOLVE_ERROR))
    restart()
    service.wait_for(lambda: issue.reports[0].count("**Pull request**") == 2)
    assert [reply.endswith("still fails.") for reply in issue.replies] == [False, True] and issue.labels == labels
