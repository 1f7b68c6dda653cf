"""Reading one file of a repository, as it was at a commit or on a day."""

import base64
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any
from urllib.parse import quote

from bot.github_api.account import Account
from bot.github_api.client import Api, GitHubError, NotFound
from bot.github_api.upstream import Upstream, is_no_such_commit
from bot.settings import Settings


class FileTooLarge(Exception):
    """A file of a repository passes the limit."""


@dataclass(frozen=True)
class Tree:
    """The files of one repository. Each method may raise GitHubError."""

    api: Api
    name: str  # owner/name

    @cached_property
    def is_public(self) -> bool:
        try:
            return self._get("").get("private") is False
        except NotFound:
            return False

    def commit_named(self, start: str) -> str | None:
        """The whole hash of a commit. None if the repository does not have it."""
        try:
            return str(self._get(f"/commits/{quote(start, safe='')}")["sha"])
        except GitHubError as error:
            if is_no_such_commit(error):
                return None
            raise

    def commit_at(self, moment: datetime) -> str | None:
        """The newest commit that the default branch had by then."""
        try:
            commits = self._get(f"/commits?per_page=1&until={moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}")
        except GitHubError as error:
            if isinstance(error, NotFound) or error.status == 409:  # the repository is empty
                return None
            raise
        return str(commits[0]["sha"]) if commits else None

    def read(self, path: str, commit: str, max_bytes: float) -> bytes | None:
        """A file's content. None if there is no file at that path."""
        try:
            found = self._get(f"/contents/{quote(path)}?ref={commit}")
        except NotFound:
            return None
        if not isinstance(found, dict) or found["type"] != "file":
            return None
        if found["size"] > max_bytes:
            raise FileTooLarge
        if found["encoding"] != "base64":  # over 1 MB, the content is left out
            found = self._get(f"/git/blobs/{found['sha']}")
        return base64.b64decode(found["content"])

    def _get(self, path: str) -> Any:
        return self.api.call("GET", f"/repos/{self.name}{path}")


def open_tree(settings: Settings, name: str) -> Tree:
    """A repository's files, on a new connection with the best credentials for it."""
    upstream = Upstream(settings)
    return Tree(upstream.api if name == upstream.name else Account(settings).reading_api(name), name)
