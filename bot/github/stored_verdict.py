"""Keeping the stored verdict and the history in step with an issue."""

import base64
from dataclasses import replace
from datetime import UTC, datetime

from bot.comment.render import as_json
from bot.comment.synopsis import Synopsis, leading_attempt, synopsis_of
from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.failure import Failure
from bot.followups.findings import Findings
from bot.github.briefing import brief_of, known_from
from bot.github.state import IssueState
from bot.github.visit import Visit
from bot.model.triage import Triage
from bot.repository_config import RepositoryConfig
from bot.store.full_text import purge_search_index, words_of
from bot.store.issue_index import Mentions
from bot.store.ledgers import Milestone, Milestones
from bot.store.verdicts import MAX_EXTRA_BYTES, Brief, Details, VerdictRow, Verdicts
from bot.triage.related import index_issue


def save_verdict(
    visit: Visit,
    triage: Triage,
    findings: Findings,
    memory: IssueState,
    *,
    posted: bool = True,
    quietly: bool = False,
    changed_by: str | None = None,
) -> None:
    """`quietly` is for a run that only confirmed what was known."""
    issue, old, now = visit.thread.issue, visit.verdict, datetime.now(UTC)
    previous = visit.memory.baseline if changed_by and visit.memory else old and old.status
    if old and not changed_by and old.status == triage.status:
        previous, changed_by = old.previous_status, old.changed_by
    synopsis = synopsis_of(triage, findings, _stored_synopsis(visit) or known_from(visit.memory, triage))
    brief = brief_of(triage, findings, synopsis, has_comment=bool(visit.thread.reports))
    since = (old.status_since or old.triaged_at) if old and (old.status, old.posted) == (triage.status, posted) else now
    verdict = VerdictRow(
        repository=visit.task.repository,
        number=visit.task.number,
        title=issue.title,
        state=issue.state,
        closed_as_fixed_at=visit.thread.closed_as_fixed_at,
        private=visit.about.private,
        posted=posted,
        status=triage.status.value,
        component=triage.component.name if triage.component else None,
        signature=triage.signature.id if triage.signature else None,
        fingerprint=triage.fingerprint,
        compiler=triage.compiler,
        has_reproducer=triage.case is not None,
        opened_at=issue.created_at,
        triaged_at=old.triaged_at if old and quietly else now,
        checked_at=now,
        previous_status=str(previous) if previous else None,
        changed_by=changed_by,
        memory={},
        words=words_of(filter(None, (triage.failure, *_failures_seen(triage), *triage.reported))),
        brief=brief.to_json(),
        status_since=since,
    )
    visit.memory = replace(memory, findings=findings)
    visit.verdict = visit.store.save(visit.memory, verdict, _details(visit.config, triage, findings, synopsis))
    listed = ((other.repository, other.number) for other in triage.related)
    Mentions(visit.bot.engine).record(verdict.repository, verdict.number, listed)
    if brief.is_regression and not (old and Brief.from_json(old.brief).is_regression):
        Milestones(visit.bot.engine).note(verdict.repository, verdict.number, [(Milestone.REGRESSION, str(since), now)])


def note_state(visit: Visit) -> None:
    """Record a closing, a reopening or a new title, whichever event it was learnt from."""
    old, thread = visit.verdict, visit.thread
    now = {"title": thread.issue.title, "state": thread.issue.state, "closed_as_fixed_at": thread.closed_as_fixed_at}
    if old and any(getattr(old, column) != value for column, value in now.items()):
        index(visit)
        if (old.state, thread.issue.state) == ("closed", "open"):
            visit.mark_read("")
        Verdicts(visit.bot.engine).update(old.repository, old.number, **now)
        if old.title != thread.issue.title:
            with visit.bot.engine.begin() as connection:
                purge_search_index(connection)


def index(visit: Visit, triage: Triage | None = None) -> None:
    """With no triage, comments are left out: nothing would note what was taken from them."""
    issue = visit.thread.issue if triage else replace(visit.thread.issue, comments=(), corrections=())
    failure = triage.failure if triage else _stored_failure(visit)
    index_issue(visit.bot.engine, issue, private=visit.about.private, failure=failure)


def _details(config: RepositoryConfig, triage: Triage, findings: Findings, synopsis: Synopsis) -> Details:
    attempt = leading_attempt(triage)
    extras = attempt.other_files if attempt else ()
    fits = sum(len(file.content) for file in extras) <= MAX_EXTRA_BYTES
    return Details(
        result=as_json(triage, findings, config),
        logs=[run.log for run in triage.runs],
        failure_log=triage.failure.log if triage.failure else "",
        backend=triage.failure.backend if triage.failure else "",
        findings="",
        command=list(attempt.invocation.argv) if attempt else [],
        input_name=attempt.invocation.input.safe_name if attempt else None,
        input=attempt.invocation.input.content if attempt and fits else None,
        compiler=attempt.build.version if attempt else "",
        extras={file.safe_name: base64.b64encode(file.content).decode() for file in extras if fits},
        synopsis=synopsis.to_json(),
        run_command=list(attempt.module.argv) if attempt and attempt.module else [],
    )


def _failures_seen(triage: Triage) -> list[Failure | None]:
    return [attempt.failure for case in triage.cases for attempt in (case.current, case.failing_control) if attempt]


def _stored_synopsis(visit: Visit) -> Synopsis | None:
    details = Verdicts(visit.bot.engine).details(visit.task.repository, visit.task.number, with_input=False)
    return Synopsis.from_json(details.synopsis) if details and details.synopsis else None


def _stored_failure(visit: Visit) -> Failure | None:
    """Our own run's failure says more than the pasted one, and closing an issue should not lose it."""
    details = Verdicts(visit.bot.engine).details(visit.task.repository, visit.task.number, with_input=False)
    failure = read_failure(details.failure_log) if details and details.failure_log else None
    return replace(failure, backend=details.backend) if failure and details else None
