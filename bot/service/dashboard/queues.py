"""What each verdict means, who acts on it, and how."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.comment.next_step import CLOSE, Who, towards_confirming
from bot.followups.findings import Finding
from bot.model.status import FAILING, Status
from bot.store.listings import Fields

MAINTAINER, REPORTER, NOBODY = "A maintainer", "The reporter", "Nobody"


@dataclass(frozen=True)
class Advice:
    means: str
    who: str
    how: str  # backticks mark code
    task: str = ""  # in a few words, for a tile


# In the order of the overview: what a maintainer can settle soonest comes first.
QUEUES = {
    Status.FIXED: Advice(
        "The reproducer is fixed, and a person has confirmed that this settles the issue.",
        MAINTAINER,
        CLOSE.text,
        "Close",
    ),
    Status.REPRODUCED: Advice(
        "The tested build still fails on an input from the report.",
        MAINTAINER,
        "Hand it to the component's owners. `/bisect` finds when it began, and `/reduce` shrinks the input.",
        "Assign and fix",
    ),
    Status.DIFFERENT_FAILURE: Advice(
        "The input still fails on the tested build, but not as it was reported.",
        MAINTAINER,
        "Compare the errors, and decide whether this is still the reported bug or a new one.",
        "Compare the errors",
    ),
    Status.INCONCLUSIVE: Advice(
        "Something kept the runs from settling the matter.",
        MAINTAINER,
        "Run it by hand, or `/retest` once the obstacle is gone.",
        "Run by hand",
    ),
    Status.REPRODUCER_FIXED: Advice(
        "An older build fails as reported, and the tested one does not. Nobody has confirmed that this is all.",
        REPORTER,
        "Close the issue or comment `/triage confirm`. After a reply, or after two weeks, a maintainer decides.",
        "Confirm the fix",
    ),
    Status.NEEDS_REPRODUCER: Advice(
        "The report has nothing that could be run to show its failure.",
        REPORTER,
        "Add the input and the command to the issue, which is then run again.",
        "Add the input",
    ),
    Status.OUTDATED_REPRODUCER: Advice(
        "The tested build no longer takes the input or the command. That says nothing about the bug itself.",
        REPORTER,
        "Add an input and a command that fail on a current release.",
        "Update the input",
    ),
    Status.NOT_REPRODUCED: Advice(
        "The tested build does not fail, but no build failed as reported either, so there is no proof of a fix.",
        REPORTER,
        "Say whether it still fails, and with which input, command and version.",
        "Say if it still fails",
    ),
    Status.NOT_APPLICABLE: Advice(
        "The bot found no report of a failure in it, and saw no build fail.",
        NOBODY,
        "If IREE does fail, add its error and the input to the issue.",
        "Not a failure",
    ),
}


def advice_for(issue: Fields, pull_requests: Sequence[Fields]) -> Advice:
    usual, pending = QUEUES[Status(issue["status"])], issue["pending"]
    means = usual.means
    if issue["is_partly_fixed"]:
        means = "What was run is fixed, but the report shows more that could not be tested."
    if pending and pending["sweep"] == "held":
        how = "Do not act on this verdict yet. If the sweep is right, `iree-triage sweep --release` posts its changes."
        return Advice(means, "Whoever runs the bot", how)
    if pending:
        return Advice(means, NOBODY, "Wait for the sweep, which is about to change this verdict.")
    if issue["state"] == "closed" and issue["status"] in FAILING:
        return Advice(means, MAINTAINER, "The issue is closed, but failed when last run. `/retest`, or reopen it.")
    if issue["state"] == "closed":
        return Advice(means, NOBODY, "The issue is closed.")
    if issue["is_partly_fixed"] and usual.who == REPORTER:
        return Advice(means, REPORTER, "Add what it takes to run the rest. Until then the issue stays open.")
    if issue["is_partly_fixed"]:
        return Advice(means, MAINTAINER, "Check by hand what was not tested.")
    if not issue["posted"] and usual.who == REPORTER:
        how = "The reporter has not been asked, as this verdict was not posted. `/retest` on the issue posts it."
        return Advice(means, MAINTAINER, how)
    if issue["status"] == Status.REPRODUCER_FIXED:
        step = towards_confirming(issue["asked_at"], issue["is_answered"])
        return Advice(means, REPORTER if step.who is Who.REPORTER else MAINTAINER, step.text)
    if issue["status"] in FAILING and (how := _towards_a_fix(issue, pull_requests)):
        return Advice(means, MAINTAINER, how)
    return Advice(means, usual.who, usual.how)


def next_step_of(advice: Advice, stored: Fields | None) -> Fields:
    """The step that the comment gives, until a sweep, a close or two weeks pass it to someone else."""
    who = {REPORTER: Who.REPORTER, MAINTAINER: Who.MAINTAINER}.get(advice.who)
    return stored if stored and stored["who"] == who else {"who": who, "text": advice.how}


def _towards_a_fix(issue: Fields, pull_requests: Sequence[Fields]) -> str:
    """Where more is known than that it fails."""
    if fixes := [one for one in pull_requests if one["finding"] is Finding.FIXES and not one["is_overtaken"]]:
        return f"Review pull request {fixes[0]['number']}, with which it passes."
    if issue["is_regression"] and issue["commit"]:
        return f"Take it to the author of commit `{issue['commit'][:7]}`, which broke it."
    if issue["status"] != Status.REPRODUCED or not (issue["owners"] or issue["broken_in"]):
        return ""
    whom = "the file's owners, whom `/triage cc` pings" if issue["owners"] else "the component's owners"
    return f"Hand it to {whom}." + " `/bisect` finds when it began." * (not issue["broken_in"])
