"""An issue was opened, edited, commented on or closed."""

import logging

from bot.github.publish import publish
from bot.github.state import IssueState
from bot.github.stored_verdict import index, note_state, save_verdict
from bot.github.task import TaskKind
from bot.github.visit import Visit
from bot.github_api.client import OverQuota
from bot.model.status import PROVEN, Status
from bot.model.triage import Request
from bot.report.report import material_in, read_report
from bot.store.issue_index import History
from bot.triage.pipeline import triage_issue

log = logging.getLogger(__name__)


def keep_current(visit: Visit) -> None:
    note_state(visit)
    memory, edited = visit.memory, visit.task.kind is TaskKind.TRIAGE
    if visit.welcome and _is_no_longer_confirmed(visit):
        _triage(visit, memory)  # a `fixed` that nobody stands behind waits for no quota, even on a closed issue
    elif visit.welcome and _is_newly_closed_with_a_proof(visit):
        visit.charge()
        _triage(visit, memory)
    elif memory and memory.digest == visit.digest and not visit.lacks_its_comment:
        log.info("nothing new")
    elif visit.may_post and (edited or memory):
        _charge_for_reading(visit)
        _triage(visit, None if edited or visit.lacks_its_comment else memory)
    elif edited and not visit.bot.is_action:  # which would have to write in the comment to note the charge
        _charge_for_reading(visit)
        index(visit)
    elif not visit.task.comment_id or (memory and memory.is_erased):
        index(visit)


def take_in(visit: Visit) -> None:
    """Triage an issue of the backlog. No quota applies, since the operator asked."""
    if visit.verdict and visit.verdict.posted:
        return
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, Request(compiler=visit.task.compiler))
        index(visit, triage)
        if visit.task.kind is TaskKind.ADOPT and visit.welcome:
            publish(visit, triage, Request())
        else:
            save_verdict(visit, triage, visit.findings(triage), IssueState(), posted=False)


def _charge_for_reading(visit: Visit) -> None:
    try:
        visit.charge()
    except OverQuota:
        if not visit.verdict:  # nothing says what its entry was made of, so that cannot wait for the quota
            History(visit.bot.engine).forget(visit.task.repository, visit.task.number)
        raise


def _is_no_longer_confirmed(visit: Visit) -> bool:
    if visit.state.baseline is not Status.FIXED:
        return False
    issue = visit.thread.issue
    if issue.confirmation is None:
        return True
    return visit.state.digest != visit.digest and not issue.confirmation.covers(material_in(read_report(issue)))


def _is_newly_closed_with_a_proof(visit: Visit) -> bool:
    """The comment then still asks someone to confirm the fix or to close the issue."""
    state = visit.state
    return state.baseline in PROVEN and state.next_for is not None and visit.thread.issue.state != "open"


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
