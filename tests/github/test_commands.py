import re

import pytest
from sqlalchemy import func, select

from bot.comment.markdown import code
from bot.github.commands import all_commands
from bot.github.commands.bisect import ends_in
from bot.github.slash import MAX_COMMANDS
from bot.github.task_runner import perform
from bot.github.tasks import Priority, TaskKind
from bot.github_api.client import Unavailable
from bot.store.database import open_database
from bot.store.tables import results
from bot.store.verdicts import Verdicts
from tests.support.direct import Direct, settings_for
from tests.support.reports import CODEGEN, FAILING, FEATURE, FIXED, NO_INPUT, PADDING_ERROR


@pytest.fixture
def issue(direct, widget):
    issue = widget.open(*FAILING)
    direct.settle()
    return issue


def test_retest_reacts_rewrites_the_comment_and_replies(direct, widget):
    issue = widget.open(*FIXED)
    direct.settle()
    for line in "/retest nightly", "/retest 3.14.0":  # with no nightlies, these are one build
        issue.comments[0]["body"] = issue.comments[0]["body"].replace("### The reproducer is fixed", "### Edited")
        command = issue.comment(line, by="triager")
        direct.settle()
        assert (
            command["reacted"] == ["eyes"]
            and issue.queue == ["reproducer-fixed"]
            and "### The reproducer is fixed" in issue.reports[0]
        )
        assert "3.14.0" in issue.replies[-1] and issue.comments[0]["html_url"] in issue.replies[-1]


@pytest.mark.slow
def test_another_build_or_an_added_flag_is_an_experiment(direct, widget):
    issue = widget.open(*FIXED)
    issue.comment("/bisect")
    direct.settle()
    verdict, events = issue.reports[0].partition("<sub>")[0], list(issue.events)
    issue.comment("/retest reported", by="reporter")
    issue.comment("/retest -- --iree-opt-level=O2 --iree-no-such-flag")
    issue.comment("/retest 3.0.0")
    direct.settle()

    assert issue.replies[1].startswith(f"On 3.0.0 it fails as reported: `{PADDING_ERROR}`.")
    assert "it compiles. It ran without `--iree-no-such-flag`" in issue.replies[2]
    assert all("the verdict stays `reproducer-fixed`" in reply for reply in issue.replies[1:])
    assert issue.reports[0].startswith(verdict) and "### The reproducer is fixed in 3.1.0" in verdict
    assert (issue.events, direct.verdict(issue).status) == (events, "reproducer-fixed")
    assert issue.reports[0].count("<summary>Experiments (2)") == 1
    assert "Experiments (2)" in Verdicts(direct.engine).writeup("acme/widget", 1).comment


def test_experiments_last_until_the_input_changes(direct, issue):
    issue.comment("/retest -- --iree-opt-level=O2")
    issue.comment("/retest")
    issue.edit(FAILING[1] + "\nThanks.")
    direct.settle()
    assert "with `--iree-opt-level=O2` it fails as reported" in issue.reports[0]
    issue.edit(FIXED[1])
    direct.settle()
    assert "Experiments" not in issue.reports[0]


def test_a_retest_with_nothing_changed_only_replies(direct, issue, engine):
    def compiled():
        with engine.connect() as connection:
            return tuple(connection.execute(select(func.count(), func.max(results.c.stored_at))).one())

    before = compiled()
    issue.comment("/retest")
    assert [write.rpartition("/")[2] for write in direct.settle()] == ["reactions", "comments"]
    assert compiled() == before


def test_retest_gets_one_comment_even_on_what_is_no_compile_failure(direct, widget):
    issue = widget.open(*FEATURE)
    issue.comment("/retest")
    direct.settle()
    assert (len(issue.reports), issue.replies) == (1, [])


def test_the_author_is_told_once_what_they_may_not_do_and_a_stranger_gets_no_answer(direct, issue):
    for line in ("/retest", "/bisect", "/triage help", "/retest nonsense", "/retset"):
        issue.comment(line, by="stranger")
    assert direct.settle() == []
    for line in ("/bisect", "/reduce", "/triage stop", "/bisect", "/reduce", "/retest"):
        issue.comment(line, by="reporter")
    direct.settle()
    assert ["was not run. Only a maintainer" in reply for reply in issue.replies] == [True, True, True, False]


def test_a_command_past_the_limit_of_a_comment_is_answered_with_it(direct, issue):
    issue.comment("\n".join(f"/triage unrelated #{number}" for number in range(2, MAX_COMMANDS + 5)))
    direct.settle()
    assert ["A comment may hold" in reply for reply in issue.replies] == [False] * MAX_COMMANDS + [True]


def test_it_is_the_editor_who_needs_the_right(direct, issue):
    comment = issue.comment("Looking into it.")
    issue.edit_comment(comment, "/triage stop", by="stranger")
    assert direct.settle() == []


def test_an_author_over_quota_is_told_once(direct, issue):
    direct.restart(triage_user_quota=2)
    for _ in range(4):
        issue.comment("/retest", by="reporter")
    direct.settle()
    assert ["quota" in reply for reply in issue.replies] == [False, True]


def test_help_lists_every_command(direct, widget):
    issue = widget.open(*FEATURE)
    issue.comment("/triage help")
    direct.settle()
    [reply] = issue.replies
    assert all(f"- `{form}`" in reply for command in all_commands().values() for form in command.usage)


def test_a_malformed_command_gets_the_usage_of_the_one_that_was_meant(direct, widget):
    issue = widget.open(*FEATURE)
    for line, guess, form in [
        ("/bisct", "/bisect", "/bisect [FROM TO]"),
        ("/Retset 3.9.0", "/retest", "/retest [BUILD] [-- FLAGS]"),
        ("/bisect now", None, "/bisect [FROM TO]"),
        ("/retest @all `x", None, "/retest [BUILD] [-- FLAGS]"),
        ("/triage confrim", "/triage confirm", "/triage confirm"),
        ("/triag version 3.9.0", "/triage version", "/triage version V"),
        ("/triage version: soon", None, "/triage version V"),
        ("/triage bisect", "/bisect", "/bisect [FROM TO]"),
        ("/triage xyzzy", None, None),
    ]:
        issue.comment(line)
        direct.settle()
        reply = issue.replies[-1]
        assert reply.startswith(f"{code(line)} was not understood.")
        assert re.findall(r"Did you mean `(.*?)`\?", reply) == ([guess] if guess else [])
        assert re.findall(r"Usage: `(.*?)`", reply) == ([form] if form else [])
    assert reply.endswith("`/triage help` lists the commands.")


def test_a_maintainers_command_in_backticks_gets_a_hint_and_is_not_run(direct, widget):
    issue = widget.open(*FEATURE)
    for text, by in ("`/retest`", "stranger"), ("Try `/retest`.", "triager"), ("`/usr/bin/cc`", "triager"):
        issue.comment(text, by)
    assert direct.settle() == []
    for text in "`/retest`", " `` /retest 3.9.0 ``\r\n", "```\n/retest\n```":
        issue.comment(text)
    direct.settle()
    assert ["To run `/retest`, write it" in reply for reply in issue.replies] == [True] * 3 and not issue.reports


@pytest.mark.parametrize("ends", ["3.0.0..3.1.0", "v3.0.0...v3.1.0", "`3.0.0 .. 3.1.0`", "from 3.0.0 to 3.1.0"])
def test_bisect_takes_a_range(ends):
    assert [end.removeprefix("v") for end in ends_in(None, ends)] == ["3.0.0", "3.1.0"]


def test_an_unknown_version_is_answered_and_changes_nothing(direct, issue):
    before = issue.reports
    issue.comment("/retest 2.1.7")
    direct.settle()
    assert "is not a release" in issue.replies[0] and issue.reports == before


def test_stop_holds_until_a_maintainers_next_command(direct, issue):
    issue.comment("/triage stop")
    issue.comment("/triage help")
    direct.settle()
    issue.edit(NO_INPUT[1])
    issue.comment("/retest", by="reporter")
    direct.settle()
    assert "has stopped the bot" in issue.replies[-1] and issue.queue == ["reproduced"]
    issue.comment("/retest", by="reporter")
    replies = issue.replies
    assert len(direct.settle()) == 1 and issue.replies == replies, "only the refusal's hidden line is edited"
    issue.comment("/retest")
    direct.settle()
    issue.edit(FAILING[1])
    assert direct.settle() and issue.queue == ["reproduced"]


def test_a_withdrawn_or_overtaken_command_is_dropped(direct, github, issue):
    issue.delete_comment(issue.comment("/retest"))
    issue.comment("/reduce")
    issue.comment("/triage stop")
    direct.settle()
    assert [reply.split(".")[0] for reply in issue.replies] == ["Stopped"]


def test_one_reply_through_failed_reactions_and_a_failed_create(direct, github, issue):
    github.fail("reactions", 404, times=99)
    github.fail("POST .*/comments$", after_effect=True)
    issue.comment("/retest")
    [task] = direct.take_tasks()
    with pytest.raises(Unavailable):
        perform(direct.bot, task)
    perform(direct.bot, task)
    assert len(issue.replies) == 1


def test_a_slow_command_reacts_at_once_and_then_waits_its_turn(direct, issue):
    command = issue.comment("/reduce")
    [later] = perform(direct.bot, *direct.take_tasks())
    assert command["reacted"] == ["eyes"] and later.priority is Priority.ASKED and not issue.replies
    assert "Under way: `/reduce`" in issue.reports[0]
    issue.delete_comment(command)
    direct.run([later])
    assert "Under way" not in issue.reports[0] and not issue.replies


def test_a_reduction_stays_in_the_comment_while_it_applies(direct, github, issue, tmp_path, few_releases):
    plain = issue.reports[0]
    issue.comment("/reduce")
    direct.settle()
    reduced = issue.reports[0]
    assert reduced != plain and "stablehlo.triangular_solve" in issue.replies[0].partition("```mlir")[2]

    issue.comment("/retest")
    Direct(github, open_database(settings_for(github, triage_data_dir=tmp_path / "new"))).settle()
    assert issue.reports == [reduced]
    issue.edit(NO_INPUT[1])
    direct.settle()
    assert "func.func" not in issue.reports[0]


def test_a_command_with_nothing_to_work_on_says_so(direct, widget):
    issue = widget.open(*NO_INPUT)
    issue.comment("/bisect\n/reduce")
    direct.settle()
    assert ["gave no result" in reply for reply in issue.replies] == [True, True]


@pytest.mark.slow
def test_a_fix_is_bisected_unasked_after_the_first_comment_and_when_asked(direct, github, widget):
    title = "[VM] Convert arith.sitofp from i64"
    history = github.repository("iree-org/iree").history
    history.released("3.0.0")
    history.commit("Update the website", ["docs/x.md"])
    history.commit(title, sha="b" * 40)
    history.released("3.1.0")
    direct.restart(triage_follow_ups=True)
    issue = widget.open(*FIXED)
    [opened] = direct.take_tasks()
    following = perform(direct.bot, opened)
    assert [(task.kind, task.priority) for task in following] == [(TaskKind.BISECT, Priority.UNASKED)]
    assert perform(direct.bot, opened) == following, "a job cut off after its comment must not lose its follow-ups"
    assert "3.1.0" not in issue.reports[0]

    direct.run(following)
    assert "3.1.0" in issue.reports[0] and "b" * 7 in issue.reports[0] and not issue.replies
    assert perform(direct.bot, opened) == []
    issue.comment("/bisect")
    direct.settle()
    assert "3.1.0" in issue.replies[0]


@pytest.mark.slow
def test_a_codegen_failure_is_investigated_unasked_and_in_one_edit(direct, github, widget):
    direct.restart(triage_follow_ups=True)
    issue = widget.open(*CODEGEN)
    following = perform(direct.bot, *direct.take_tasks())
    assert [task.kind for task in following] == [TaskKind.INVESTIGATE]
    assert "hal.executable " not in issue.reports[0]
    direct.run(following)
    assert "--compile-mode=hal-executable" in issue.reports[0] and len(issue.from_bot) == 1
    assert "Regression test" in issue.reports[0] and len(github.called("PATCH .*/comments/")) == 1


def test_a_follow_up_leaves_an_issue_that_has_changed_meanwhile(direct, github, widget):
    direct.restart(triage_follow_ups=True)
    issue = widget.open(*FIXED)
    following = perform(direct.bot, *direct.take_tasks())
    issue.edit(FAILING[1])
    writes = github.writes
    direct.run(following)
    assert following and github.writes == writes
