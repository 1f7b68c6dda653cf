"""Reading IREE's own repository: with which credentials, at what cost, and what its refusals mean."""

from contextlib import closing

import pytest

from bot.builds.compilers import Compilers
from bot.followups.bisection import bisect
from bot.github_api.client import Unavailable
from bot.github_api.upstream import Upstream, open_pull_requests, span_between
from bot.triage.workbench import Workbench
from tests.support.builds import PASSING, failing
from tests.support.compiling import report, triaged
from tests.support.direct import settings_for
from tests.support.reports import PADDING_ERROR, PADDING_IR


def bisected(github, engine, **settings):
    """Between two releases, over 40 commits that all look guilty. The App is installed elsewhere."""
    github.repository("acme/widget")
    history = github.repository("iree-org/iree", installation=None).history
    history.released("3.0.0")
    for number in range(40):
        history.commit(f"Legalize sitofp {number}", ["docs/a.md"], holds=failing() if number < 25 else PASSING)
    history.released("3.1.0")
    with Workbench(settings_for(github, **settings), engine) as bench:
        return bisect(triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0")), bench)


@pytest.mark.slow
def test_an_app_that_is_installed_elsewhere_reads_with_a_token_that_cannot_write(
    app_github, engine, forgetting_artifacts
):
    assert bisected(app_github, engine).commit.title == "Legalize sitofp 25"
    assert app_github.spent[""] == 0
    assert {level for token in app_github.spent for level in app_github.tokens[token].values()} == {"read"}


def test_an_app_indexes_a_public_repository_that_it_is_not_installed_on_and_no_private_one(app_github, command):
    app_github.repository("acme/widget")
    for name, private in (("llvm/public", False), ("llvm/private", True)):
        app_github.repository(name, installation=None, private=private).open("A title", "")
    assert command("backfill", "llvm/public", **app_github.environment()).fault is None
    assert "cannot see it" in command("backfill", "llvm/private", **app_github.environment()).fault
    assert app_github.called("/llvm/public/issues") and app_github.spent[""] == 0


@pytest.mark.slow
def test_a_bisection_asks_for_no_more_artifacts_after_the_first_refusal(github, engine, forgetting_artifacts):
    github.fail("/zip$", 403, times=99, message="Resource not accessible by integration")
    found = bisected(github, engine)
    assert (found.first_good, found.commit) == ("3.1.0", None) and "is forbidden" in found.blurred_by
    assert len(github.called("/actions/")) == 3  # the runs, the artifacts of one, and its download


@pytest.mark.slow
def test_a_bisection_with_no_credentials_leaves_most_of_the_hours_calls(github, engine, forgetting_artifacts):
    found = bisected(github, engine, github_token=None)
    assert found.first_good == "3.1.0" and found.suspects and "is forbidden" in found.blurred_by
    assert github.spent[""] <= 12


def test_a_comparison_that_github_gives_up_on_does_not_misplace_the_commit(github, history):
    history.released("3.0.0")
    history.released("3.1.0")
    later = history.commit(day="2025-01-05")  # dated before the release that it follows
    github.fail("/compare/d2242207", 422, message="Server Error: Sorry, this diff is taking too long to generate.")
    with Compilers(settings_for(github)) as compilers:
        with pytest.raises(Unavailable, match="taking too long"):
            compilers.named(later.sha)
        assert compilers.named(later.sha) > compilers.named("3.1.0")


def test_a_listed_commit_or_pull_request_costs_no_call_of_its_own(github, history):
    first = history.commit("First")
    last = [history.commit(f"Change {number}") for number in range(5)][-1]
    for _ in range(3):
        history.open_pull("Fixes #1")
    github.page_size = 2
    github.calls.clear()
    with closing(Upstream(settings_for(github))) as upstream:
        assert len(span_between(upstream, first.sha, last.sha).commits) == 5
        assert len(github.calls) == 3
        assert [pull.fixes for pull in open_pull_requests(upstream)] == [(("iree-org/iree", 1),)] * 3
        assert len(github.calls) == 6  # two pages, and the repository for its default branch
