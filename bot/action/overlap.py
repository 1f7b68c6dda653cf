"""A sweep runs beside the issues' own runs, and must not write over what one of those has written meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bot.errors import TriageError
from bot.github_api.account import Account
from bot.github_api.repository import Json, Repository
from bot.issue.issue import BOT_MARKER
from bot.settings import Settings

OVERTAKEN = "left to its own run, which has rewritten the comment"


@dataclass(frozen=True)
class _Known:
    issue: int
    words: int  # a hash that ignores white space, which GitHub trims


@dataclass(frozen=True)
class _YieldingRepository(Repository):
    known: dict[int, _Known]  # the bot's comments by id, as this run first read them or last wrote them

    def comments(self, number: int) -> list[Json]:
        comments = super().comments(number)
        for comment in comments:
            if BOT_MARKER in (comment.get("body") or ""):
                self.known.setdefault(comment["id"], _Known(number, _words(comment["body"])))
        return comments

    def edit_comment(self, comment_id: int, body: str) -> None:
        if known := self.known.get(comment_id):
            now = (comment["body"] for comment in self.comments(known.issue) if comment["id"] == comment_id)
            if any(_words(text) not in (known.words, _words(body)) for text in now):
                raise TriageError(OVERTAKEN)
        super().edit_comment(comment_id, body)
        if known:
            self.known[comment_id] = _Known(known.issue, _words(body))


class SweepAccount(Account):
    """It also asks only once for each role and for the repository's settings, as a sweep has few calls to spend."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, lasting=("role", "config"))
        self._known: dict[int, _Known] = {}

    @contextmanager
    def repository(self, name: str) -> Iterator[Repository]:
        with super().repository(name) as plain:
            yield _YieldingRepository(plain.api, plain.name, plain.cache, self._known)


def _words(text: str) -> int:
    return hash(tuple(text.split()))
