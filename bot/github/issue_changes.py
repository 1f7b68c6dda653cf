"""An issue was opened, edited, commented on or closed."""

import logging

from bot.github.publish import publish
from bot.github.state import IssueState
from bot.github.stored_verdict import index, note_state, save_verdict
from bot.github.task import Kind
from bot.github.visit import Visit
from bot.triage.pipeline import triage_issue
from bot.triage.result import Request

log = logging.getLogger(__name__)


def keep_current(visit: Visit) -> None:
    note_state(visit)
    memory, edited = visit.memory, visit.task.kind is Kind.TRIAGE
    if memory and memory.digest == visit.digest:
        log.info("nothing new")
    elif visit.thread.issue.state != "open" or not visit.welcome or not (edited or memory):
        index(visit)
    else:
        visit.charge()
        _triage(visit, None if edited else memory)


def take_in(visit: Visit) -> None:
    """Triage an issue of the backlog. No quota applies, since the operator asked."""
    if visit.verdict and visit.verdict.posted:
        return
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, Request(compiler=visit.task.compiler))
        index(visit, triage)
        if visit.task.kind is Kind.ADOPT and visit.welcome:
            publish(visit, triage, Request())
        else:
            save_verdict(visit, triage, visit.findings(triage), IssueState(), posted=False)


def _triage(visit: Visit, shown: IssueState | None) -> None:
    """`shown` is given where only the comments changed: it stands unless they bring something."""
    request = shown.standing_request if shown else Request()
    with visit.workbench() as bench:
        triage = triage_issue(visit.thread.issue, bench, request)
        log.info("triaged", extra={"status": triage.status.value})
        index(visit, triage)
        if shown and shown.says(triage):
            visit.mark_read(visit.digest)
        else:
            publish(visit, triage, request)
