import pytest

from bot.issue.issue import Comment, Issue
from bot.report.failing_builds import failing_builds
from bot.report.report import read_report
from tests.support.reports import FIXED

DISPUTE = "I upgraded and my full model still hits this"


@pytest.fixture
def fixed(direct, widget):
    issue = widget.open(*FIXED)
    direct.settle()
    assert issue.queue == ["fixed"]
    return issue


def test_the_reporters_word_that_it_still_fails_takes_it_out_of_the_fixed_queue(direct, widget):
    issue = widget.open(*FIXED)
    issue.comment("/bisect")
    direct.settle()
    issue.comment("It still fails for me.", by="reporter")
    direct.settle()
    assert issue.queue == ["needs-reproducer"] and "### Partly fixed" in issue.reports[0]
    issue.comment("My mistake, it works now.", by="reporter")
    direct.settle()
    assert issue.queue == ["fixed"] and "### Fixed in 3.1.0" in issue.reports[0]


@pytest.mark.parametrize("by", ["reporter", "triager"])
def test_a_dispute_is_asked_for_just_what_differs(direct, fixed, by):
    fixed.comment("I'm still seeing this with our real model.", by=by)
    direct.settle()
    asks = [line for line in fixed.reports[0].partition("<details")[0].splitlines() if line.startswith("- ")]
    assert fixed.queue == ["needs-reproducer"] and fixed.reports[0].count("**Remains**") == 1
    assert asks == ["- The input or flags with which it still fails, where they differ from those that were run."]


def test_thanks_a_stranger_and_a_quotation_change_nothing(direct, fixed):
    fixed.comment(DISPUTE, by="stranger")
    fixed.comment(f"> {DISPUTE}\n\nWhich model is that?", by="reporter")
    fixed.comment("Thanks, it works now", by="reporter")
    assert direct.settle() == []


def test_a_dispute_waits_for_no_quota_and_reaches_a_closed_issue(direct, fixed):
    direct.restart(triage_user_quota=1)
    fixed.close()
    fixed.comment("Thanks.", by="reporter")
    assert direct.settle() == []
    fixed.comment(DISPUTE, by="reporter")
    direct.settle()
    assert fixed.queue == ["needs-reproducer"]


def is_a_dispute(text):
    return bool(failing_builds(read_report(Issue("", "", "reporter", (Comment("reporter", text),)))))


@pytest.mark.parametrize(
    "text",
    [
        DISPUTE,
        "> This can be closed.\n\nNo, it still fails.",
        "> Still broken.\n\nStill broken.",
        "> Does it still fail?\n\nYes.",
        'It still fails with "unsupported type".',
        "Thanks! The small one works now, but the full model still fails.",
    ],
)
def test_these_are_disputes(text):
    assert is_a_dispute(text)


@pytest.mark.parametrize(
    "text",
    [
        f"> {DISPUTE}",
        f">{DISPUTE}\r\n\r\nNot here.",
        f"> > {DISPUTE}\n>\n> It still fails on 3.14.0: `error: no`",
        f"<blockquote>\n{DISPUTE}\n</blockquote>",
        f"Someone wrote “{DISPUTE}”. Who was that?",
        f"`{DISPUTE}`",
        f"```\n{DISPUTE}\n```",
        "I still need to upgrade, and will report back.",
    ],
)
def test_these_are_not(text):
    assert not is_a_dispute(text)
