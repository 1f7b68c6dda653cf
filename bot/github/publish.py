"""Writing to the issue: the one comment, its labels, and short replies. Each write is safe to repeat."""

from dataclasses import replace

from bot.comment.markdown import render
from bot.comment.render import render_comment
from bot.followups.findings import Findings, labels_for
from bot.github.briefing import row_copy
from bot.github.excerpting import quoted_from
from bot.github.labels import apply_labels
from bot.github.state import IssueState
from bot.github.stored_verdict import save_verdict
from bot.github.task import StartOver, Task
from bot.github.thread import Order, reply_marker, with_notes
from bot.github.visit import Visit
from bot.github_api.repository import CONFIG_PATH
from bot.model.triage import Request, Triage

POSTED_BY_HAND = "run --post"  # as a task's cause
_MAX_FAULT = 300


def publish(
    visit: Visit, triage: Triage, request: Request, findings: Findings | None = None, asked: bool = False
) -> None:
    findings = findings or visit.findings(triage)
    save_verdict(visit, triage, findings, write_verdict(visit, triage, request, findings, asked))


def write_verdict(
    visit: Visit, triage: Triage, request: Request, findings: Findings, asked: bool = False
) -> IssueState:
    _require_the_turn(visit.task)
    state = replace(visit.state.with_verdict(triage, request, findings), digest=visit.digest)
    state = state.after_asking(triage, visit.thread.last_comment, visit.thread.closed_at)
    if not (asked or triage.is_worth_saying or visit.thread.reports):
        return state
    if visit.memory and not (asked or visit.thread.reports or visit.may_post or visit.task.cause == POSTED_BY_HAND):
        return replace(state, labels=apply_labels(visit, labels_for(triage, findings, visit.config)))
    quoted = (text for note in (*triage.notes, *triage.loose_ends, *triage.asks) for text in note.quoted)
    visit.note_taken(quoted_from(visit.thread, *quoted))
    state = replace(state, row=row_copy(visit.memory, triage, findings) if visit.bot.is_action else None)
    wanted, present = labels_for(triage, findings, visit.config), set(map(str.casefold, visit.thread.issue.labels))
    # Noted before they are put on, as one that is on the issue but not in the state would never be taken off.
    new = (name for name in map(str.casefold, wanted) if name not in present)
    state = replace(state, labels_ever_set=tuple(dict.fromkeys((*state.labels_ever_set, *new))))
    state = _write_comment(visit, _text(triage, findings, visit.config_fault), state)
    return replace(state, labels=apply_labels(visit, wanted))


def publish_state(visit: Visit, state: IssueState) -> None:
    """Keep a state whose verdict is as it was. Of the comment only the experiments change, and no label moves."""
    _require_the_turn(visit.task)
    if visit.thread.reports:
        state = _write_comment(visit, visit.thread.reports[0]["body"], state)
    visit.memory = state
    visit.store.update(state, with_comment=True)


def reply(visit: Visit, key: str, text: str, order: Order | None = None) -> None:
    if not visit.thread.replies(key):
        body = f"{reply_marker(key, order, visit.task.comment_id)}\n{text.strip()}"
        visit.thread = visit.thread.with_comment(visit.repository.create_comment(visit.task.number, body))


def report_link(visit: Visit) -> str | None:
    return visit.thread.reports[0].get("html_url") if visit.thread.reports else None


def _require_the_turn(task: Task) -> None:
    """What a task read before its long search may since have been changed by a command."""
    if task.is_aside:
        raise StartOver(task.resumed())


def _text(triage: Triage, findings: Findings, config_fault: str | None) -> str:
    text = render_comment(triage, findings)
    if config_fault:
        note = render("replies/bad_config.md", path=CONFIG_PATH, fault=config_fault[:_MAX_FAULT])
        return f"{text.rstrip()}\n\n{note}"
    return text


def _write_comment(visit: Visit, text: str, state: IssueState) -> IssueState:
    state = replace(state, spent=visit.spent or state.spent, has_comment=not visit.bot.settings.triage_dry_run)
    body = visit.store.in_comment(text, state, visit.thread)
    if not visit.thread.reports:
        visit.thread = visit.thread.with_comment(visit.repository.create_comment(visit.task.number, body))
    elif _normal((current := visit.thread.reports[0])["body"]) != _normal(body):
        visit.repository.edit_comment(current["id"], with_notes(current, body))
        visit.thread = visit.thread.with_comment(current | {"body": body})
    return state


def _normal(body: str) -> str:
    return body.replace("\r\n", "\n").strip()
