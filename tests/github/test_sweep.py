from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner
from sqlalchemy import select

from bot.cli import operating as cli
from bot.errors import TriageError
from bot.github.sweep import sweep, sweep_target
from bot.store.caches import Downloads, ResultCache, StoredResult
from bot.store.database import open_database
from bot.store.tables import results
from tests.support.direct import Direct, settings_for
from tests.support.nightly_page import nightly_page
from tests.support.reports import FEATURE, FIXED, NO_INPUT, PADDING_ERROR, PADDING_IR, body, solve
from tests.support.service import BRISK

# Real releases under nightly names. The second fixes the padding bug, and the third brings it back.
BROKEN, FIXING, REVERTED = ("3.1.0rc20241201", "3.0.0"), ("3.2.0rc20250110", "3.1.0"), ("3.2.0rc20250120", "3.0.0")


@pytest.fixture
def page():
    with nightly_page(dict([BROKEN])) as page:
        yield page


@pytest.fixture
def direct(github, engine, page):
    return Direct(github, engine, triage_nightly_index=page.url)


def swept(direct, **how):
    """The sweep's result, and the writes that it took."""
    before = len(direct.github.writes)
    result = sweep(direct.bot, sweep_target(direct.bot), direct.run, **how)
    direct.settle()
    return result, direct.github.writes[before:]


@pytest.fixture
def command(github, page, monkeypatch):
    for name, value in (BRISK | github.environment() | {"TRIAGE_NIGHTLY_INDEX": page.url}).items():
        monkeypatch.setenv(name, value)
    return lambda *arguments: CliRunner().invoke(cli.sweep, arguments, catch_exceptions=False).stdout


def test_a_fix_gives_one_notice_and_one_label_change_and_a_second_sweep_writes_nothing(direct, github, widget, page):
    link = github.attach("model.mlir.txt", PADDING_IR)
    fixed = widget.open(FIXED[0], body(f"[model.mlir.txt]({link})", PADDING_ERROR, "3.0.0"))
    others = [widget.open(*report) for report in (solve("3.0.0"), solve("3.0.0", "other"), NO_INPUT, FEATURE)]
    direct.settle()
    untouched = [(issue.from_bot, list(issue.labels)) for issue in others]
    github.attachments.clear()  # links die
    events = len(fixed.events)

    page.add(*FIXING)
    result, _ = swept(direct)
    assert (result.issues, [change.number for change in result.changes]) == (3, [fixed.number])
    [notice] = fixed.replies
    assert FIXING[0] in notice and FIXING[0] in fixed.reports[0]
    assert [(event["event"], event["label"]["name"]) for event in fixed.events[events:]] == [
        ("unlabeled", "triage: reproduced"),
        ("labeled", "triage: reproducer-fixed"),
    ]
    assert [(issue.from_bot, issue.labels) for issue in others] == untouched
    verdict = direct.verdict(fixed)
    assert (verdict.previous_status, verdict.status, verdict.changed_by) == (
        "reproduced",
        "reproducer-fixed",
        FIXING[0],
    )
    assert swept(direct)[1] == []


@pytest.mark.slow
def test_a_bug_that_returns_after_closing_is_announced(direct, widget, page):
    recent, old, dismissed, stopped = (widget.open(*FIXED) for _ in range(4))
    direct.settle()
    recent.close()
    old.close(at=datetime.now(UTC) - timedelta(days=91))
    dismissed.close("not_planned")
    stopped.comment("/triage stop")
    direct.settle()

    page.add(*FIXING)
    swept(direct)
    assert recent.queue == ["fixed"] and not recent.replies
    page.add(*REVERTED)
    swept(direct)
    assert "fails again" in recent.replies[0] and (recent.queue, recent.state) == (["reproduced"], "closed")
    assert all(BROKEN[0] in issue.reports[0] for issue in (old, dismissed, stopped))


def test_many_changes_at_once_are_held_until_released(direct, github, widget, page, command, monkeypatch):
    monkeypatch.setenv("TRIAGE_SWEEP_FLIPS", "1")
    issues = [widget.open(*FIXED) for _ in range(2)]
    direct.settle()
    page.add(*FIXING)
    before = github.writes
    assert "Held" in command() and "Held" in command()
    assert github.writes == before and direct.verdict(issues[0]).status == "reproduced"
    assert "2 changed" in command("--release")
    assert [(issue.queue, len(issue.replies)) for issue in issues] == [(["reproducer-fixed"], 1)] * 2


def test_a_change_that_a_second_run_does_not_confirm_is_no_change(direct, widget, page, engine):
    issue = widget.open(*solve("3.0.0"))
    direct.settle()
    page.add(*FIXING)
    with engine.connect() as connection:
        earlier = set(connection.scalars(select(results.c.key)))
    issue.comment(f"/retest {FIXING[0]}")
    direct.settle()
    # As if the compiler had passed by luck in its first run on the new nightly.
    with engine.connect() as connection:
        for key in set(connection.scalars(select(results.c.key))) - earlier:
            ResultCache(engine).put(key, StoredResult(0, 0.1, ""))
    result, writes = swept(direct)
    assert (result.changes, writes) == ([], [])
    with engine.connect() as connection:
        assert len(set(connection.scalars(select(results.c.key))) - earlier) >= 2, "no second run was made"


def test_a_retest_on_an_old_release_is_not_mistaken_for_a_change(direct, widget, page):
    page.add(*FIXING)
    issue = widget.open(*FIXED)
    issue.comment("/retest 3.0.0")
    direct.settle()
    page.add("3.15.0rc20261224", "3.14.0")
    assert issue.queue == ["reproducer-fixed"] and swept(direct)[1] == []


@pytest.mark.slow
def test_an_older_compiler_or_a_lost_input_changes_nothing(direct, github, widget, page, engine):
    page.add(*FIXING)
    widget.open(
        FIXED[0], body(f"[model.mlir.txt]({github.attach('model.mlir.txt', PADDING_IR)})", PADDING_ERROR, "3.0.0")
    )
    direct.settle()
    assert sweep(direct.bot, "3.0.0", direct.run).changes == []

    github.attachments.clear()
    Downloads(engine).prune(0)
    page.add(*REVERTED)
    assert swept(direct)[1] == []


def test_no_sweep_while_the_nightly_page_is_down(direct, page):
    direct.restart(triage_nightly_index=page.origin + "/missing")
    with pytest.raises(TriageError, match="no nightly to sweep with"):
        sweep_target(direct.bot)


def test_a_sweep_with_no_database_compares_with_the_comment(direct, github, widget, page, tmp_path):
    issue = widget.open(*FIXED)
    direct.settle()
    page.add(*FIXING)
    for folder, changes in ("first", 1), ("second", 0):
        engine = open_database(settings_for(github, triage_data_dir=tmp_path / folder))
        forgetful = Direct(github, engine, triage_nightly_index=page.url)
        assert len(swept(forgetful, issues=[("acme/widget", 1)])[0].changes) == changes
    assert issue.queue == ["reproducer-fixed"] and len(issue.replies) == 1


def test_a_backlog_is_a_dry_run_until_posted(direct, github, widget, page, command):
    page.add(*FIXING)
    fixed = widget.open("[bold]Sizes\x1b[0m", FIXED[1], announce=False)
    failing = widget.open(*solve("3.0.0"), announce=False)
    widget.open(*FIXED, announce=False, pull_request=True)
    table = command("--backlog", "acme/widget").partition("Reproducer fixed")[2]
    assert "acme/widget#1" in table and "[bold]Sizes" in table and "\x1b" not in table and "#2" not in table
    assert "0 swept" in command() and github.writes == []

    command("--backlog", "acme/widget", "--post")
    assert (fixed.queue, failing.queue) == (["reproducer-fixed"], ["reproduced"])


def test_a_backlog_posts_what_a_dry_run_withheld(github, widget, command, monkeypatch):
    issue = widget.open(*solve("3.0.0"), announce=False)
    monkeypatch.setenv("TRIAGE_DRY_RUN", "true")
    assert "as TRIAGE_DRY_RUN is set" in command("--backlog", "acme/widget", "--post") and github.writes == []

    monkeypatch.delenv("TRIAGE_DRY_RUN")
    command("--backlog", "acme/widget")
    assert github.writes == []
    command("--backlog", "acme/widget", "--post")
    assert (issue.queue, len(issue.reports)) == (["reproduced"], 1)

    writes = len(github.writes)
    command("--backlog", "acme/widget", "--post")
    assert len(github.writes) == writes


def test_a_backlog_credits_no_build_with_the_verdict_of_another(widget, command):
    widget.open(*FIXED, announce=False)
    command("--backlog", "acme/widget", "--compiler", "3.1.0", "--post")

    lines = command("--backlog", "acme/widget", "--compiler", "3.0.0").splitlines()

    assert lines[:2] == ["3.0.0: no issues", "Answered before on another build, and not run again: 1 reproducer-fixed"]


def test_findings_outlast_a_change_of_verdict(direct, widget, page, few_releases):
    issue = widget.open(*FIXED)
    issue.comment("/reduce")
    direct.settle()
    page.add(*FIXING)
    swept(direct)
    assert issue.queue == ["reproducer-fixed"] and "Reduced from" in issue.reports[0]
