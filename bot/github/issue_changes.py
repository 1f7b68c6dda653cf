"""What to do when an issue is opened, edited, commented on or closed, or is taken in from the backlog."""

import logging
from contextlib import suppress

from bot.comment.replies import changed_verdict
from bot.github.labels import is_a_queue_label, relabel
from bot.github.publish import publish, reply, report_link
from bot.github.state import IssueState
from bot.github.sweep import WORTH_RETESTING
from bot.github.tasks import Priority, Task, TaskKind
from bot.github.thread import login_of
from bot.github.visit import Bot, Visit
from bot.github_api.client import OverQuota
from bot.github_api.repository import Json, Repository
from bot.model.status import PROVEN, Status
from bot.model.triage import Request, Triage
from bot.report.excerpts import MAX_REMOVED, unpacked
from bot.report.report import material_in, read_report
from bot.store.issue_index import History
from bot.store.verdicts import Verdicts
from bot.triage.pipeline import triage_issue

log = logging.getLogger(__name__)


def admit(bot: Bot, task: Task, repository: Repository, issue: Json) -> bool:
    """Whether a task is worth reading the whole thread for. A comment that is gets charged, or raises OverQuota."""

    def is_trusted() -> bool:
        return task.sender == login_of(issue.get("user")) or repository.is_maintainer(task.sender)

    if task.kind is TaskKind.COMMAND:
        return task.is_long_search or task.is_resumed or is_trusted()
    if task.kind is TaskKind.HINT:
        return repository.is_maintainer(task.sender)
    if task.kind is TaskKind.RELABEL:
        is_of_a_queue = not task.line or is_a_queue_label(task.line, repository.config()[0])
        return is_of_a_queue and task.sender != bot.account.login
    if task.kind is not TaskKind.REFRESH or not task.comment_id:
        return True
    is_open = issue.get("state") == "open" and not issue.get("locked")
    if not bot.store_class.keeps_quota:  # the verdict, and what was spent, are known only from the thread
        return is_open or not task.adds_a_comment or is_trusted()
    row = Verdicts(bot.engine).get(task.repository, task.number)
    if task.adds_a_comment:
        # A new input withdraws a confirmation.
        is_urgent = row is not None and row.status == Status.FIXED and is_trusted()
    else:
        is_urgent = _may_remove_an_excerpt(bot, task, has_row=row is not None) or is_trusted()
    if is_urgent:
        with suppress(OverQuota):
            bot.charge(task, repository)
    elif is_open:
        bot.charge(task, repository)
    return is_urgent or is_open


def keep_current(visit: Visit) -> None:
    """Triage the issue again if what changed calls for that, or else only index it."""
    live = visit.live
    live.sync_title_and_state()
    is_edited = visit.task.kind is TaskKind.TRIAGE
    if visit.may_speak_unasked and _is_no_longer_confirmed(visit):
        _triage(visit, afresh=False)  # a `fixed` that nobody stands behind waits for no quota, even on a closed issue
    elif visit.may_speak_unasked and _is_newly_closed_with_a_proof(visit):
        visit.charge()
        _triage(visit, afresh=False)
    elif live.state.digest == visit.digest and not visit.lacks_its_comment:
        log.info("nothing new")
        relabel(visit)  # in case the event of a label was missed
    elif visit.may_post and (is_edited or live.has_verdict):
        _charge_for_reading(visit)
        afresh = is_edited or visit.lacks_its_comment or visit.follows_a_dry_run
        # A sweep's own retest decides whether a change is news, and may have found that it is not.
        is_retested = visit.task.priority is Priority.SWEEP and live.state.record.status in WORTH_RETESTING
        _triage(visit, afresh, keeps_the_status=is_retested and not afresh)
    elif is_edited and live.store.keeps_quota:
        _charge_for_reading(visit)
        live.index()
    elif not visit.task.comment_id or live.state.is_erased:
        live.index()


def take_in(visit: Visit) -> None:
    """Triage an issue of the backlog. No quota applies, since the operator asked."""
    live = visit.live
    should_post = visit.task.kind is TaskKind.ADOPT and visit.may_speak_unasked
    if live.row and live.row.posted and not (should_post and visit.follows_a_dry_run):
        return
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, Request(compiler=visit.task.compiler))
        live.index(triage)
        if should_post:
            publish(visit, triage, Request())
        else:
            findings = visit.state.findings_for(triage)
            record = live.new_record(triage, findings, visit.config)
            live.save_verdict(triage, IssueState(record, findings=findings), posted=False)


def _may_remove_an_excerpt(bot: Bot, task: Task, has_row: bool) -> bool:
    """Whether the event may have removed text that the bot has taken from the issue."""
    taken = bot.store_for(task.repository, task.number).excerpts.get()
    if taken is None:
        return has_row
    removed = unpacked(task.removed)
    return len(removed) >= MAX_REMOVED or bool(removed & unpacked(taken.words + taken.links))


def _charge_for_reading(visit: Visit) -> None:
    try:
        visit.charge()
    except OverQuota:
        if not visit.live.row:  # nothing says what its entry was made of, so that cannot wait for the quota
            History(visit.bot.engine).forget(visit.task.repository, visit.task.number)
        raise


def _is_no_longer_confirmed(visit: Visit) -> bool:
    """Whether the verdict is `fixed`, though the confirmation is gone or does not cover a new input."""
    if visit.state.record.status is not Status.FIXED:
        return False
    issue = visit.thread.issue
    if issue.confirmation is None:
        return True
    return visit.state.digest != visit.digest and not issue.confirmation.covers(material_in(read_report(issue)))


def _is_newly_closed_with_a_proof(visit: Visit) -> bool:
    """Whether the issue is closed, while the comment still asks someone to act, or lacks the close's confirmation."""
    record, issue = visit.state.record, visit.thread.issue
    if record.status not in PROVEN or issue.state == "open":
        return False
    return record.who_acts is not None or (record.status is not Status.FIXED and issue.confirmation is not None)


def _triage(visit: Visit, afresh: bool, keeps_the_status: bool = False) -> None:
    """Unless `afresh`, the issue stays on its build, and the comment is left alone if the result is the same."""
    state = visit.state
    request = Request() if afresh else state.request_in_force
    with visit.workbench() as bench:
        triage = triage_issue(visit.thread.issue, bench, request)
        log.info("triaged", extra={"status": triage.status.value})
        if keeps_the_status and state.status_changes_with(triage):
            return
        visit.live.index(triage)
        if not afresh and state.comment_is_current(triage):
            visit.live.mark_read(visit.digest)
            relabel(visit)
        else:
            _tell_of_a_change(visit, triage)
            publish(visit, triage, request)


def _tell_of_a_change(visit: Visit, triage: Triage) -> None:
    """Reply if new text in the issue has changed the verdict that the comment shows.

    This goes before the edit: once that is made, an Action that tries again sees no change.
    """
    state, before = visit.state, visit.state.record.status
    if before and visit.thread.reports and state.digest != visit.digest and state.status_changes_with(triage):
        text = changed_verdict(triage, state.findings_for(triage), before, report_link(visit))
        reply(visit, f"verdict-{state.revision}-{triage.status}", text)
