"""Everything that the bot reads from a repository or writes to it."""

import base64
import itertools
import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from bot.errors import TriageError
from bot.github_api.client import Api, Cache, GitHubError, NotFound, Page, Unavailable
from bot.repository_config import MAX_CONFIG_BYTES, RepositoryConfig, parse_config

Json = dict[str, Any]

CONFIG_PATH = ".github/iree-triage.toml"
MAX_COMMENTS = 2500  # GitHub's own limit for an issue
MAX_EVENTS = 3000
MAX_HITS = 50
FRESH_SECONDS = 60
_MAINTAINERS = {"triage", "write", "push", "maintain", "admin"}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class About:
    name: str  # differs from the name asked for after a renaming
    private: bool
    archived: bool
    id: int


@dataclass(frozen=True)
class Repository:
    api: Api
    name: str
    cache: Cache

    def about(self, afresh: bool = False) -> About:
        def fetch() -> About:
            found = self._call("GET", "")
            return About(
                found["full_name"].lower(), bool(found.get("private")), bool(found.get("archived")), found["id"]
            )

        if afresh:
            self.cache.forget(("about", self.name))
        return self.cache.get(("about", self.name), FRESH_SECONDS, fetch)

    def config(self) -> tuple[RepositoryConfig, str | None]:
        """The repository's settings, and why the defaults stand in for them if they do."""
        return self.cache.get(("config", self.name), FRESH_SECONDS, self._read_config)

    def is_maintainer(self, login: str) -> bool:
        """Whether someone has the triage role or a higher one."""

        def fetch() -> bool:
            try:
                path = f"/collaborators/{quote(login, safe='')}/permission"
                found = self.api.doubting_404(lambda: self._call("GET", path))
            except NotFound:
                return False
            # `permission` shows triage as read, and `role_name` may be a custom role's.
            granted = (found.get("user") or {}).get("permissions") or {}
            return bool({found.get("role_name"), found.get("permission")} & _MAINTAINERS or granted.get("triage"))

        return bool(login) and self.cache.get(("role", self.name, login), FRESH_SECONDS, fetch)

    def issue(self, number: int) -> Json:
        return dict(self._call("GET", f"/issues/{number}"))

    def issue_pages(self, resume: str | None = None, **filters: str) -> Iterator[Page]:
        """Issues without pull requests, oldest first. `resume` is the `next` of an earlier page."""
        query = urlencode({"sort": "created", "direction": "asc", "per_page": 100} | filters)
        for page in self.api.pages(resume or f"/repos/{self.name}/issues?{query}"):
            yield Page([item for item in page.body if not item.get("pull_request")], page.next)

    def search_issues(self, terms: str) -> list[Json]:
        """The best matches among this repository's issues. `terms` is in the syntax of GitHub's search."""
        query = {"q": f"repo:{self.name} is:issue {terms}", "advanced_search": "true", "per_page": MAX_HITS}
        hits = self.api.try_once(f"/search/issues?{urlencode(query)}")["items"]
        # The token may see private repositories, whose issues must never be taken for this one's.
        own = f"/repos/{self.name}".lower()
        return [hit for hit in hits if hit["repository_url"].lower().endswith(own) and not hit.get("pull_request")]

    def comments(self, number: int) -> list[Json]:
        return self._list(f"/issues/{number}/comments?per_page=100", MAX_COMMENTS)

    def comments_since(self, moment: str) -> list[Json]:
        return self._list(f"/issues/comments?{urlencode({'since': moment, 'per_page': 100})}", MAX_COMMENTS)

    def events(self, number: int, *kinds: str) -> list[Json]:
        try:
            events = self.api.doubting_404(lambda: self._list(f"/issues/{number}/events?per_page=100", MAX_EVENTS))
        except NotFound:
            return []
        return [event for event in events if event.get("event") in kinds]

    def label_events(self, number: int) -> list[Json]:
        return [event for event in self.events(number, "labeled", "unlabeled") if event.get("label")]

    def create_comment(self, number: int, body: str) -> Json:
        return dict(self.api.create(f"/repos/{self.name}/issues/{number}/comments", {"body": body}))

    def edit_comment(self, comment_id: int, body: str) -> None:
        try:
            self._call("PATCH", f"/issues/comments/{comment_id}", {"body": body})
        except NotFound:
            raise Unavailable("the comment was deleted while it was being rewritten") from None

    def delete_comment(self, comment_id: int) -> None:
        self._remove(f"/issues/comments/{comment_id}")

    def add_labels(self, number: int, names: list[str]) -> None:
        self._call("POST", f"/issues/{number}/labels", {"labels": names})

    def remove_label(self, number: int, name: str) -> None:
        self._remove(f"/issues/{number}/labels/{quote(name, safe='')}")

    def define_label(self, name: str, color: str, description: str) -> None:
        """Give a new label its colour. Left to GitHub it would be grey, which is no reason to fail."""

        def define() -> None:
            try:
                self._call("GET", f"/labels/{quote(name, safe='')}")
            except NotFound:
                self._call("POST", "/labels", {"name": name, "color": color, "description": description[:100]})

        try:
            self.cache.get(("label", self.name, name), math.inf, define)
        except GitHubError as error:
            log.info("label not defined", extra={"reason": str(error)})

    def react(self, comment_id: int, content: str) -> None:
        try:
            self._call("POST", f"/issues/comments/{comment_id}/reactions", {"content": content})
        except GitHubError as error:
            log.info("no reaction", extra={"reason": str(error)})

    def _read_config(self) -> tuple[RepositoryConfig, str | None]:
        try:
            found = self._call("GET", f"/contents/{CONFIG_PATH}")
        except NotFound:
            return RepositoryConfig(), None
        except GitHubError as error:
            if isinstance(error, Unavailable) or error.status != 403:
                raise
            return RepositoryConfig(), None
        try:
            return parse_config(_file_text(found)), None
        except TriageError as error:
            log.warning(f"{CONFIG_PATH} of {self.name} is ignored: {error}")
            return RepositoryConfig(), str(error)

    def _call(self, verb: str, path: str, body: object = None) -> Any:
        return self.api.call(verb, f"/repos/{self.name}{path}", body)

    def _list(self, path: str, limit: int) -> list[Json]:
        return list(itertools.islice(self.api.items(f"/repos/{self.name}{path}"), limit))

    def _remove(self, path: str) -> None:
        try:
            self.api.doubting_404(lambda: self._call("DELETE", path))
        except NotFound:
            log.debug("already removed")


def _file_text(found: Any) -> str:
    if not isinstance(found, dict) or found.get("type") != "file":
        raise TriageError("it is not a file")
    if found.get("size", 0) > MAX_CONFIG_BYTES:
        raise TriageError(f"it is larger than {MAX_CONFIG_BYTES // 1024} KB")
    try:
        return base64.b64decode(found["content"]).decode("utf-8-sig")
    except ValueError:
        raise TriageError("it is not UTF-8 text") from None
