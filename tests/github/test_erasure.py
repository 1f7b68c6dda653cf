"""What erasure must keep, and when it deletes. tests/service/test_erasure.py looks for what it must not keep."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import delete, func, select, update

from bot.github.state import IssueState
from bot.github.state_store import read_memo, with_memo, without_memo
from bot.github.task_runner import perform
from bot.github.thread import Thread
from bot.github.visit import Visit
from bot.report.excerpts import packed, unpacked, word_marks
from bot.store.tables import downloads, excerpts, results
from bot.store.verdicts import Verdicts
from tests.support.reports import FAILING, FIXED, NO_INPUT, SOLVE_ERROR, SOLVE_IR, body, fenced, solve
from tests.support.scripts import COMPILE, ONNX_MODEL, OPERATOR_ERROR, python, script_report, shell
from tests.support.traces import holds, tables_with

MARKER = "Zqxplanted"
# The compiler repeats the failing line, so cached results have the marker too.
MARKED_IR = SOLVE_IR.replace("@solve", f"@{MARKER}").replace("%twice", f"%{MARKER}")


def report_of(issue):
    return next(comment for comment in issue.comments if comment["body"] in issue.reports)


@given(st.text(), st.text())
def test_added_text_takes_no_word_away(text, more):
    assert unpacked(packed(word_marks(text))) <= word_marks(f"{text}\n{more}")


@pytest.mark.slow
@pytest.mark.parametrize("state", ["open", "closed", "locked"])
def test_rewording_costs_nothing(direct, widget, engine, state):
    issue = widget.open(FIXED[0], f"Thsi happens when I compile.\n\n{FIXED[1]}")
    chat = issue.comment("Please close the issue if nightly passes.", by="stranger")
    issue.comment("/bisect")
    direct.settle()
    if state == "closed":
        issue.close("not_planned")
    direct.settle()
    issue.locked = state == "locked"
    issue.edit(issue.body.replace("Thsi", "This") + "\nOne more sentence.")
    issue.delete_comment(chat)
    assert direct.settle() == []
    assert "3.1.0" in Verdicts(engine).writeup("acme/widget", 1).findings


def test_an_edit_is_met_with_an_edit_and_a_deletion_with_a_new_comment(direct, widget):
    edited, deleted = widget.open(*solve(name=MARKER)), widget.open(*NO_INPUT)
    source = deleted.comment(fenced(MARKED_IR), by="reporter")
    direct.settle()
    before = [report_of(issue)["id"] for issue in (edited, deleted)]
    edited.edit(FAILING[1])
    deleted.delete_comment(source)
    direct.settle()
    assert report_of(edited)["id"] == before[0] and report_of(deleted)["id"] != before[1]
    assert (edited.queue, deleted.queue) == (["reproduced"], ["needs-reproducer"]) and len(deleted.reports) == 1
    assert not holds(edited.from_bot + deleted.from_bot, MARKER)


def test_replies_lose_it_too(direct, widget, engine, few_releases):
    issue = widget.open(*solve(name=MARKER))
    issue.comment("/reduce")
    issue.comment("/triage help")
    direct.settle()
    assert holds(issue.replies, MARKER)
    issue.edit(FAILING[1])
    direct.settle()
    assert not holds(issue.from_bot, MARKER) and tables_with(engine, MARKER) == []
    assert len(issue.replies) == 2 and any("/retest" in reply for reply in issue.replies)


def test_a_correction_goes_with_its_comment_and_all_else_stays(direct, widget, engine):
    issue = widget.open(*NO_INPUT)
    source = issue.comment(f"/triage input\n{fenced(MARKED_IR)}")
    issue.comment("/triage component vm")
    issue.comment("/triage stop")
    direct.settle()
    issue.delete_comment(source)
    direct.settle()
    assert issue.reports == [] and not holds(issue.from_bot, MARKER) and tables_with(engine, MARKER) == []
    issue.edit(FAILING[1])
    assert direct.settle() == [], "it is still stopped"
    issue.comment("/retest")
    direct.settle()
    assert [correction.aspect for correction in read_memo(issue.reports[0]).corrections] == ["component"]


@pytest.mark.slow
def test_a_confirmation_and_a_bisection_outlast_the_removal_of_a_log(direct, widget, engine):
    issue = widget.open(*FIXED)
    log = issue.comment(f"```\nother.mlir:1:1: error: cannot open {MARKER}\n```", by="stranger")
    issue.comment("/bisect")
    direct.settle()
    issue.comment("/triage confirm")
    direct.settle()
    issue.delete_comment(log)
    direct.settle()
    assert issue.queue == ["fixed"] and read_memo(issue.reports[0]).findings.bisection.first_good == "3.1.0"
    assert tables_with(engine, MARKER) == []


def test_a_dry_run_forgets_it(direct, widget, engine):
    direct.restart(triage_dry_run=True)
    issue = widget.open(*solve(name=MARKER))
    direct.settle()
    assert 'main."withheld_writes"' in tables_with(engine, MARKER)
    issue.delete()
    direct.settle()
    assert tables_with(engine, MARKER) == []


def test_what_was_stored_with_no_record_and_no_owner_goes_too(direct, github, widget, engine):
    issue = widget.open(*solve(name=MARKER))
    attached = widget.open(FAILING[0], body(github.attach("model.mlir", MARKED_IR), SOLVE_ERROR, "3.14.0"))
    direct.settle()
    issue.close("not_planned")
    direct.settle()
    with engine.begin() as connection:
        connection.execute(delete(excerpts))
        for table in (results, downloads):
            connection.execute(update(table).values(issue=None))
    report = report_of(issue)
    report["body"] = with_memo(without_memo(report["body"]), IssueState())
    issue.edit(FAILING[1])
    direct.settle()
    with engine.connect() as connection:
        assert [connection.scalar(select(func.count()).select_from(table)) for table in (results, downloads)] == [0, 1]
    attached.delete()
    direct.settle()
    assert not holds(issue.from_bot, MARKER) and tables_with(engine, MARKER) == []


def test_a_search_that_was_under_way_leaves_nothing(direct, github, widget, engine, few_releases):
    issue = widget.open(FAILING[0], body(fenced(MARKED_IR), SOLVE_ERROR, "3.14.0"))
    direct.settle()
    issue.comment("/reduce")
    [search] = perform(direct.bot, *direct.take_tasks())
    direct.settle()

    def delete_meanwhile():
        if github.calls[-1].endswith("/contents/.github/iree-triage.toml"):
            github.chaos = lambda: None
            github.lock.release()
            issue.delete()
            direct.settle()
            github.lock.acquire()

    direct.restart()
    github.chaos = delete_meanwhile
    perform(direct.bot, search)
    assert issue.deleted and tables_with(engine, MARKER) == []


def test_an_input_that_was_corrected_and_reset_goes_with_its_comment(direct, github, widget, engine):
    issue = widget.open(*NO_INPUT)
    source = issue.comment(f"/triage input {github.attach('model.mlir', MARKED_IR)}")
    direct.settle()
    issue.comment("/triage reset")
    direct.settle()
    assert tables_with(engine, MARKER)
    issue.delete_comment(source)
    direct.settle()
    assert tables_with(engine, MARKER) == []


@pytest.mark.slow
def test_a_script_goes_from_a_closed_issue(direct, widget, engine):
    script = python(ONNX_MODEL.replace("invert", MARKER), 'onnx.save(model, "model.onnx")')
    commands = shell("iree-import-onnx model.onnx -o model.mlir", COMPILE)
    report = script_report(script, commands, error=OPERATOR_ERROR, version="3.14.0")
    issue = widget.open(report.title, report.body)
    direct.settle()
    issue.close("not_planned")
    direct.settle()
    assert holds(issue.from_bot, MARKER)
    issue.edit(report.body.replace(script, ""))
    direct.settle()
    assert not holds(issue.from_bot, MARKER) and tables_with(engine, MARKER) == []


@pytest.mark.parametrize(
    "text",
    [
        python(ONNX_MODEL.replace("invert", MARKER), 'onnx.save(model, "model.onnx")'),
        f"`layers.py`:\n\n{python('import torch', f'class {MARKER}(torch.nn.Module): pass')}",  # for a linked script
        f"{python('import torch', 'torch.onnx.export(1)')}\n\nI run `python export.py --model {MARKER}`.",
        f"It also fails with `--iree-llvmcpu-target-cpu={MARKER}`.",
    ],
    ids=["script", "helper", "argument", "flag in a sentence"],
)
def test_whatever_may_be_run_is_noted(direct, widget, text):
    widget.open(*NO_INPUT).comment(text)
    with direct.bot.repository("acme/widget") as repository:
        thread = Thread.read(repository, 1, direct.bot.account.login)
        live = Visit.begin(direct.bot, direct.take_tasks()[0], repository, thread).live
    live.note_what_a_triage_reads()
    assert word_marks(MARKER) <= unpacked(live.excerpts.words)
