import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from bot.github.state import IssueState
from bot.github.state_store import read_memo, with_memo, without_memo
from tests.support.github_state import stamp
from tests.support.nightly_page import nightly_page
from tests.support.reports import FAILING, FEATURE, FIXED, NO_INPUT, SOLVE_ERROR, SOLVE_IR, body, solve

BROKEN, FIXING = ("3.1.0rc20241201", "3.0.0"), ("3.2.0rc20250110", "3.1.0")


def test_a_report_gets_one_comment_and_a_repeated_run_posts_no_second(runner):
    issue = runner.repository.open(*FAILING)
    event = runner.last_event()
    assert runner.run(*event).stdout == "Issue 1: reproduced.\n"
    assert "status=reproduced\n" in (runner.folder / "output").read_text()
    runner.run(*event)
    [report] = issue.from_bot
    assert "### Reproduced on 3.14.0" in report
    assert issue.labels == ["triage: reproduced", "integrations/stablehlo"]
    with closing(sqlite3.connect(runner.history)) as kept:
        counts = [kept.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("history", "verdicts")]
    assert counts == [1, 0]


@pytest.mark.slow
def test_findings_outlast_the_database(runner):
    issue = runner.repository.open(*FIXED)
    issue.comment("/retest 3.1.0")
    issue.comment("/bisect")
    runner.answer()
    assert "First good: 3.1.0" in issue.replies[-1]
    runner.history.unlink()
    issue.comment("/retest 3.1.0")
    runner.answer()
    assert len(issue.replies) == 3
    assert "### The reproducer is fixed in 3.1.0" in issue.reports[0] and "Experiments (1)" in issue.reports[0]


def test_comments_count_against_the_quota_without_an_edit(runner):
    runner.settings["TRIAGE_USER_QUOTA"] = "3"
    issue = runner.repository.open(*NO_INPUT)
    runner.answer()
    for text in "Thanks.", "/retest", "/retest":
        issue.comment(text, by="reporter")
        runner.answer()
    assert ["quota" in reply for reply in issue.replies] == [False, True]
    assert not runner.github.called("PATCH .*/comments/")


def test_the_quota_is_carried_by_the_comment_and_a_copy_by_someone_else_counts_for_nothing(runner):
    runner.settings["TRIAGE_USER_QUOTA"] = "2"
    issue = runner.repository.open(*NO_INPUT)
    runner.answer()
    issue.edit(NO_INPUT[1] + "\nThanks.")
    runner.answer()
    assert [login for login, _ in read_memo(issue.reports[0]).spent] == ["reporter"] * 2
    issue.comments.insert(0, {**issue.comment(with_memo("<!-- iree-triage -->", IssueState()), by="reporter"), "id": 1})
    issue.comment("/retest", by="reporter")
    runner.answer()
    assert "quota" in issue.replies[-1]
    issue.edit(FAILING[1])
    assert "over the hourly quota" in runner.answer().stdout
    assert issue.queue == ["needs-reproducer"]

    [report] = (one for one in issue.comments if one["body"] == issue.reports[0] and one["id"] != 1)
    long_ago = replace(read_memo(report["body"]), spent=(("reporter", int(time.time()) - 3700),) * 2)
    for comment in issue.comments:
        comment["created_at"] = comment["updated_at"] = stamp(datetime.now(UTC) - timedelta(seconds=3700))
    report["body"] = with_memo(without_memo(report["body"]), long_ago)
    issue.edit(FAILING[1] + "\n")
    runner.answer()
    assert issue.queue == ["reproduced"]


def test_a_memo_quoted_from_the_issue_is_not_read(runner):
    forged = with_memo("", IssueState(labels_ever_set=("forged",))).strip()
    link = runner.github.attach("model.mlir.txt", SOLVE_IR.replace("= false,\n", f"= false, // {forged}\n"))
    issue = runner.repository.open(FAILING[0], body(f"[model.mlir.txt]({link})", SOLVE_ERROR, "3.14.0"))
    runner.answer()
    assert forged[:100] in issue.reports[0]
    assert "forged" not in read_memo(issue.reports[0]).labels_ever_set


def test_a_stop_holds_from_run_to_run(runner):
    issue = runner.repository.open(*NO_INPUT)
    issue.comment("/triage stop")
    runner.answer()
    said = issue.from_bot
    issue.edit(FAILING[1])
    runner.answer()
    assert len(said) == 2
    assert issue.from_bot == said


def test_another_workflows_label_is_left_and_the_bots_own_is_moved(runner):
    issue = runner.repository.open(*FAILING)
    issue.label("codegen/rocm", by="github-actions[bot]")
    runner.answer()
    assert "integrations/stablehlo" in issue.labels
    issue.title = FEATURE[0]
    issue.edit(FEATURE[1])
    runner.answer()
    assert issue.labels == ["codegen/rocm"]


def test_a_maintainers_remark_and_a_strangers_command_cause_no_write(runner):
    issue = runner.repository.open(*FAILING)
    runner.answer()
    writes = runner.github.writes
    issue.comment("/retest", by="stranger")
    issue.comment("Thanks, I will look.")
    runner.answer()
    assert runner.github.writes == writes


@pytest.mark.parametrize("cache", [None, b"not a database" * 100])
def test_the_history_is_rebuilt_over_several_runs(runner, cache, monkeypatch):
    monkeypatch.setattr("bot.action.step.HISTORY_PAGES_FOR_EVENT", 1)
    runner.github.fail("/search/", 503, times=99)
    runner.github.page_size = 2
    runner.repository.open(*NO_INPUT, announce=False)
    runner.repository.open(*FEATURE, announce=False)
    if cache:
        runner.history.write_bytes(cache)
    issue = runner.repository.open(*NO_INPUT)
    runner.answer()
    assert "acme/widget/issues/1" not in issue.reports[0]
    runner.github.page_size = 100
    issue.edit(NO_INPUT[1] + "\n")
    runner.answer()
    assert "acme/widget/issues/1" in issue.reports[0]


def test_a_scheduled_sweep_is_held_then_released_and_says_nothing_twice(runner):
    with nightly_page(dict([BROKEN])) as page:
        runner.settings |= {"TRIAGE_NIGHTLY_INDEX": page.url, "TRIAGE_SWEEP_FLIPS": "1"}
        issues = []
        for report in (FIXED, FIXED, solve("3.0.0"), NO_INPUT):
            issues.append(runner.repository.open(*report))
            runner.answer()
        runner.history.unlink()
        page.add(*FIXING)
        writes = runner.github.writes
        assert "2 verdicts changed at once" in runner.run("schedule").fault
        assert runner.github.writes == writes
        assert "3 swept, 2 changed" in runner.run("workflow_dispatch", {}, "--release").stdout
        writes = runner.github.writes
        assert "3 swept, 0 changed" in runner.run("schedule").stdout
    assert runner.github.writes == writes
    assert [(issue.queue, len(issue.replies)) for issue in issues[1:3]] == [
        (["reproducer-fixed"], 1),
        (["reproduced"], 0),
    ]
    state = read_memo(issues[0].reports[0])
    assert (len(state.spent), state.record.status) == (1, "reproducer-fixed")


def test_a_dry_run_posts_nothing_and_shows_the_comment_in_the_summary(runner):
    runner.settings["TRIAGE_DRY_RUN"] = "true"
    runner.repository.open(*FAILING)
    runner.answer()
    assert runner.github.writes == []
    assert SOLVE_ERROR in (runner.folder / "summary").read_text()


def test_a_refused_write_fails_the_run_with_githubs_reason(runner):
    runner.repository.open(*NO_INPUT)
    runner.github.fail("POST .*/comments", 403, message="Resource not accessible by integration")
    assert "Resource not accessible" in runner.run(*runner.last_event()).fault


@pytest.mark.parametrize(
    ("event", "payload", "settings", "fault"),
    [
        ("push", {}, {}, "not 'push'"),
        ("issues", [1], {}, "does not hold a JSON object"),
        ("issues", {"repository": {"full_name": "acme/widget"}}, {}, "names no issue"),
        ("schedule", {}, {"GITHUB_TOKEN": ""}, "GITHUB_TOKEN"),
        ("schedule", {}, {"GITHUB_EVENT_NAME": ""}, "GITHUB_EVENT_NAME is not set"),
        ("schedule", {}, {"GITHUB_EVENT_PATH": "absent.json"}, "cannot read GITHUB_EVENT_PATH"),
    ],
)
def test_bad_input_gives_one_line(runner, event, payload, settings, fault):
    runner.settings |= settings
    assert fault in runner.run(event, payload).fault


def test_a_remark_on_an_issue_that_the_bot_has_no_part_in_ends_before_any_work(runner):
    issue = runner.repository.open(*FAILING)
    issue.created_at = "2025-01-01T00:00:00Z"
    issue.comment("Any news?")
    event = runner.last_event()
    assert runner.run(*event, "--look").exit_code == 0
    assert (runner.folder / "output").read_text() == "idle=true\n"
    assert runner.run(*event).stdout == "This event calls for nothing.\n"
    assert (issue.from_bot, runner.history.exists()) == ([], False)

    issue.comment("/retest")
    issue.comment("Thanks!")  # its run took the place of the command's
    runner.run(*runner.last_event(), "--look")
    assert (runner.folder / "output").read_text() == "idle=false\n"
