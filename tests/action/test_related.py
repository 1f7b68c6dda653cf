"""Related issues when the cache has lost the history."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.action.actions_cache import queries_for
from bot.report.issue import Issue
from tests.support.reports import FAILING, FEATURE

CONFIG = ".github/iree-triage.toml"


@pytest.fixture(autouse=True)
def few_issues_are_listed(runner, monkeypatch):
    monkeypatch.setattr("bot.action.step.HISTORY_PAGES_FOR_EVENT", 1)
    runner.github.page_size = 2


def long_ago(repository, title="Something else goes wrong"):
    """An issue with the same error, behind more newer ones than a run lists."""
    repository.open(title, FAILING[1], announce=False)
    for _ in range(3):
        repository.open(*FEATURE, announce=False)


def test_an_old_issue_with_the_same_error_is_found_with_no_history(runner):
    long_ago(runner.repository)
    issue = runner.repository.open(*FAILING)
    runner.answer()
    assert "acme/widget/issues/1)" in issue.reports[0]


def test_a_whole_history_needs_no_search(runner):
    issue = runner.repository.open(*FAILING)
    runner.answer()
    assert issue.reports and runner.github.searches == []


def test_a_public_upstream_is_searched_and_a_private_one_never(runner):
    runner.github.login = "triage-account"  # whose token sees every repository
    runner.repository.files[CONFIG] = b'upstreams = ["llvm/gone", "llvm/secret", "llvm/open"]'
    long_ago(runner.github.repository("llvm/open"))
    long_ago(runner.github.repository("llvm/secret", private=True), "A secret title")
    issue = runner.repository.open(*FAILING)
    runner.answer()
    assert "llvm/open/issues/1)" in issue.reports[0] and "secret" not in issue.reports[0]
    assert {query.split()[0] for query in runner.github.searches} == {"repo:llvm/open"}


@pytest.mark.parametrize("status", [403, 422, 429, 503])
def test_a_refused_search_is_not_repeated_and_does_not_hold_up_the_triage(runner, status):
    long_ago(runner.repository)
    runner.github.fail("/search/", status, times=99, headers={"Retry-After": "3000"})
    issue = runner.repository.open(*FAILING)
    runner.answer()
    assert issue.queue == ["reproduced"] and len(runner.github.called("/search/")) == 1


PIECES = ["repo:acme/secret", " OR ", " NOT ", '"', ")", "(", "\\", "&q=", "failed to ", "'a.b' op ", "x" * 31, " "]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=40).map("".join)


@given(TEXTS, TEXTS)
def test_an_issues_text_reaches_a_query_only_as_quoted_words(title, error):
    for query in queries_for(Issue(title, f"```\na.mlir:1:1: error: {error}\n```")):
        outline = re.sub(r'"[a-z0-9_ ]+"', "P", query)
        assert re.fullmatch(r"P( P?)?|(in:title )?\(P( OR P){0,5}\)", outline)
        assert len(query.removeprefix("in:title ")) <= 256
