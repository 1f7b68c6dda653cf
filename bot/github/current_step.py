"""Who should act on a stored issue today. The pages and the weekly report both ask here."""

from bot.comment.next_step import ASK_THE_REPORTER, USUAL_STEPS, towards_confirming
from bot.comment.queues import step_in_queue
from bot.model.record import NextStep, Who
from bot.model.status import FAILING, Status
from bot.store.listings import Fields

NOT_ASKED = NextStep(
    Who.MAINTAINER,
    "The reporter has not been asked yet, as this verdict was not posted. `/retest` posts it.",
)
STOPPED = NextStep(Who.MAINTAINER, "The bot was stopped on this issue, so do not act on its verdict alone.")
STILL_FAILS = NextStep(Who.MAINTAINER, "It was closed as completed, but failed when last run. `/retest`, or reopen it.")
HELD = NextStep(
    None, "Do not act on this verdict yet. If the sweep is right, `iree-triage sweep --release` posts its changes."
)


def current_step(issue: Fields) -> NextStep:
    """The step that the comment gives, unless something has happened that the comment is not rewritten for."""
    if issue["pending"] and issue["pending"]["sweep"] == "held":
        return HELD
    if issue["pending"]:
        return NextStep(None, "Wait for the sweep, which is about to change this verdict.")
    status, recorded = Status(issue["status"]), _recorded_step(issue)
    step = step_in_queue(recorded, status, Status(issue["queue"]))
    if issue["state"] == "closed":
        if issue["queue"] in FAILING and status in FAILING and issue["is_closed_as_fixed"]:
            return STILL_FAILS
        return step if step.who is None else NextStep(None, "The issue is closed.")
    if step != recorded:
        return step
    if issue["is_stopped"]:
        return STOPPED
    if not issue["posted"] and step.who is Who.REPORTER:
        return NOT_ASKED
    if status is Status.REPRODUCER_FIXED and step in (ASK_THE_REPORTER, USUAL_STEPS[status]):
        return towards_confirming(issue["asked_at"], issue["is_answered"])  # two weeks may have passed
    return step


def with_current_step(issue: Fields) -> Fields:
    """The issue with today's step in the place of the recorded one."""
    return {key: value for key, value in issue.items() if key != "recorded_step"} | {
        "next_step": vars(current_step(issue))
    }


def _recorded_step(issue: Fields) -> NextStep:
    """The record's step or, where that was erased or never recorded, the usual one of its status."""
    recorded: NextStep | None = issue["recorded_step"]
    if recorded and recorded.text:
        return recorded
    usual = USUAL_STEPS[Status(issue["status"])]
    if not issue["is_partly_fixed"]:
        return usual
    if usual.who is Who.REPORTER:
        return NextStep(Who.REPORTER, "Add what it takes to run the rest. Until then the issue stays open.")
    return NextStep(Who.MAINTAINER, "Check by hand what was not tested.")
