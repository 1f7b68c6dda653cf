import pytest

from bot.errors import TriageError
from bot.followups.findings import Bisection, Findings, Measurement
from bot.github.command_line import backfill_repository, fetch_issue, post
from bot.github.state_store import read_memo
from bot.github_api.repository import CONFIG_PATH
from bot.model.attempt import Outcome
from bot.model.triage import Request
from bot.store.issue_index import History
from bot.triage.pipeline import triage_issue
from tests.support.direct import settings_for
from tests.support.reports import FAILING, FIXED, NO_INPUT, solve
from tests.support.traces import holds, tables_with

MARKER = "Zqxplanted"


def test_an_issue_is_fetched_without_credentials_bots_or_commands(github, widget):
    issue = widget.open(*FAILING)
    for text, author in ("More.\n/retest -- --flag", "reporter"), ("/bisect", "maintainer"), ("Hi", "helper[bot]"):
        issue.comment(text, by=author)
    fetched, _ = fetch_issue(settings_for(github, github_token=None), "Acme/Widget", 1)
    assert (fetched.repository, fetched.number, fetched.author) == ("acme/widget", 1, "reporter")
    assert [comment.body for comment in fetched.comments] == ["More.\n"]


@pytest.mark.parametrize(("number", "message"), [(1, "is a pull request"), (2, "does not exist")])
def test_what_is_no_issue_gives_one_clear_line(github, widget, number, message):
    widget.open(*FAILING, pull_request=True)
    with pytest.raises(TriageError, match=message):
        fetch_issue(settings_for(github), "acme/widget", number)


def test_posting_twice_writes_once_and_adds_nothing_to_the_history(github, widget, engine, bench):
    issue, settings = widget.open(*FAILING), settings_for(github)
    fetched, config = fetch_issue(settings, "acme/widget", 1)
    triage = triage_issue(fetched, bench, Request())
    post(settings, engine, triage, None, config)
    writes = github.writes
    post(settings, engine, triage, None, config)
    assert github.writes == writes and len(issue.reports) == 1 and issue.queue == ["reproduced"]
    assert History(engine).entries(range(10)) == []


def test_posting_keeps_what_was_found_before(github, widget, engine, bench):
    issue, settings = widget.open(*FAILING), settings_for(github)
    fetched, config = fetch_issue(settings, "acme/widget", 1)
    triage = triage_issue(fetched, bench, Request())
    bisection = Bisection(
        (Measurement("3.0.0", Outcome.PASSES), Measurement("3.1.0", Outcome.FAILS)), first_bad="3.1.0", before="3.0.0"
    )
    post(settings, engine, triage, Findings(triage.subject, bisection), config)
    post(settings, engine, triage, Findings(triage.subject), config)
    assert read_memo(issue.reports[0]).findings.bisection == bisection


def test_a_verdict_is_not_posted_over_a_comment_that_it_did_not_read(github, widget, engine, bench):
    issue, settings = widget.open(*FIXED), settings_for(github)
    fetched, config = fetch_issue(settings, "acme/widget", 1)
    triage = triage_issue(fetched, bench, Request())
    issue.comment("It still fails on 3.14.0.", by="reporter")
    with pytest.raises(TriageError, match="a comment that this run did not read"):
        post(settings, engine, triage, None, config)
    assert not issue.reports


def test_a_saved_issue_is_not_posted_without_the_repositorys_settings(github, widget, engine, bench):
    widget.open(*FAILING)
    fetched, config = fetch_issue(settings_for(github), "acme/widget", 1)
    widget.files[CONFIG_PATH] = b'labels.regression = "broke"'
    with pytest.raises(TriageError, match="settings that this run did not read"):
        post(settings_for(github), engine, triage_issue(fetched, bench, Request()), None, config)


def test_backfill_waits_out_a_rate_limit_and_resumes_where_it_stopped(github, widget, engine):
    github.page_size, settings = 2, settings_for(github)
    for number in range(1, 8):
        widget.open(*NO_INPUT, state="closed" if number % 2 else "open", pull_request=number == 4)

    def trouble(count):
        github.fail(
            "/issues$", *([429] if count == 2 else [500]), times=1 if count == 2 else 4, headers={"Retry-After": "0"}
        )

    with pytest.raises(TriageError, match="500"):
        backfill_repository(settings, engine, "acme/widget", trouble)
    progress = []
    assert backfill_repository(settings, engine, "acme/widget", progress.append) == 3
    assert progress == [2, 3] and github.writes == []
    assert sorted(entry.number for entry in History(engine).entries(range(20))) == [1, 2, 3, 5, 6, 7]


def test_what_is_removed_from_the_issue_is_erased_from_a_posted_verdict(direct, github, widget, engine, bench):
    issue, settings = widget.open(*solve(name=MARKER), announce=False), settings_for(github)
    fetched, config = fetch_issue(settings, "acme/widget", 1)
    post(settings, engine, triage_issue(fetched, bench, Request()), None, config)
    issue.close("not_planned")
    direct.settle()
    assert holds(issue.from_bot, MARKER)
    issue.edit("Removed.")
    direct.settle()
    assert not holds(issue.from_bot, MARKER) and tables_with(engine, MARKER) == []


def test_a_verdict_is_not_posted_once_a_comment_that_it_read_is_deleted(github, widget, engine, bench):
    issue, settings = widget.open(*NO_INPUT), settings_for(github)
    comment = issue.comment(FAILING[1], by="reporter")
    fetched, config = fetch_issue(settings, "acme/widget", 1)
    triage = triage_issue(fetched, bench, Request())
    issue.delete_comment(comment)
    with pytest.raises(TriageError, match="no longer has a comment"):
        post(settings, engine, triage, None, config)
