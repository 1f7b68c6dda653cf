from tests.support.builds import PASSING, failing
from tests.support.reports import FAILING, SOLVE_ERROR


def test_a_sweep_leaves_the_issues_of_irees_own_action_alone(runner, forgetting_artifacts):
    github, iree = runner.github, runner.github.repository("iree-org/iree")
    iree.history.commit(holds=failing(SOLVE_ERROR))
    github.workflow_repository = runner.settings["GITHUB_REPOSITORY"] = iree.name
    theirs = iree.open(*FAILING)
    runner.answer()
    github.workflow_repository = runner.settings["GITHUB_REPOSITORY"] = "acme/widget"
    ours = runner.repository.open(*FAILING)
    runner.answer()
    iree.history.open_pull("Fixes #1, and fixes acme/widget#1").build(PASSING)

    github.calls.clear()
    runner.settings["TRIAGE_FOLLOW_UPS"] = "true"
    assert runner.run("schedule").fault is None
    assert github.called("/iree-org/iree/issues") == []
    assert (len(theirs.replies), len(ours.replies)) == (0, 1)
