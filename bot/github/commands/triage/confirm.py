from bot.comment import wording
from bot.comment.markdown import render
from bot.errors import TriageError
from bot.github.commands import Command, Reply, no_arguments
from bot.github.commands.triage.correcting import triage_afresh
from bot.github.confirming import reopenings
from bot.github.publish import report_link
from bot.github.visit import Visit
from bot.model.status import PROVEN, Status
from bot.report.issue import Confirmation
from bot.report.report import material_in, read_report


def confirm(visit: Visit, _: str) -> Reply:
    task, thread, state = visit.task, visit.thread, visit.state
    if state.record.status not in PROVEN:
        verdict = f"the verdict is {state.record.status}" if state.record.status else "the issue has no verdict yet"
        raise TriageError(f"There is no fix to confirm, as {verdict}. /retest runs the issue again.")
    confirmation = Confirmation(
        task.sender,
        material_in(read_report(thread.until(task.comment_id).issue)),
        visit.sender_is_maintainer,
        reopenings(thread, visit.repository, until=task.created_at),
    )
    triage = triage_afresh(visit, state.confirmed(confirmation, int(task.created_at)))
    summary = wording.summary(triage, visit.state.findings_for(triage))
    if triage.status is not Status.FIXED:
        summary = f"The fix is not confirmed, as the issue or its result has changed. {summary}"
    return Reply(render("replies/done.md", summary=summary, link=report_link(visit)))


COMMAND = Command(
    {"/triage confirm": "say that the fixed reproducer covers the whole issue"},
    confirm,
    for_author=True,
    check=no_arguments,
)
