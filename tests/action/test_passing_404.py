from tests.support.reports import NO_INPUT


def test_a_passing_404_loses_neither_the_event_nor_a_cancelled_runs_command(runner):
    issue = runner.repository.open(*NO_INPUT)
    issue.comment("/retest")
    issue.comment("Any news?")
    runner.github.fail("GET .*/issues/1$", 404, times=2)
    runner.answer()
    assert (len(issue.reports), len(issue.replies)) == (1, 1)
