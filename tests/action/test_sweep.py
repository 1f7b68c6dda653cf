"""The Action's sweep: what it may spend, where it goes on, and what it makes up for."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.github.state_store import read_memo
from tests.support.nightly_page import nightly_page
from tests.support.reports import FAILING, FIXED, NO_INPUT, SOLVE_ERROR, SOLVE_IR, body

BROKEN, FIXING = ("3.1.0rc20241201", "3.0.0"), ("3.2.0rc20250110", "3.1.0")
RESERVE = 400


def answered(runner, report, copies=0):
    """An issue with its verdict, and copies of both, which are quicker to make."""
    first = runner.repository.open(*report)
    runner.answer()
    issues = [first] + [runner.repository.open(*report, announce=False) for _ in range(copies)]
    for issue in issues[1:]:
        issue.comment(first.reports[0], by=runner.github.login)
        for label in first.labels:
            issue.label(label, by=runner.github.login)
    for issue in issues:
        issue.updated_at = "2025-01-01T00:00:00Z"
    return issues


def sweep_with(runner, spare, *options):
    """The run, and the issues whose comments it read. The repository's CI has made the hour's other calls."""
    allowance = runner.github.allowance()
    allowance.used = allowance.limit - RESERVE - spare
    runner.github.calls.clear()
    ran = runner.run("schedule", {}, *options)
    assert allowance.limit - allowance.used >= RESERVE - 1
    return ran, {int(re.findall(r"\d+", call)[0]) for call in runner.github.called(r"GET .*/\d+/comments")}


@pytest.fixture
def page(runner):
    with nightly_page(dict([BROKEN])) as page:
        runner.settings["TRIAGE_NIGHTLY_INDEX"] = page.url
        yield page


def test_a_sweep_keeps_a_reserve_and_the_next_goes_on_where_it_stopped(runner):
    answered(runner, FAILING, copies=29)
    first, read_first = sweep_with(runner, 155)
    assert first.fault is None and 15 <= len(read_first) < 30
    assert f"{30 - len(read_first)} issues are left for the next run" in first.stdout
    _, read_next = sweep_with(runner, 155)
    assert read_first | read_next == set(range(1, 31))


def test_with_only_the_reserve_left_neither_a_sweep_nor_a_report_reads_an_issue(runner):
    answered(runner, FAILING, copies=20)
    ran, read = sweep_with(runner, 0)
    assert (ran.fault, read) == (None, set()) and "Too few" in ran.stdout
    ran, read = sweep_with(runner, 25, "--report")
    assert ran.fault is None and 0 < len(read) < 21


def test_a_sweep_asks_once_for_each_role(runner, monkeypatch):
    for issue in answered(runner, FAILING, copies=3):
        issue.comment("I will look.")
    monkeypatch.setattr("bot.github_api.repository.FRESH_SECONDS", 0)  # as if each issue took minutes
    assert len(sweep_with(runner, 600)[1]) == 4
    assert len(runner.github.called("/maintainer/permission")) == 1


def test_a_sweep_that_is_cut_short_is_held_by_fewer_changes_and_posts_all_when_released(runner, page):
    issues = answered(runner, FIXED, copies=19)
    page.add(*FIXING)
    ran, read = sweep_with(runner, 180)
    assert 1 < len(read) < 10 and "verdicts changed at once" in ran.fault and runner.github.writes == []
    ran, read_again = sweep_with(runner, 180, "--release")
    assert ran.fault is None and read_again & read
    assert {issue.number for issue in issues if issue.replies} == read_again


def test_a_follow_up_that_there_were_no_calls_for_is_made_by_the_next_sweep(runner, page, monkeypatch):
    [issue] = answered(runner, FIXED)
    page.add(*FIXING)
    runner.settings["TRIAGE_FOLLOW_UPS"] = "true"
    monkeypatch.setattr("bot.action.scheduled.CALLS_TO_BISECT", 300)
    sweep_with(runner, 200)
    assert issue.replies and not runner.github.called("/compare/")
    sweep_with(runner, 600)
    assert runner.github.called("/compare/")


def test_an_issue_is_swept_however_many_newer_ones_there_are(runner, monkeypatch):
    monkeypatch.setattr("bot.action.pending.MAX_LISTED_PAGES", 2)
    answered(runner, FAILING)
    runner.github.page_size = 2
    for _ in range(5):
        runner.repository.open(*NO_INPUT, announce=False)
    assert "1 swept" in runner.run("schedule").stdout


def test_a_sweep_takes_up_an_edit_whose_own_run_was_lost(runner):
    [issue] = answered(runner, NO_INPUT)
    issue.edit(FAILING[1])
    assert runner.run("schedule").fault is None
    assert issue.queue == ["reproduced"]
    writes = runner.github.writes
    runner.run("schedule")
    assert runner.github.writes == writes


def test_a_sweep_does_not_write_over_what_the_issues_own_run_has_just_written(runner, page):
    [issue] = answered(runner, FIXED)
    page.add(*FIXING)
    [comment] = issue.comments
    newer = comment["body"].replace("###", "Corrected meanwhile.\n\n###", 1)
    runner.github.stall("GET .*/1/comments", 0)  # the silent check
    read_to_announce = runner.github.stall("GET .*/1/comments", after_effect=True)

    def own_run():
        read_to_announce.reached.wait(120)
        comment["body"] = newer
        read_to_announce.released.set()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(own_run)
        ran = runner.run("schedule")
    assert ran.fault is None and (issue.reports, issue.replies) == ([newer], [])


def test_a_label_that_was_renamed_in_the_settings_is_taken_off(runner):
    def call_the_queue(name):
        runner.repository.files[".github/iree-triage.toml"] = (
            f"[labels]\nneeds-reproducer = {json.dumps(name)}".encode()
        )

    call_the_queue("old name")
    [issue] = answered(runner, NO_INPUT)
    assert "old name" in issue.labels
    call_the_queue("new name")
    issue.comment("/retest")
    runner.answer()
    assert "new name" in issue.labels and "old name" not in issue.labels


@pytest.mark.parametrize("has_a_remark", [False, True])
def test_a_sweep_posts_no_change_that_its_check_ignored(runner, has_a_remark):
    link = runner.github.attach("model.mlir", SOLVE_IR)
    issue = runner.repository.open(FAILING[0], body(link, SOLVE_ERROR, "3.14.0"))
    runner.answer()
    writes = runner.github.writes
    if has_a_remark:
        issue.comment("Thanks.", by="stranger")
        runner.answer()
    runner.github.attachments.clear()
    assert runner.run("schedule").fault is None
    assert issue.queue == ["reproduced"] and runner.github.writes == writes


def test_a_sweep_runs_only_the_edited_issues_again_and_at_no_quota(runner):
    runner.settings["TRIAGE_USER_QUOTA"] = "1"
    untouched, *edited = answered(runner, NO_INPUT, copies=2)
    untouched.label("bug")
    for issue in edited:
        issue.edit(FAILING[1])
    ran, _ = sweep_with(runner, 600)
    assert ran.fault is None and [issue.queue for issue in edited] == [["reproduced"]] * 2
    assert [login for login, _ in read_memo(edited[0].reports[0]).spent] == ["reporter"]
    assert len(runner.github.called("GET .*/1/comments")) == 1
