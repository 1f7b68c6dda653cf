import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.errors import TriageError
from bot.github.weekly_report import MAX_LISTED, start_of, weekly_report
from bot.model.record import IssueRecord
from bot.service.queue import open_service_database
from bot.settings import Settings
from bot.store.ledgers import Milestone, Milestones
from bot.store.listings import Listings
from bot.store.sweeps import SweepCheck, Sweeps, SweepState
from bot.store.tables import verdicts
from bot.store.verdicts import Verdicts
from tests.support.pages import Pages
from tests.support.postgres import DATABASES, empty_database
from tests.support.reports import FAILING, FEATURE, FIXED, NO_INPUT, RIGHT_COMMAND, WRONG_COMMAND
from tests.support.verdicts import made_up_verdicts

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)
TITLE = "**b** `` ` <a href=x> [a](http://x) @someone #1 | <!-- $x$ www.example.com\u202e"


def ago(days):
    return datetime.now(UTC) - timedelta(days=days)


@pytest.mark.slow
def test_it_tells_what_happened_and_posts_nothing(command, direct, github, widget):
    fixed = widget.open(TITLE, FIXED[1])
    _, waiting, wrong, _ = (widget.open(*report) for report in (FAILING, NO_INPUT, WRONG_COMMAND, FEATURE))
    direct.settle()
    fixed.comment("/bisect")
    fixed.comment("/triage confirm", by="reporter")
    wrong.comment(f"/triage command {RIGHT_COMMAND}")
    direct.settle()
    Verdicts(direct.engine).update(widget.name, waiting.number, status_since=ago(15))
    calls = len(github.calls)

    markdown, values = (
        command("report", "Acme/Widget").stdout,
        json.loads(command("report", widget.name, "--json").stdout),
    )
    assert len(github.calls) == calls
    assert [(one["number"], one["fixed_in"]) for one in values["closable"]] == [(1, "3.1.0")]
    assert [sorted(one["number"] for one in group["latest"]) for group in values["groups"]].count([2, 3]) == 1
    assert [one["number"] for one in values["waiting"]] == [3]
    assert (values["counts"]["corrections"], values["counts"]["judged"], values["total"]) == (1, 4, 5)
    assert "fixed in 3.1.0; confirmed by `reporter`" in markdown and "command by `maintainer`" in markdown

    rendered = MarkdownIt("commonmark").render(markdown)
    assert "**b** `` ` &lt;a href=x&gt; [a](http://x) @someone #1 |" in "".join(
        re.findall("<code>(.*?)</code>", rendered)
    )
    assert not re.search(r"@|#\d|href=.?x|<strong|www\.|\u202e", re.sub("<code>.*?</code>", "", rendered))


@pytest.mark.parametrize("kind", DATABASES)
def test_its_counts_equal_the_dashboards(kind, tmp_path, command):
    with empty_database(kind) as selecting:
        settings = Settings(database_url=selecting.get("DATABASE_URL"))
        engine = open_service_database(settings)
        with engine.begin() as connection:
            connection.execute(verdicts.insert(), made_up_verdicts(400))
            connection.execute(verdicts.insert(), made_up_verdicts(30, "acme/secret", private=True))
        for number, days in ((1, 2), (2, 9)):
            record = IssueRecord(is_regression=True, broken_in="3.9.0", commit="c" * 40, owners=("@org/team",))
            Verdicts(engine).update("acme/many", number, status="reproduced", record=record.to_json())
            Milestones(engine).note("acme/many", number, [(Milestone.REGRESSION, "", ago(days))])
        pages, printed = (
            Pages(settings, engine),
            json.loads(command("report", "acme/many", "--json", **selecting).stdout),
        )
        overview, page = pages.get("/api").json, pages.show("/report")

        assert printed["queues"] == page.json["queues"] == overview["queues"] and printed["total"] == overview["total"]
        assert printed["counts"] == page.json["counts"] == pages.get("/api/report?repository=Acme/many").json["counts"]
        assert printed["counts"]["closable"] == overview["queues"]["fixed"] > 0
        groups, after = [], ""
        while after is not None:
            listed = pages.get(f"/api/groups?after={after}").json
            groups, after = groups + listed["groups"], listed["next"]
        assert [group["issues"] for group in printed["groups"]] == [group["issues"] for group in groups][:MAX_LISTED]
        assert "secret" not in page.html and pages.get("/report?repository=acme/secret").status_code == 404

        assert [one["number"] for one in printed["regressions"]] == [1] and "by commit ccccccc" in page.text
        fortnight = command("report", "acme/many", "--since", "2w", **selecting).stdout
        assert "New regressions (2)" in fortnight and "commit/cccc" in fortnight and "`@org/team`" in fortnight
        engine.dispose()


def test_a_fix_that_a_held_sweep_doubts_is_not_offered_for_closing(engine):
    with engine.begin() as connection:
        connection.execute(
            verdicts.insert(), [row | {"state": "open", "status": "fixed"} for row in made_up_verdicts(4)]
        )
    sweeps = Sweeps(engine)
    sweeps.set_state(sweeps.begin("3.15.0").compiler, SweepState.HELD)
    sweeps.record(SweepCheck("3.15.0", "acme/many", 2, "fixed", "reproduced"))
    report = weekly_report(Listings(engine, with_private=False), "acme/many", limit=2)
    assert ([one["number"] for one in report["closable"]], report["counts"]["closable"]) == ([1, 3], 3)
    assert [(one["number"], one["pending"]["status"]) for one in report["in_doubt"]] == [(2, "reproduced")]


def test_the_action_puts_it_in_the_summary_from_the_comments_alone(runner, command):
    issues = []
    for report in (FIXED, FAILING, NO_INPUT, WRONG_COMMAND):
        issues.append(runner.repository.open(*report))
        runner.answer()
    issues[3].comment("/triage component stream")
    runner.answer()
    runner.history.unlink()
    writes = len(runner.github.writes)
    assert runner.run("schedule", {}, "--report").exit_code == 0 and len(runner.github.writes) == writes
    summary = (runner.folder / "summary").read_text()
    assert "to be confirmed (1)" in summary and "fixed after 3.0.0, by 3.14.0; waits for the reporter" in summary
    assert "component by `maintainer`" in summary and re.search(r"triangular_solve'`: \[[23]\]\S+ \[[23]\]", summary)
    printed = command("report", "acme/widget", "--from-comments", **runner.github.environment()).stdout
    assert printed.strip() in summary


def test_mistakes_name_their_cause(command):
    assert "no verdict on acme/widget" in command("report", "acme/widget").fault
    assert "is no period" in command("report", "acme/widget", "--since", "week").fault
    assert "OWNER/NAME" in command("report", "widget").fault


@pytest.mark.parametrize(("typed", "hours"), [("7d", 168), (" 2 Weeks", 336), ("36H", 36), ("2026-03-09", 36)])
def test_a_period_is_a_length_or_a_day(typed, hours):
    assert NOW - start_of(typed, NOW) == timedelta(hours=hours)


@given(st.text("0123456789-dwh ", max_size=11) | st.text(max_size=8))
def test_any_period_lies_in_the_past_or_is_refused(typed):
    try:
        assert start_of(typed, NOW) < NOW
    except TriageError as error:
        assert "is no period" in str(error)
