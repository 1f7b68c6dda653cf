"""Writing to the issue: the one comment, its labels and short replies, and taking them back. Each is safe to repeat."""

import re
from dataclasses import replace

from bot.comment.markdown import render
from bot.followups.findings import Findings
from bot.github.gpu_state import gpu_runs_of
from bot.github.labels import apply_labels, folded
from bot.github.state import IssueState
from bot.github.state_store import StateStore, read_memo, without_memo
from bot.github.tasks import StartOver, Task
from bot.github.thread import Order, refusal_marker, refused_in, reply_marker, with_notes
from bot.github.visit import Visit
from bot.github_api.client import ReadOnly
from bot.github_api.repository import CONFIG_PATH, Json
from bot.model.triage import Request, Triage

POSTED_BY_HAND = "run --post"  # as a task's cause
MAX_DELETED_REPLIES = 50
MAX_REFUSED = 50  # commands that one reply lists; each costs an edit, which no quota limits
_MAX_FAULT = 300


def publish(
    visit: Visit, triage: Triage, request: Request, findings: Findings | None = None, asked: bool = False
) -> None:
    """Make a triage the issue's verdict: write the comment and the labels, and then store the record."""
    findings = findings or visit.state.findings_for(triage)
    visit.live.save_verdict(triage, write_verdict(visit, triage, request, findings, asked))


def write_verdict(
    visit: Visit, triage: Triage, request: Request, findings: Findings, asked: bool = False
) -> IssueState:
    """Write a triage's comment and labels, where they are called for. Returns the state for the caller to store."""
    require_the_turn(visit.task)
    thread = visit.thread
    record = visit.live.new_record(triage, findings, visit.config)
    state = visit.state.with_verdict(record, triage, request, findings)
    state = replace(state, digest=visit.digest, written_for=visit.digest)
    state = state.after_asking(triage, thread.last_comment, thread.closed_at)
    state = replace(state, gpu_runs=gpu_runs_of(triage, state.gpu_runs, thread.last_comment))
    if not (asked or thread.reports):
        if not triage.is_worth_saying:
            return state
        if visit.live.has_verdict and not (visit.may_post or visit.task.cause == POSTED_BY_HAND):
            return replace(state, labels=apply_labels(visit, record.labels))

    notes = (*triage.notes, *triage.loose_ends, *triage.asks)
    visit.live.note_quoted([text for note in notes for text in note.quoted])
    # Noted before they are put on, as one that is on the issue but not in the state would never be taken off.
    present = folded(thread.issue.labels)
    new_labels = [name for name in map(str.casefold, record.labels) if name not in present]
    ever_set = tuple(dict.fromkeys((*state.labels_ever_set, *new_labels)))
    state = replace(state, record=replace(record, has_comment=True), labels_ever_set=ever_set)

    assert record.writeup
    state = _write_comment(visit, _with_config_fault(record.writeup.comment, visit.config_fault), state)
    return replace(state, labels=apply_labels(visit, record.labels))


def publish_state(visit: Visit, state: IssueState, for_the_memo: bool = False) -> None:
    """Keep a state whose verdict is as it was. Of the comment only the experiments change, and no label moves."""
    require_the_turn(visit.task)
    if visit.thread.reports:
        state = _write_comment(visit, visit.thread.reports[0]["body"], state, for_the_memo)
    visit.live.update(state, with_comment=True)


def reply(visit: Visit, key: str, text: str, order: Order | None = None) -> None:
    """Post a short comment, unless one with this key is there."""
    if not visit.thread.replies(key):
        visit.live.post_comment(f"{reply_marker(key, order, visit.task.comment_id)}\n{text.strip()}")


def refuse(visit: Visit, key: str, text: str) -> None:
    """Refuse the task's command in the reply with this key, which is posted only once.

    Its hidden line lists each command, or whatever looks for missed ones would run it when the reason has passed.
    """
    command = visit.task.reply_key
    for comment, marker in visit.thread.marked_replies:
        if marker["key"] == key:
            commands = [*refused_in(marker), command]
            if len(commands) <= MAX_REFUSED:
                visit.live.edit_comment(comment, refusal_marker(key, commands) + comment["body"][marker.end() :])
            return
    visit.live.post_comment(f"{refusal_marker(key, [command])}\n{text.strip()}")


def report_link(visit: Visit) -> str | None:
    """The address of the bot's main comment."""
    return visit.thread.reports[0].get("html_url") if visit.thread.reports else None


def require_the_turn(task: Task) -> None:
    """Send a long search back to the issue's own lane, since a command may have changed what it read."""
    if task.is_long_search:
        raise StartOver(task.resumed())


def _with_config_fault(comment: str, fault: str | None) -> str:
    if not fault:
        return comment
    return f"{comment.rstrip()}\n\n" + render("replies/bad_config.md", path=CONFIG_PATH, fault=fault[:_MAX_FAULT])


def _write_comment(visit: Visit, text: str, state: IssueState, for_the_memo: bool = False) -> IssueState:
    """Post the main comment, or edit it if that shows. With `for_the_memo`, any change is worth an edit."""
    store, thread = visit.live.store, visit.thread
    state = replace(state, has_comment=not visit.bot.settings.triage_dry_run)
    if spent := store.quota_to_carry(visit.repository):
        state = replace(state, spent=spent, spent_until=max((post["id"] for post in thread.by_people), default=0))
    body = store.in_comment(text, state, thread)
    if not thread.reports:
        visit.live.post_comment(body)
        return state
    old = _normalized(thread.reports[0]["body"])
    if old != _normalized(body) and (for_the_memo or not _may_stay(old, _normalized(body), store)):
        visit.live.edit_comment(thread.reports[0], body)
    return state


def _may_stay(old: str, new: str, store: StateStore) -> bool:
    """Whether a comment looks the same as a new one, and its memo serves as well."""
    if without_memo(old) != without_memo(new):
        return False
    memo, state = read_memo(old), read_memo(new)
    return memo is not None and state is not None and store.is_memo_good_enough(memo, state)


def _normalized(body: str) -> str:
    return body.replace("\r\n", "\n").strip()


# GitHub keeps a comment's edit history, so taking text back may mean deleting the comment.


def retract_report(visit: Visit, text: str, is_deleted: bool) -> None:
    """Put `text` in the place of the main comment's. `is_deleted` says that the source of the old text was."""
    old = visit.thread.reports[0]
    body = visit.live.store.in_comment(text, visit.state, visit.thread) if visit.live.has_verdict else text
    if not is_deleted and _try_to_edit(visit, old, body):
        return
    if visit.may_post:
        # A comment that was never edited is known as the bot's only by its first line, so the notes go below.
        notes = {"below": f"\n\n{old['above']}{old['below']}".rstrip()}
        # Before the old one goes, as the Action has no other copy of the state.
        visit.live.post_comment(with_notes(notes, body))
    visit.live.delete_comment(old)


def retract_reply(visit: Visit, comment: Json, marker: re.Match[str], is_deleted: bool) -> None:
    """Empty or delete one of the bot's replies. `is_deleted` says that the source of its text was."""
    emptied = f"{marker[0]}\n{render('replies/erased_reply.md').strip()}"
    if not is_deleted and _try_to_edit(visit, comment, emptied):
        return
    if marker["order"] == "resume":
        # A stop that this reply has ended must not come back.
        for other, earlier in visit.thread.marked_replies:
            if earlier["order"] == "stop" and int(earlier["by"]) < int(marker["by"]):
                visit.live.delete_comment(other)
    if visit.live.has_verdict:
        keys = (*visit.state.deleted_replies, *refused_in(marker), marker["key"])[-MAX_DELETED_REPLIES:]
        visit.live.update(replace(visit.state, deleted_replies=keys))
    visit.live.delete_comment(comment)


def _try_to_edit(visit: Visit, comment: Json, body: str) -> bool:
    """Returns whether GitHub allowed it."""
    try:
        visit.live.edit_comment(comment, body)
    except ReadOnly:
        return False
    return True
