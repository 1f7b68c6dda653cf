"""IREE's own repository, which is only read."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any

from bot.errors import TriageError
from bot.github_api.account import Account
from bot.github_api.client import Api, Pace
from bot.settings import Settings


def upstream_api(settings: Settings) -> closing[Api]:
    """With the token meant for it, else the bot's own credentials, else none."""
    if token := settings.triage_upstream_token:
        secret = token.get_secret_value().strip()
        return closing(Api(settings, Pace(0), lambda _: secret))
    return closing(Account(settings).reading_api(settings.triage_upstream))


class Upstream:
    """One job's connection to it, made when it is first needed. The job's threads take turns."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.name = settings, settings.triage_upstream.lower()
        self._root, self._held, self._turn = f"/repos/{settings.triage_upstream}", ExitStack(), threading.RLock()

    def close(self) -> None:
        self._held.close()

    @property
    def id(self) -> int:
        return int(self._about["id"])

    @property
    def default_branch(self) -> str:
        return str(self._about.get("default_branch") or "main")

    @property
    def is_anonymous(self) -> bool:
        return self._api.is_anonymous

    def get(self, path: str) -> Any:
        with self._turn:
            return self._api.call("GET", self._root + path)

    def pages(self, path: str) -> Iterator[Any]:
        pages = self._api.pages(self._root + path)
        while True:
            with self._turn:
                page = next(pages, None)
            if page is None:
                return
            yield page.body

    def redirect(self, path: str) -> str:
        with self._turn:
            return self._api.redirect(self._root + path)

    @cached_property
    def _api(self) -> Api:
        return self._held.enter_context(upstream_api(self.settings))

    @cached_property
    def _about(self) -> Any:
        return self.get("")


def commit_day(settings: Settings, commit: str) -> date | None:
    """None where the commit is not there, or GitHub does not answer at once: a triage can do without."""
    try:
        with upstream_api(settings) as api:
            found = api.try_once(f"/repos/{settings.triage_upstream}/commits/{commit}")
        return datetime.fromisoformat(found["commit"]["committer"]["date"]).astimezone(UTC).date()
    except (TriageError, KeyError, TypeError, ValueError):
        return None
