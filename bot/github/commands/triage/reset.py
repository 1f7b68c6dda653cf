from bot.comment import wording
from bot.comment.markdown import render
from bot.github.commands import Command, Reply, no_arguments
from bot.github.commands.triage.correcting import triage_afresh
from bot.github.publish import report_link
from bot.github.visit import Visit


def reset(visit: Visit, _: str) -> Reply:
    task, confirmation = visit.task, visit.thread.confirmation
    by_maintainer = visit.sender_is_maintainer
    state = visit.state.uncorrected(int(task.created_at), by_maintainer)
    if confirmation and (by_maintainer or confirmation.by == task.sender):
        state = state.unconfirmed(visit.thread.closed_at)
    triage = triage_afresh(visit, state)
    if state.corrections or visit.thread.confirmation:
        in_force = "Nothing of yours is in force now, but what a maintainer corrected or confirmed stays."
    else:
        in_force = "No correction or confirmation is in force now."
    summary = f"{in_force} {wording.summary(triage, visit.state.findings_for(triage))}"
    return Reply(render("replies/done.md", summary=summary, link=report_link(visit)))


COMMAND = Command(
    {"/triage reset": "drop the corrections and the confirmation; the author drops only their own"},
    reset,
    for_author=True,
    check=no_arguments,
)
