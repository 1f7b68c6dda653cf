"""An issue with its comments, as GitHub has it now."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from operator import itemgetter
from typing import Literal, Self

from bot.comment.amending import FOOTER
from bot.github.slash import MAX_COMMENT, find_commands, without_commands
from bot.github.tasks import command_key, digest, is_bot
from bot.github_api.client import GitHubError, Unavailable
from bot.github_api.repository import Json, Repository
from bot.report.issue import BOT_MARKER, Confirmation, Correction, Issue, Question, issue_from_json
from bot.secrets import without_secrets

Order = Literal["stop", "resume"]

_REPLY = re.compile(
    re.escape(BOT_MARKER)
    + r":reply (?P<key>[\w.-]+)(?: (?P<order>stop|resume) (?P<by>\d{1,20}))? -->"
    + r"(?:<!-- refuses (?P<refused>[\w -]+) -->)?"
)

_START = re.compile(rf"^{re.escape(BOT_MARKER)}(?: -->|:reply |:ledger )", re.MULTILINE)
MEMO = re.compile(rf"^{re.escape(BOT_MARKER)}:memo ([A-Za-z0-9+/=]+) -->", re.MULTILINE)

log = logging.getLogger(__name__)


def reply_marker(key: str, order: Order | None = None, comment_id: int = 0) -> str:
    """The hidden first line of a reply. `key` says what it answers, so that nothing is answered twice."""
    if order:
        return f"{BOT_MARKER}:reply {key} {order} {comment_id} -->"
    return f"{BOT_MARKER}:reply {key} -->"


def refusal_marker(key: str, commands: Sequence[str]) -> str:
    """The hidden first line of a reply that refuses all the commands with these keys."""
    return f"{reply_marker(key)}<!-- refuses {' '.join(commands)} -->"


def refused_in(marker: re.Match[str]) -> list[str]:
    """The keys of the commands that a reply has refused, oldest first."""
    return (marker["refused"] or "").split()


@dataclass(frozen=True)
class Thread:
    """An issue and its comments in GitHub's JSON, told apart into the bot's and people's."""

    record: Json
    comments: list[Json]
    login: str  # the bot's
    maintainers: frozenset[str] | None = None  # among those who answer the reporter; None where roles are not known
    # These three are from the issue's state.
    corrections: tuple[Correction, ...] = ()
    confirmation: Confirmation | None = None
    question: Question | None = None

    @classmethod
    def read(cls, repository: Repository, number: int, login: str, record: Json | None = None) -> Self:
        thread = cls(record or repository.issue(number), repository.comments(number), login)
        # The reporter steers whatever their role, and a command asks about its own sender.
        others = {login_of(comment.get("user")) for comment in thread._remarks} - {login_of(thread.record.get("user"))}
        return replace(thread, maintainers=_maintainers_among(others, repository))

    @cached_property
    def issue(self) -> Issue:
        """What people wrote, and corrected. Commands are left out, or their flags would be read as the reporter's."""
        issue = issue_from_json(self.record | {"comments": self._remarks})
        issue = replace(issue, corrections=self.corrections, confirmation=self.confirmation, question=self.question)
        if self.maintainers is None:
            return issue
        comments = (replace(remark, from_member=remark.author.lower() in self.maintainers) for remark in issue.comments)
        return replace(issue, comments=tuple(comments))

    @cached_property
    def texts(self) -> list[str]:
        """All that people have written, commands included."""
        return [without_secrets(self.record.get("title") or ""), text_of(self.record), *map(text_of, self.by_people)]

    @property
    def digest(self) -> str:
        return digest(self.issue.title, self.issue.body, *(comment.body for comment in self.issue.comments))

    @property
    def closed_as_fixed_at(self) -> datetime | None:
        fixed = self.issue.state == "closed" and self.record.get("state_reason") in ("completed", None)
        return datetime.fromisoformat(self.record["closed_at"]) if fixed and self.record.get("closed_at") else None

    @property
    def closed_at(self) -> str:
        """When the issue was closed, as GitHub writes it; empty while it is open."""
        return str(self.record.get("closed_at") or "")

    @property
    def confirmation_by_closing(self) -> Confirmation | None:
        """What the close says, whether or not that has been withdrawn."""
        return issue_from_json(self.record).confirmation

    @property
    def last_comment(self) -> int:
        return max((comment["id"] for comment in self.comments), default=0)

    def has_reply_after(self, comment_id: int) -> bool:
        """Whether the reporter has written anything but a command since that comment."""
        reporter = login_of(self.record.get("user"))
        return any(
            comment["id"] > comment_id and login_of(comment.get("user")) == reporter for comment in self._remarks
        )

    def until(self, comment_id: int) -> Self:
        """The thread without the comments after that one."""
        return replace(self, comments=[comment for comment in self.comments if comment["id"] <= comment_id])

    @property
    def reports(self) -> list[Json]:
        """The bot's main comment, oldest first should there be several."""
        return [comment for comment in self.own if not _REPLY.match(comment["body"])]

    def replies(self, key: str) -> list[Json]:
        return [comment for comment, marker in self.marked_replies if marker["key"] == key]

    def has_answered(self, command: str) -> bool:
        """Whether the command with this key has a reply of its own, or was refused by a shared one."""
        return any(command in (marker["key"], *refused_in(marker)) for _, marker in self.marked_replies)

    def reply_starting(self, line: str) -> Json | None:
        """The bot's first reply that has this line below its marker."""
        return next((reply for reply, _ in self.marked_replies if reply["body"].splitlines()[1:2] == [line]), None)

    @property
    def surplus(self) -> list[Json]:
        """Second copies, from a create that took effect long after it timed out."""
        keys = dict.fromkeys(marker["key"] for _, marker in self.marked_replies)
        return self.reports[1:] + [copy for key in keys for copy in self.replies(key)[1:]]

    @property
    def stopped_by(self) -> int | None:
        """The id of the comment that told the bot to stop, unless a later one woke it."""
        orders = [(int(marker["by"]), marker["order"]) for _, marker in self.marked_replies if marker["order"]]
        comment_id, order = max(orders, default=(0, "resume"))
        return comment_id if order == "stop" else None

    def was_stopped_after(self, comment_id: int) -> bool:
        """Whether a later comment told the bot to stop, even if it has been woken since."""
        return any(marker["order"] == "stop" and int(marker["by"]) > comment_id for _, marker in self.marked_replies)

    def has_command(self, key: str) -> bool:
        """Whether the command that a reply's key names is still there."""
        comment_id = int(key.partition("-")[0])
        return any(command_key(comment_id, line) == key for line in self.commands_of(comment_id))

    def commands_of(self, comment_id: int) -> list[str]:
        for comment in self.by_people:
            if comment["id"] == comment_id:
                return find_commands(text_of(comment))
        return []

    def with_comment(self, comment: Json) -> Self:
        """The thread with this comment added, or in the place of the one with its id."""
        others = self.without_comment(comment["id"]).comments
        return replace(self, comments=sorted([*others, comment], key=itemgetter("id")))

    def without_comment(self, comment_id: int) -> Self:
        return replace(self, comments=[comment for comment in self.comments if comment["id"] != comment_id])

    @cached_property
    def own(self) -> list[Json]:
        """The bot's comments. What a person has added to one is under `above` and `below`, and not in its `body`."""
        return [_apart_from_notes(comment) for comment in self.comments if self._is_own(comment)]

    def _is_own(self, comment: Json) -> bool:
        # Anyone can paste the marker, and a token may be a person's, so it takes both.
        if login_of(comment.get("user")) != self.login:
            return False
        # Another workflow's comment may quote a stranger's marker, but the bot's own has text above only after an edit.
        was_edited = comment.get("updated_at") != comment.get("created_at")
        return _is_marked(comment) or (was_edited and _START.search(comment.get("body") or "") is not None)

    @property
    def marked_replies(self) -> list[tuple[Json, re.Match[str]]]:
        """The bot's replies, each with its parsed marker."""
        return [(comment, marker) for comment in self.own if (marker := _REPLY.match(comment["body"]))]

    @cached_property
    def _remarks(self) -> list[Json]:
        """People's comments without their commands. One that holds nothing else is left out."""
        remarks = []
        for comment in self.by_people:
            text = without_commands(comment.get("body") or "")
            if text.strip():
                remarks.append(comment | {"body": text})
        return remarks

    @cached_property
    def by_people(self) -> list[Json]:
        others = (comment for comment in self.comments if not is_bot(comment.get("user")))
        return [comment for comment in others if not _is_marked(comment) and not self._is_own(comment)]


def with_notes(comment: Json, body: str) -> str:
    """A new body for one of the bot's comments, between the notes that people have added, while those fit."""
    whole = comment.get("above", "") + body + comment.get("below", "")
    return whole if len(whole) <= MAX_COMMENT else body


def _apart_from_notes(comment: Json) -> Json:
    """One of the bot's comments, with what people have added moved from its `body` to `above` and `below`."""
    text = comment["body"]
    start = _START.search(text)
    above, body = (text[: start.start()], text[start.start() :]) if start else ("", text)
    # Quoted text could hold a memo, but never below the footer. GitHub's editor changes the line ends.
    body, below = body.replace("\r\n", "\n"), ""
    if not _REPLY.match(body) and (memo := MEMO.search(body, max(0, body.rfind(FOOTER)))):
        body, below = body[: memo.end()], body[memo.end() :].rstrip()
    return {"above": above, "below": below} | comment | {"body": body}


def text_of(post: Json) -> str:
    """The body of an issue or a comment, with its secrets blanked."""
    return without_secrets(post.get("body") or "")


def login_of(person: Json | None) -> str:
    """A user's login in lower case; empty for a deleted account."""
    return str((person or {}).get("login") or "").lower()


def _maintainers_among(logins: set[str], repository: Repository) -> frozenset[str] | None:
    try:
        return frozenset(filter(repository.is_maintainer, sorted(logins)))
    except GitHubError as error:
        # Anyone may read a public issue, but not the roles in its repository.
        if isinstance(error, Unavailable) or error.status not in (401, 403):
            raise
        log.warning("these credentials cannot read roles, so the members that GitHub shows count as maintainers")
        return None


def _is_marked(comment: Json) -> bool:
    return str(comment.get("body")).startswith(BOT_MARKER)
