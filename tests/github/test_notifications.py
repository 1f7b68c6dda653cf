"""What an issue's subscribers hear of over its life. A new comment notifies them, and an edit does not."""

import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass

import pytest

from tests.support.compiling import GOOD_IR
from tests.support.reports import FAILING, FEATURE, FIXED, NO_INPUT, PADDING_ERROR, SOLVE_IR, body, fenced
from tests.support.service import service_for


@dataclass
class Life:
    github: object
    settle: object
    counted: int = 0

    def writes(self):
        """How many comments were posted, and how many were edited, since the last call."""
        self.settle()
        new, self.counted = self.github.writes[self.counted :], len(self.github.writes)
        return tuple(
            sum(bool(re.match(call, write)) for write in new) for call in ("POST .*/comments$", "PATCH .*/comments/")
        )

    def open(self, *report, **fields):
        return self.github.repository("acme/widget").open(*report, **fields)


def _active_jobs(service):
    """The metrics leave out a background job that is just being handed over."""
    with closing(sqlite3.connect(service.folder / "data" / "triage.sqlite", timeout=30)) as database:
        return database.execute(
            "SELECT 1 FROM workflow_status WHERE name != 'chore' AND status != 'SUCCESS'"
        ).fetchall()


@pytest.fixture(params=["direct", "action"])
def life(request, few_releases):
    if request.param == "action":
        runner = request.getfixturevalue("runner")
        runner.settings["TRIAGE_FOLLOW_UPS"] = "true"
        yield Life(runner.github, runner.answer)
    elif request.param == "direct":
        direct = request.getfixturevalue("direct")
        direct.restart(triage_follow_ups=True)
        yield Life(direct.github, direct.settle)
    else:
        github, folder = request.getfixturevalue("app_github"), request.getfixturevalue("tmp_path")
        with service_for(github, folder, TRIAGE_FOLLOW_UPS="true") as service:
            service.start("serve")
            service.wait_for_web()
            yield Life(github, lambda: service.wait_for(lambda: not _active_jobs(service)))


@pytest.mark.slow_for("action", "service")
@pytest.mark.parametrize("life", ["direct", "action", "service"], indirect=True)
def test_over_an_issues_life_only_news_notifies_and_only_what_shows_is_edited(life):
    issue = life.open(*NO_INPUT)
    assert life.writes() == (1, 0)
    issue.comment("I will look for it.", by="reporter")
    assert life.writes() == (0, 0)

    issue.comment(f"Here is `model.mlir`:\n\n{fenced(SOLVE_IR)}", by="reporter")
    assert life.writes() == (1, 2), "a reply, the new verdict, and then the follow-ups"
    assert issue.replies[-1].startswith("The bot has tested this again. Reproduced on 3.14.0. The verdict was `needs")
    assert "Regression test" in issue.reports[0]

    issue.comment("Me too.", by="stranger")
    assert life.writes() == (0, 0)
    issue.edit(f"{issue.body}\nThanks!", by="maintainer")
    assert life.writes() == (0, 0)
    issue.comment("/retest", by="reporter")
    assert life.writes() == (1, 0) and issue.replies[-1].startswith("Nothing has changed. Reproduced on 3.14.0.")

    issue.label("triage: not-reproduced")
    assert life.writes() == (0, 1) and issue.queue == ["not-reproduced"], "the next step follows the queue"
    issue.unlabel("triage: not-reproduced")
    assert life.writes() == (0, 1) and issue.queue == ["reproduced"]
    issue.close()
    assert life.writes() == (0, 0)


@pytest.mark.slow
def test_the_reply_on_a_fixed_reproducer_asks_the_reporter_and_a_close_is_silent(life):
    issue = life.open(FIXED[0], body("It fails.", PADDING_ERROR, "3.0.0"))
    assert life.writes() == (1, 0) and issue.queue == ["needs-reproducer"]
    issue.edit(FIXED[1])
    assert life.writes() == (1, 2) and "comment `/triage confirm`" in issue.replies[0]
    issue.close()
    assert life.writes() == (0, 1) and issue.queue == ["fixed"]
    issue.reopen()
    assert life.writes() == (0, 1) and issue.queue == ["reproducer-fixed"]


@pytest.mark.slow
@pytest.mark.parametrize("life", ["service"], indirect=True)  # only its queue remembers the tasks that are done
def test_follow_ups_come_back_after_a_reset(life):
    issue = life.open(*FAILING)
    assert life.writes() == (1, 1)
    found = issue.reports[0].partition("<sub>")[0]
    issue.comment(f"/triage input\n{fenced(GOOD_IR)}")
    assert life.writes() == (1, 1) and "Regression test" in found and "Regression test" not in issue.reports[0]
    issue.comment("/triage reset")
    assert life.writes() == (1, 2) and issue.reports[0].startswith(found)


@pytest.mark.slow
def test_a_search_that_finds_nothing_to_show_takes_no_edit(life):
    issue = life.open(FAILING[0], body(fenced(SOLVE_IR), PADDING_ERROR, "3.14.0"))
    assert life.writes() == (1, 0) and issue.queue == ["different-failure"]


@pytest.mark.slow_for("action")
def test_retest_posts_one_comment_on_an_issue_that_had_none(life):
    issue = life.open(*FEATURE)
    assert life.writes() == (0, 0)
    issue.comment("/retest")
    assert life.writes() == (1, 0) and not issue.replies
    issue.comment("Thanks.")
    assert life.writes() == (0, 0), "the Action looks for commands that have no answer"


def test_a_retest_that_is_cut_off_after_its_comment_still_sets_the_labels(direct, github, widget):
    issue = widget.open(*NO_INPUT, announce=False)
    github.fail("POST .*/issues/1/labels$", times=4)
    issue.comment("/retest")
    direct.settle()
    assert (issue.queue, len(issue.from_bot)) == (["needs-reproducer"], 1)


def test_each_change_is_told_once_though_its_job_fails_at_first(direct, github, widget):
    issue = widget.open(*NO_INPUT)
    direct.settle()
    for text in FAILING[1], NO_INPUT[1], FAILING[1]:
        github.fail("POST .*/labels$", times=4)
        issue.edit(text)
        direct.settle()
    assert ["Reproduced" in reply for reply in issue.replies] == [True, False, True]
    assert "**Next:** Thanks for the report" in issue.replies[1]


def test_the_footer_has_the_repositorys_links(direct, widget):
    links = '[links]\nmanual = "https://example.org/manual"\nfeedback = "https://example.org/new"\n'
    widget.files[".github/iree-triage.toml"] = links.encode()
    issue = widget.open(*FAILING)
    issue.comment("/try -- --iree-opt-level=O1")
    direct.settle()
    above, _, footer = issue.reports[0].partition("<sub>")
    assert re.findall(r"\]\((.*?)\)", footer) == ["https://example.org/manual", "https://example.org/new"]
    assert "Experiments (1)" in above
