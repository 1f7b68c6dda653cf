"""An issue was opened, edited, commented on or closed."""

import logging
from dataclasses import replace

from bot.compiler.release import parse_release
from bot.github.publish import publish
from bot.github.state import IssueState
from bot.github.stored_verdict import index, note_state, save_verdict
from bot.github.visit import Visit
from bot.report.failing_builds import failing_builds
from bot.report.report import read_report
from bot.status import Status
from bot.tasks.task import Kind
from bot.triage.pipeline import triage_issue
from bot.triage.result import Request

log = logging.getLogger(__name__)


def keep_current(visit: Visit) -> None:
    note_state(visit)
    memory, edited = visit.memory, visit.task.kind is Kind.TRIAGE
    if memory and memory.digest == visit.digest:
        log.info("nothing new")
    elif visit.welcome and _is_a_dispute(visit):
        # A wrong "fixed" does not wait for a quota, nor stand because the issue was closed on its word.
        visit.memory = memory and replace(memory, disputed_at=int(visit.task.created_at))
        _triage(visit, visit.memory)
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


def _is_a_dispute(visit: Visit) -> bool:
    """Whether the task's comment says that a fixed issue fails on a build as new as the one that passed."""
    memory, said = visit.memory, visit.thread.said_in(visit.task.comment_id)
    if not (memory and memory.baseline is Status.FIXED and said):
        return False
    passed = parse_release(memory.baseline_compiler or "")
    named = (parse_release(one.version) for one in failing_builds(read_report(said)))
    return any(build is None or passed is None or build >= passed for build in named)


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
