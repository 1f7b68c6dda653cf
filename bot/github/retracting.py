"""Taking back what the bot has written. GitHub keeps a comment's edit history, so an edit is not always enough."""

import re
from dataclasses import replace

from bot.comment.markdown import render
from bot.github.thread import with_notes
from bot.github.visit import Visit
from bot.github_api.client import ReadOnly
from bot.github_api.repository import Json

MAX_DELETED_REPLIES = 50


def retract_report(visit: Visit, text: str, is_deleted: bool) -> None:
    """Put `text` in the place of the main comment's. `is_deleted` says that the source of the old text was."""
    old = visit.thread.reports[0]
    body = visit.store.in_comment(text, visit.state, visit.thread) if visit.memory else text
    if not is_deleted and _edit(visit, old, body):
        return
    if visit.may_post:
        # A comment that was never edited is known as the bot's only by its first line, so the notes go below.
        notes = {"below": f"\n\n{old['above']}{old['below']}".rstrip()}
        # Before the old one goes, as the Action has no other copy of the state.
        visit.thread = visit.thread.with_comment(
            visit.repository.create_comment(visit.task.number, with_notes(notes, body))
        )
    _delete(visit, old)


def retract_reply(visit: Visit, reply: Json, marker: re.Match[str], is_deleted: bool) -> None:
    if not is_deleted and _edit(visit, reply, f"{marker[0]}\n{render('replies/erased_reply.md').strip()}"):
        return
    if marker["order"] == "resume":
        # A stop that this reply has ended must not come back.
        for other, earlier in visit.thread.marked_replies:
            if earlier["order"] == "stop" and int(earlier["by"]) < int(marker["by"]):
                _delete(visit, other)
    if visit.memory:
        keys = (*visit.memory.deleted_replies, marker["key"])[-MAX_DELETED_REPLIES:]
        visit.memory = replace(visit.memory, deleted_replies=keys)
        visit.store.update(visit.memory)
    _delete(visit, reply)


def _edit(visit: Visit, comment: Json, body: str) -> bool:
    """Returns whether GitHub allowed it."""
    try:
        visit.repository.edit_comment(comment["id"], with_notes(comment, body))
    except ReadOnly:
        return False
    visit.thread = visit.thread.with_comment(comment | {"body": body})
    return True


def _delete(visit: Visit, comment: Json) -> None:
    if not visit.about.archived:
        visit.repository.delete_comment(comment["id"])
    visit.thread = visit.thread.without_comment(comment["id"])
