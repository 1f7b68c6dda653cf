"""As people act on an issue, its comment, its JSON, its page and the report go on saying the same."""

import json
import re
from datetime import UTC, datetime

import pytest

from bot.github.state_store import without_memo
from bot.github.sweep import sweep, take_in_backlog
from bot.service.queue import open_service_database
from bot.store.sweeps import Sweeps
from bot.store.tables import verdicts
from tests.support.direct import Direct
from tests.support.nightly_page import nightly_page
from tests.support.pages import assert_page_has_the_facts, assert_report_agrees, text_of
from tests.support.reports import FAILING, FIXED, NO_INPUT, solve
from tests.support.verdicts import made_up_verdicts


@pytest.fixture
def engine(engine, settings):
    """With the queue's tables, which the overview reads."""
    open_service_database(settings).dispose()
    return engine


@pytest.fixture
def page_of(pages):
    return lambda issue: pages.show(f"/issues/acme/widget/{issue.number}")


@pytest.fixture
def told_by_all(pages, page_of, direct, command):
    """Checks that all four agree, and returns the status, the queue and who acts."""

    def told_by_all(issue):
        direct.settle()
        shown, comment = page_of(issue), without_memo(issue.reports[0])
        printed = json.loads(
            command("run", f"acme/widget#{issue.number}", "--json", **direct.github.environment()).stdout
        )
        for key in ("status", "queue", "next_step", "confirmed_by"):
            assert shown.json[key] == printed[key], key
        assert f"**Next:** {printed['next_step']['text']}\n" in comment
        assert (issue.queue, shown.details["comment"].strip()) == ([printed["queue"]], comment)
        assert_page_has_the_facts(shown, comment)
        assert_report_agrees(pages, shown)
        return printed["status"], printed["queue"], printed["next_step"]["who"]

    return told_by_all


@pytest.mark.slow
def test_all_agree_after_a_confirmation_a_relabel_and_a_close(widget, told_by_all, pages, page_of):
    issue = widget.open(*FIXED)
    assert told_by_all(issue) == ("reproducer-fixed", "reproducer-fixed", "reporter")
    issue.comment("/triage confirm", by="reporter")
    assert told_by_all(issue) == ("fixed", "fixed", "maintainer")
    replies = len(issue.replies)

    issue.label("triage: reproduced")
    assert told_by_all(issue) == ("fixed", "reproduced", "maintainer")
    assert "reproduced by its label; measured: fixed" in page_of(issue).text
    assert "can be closed" not in page_of(issue).text and pages.show("/report").json["closable"] == []
    totals = [
        pages.show(f"/issues?{chosen}").json["total"] for chosen in ("queue=fixed", "queue=reproduced", "status=fixed")
    ]
    assert totals == [0, 1, 1]

    issue.unlabel("triage: reproduced")
    assert told_by_all(issue) == ("fixed", "fixed", "maintainer") and len(issue.replies) == replies
    issue.close()
    assert told_by_all(issue) == ("fixed", "fixed", None)


def test_a_maintainers_queue_and_a_stop_are_shown(direct, widget, pages, page_of):
    issue = widget.open(*FAILING)
    direct.settle()
    issue.label("triage: needs-reproducer")
    direct.settle()
    shown = page_of(issue).json
    assert (shown["status"], shown["queue"], shown["next_step"]["who"]) == (
        "reproduced",
        "needs-reproducer",
        "reporter",
    )
    assert shown["next_step"]["text"] in issue.reports[0]
    assert [name for name, count in pages.show("/").json["queues"].items() if count] == ["needs-reproducer"]

    issue.comment("/triage stop")
    issue.unlabel("triage: needs-reproducer")
    direct.settle()
    assert "A maintainer stopped the bot" in page_of(issue).text and "do not act" in page_of(issue).text
    assert "bot stopped" in pages.show("/issues?queue=reproduced").text


def test_a_saved_issue_is_in_the_queue_that_its_label_names(command, tmp_path):
    saved = tmp_path / "issue.json"
    saved.write_text(
        json.dumps({"title": FAILING[0], "body": FAILING[1], "labels": [{"name": "Triage: Inconclusive"}]})
    )
    printed = json.loads(command("run", saved, "--json").stdout)
    assert (printed["status"], printed["queue"]) == ("reproduced", "inconclusive")


def test_a_duplicate_has_the_comments_step_and_then_none(direct, widget, page_of):
    first, second = widget.open(*FAILING), widget.open(*solve(name="other"))
    direct.settle()
    assert "Close this as a duplicate" in page_of(second).text and "hand it to" not in page_of(second).text
    second.close("duplicate")
    first.close("completed")
    direct.settle()
    assert page_of(second).json["next_step"]["who"] is None and "reopen" not in page_of(second).text
    assert "closed as completed, but failed when last run" in page_of(first).text


def test_the_report_lists_what_nobody_has_taken(direct, widget, pages):
    taken, free = widget.open(*FAILING), widget.open(*solve(name="other"))
    direct.settle()
    taken.assign("developer")
    direct.settle()
    assert [issue["number"] for issue in pages.show("/report").json["unassigned"]] == [free.number]


def test_a_sweep_whose_jobs_all_fail_claims_nothing(direct, engine, pages):
    rows = made_up_verdicts(35) + made_up_verdicts(4, "acme/secret", private=True)
    with engine.begin() as connection:
        connection.execute(verdicts.insert(), [row | {"state": "open"} for row in rows])
    sweep(direct.bot, "3.14.0", run=lambda tasks: None)
    for text in (pages.show("/nightly").text, pages.show("/").text):
        assert "0 of 35 retested" in text and "says nothing of 35 issues" in text
        assert "Nothing" not in text and "No verdict changed" not in text


def test_a_sweep_on_an_older_release_leaves_the_last_nightly(engine, pages):
    for build in ("3.15.0rc20261224", "3.13.0"):
        Sweeps(engine).begin(build)
    assert pages.show("/nightly").json["sweep"]["compiler"] == "3.15.0rc20261224"


@pytest.mark.slow
def test_a_sweep_that_only_confirms_leaves_the_comment_as_posted(github, engine, widget, page_of, pages):
    issue = widget.open(*solve("3.0.0"))
    with nightly_page({"3.1.0rc20241201": "3.0.0"}) as nightlies:
        direct = Direct(github, engine, triage_nightly_index=nightlies.url)
        direct.settle()
        nightlies.add("3.2.0rc20250110", "3.1.0")
        sweep(direct.bot, "3.2.0rc20250110", direct.run)
    shown, posted = page_of(issue), without_memo(issue.reports[0])
    assert shown.details["comment"].strip() == posted and f"### {shown.details['heading']}\n" in posted
    assert shown.strip["3.2.0rc20250110"] == "fails" and "1 of 1 retested" in pages.show("/nightly").text


@pytest.mark.slow
def test_the_page_says_that_a_release_stood_in_for_the_nightly(github, engine, widget, page_of):
    issue = widget.open(*FAILING)
    with nightly_page({}) as nightlies:
        Direct(github, engine, triage_nightly_index=f"{nightlies.url}/gone").settle()
    [said] = [fact for fact in page_of(issue).texts(r'<p class="said">(.*?)</p>') if fact.startswith("Build:")]
    assert "3.14.0" in said and "nightly" in said


@pytest.mark.slow
def test_a_surveyed_backlog_is_not_asked_yet_and_a_posted_one_is_bisected(github, engine, widget, pages, few_releases):
    for report in (FIXED, NO_INPUT):
        widget.open(*report, announce=False)
    direct = Direct(github, engine, triage_follow_ups=True)
    take_in_backlog(direct.bot, widget.name, "3.14.0", direct.run, post=False)
    overview = pages.show("/").text
    assert "Not asked yet" in overview and "For the reporter" not in overview
    assert "has not been asked yet" in pages.show("/report").text

    take_in_backlog(direct.bot, widget.name, "3.14.0", direct.run, post=True)
    overview = pages.show("/").text
    assert "For the reporter" in overview and "asked yet" not in overview and "fixed in 3.1.0" in overview


def test_the_reports_links_lead_to_the_issues_that_it_counted(engine, pages):
    usual = {"state": "open", "status": "needs-reproducer"}
    rows = [row | usual | {"fingerprint": f"v2 error: {row['number'] % 32}"} for row in made_up_verdicts(64)]
    for row in rows[32:]:
        row["triaged_at"] = datetime.now(UTC)  # these have not waited long
    with engine.begin() as connection:
        connection.execute(verdicts.insert(), rows + [row | {"repository": "acme/other"} for row in rows])
    report = pages.show("/report?repository=acme/many")
    links = re.findall(r'<a[^>]* href="(/[^"]+)">(.*?)</a>', report.html.partition("<main")[2].partition("</main")[0])
    groups, waiting = (pages.show(text_of(link)).json for link, text in links if text == "And 7 more")
    assert [issue["number"] for issue in report.json["waiting"] + waiting["issues"]] == list(range(1, 33))
    assert len({group["fingerprint"] for group in report.json["groups"] + groups["groups"]}) == groups["total"] == 32
    one_group = pages.show(next(text_of(link) for link, _ in links if "fingerprint" in link)).json
    listed = [*waiting["issues"], *groups["groups"][0]["latest"], *one_group["issues"]]
    assert {issue["repository"] for issue in listed} == {"acme/many"} and one_group["total"] == 2
