"""What a release stored opens whole, and is carried on. write_data.py made the files beside this."""

import json
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import func, select

from bot.github.state_store import DatabaseStore, read_memo
from bot.github.sweep import sweep
from bot.github.thread import Thread
from bot.model.record import FORMAT
from bot.service.queue import open_service_database
from bot.service.web import create_app
from bot.store.listings import Listings
from bot.store.sweeps import Sweeps, SweepState
from bot.store.tables import metadata
from bot.store.verdicts import Verdicts
from tests.support.direct import Direct, settings_for
from tests.support.github_state import stamp
from tests.support.postgres import DATABASES, empty_database
from tests.support.reports import FAILING
from tests.support.service import service_for

FIRST, SECOND = (Path(__file__).with_name(commit) for commit in ("9ed8295", "a901651"))


@pytest.fixture(params=[FIRST, SECOND], ids=lambda folder: folder.name)
def release(request):
    return request.param


def restore_issues(repository, saved):
    return [repository.open(**issue, announce=False) for issue in json.loads(saved.read_text())]


@pytest.fixture(params=DATABASES)
def kind(request):
    return request.param


@pytest.fixture
def database(release, kind, tmp_path):
    with empty_database(kind) as selecting:
        dump = (release / f"{kind}.sql").read_text()
        if kind == "sqlite":
            (tmp_path / "data").mkdir(exist_ok=True)
            with closing(sqlite3.connect(tmp_path / "data" / "triage.sqlite")) as connection:
                connection.executescript(dump + "PRAGMA journal_mode=WAL;")
        else:
            with psycopg.connect(selecting["DATABASE_URL"]) as connection:
                connection.execute(dump)
        yield selecting


@pytest.fixture
def issues(release, kind, widget):
    return restore_issues(widget, release / f"{kind}-issues.json")


@pytest.fixture
def direct(github, database):
    url = database.get("DATABASE_URL")
    engine = open_service_database(settings_for(github, database_url=url))
    yield Direct(github, engine, database_url=url)
    engine.dispose()


def test_every_row_and_state_opens(release, kind, direct, issues):
    dump = (release / f"{kind}.sql").read_text()
    with direct.engine.connect() as connection:
        for name in ("verdicts", "verdict_details", "history", "results", "sweeps", "sweep_checks", "spending"):
            written = len(re.findall(rf'(?m)^INSERT INTO (?:public\.{name}|"{name}") ', dump))
            assert connection.scalar(select(func.count()).select_from(metadata.tables[name])) == written > 0

    threads = [Thread(issue.json(), issue.comments, direct.github.login) for issue in issues[:6]]
    states = [DatabaseStore(direct.engine, "acme/widget", n).load(thread)[1] for n, thread in enumerate(threads, 1)]
    third = "fixed" if release == FIRST else "needs-reproducer"
    assert [state.record.status for state in states] == [
        "reproduced",
        "fixed",
        third,
        "fixed",
        "needs-reproducer",
        "fixed",
    ]
    assert states[0].findings.reduction.operations_after < states[0].findings.reduction.operations_before
    assert states[1].findings.bisection.first_good == "3.1.0"
    assert (states[5].wanted, bool(threads[4].stopped_by)) == (("bisect",), True)
    assert "3.0.0" in (states[3].spec, *(experiment.build for experiment in states[3].experiments))
    assert [read_memo(issue.reports[0]).findings for issue in issues[:2]] == [state.findings for state in states[:2]]

    site = create_app(direct.bot.settings, direct.engine).test_client()
    assert {site.get(f"/issues/acme/widget/{number}").status_code for number in range(1, 7)} == {200}
    assert site.get("/issues/acme/widget/1/bundle.tar.gz").status_code == 200


@pytest.mark.slow
def test_queued_tasks_are_done_and_findings_are_kept(github, database, direct, issues, tmp_path):
    reduced, (waits_for_bisection, new) = issues[0], issues[5:7]
    with service_for(github, tmp_path, **database) as service:
        service.start("serve")
        service.wait_for_web()
        service.wait_until_idle()
        assert not service.logged("job postponed")
    assert new.queue == ["reproduced"] and "1](" in new.reports[0], "the old issue 1 is related"
    groups = Listings(direct.engine, with_private=True).groups(10)
    assert [group["fingerprint"][:3] for group in groups] == ["v2 "] * 2 and groups[1]["issues"] == 3
    assert "### The reproducer is fixed in 3.1.0" in waits_for_bisection.reports[0]
    assert len(reduced.replies) == 2 and len(reduced.reports) == 1 and "Reduced from" in reduced.reports[0]


@pytest.mark.slow_for("a901651-*")
def test_the_next_sweep_turns_an_open_fixed_into_reproducer_fixed_with_no_notice(direct, issues):
    _, bisected, _, retested, *_ = issues
    replies = bisected.replies, retested.replies
    swept = sweep(direct.bot, "3.14.0", direct.run)
    assert not {2, 4, 6} & {change.number for change in swept.changes}
    assert (bisected.replies, retested.replies) == replies
    assert bisected.queue == retested.queue == ["reproducer-fixed"] == [direct.verdict(bisected).status]
    assert "### The reproducer is fixed in 3.1.0" in bisected.reports[0] and "can be closed" not in bisected.reports[0]

    calls = len(direct.github.calls)
    sweep(direct.bot, "3.14.0", direct.run)
    assert not [call for call in direct.github.calls[calls:] if re.search(r"issues/[2-4]\b|^(?!GET)", call)]


@pytest.mark.slow
@pytest.mark.parametrize("release", [SECOND], ids=["a901651"])
def test_that_holds_no_sweep_and_a_closed_fixed_stays(direct, issues):
    closed, disputed, corrected = issues[7:]
    disputed.delete()  # its verdict rested on a remark, and does change
    bot = replace(direct.bot, settings=direct.bot.settings.model_copy(update={"triage_sweep_flips": 0}))
    closed.closed_at = stamp()
    Verdicts(direct.engine).update("acme/widget", closed.number, closed_as_fixed_at=datetime.now(UTC))
    assert not sweep(bot, "3.14.0", direct.run).held
    assert [issue.queue for issue in (issues[1], closed, corrected)] == [
        ["reproducer-fixed"],
        ["fixed"],
        ["reproduced"],
    ]
    assert "### Confirmed as fixed" in closed.reports[0]
    assert [correction.aspect for correction in read_memo(corrected.reports[0]).corrections] == [
        "command",
        "version",
    ]


def test_so_does_its_next_triage(direct, issues):
    replies = issues[1].replies
    issues[1].comment("Me too.", by="stranger")
    direct.settle()
    assert (issues[1].queue, issues[1].replies) == (["reproducer-fixed"], replies)


@pytest.mark.parametrize("release", [FIRST], ids=["9ed8295"])
def test_the_next_sweep_takes_back_a_fixed_that_older_rules_gave(direct, issues):
    swept, unearned = sweep(direct.bot, "3.14.0", direct.run), issues[2]
    assert [(change.number, change.after) for change in swept.changes] == [(3, "needs-reproducer")]
    assert unearned.queue == ["needs-reproducer"] and "### Only part of this" in unearned.reports[0]
    assert "The verdict was `fixed` before" in unearned.replies[0]


@pytest.mark.parametrize("release", [FIRST], ids=["9ed8295"])
def test_judging_again_is_held_like_any_sweep_even_after_a_finished_one(direct, issues):
    bot = replace(direct.bot, settings=direct.bot.settings.model_copy(update={"triage_sweep_flips": 0}))
    Sweeps(direct.engine).begin("3.14.0")
    Sweeps(direct.engine).set_state("3.14.0", SweepState.DONE)
    assert sweep(bot, "3.14.0", direct.run).held and issues[2].queue == ["fixed"]


def test_each_row_becomes_a_record_that_agrees_with_its_comment(direct, issues):
    verdicts, listed = Verdicts(direct.engine), 0
    for issue in issues[:6]:
        row, from_comment = direct.verdict(issue), read_memo(issue.reports[0], issue.labels).record
        assert row.record.format == from_comment.format == FORMAT
        assert (row.record.status, row.record.compiler) == (from_comment.status, from_comment.compiler)
        assert row.record.fixed_in == from_comment.fixed_in
        _, state = direct.bot.store_for(row.repository, row.number).load(
            Thread(issue.json(), issue.comments, direct.github.login)
        )
        links = re.findall(r"redirect.github.com/acme/widget/issues/(\d+)", issue.reports[0])
        assert [str(other.number) for other in state.record.related] == links
        assert f"### {verdicts.writeup(row.repository, row.number).heading}\n" in issue.reports[0]
        assert not {"baseline", "row"} & row.memory.keys()
        listed += len(row.record.related)
    assert listed


def test_a_deleted_issue_leaves_the_old_comments_that_list_it(direct, issues):
    link, lister = "/acme/widget/issues/2)", issues[3]
    assert link in lister.reports[0]
    issues[1].delete()
    direct.settle()
    assert link not in lister.reports[0] and "/acme/widget/issues/" in lister.reports[0]
    assert 2 not in [other.number for other in direct.verdict(lister).record.related]


def test_a_stop_still_holds(direct, issues):
    issues[4].edit(FAILING[1])
    assert direct.settle() == []


def test_the_action_carries_on_from_its_old_comment(release, runner):
    [issue] = restore_issues(runner.repository, release / "action-issues.json")
    state = read_memo(issue.reports[0])
    assert [login for login, _ in state.spent] == ["reporter"] and state.findings.bisection.first_good == "3.1.0"
    assert set(state.labels_ever_set) == set(issue.labels) != set()

    issue.comment("/retest")
    runner.answer()
    assert len(issue.reports) == 1 and "### The reproducer is fixed in 3.1.0" in issue.reports[0]
    assert issue.queue == ["reproducer-fixed"]
    issue.edit(FAILING[1])
    runner.answer()
    assert issue.labels == ["triage: reproduced", "integrations/stablehlo"]
