"""Reading from a thread what people have done about a proof: replied, closed the issue, or reopened it."""

import time
from dataclasses import replace
from datetime import datetime

from bot.github.state import IssueState
from bot.github.thread import Thread
from bot.github_api.repository import Repository
from bot.report.issue import issue_from_json


def with_state(thread: Thread, state: IssueState) -> Thread:
    """The thread with the corrections, the question and the confirmation that are in force."""
    question = state.question
    if question and thread.has_reply_after(question.last_comment):
        question = replace(question, is_answered=True)
    confirmation = state.confirmation
    if not confirmation and not (thread.closed_at and thread.closed_at == state.withdrawn_close):
        confirmation = issue_from_json(thread.record).confirmation
    return replace(thread, corrections=state.corrections, question=question, confirmation=confirmation)


def after_reopening(state: IssueState, thread: Thread, repository: Repository) -> IssueState:
    """The state without its confirmation, if the issue was reopened since that was given."""
    confirmation = state.confirmation
    if thread.issue.state != "open":
        return state
    if confirmation and (confirmation.is_closed or reopenings(thread, repository) > confirmation.reopenings):
        return replace(state.unconfirmed(closed_at=""), disputed_at=int(time.time()))
    return state


def reopenings(thread: Thread, repository: Repository, until: float = float("inf")) -> int:
    """How often an open issue had been reopened by that time. It may be closed and reopened between two jobs."""
    if thread.record.get("state_reason") != "reopened":
        return 0
    events = repository.events(thread.record["number"], "reopened")
    return sum(datetime.fromisoformat(event["created_at"]).timestamp() <= until for event in events)
