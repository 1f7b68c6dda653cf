"""Picks from a verdict the facts that lists and the weekly report show."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime

from bot.comment.synopsis import BuildOutcome, Synopsis, synopsis_of
from bot.comment.wording import is_regression
from bot.followups.findings import Bisection, Finding, Findings
from bot.github.state import IssueState
from bot.github.task import digest
from bot.model.attempt import Outcome
from bot.model.status import FAILING, PROVEN, Status
from bot.model.triage import Triage
from bot.repository_config import REGRESSION
from bot.store.ledgers import Milestone
from bot.store.verdicts import Brief, RowCopy


def brief_of(triage: Triage, findings: Findings, synopsis: Synopsis, has_comment: bool) -> Brief:
    bisection = findings.bisection if findings.bisects(triage) else None
    versions = [build.version for build in synopsis.builds]
    target = triage.compiler or ""
    older = synopsis.builds[: versions.index(target)] if target in versions else ()
    newest = {build.result: build.version for build in older}
    compiled_on = newest.get(Outcome.PASSES, "") if triage.is_failing else ""
    question = triage.question
    return Brief(
        has_comment=has_comment or triage.status is not Status.NOT_APPLICABLE,
        is_partly_fixed=bool(triage.loose_ends),
        is_regression=is_regression(triage, findings) or (bool(compiled_on) and triage.could_be_a_regression),
        failed_on=newest.get(Outcome.FAILS, "") if triage.is_proven else "",
        fixed_in=(bisection.first_good or "") if bisection and triage.is_proven else "",
        compiled_on=compiled_on,
        broken_in=(bisection.first_bad or "") if bisection and triage.is_failing else "",
        is_blurred=bool(bisection and bisection.skipped),
        commit=bisection.commit.sha if bisection and bisection.commit else "",
        owners=triage.source.owners if triage.source else (),
        confirmed_by=triage.confirmed_by,
        asked_at=_asked_at(triage),
        is_answered=bool(question and question.is_answered),
    )


def _asked_at(triage: Triage) -> int:
    if triage.status is not Status.REPRODUCER_FIXED:
        return 0
    return triage.question.asked_at if triage.question else int(time.time())


def known_from(state: IssueState | None, triage: Triage) -> Synopsis | None:
    """Stands in for the last synopsis where none is stored: in the Action, or after pruning or an upgrade."""
    if not (state and triage.has_subject(state.subject)):
        return None
    passed = state.baseline_compiler if state.baseline in PROVEN else state.row and state.row.brief.compiled_on
    builds = (BuildOutcome(passed, Outcome.PASSES, Outcome.PASSES.value),) if passed else ()
    return Synopsis("", builds=builds, subject=triage.subject)


def row_copy(state: IssueState | None, triage: Triage, findings: Findings) -> RowCopy:
    """`state` is the one before this verdict."""
    brief = brief_of(triage, findings, synopsis_of(triage, findings, known_from(state, triage)), has_comment=True)
    since = state.row.since if state and state.row and state.baseline is triage.status else int(time.time())
    return RowCopy(brief, triage.fingerprint, triage.signature.id if triage.signature else None, since)


def row_copy_in(state: IssueState, findings: Findings | None, labels: Sequence[str]) -> RowCopy:
    """A comment of the first release has none, but has the bisection."""
    if state.row:
        return state.row
    found, is_failing = (findings and findings.bisection) or Bisection(()), state.baseline in FAILING
    brief = Brief(
        is_regression=is_failing and REGRESSION in labels,
        fixed_in=(found.first_good or "") if state.baseline in PROVEN else "",
        broken_in=(found.first_bad or "") * is_failing,
    )
    return RowCopy(brief, None, None, 0)


def milestones_in(state: IssueState, now: datetime) -> list[tuple[Milestone, str, datetime]]:
    """`now` is for those that carry no time."""
    checked = (one for one in state.pull_requests if one.finding is not Finding.NOT_RUN)
    return [
        *(
            (Milestone.CORRECTION, digest(one.aspect, one.value, str(one.at)), datetime.fromtimestamp(one.at, UTC))
            for one in state.corrections
        ),
        *((Milestone.PULL_REQUEST, f"{one.number} {one.head} {one.finding}", now) for one in checked),
        *((Milestone.DISPUTE, str(at), datetime.fromtimestamp(at, UTC)) for at in filter(None, [state.disputed_at])),
    ]
