import pytest
from sqlalchemy import select

from bot.github.task_runner import perform
from bot.github_api.client import OverQuota, Unavailable
from bot.report.issue import BOT_MARKER
from bot.store.database import open_database
from bot.store.ledgers import Withheld
from bot.store.tables import history
from bot.store.verdicts import Verdicts
from tests.support.direct import Direct, settings_for
from tests.support.reports import FAILING, FEATURE, FIXED, NO_INPUT, SOLVE_ERROR, SOLVE_IR, fenced, solve

CONFIG = ".github/iree-triage.toml"


def indexed(engine):
    with engine.connect() as connection:
        return {f"{row.repository}#{row.number}": (row.title, row.state) for row in connection.execute(select(history))}


def test_a_new_issue_gets_one_comment_and_its_labels(direct, widget, engine):
    issue = widget.open(*FAILING)
    direct.settle()
    [report] = issue.from_bot
    assert SOLVE_ERROR in report
    assert issue.labels == ["triage: reproduced", "integrations/stablehlo"]
    assert widget.labels["triage: reproduced"]["color"] != "ededed"

    verdict, writeup = direct.verdict(issue), Verdicts(engine).writeup("acme/widget", 1, with_input=True)
    assert (verdict.status, verdict.component, verdict.compiler) == ("reproduced", "stablehlo", "3.14.0")
    assert writeup.bundle.input.decode().strip() == SOLVE_IR.strip()
    assert writeup.bundle.command[0] == "iree-compile" and writeup.bundle.input_name in writeup.bundle.command
    assert SOLVE_ERROR in writeup.runs[0].log


def test_an_edit_rewrites_the_comment_and_moves_the_labels(direct, widget):
    issue = widget.open(*NO_INPUT)
    direct.settle()
    comment_id, before = issue.comments[0]["id"], issue.queue
    issue.edit(FIXED[1])
    direct.settle()
    assert (before, issue.queue) == (["needs-reproducer"], ["reproducer-fixed"])
    assert "integrations/stablehlo" not in issue.labels
    assert [comment["id"] for comment in issue.comments[:-1]] == [comment_id] and len(issue.replies) == 1


def test_nothing_is_written_unless_something_changed(direct, widget):
    issue = widget.open(*FAILING)
    direct.settle()
    issue.edit(issue.body + "\nThanks!")
    issue.comment("I see this too.", by="bystander")
    issue.close()
    issue.reopen()
    assert direct.settle() == []


def test_late_and_repeated_deliveries_fold_into_one_run_on_the_latest_text(direct, github, widget, caplog):
    caplog.set_level("INFO", "bot")
    issue = widget.open(*NO_INPUT)
    for name in "abc":
        issue.edit(solve(name=name)[1])
    github.outbox = github.outbox[::-1] * 2
    direct.settle()
    assert caplog.messages.count("triaged") == 1
    assert len(issue.from_bot) == 1 and issue.queue == ["reproduced"]


def test_a_comment_that_brings_the_reproducer_is_acted_on(direct, widget):
    issue = widget.open(*NO_INPUT)
    direct.settle()
    issue.comment(f"Here it is:\n\n{fenced(SOLVE_IR)}", by="reporter")
    direct.settle()
    assert issue.queue == ["reproduced"] and len(issue.reports) == len(issue.replies) == 1


def test_silence_where_nobody_asked(direct, widget):
    widget.open(*FEATURE)
    widget.open("No text and no author", None, author=None)
    widget.open(*FAILING, announce=False).comment("Any news?", by="reporter")
    widget.open(*FAILING, author="helper[bot]")
    widget.open(*FAILING).close()
    widget.open(*FAILING, locked=True)
    widget.open(*FAILING).delete()
    assert direct.settle() == []


def test_an_archived_repository_and_an_issue_locked_meanwhile_end_quietly(direct, github, widget):
    github.repository("acme/old", archived=True).open(*FAILING)
    assert direct.settle() == []
    issue = widget.open(*FAILING)
    github.fail("POST", 403, message="Unable to create comment because issue is locked.")
    assert len(direct.settle()) == 1 and not issue.comments


def test_only_the_bots_own_comment_counts(direct, widget):
    issue = widget.open(*FAILING)
    forged = issue.comment(f"{BOT_MARKER} -->\nFixed!", by="stranger")
    issue.comment(f"{BOT_MARKER}:reply 1 stop 99999 -->", by="stranger")
    direct.settle()
    assert forged["body"].endswith("Fixed!") and len(issue.reports) == 1


@pytest.mark.parametrize("call", ["POST .*/comments", "POST .*/1/labels"])
@pytest.mark.parametrize("after_effect", [False, True])
def test_a_failed_write_is_finished_and_not_doubled(direct, github, widget, call, after_effect):
    issue = widget.open(*FAILING)
    [task] = direct.take_tasks()
    fault = github.fail(call, after_effect=after_effect, times=99)
    with pytest.raises(Unavailable):
        perform(direct.bot, task)
    fault.times = 0
    perform(direct.bot, task)
    assert len(issue.from_bot) == 1 and issue.labels == ["triage: reproduced", "integrations/stablehlo"]
    issue.edit(NO_INPUT[1])
    direct.settle()
    assert issue.queue == ["needs-reproducer"]


def test_a_create_that_lands_very_late_is_cleared_away(direct, github, widget):
    issue = widget.open(*FAILING)
    direct.settle()
    first = issue.comments[0]
    issue.comment(first["body"], by=github.login)
    issue.comment("Why twice?")
    direct.settle()
    assert [one for one in issue.comments if one["user"]["login"] == github.login] == [first]


def test_the_index_follows_edits_closing_transfers_and_deletion(direct, github, widget, engine):
    edited, closed, moved, deleted = (widget.open(*FAILING) for _ in range(4))
    direct.settle()
    edited.title = "A better title"
    edited.edit(edited.body)
    closed.close()
    moved = moved.transfer(github.repository("acme/other"))
    deleted.delete()
    direct.settle()
    assert indexed(engine) == {
        "acme/widget#1": ("A better title", "open"),
        "acme/widget#2": (FAILING[0], "closed"),
        "acme/other#1": (FAILING[0], "open"),
    }
    assert Verdicts(engine).counts() == {"reproduced": 3} and direct.verdict(closed).state == "closed"
    assert len(moved.from_bot) == 1


def test_a_delivery_from_before_a_renaming_is_still_worked_on(direct, widget):
    issue = widget.open(*FAILING)
    widget.rename("acme/gadget")
    direct.settle()
    assert len(issue.from_bot) == 1 and direct.verdict(issue).repository == "acme/gadget"


def test_a_repository_can_rename_labels(direct, widget):
    widget.files[CONFIG] = b'[labels]\nreproduced = "confirmed"\n'
    issue = widget.open(*FAILING)
    direct.settle()
    assert issue.labels == ["confirmed", "integrations/stablehlo"]


@pytest.mark.parametrize(("text", "fault"), [(b"[labels", ""), (b"\xff", "not UTF-8"), (b"#" * 70_000, "64 KB")])
def test_a_bad_settings_file_gives_a_message_and_the_defaults(direct, widget, text, fault):
    widget.files[CONFIG] = text
    issue = widget.open(*NO_INPUT)
    direct.settle()
    assert issue.queue == ["needs-reproducer"]
    assert CONFIG in issue.reports[0] and fault in issue.reports[0]


def test_quotas_bound_strangers_but_not_maintainers(direct, github, widget):
    direct.restart(triage_user_quota=1, triage_repository_quota=2)

    def answered(author, repository=widget):
        issue = repository.open(*NO_INPUT, author=author)
        try:
            perform(direct.bot, *direct.take_tasks())
        except OverQuota as refusal:
            assert 3000 < refusal.seconds <= 3600
        return bool(issue.from_bot)

    assert [answered(name) for name in ("one", "one", "two", "three", "triager")] == [True, False, True, False, True]
    assert answered("three", github.repository("acme/other"))


def test_a_dry_run_records_what_it_would_post(direct, widget, engine):
    direct.restart(triage_dry_run=True)
    issue = widget.open(*FAILING)
    issue.comment("/retest")
    assert direct.settle() == []
    recorded = [text for _, text in Withheld(engine).latest(10)]
    assert "triage: reproduced, integrations/stablehlo" in recorded and any(SOLVE_ERROR in text for text in recorded)

    direct.restart(triage_dry_run=False)
    issue.edit(issue.body)
    direct.settle()
    assert issue.queue == ["reproduced"] and len(issue.reports) == 1


def test_the_first_comment_after_a_dry_run_brings_the_verdict_that_was_withheld(direct, widget):
    direct.restart(triage_dry_run=True)
    issue = widget.open(*FAILING)
    direct.settle()

    direct.restart(triage_dry_run=False)
    issue.comment("Any news?", "reporter")
    direct.settle()
    assert issue.queue == ["reproduced"] and len(issue.reports) == 1


def test_a_bot_with_no_database_learns_what_it_needs_from_its_comment(direct, github, widget, tmp_path):
    issue = widget.open(*NO_INPUT)
    direct.settle()
    forgetful = Direct(github, open_database(settings_for(github, triage_data_dir=tmp_path / "new")))
    issue.comment(fenced(SOLVE_IR), by="reporter")
    forgetful.settle()
    assert issue.queue == ["reproduced"] and len(issue.reports) == len(issue.replies) == 1
