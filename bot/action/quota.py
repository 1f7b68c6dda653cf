"""The hourly quotas in the Action, which has no database to count them in.

The memo holds their uses, and is brought up to date whenever the comment is edited. New comments since then are
counted from the thread, so that they need no edit of their own.
"""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from bot.github.catch_up import is_created_since
from bot.github.publish import publish_state
from bot.github.state import IssueState, Spent
from bot.github.state_store import memo_in
from bot.github.tasks import Task, TaskKind
from bot.github.thread import Thread, login_of
from bot.github.visit import Bot, Visit
from bot.github_api.client import NotFound, ReadOnly
from bot.github_api.repository import Repository
from bot.settings import Settings
from bot.store.ledgers import WINDOW


def spent_before(
    tasks: Sequence[Task], state: IssueState | None, thread: Thread, repository: Repository, settings: Settings
) -> Spent:
    """The uses of the quota on an issue that came before these tasks."""
    state, since = state or IssueState(), datetime.now(UTC) - WINDOW
    at_hand = {task.comment_id for task in tasks if _is_of_a_new_comment(task)}
    newest = max(at_hand, default=math.inf)
    spent = [(login, at) for login, at in state.spent if at > since.timestamp()]
    uses = Counter(login for login, _ in spent)
    for comment in thread.by_people:
        login = login_of(comment.get("user"))
        if comment["id"] in at_hand or not state.spent_until < comment["id"] < newest:
            continue
        is_within_quota = uses[login] < settings.triage_user_quota  # what was refused has cost nothing
        if is_within_quota and is_created_since(comment, since) and not repository.is_maintainer(login):
            spent.append((login, int(datetime.fromisoformat(comment["created_at"]).timestamp())))
            uses[login] += 1
    return tuple(spent)


def carry_quota(bot: Bot, task: Task, earlier: Spent) -> None:
    """Note in the memo the quota that an edit has used, as the thread does not show that.

    `earlier` are the uses from before the edit, which need no noting: they were in the memo or in the thread.
    """
    if _is_of_a_new_comment(task):
        return
    with suppress(NotFound, ReadOnly), bot.repository(task.repository, task.issue) as repository:
        visit = Visit.begin(bot, task, repository, Thread.read(repository, task.number, bot.account.login))
        memo = memo_in(visit.thread)
        if memo and Counter(visit.live.store.quota_to_carry(repository)) - (Counter(memo.spent) | Counter(earlier)):
            publish_state(visit, visit.state, for_the_memo=True)


def _is_of_a_new_comment(task: Task) -> bool:
    return task.adds_a_comment or task.kind in (TaskKind.COMMAND, TaskKind.HINT)
