"""Everything that the bot reads from a repository or writes to it.

Issues, comments and events are returned as JSON, the form in which webhooks and saved issues also hold them.
"""

import itertools
import logging
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from github.ContentFile import ContentFile
from github.IssueComment import IssueComment
from github.Repository import Repository as RemoteRepository

from bot.errors import TriageError
from bot.github_api.client import Api, Cache, GitHubError, NotFound, Page, Unavailable
from bot.repository_config import MAX_CONFIG_BYTES, RepositoryConfig, parse_config

Json = dict[str, Any]

CONFIG_PATH = ".github/iree-triage.toml"
MAX_COMMENTS = 2500  # GitHub's own limit for an issue
MAX_EVENTS = 3000
MAX_HITS = 50
FRESH_SECONDS = 60

_MAX_LABEL_DESCRIPTION = 100  # GitHub's limit
_MAINTAINER_ROLES = {"triage", "write", "push", "maintain", "admin"}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class About:
    """A repository's identity and visibility, as GitHub gives them now."""

    name: str  # differs from the name asked for after a renaming
    private: bool
    archived: bool
    id: int


@dataclass(frozen=True)
class Repository:
    """One repository, through one connection. Its settings and roles are cached for a minute."""

    api: Api
    name: str
    cache: Cache

    def about(self, afresh: bool = False) -> About:
        if afresh:
            self.cache.forget(("about", self.name))
        return self.cache.get(("about", self.name), FRESH_SECONDS, self._read_about)

    def config(self) -> tuple[RepositoryConfig, str | None]:
        """The repository's settings, and why the defaults stand in for them if they do."""
        return self.cache.get(("config", self.name), FRESH_SECONDS, self._read_config)

    def is_maintainer(self, login: str) -> bool:
        """Whether someone has the triage role or a higher one."""
        if not login:
            return False
        return self.cache.get(("role", self.name, login), FRESH_SECONDS, lambda: self._can_triage(login))

    def issue(self, number: int) -> Json:
        return self._remote.get_issue(number).raw_data

    def issue_pages(self, resume: str | None = None, **filters: str) -> Iterator[Page]:
        """Issues without pull requests, oldest first. `resume` is the `next` of an earlier page."""
        query = urlencode({"sort": "created", "direction": "asc"} | filters)
        for page in self.api.pages(resume or f"{self._path}/issues?{query}"):
            yield Page([item for item in page.body if not item.get("pull_request")], page.next)

    def search_issues(self, terms: str) -> list[Json]:
        """The best matches among this repository's issues. `terms` is in the syntax of GitHub's search."""
        query = {"q": f"repo:{self.name} is:issue {terms}", "advanced_search": "true", "per_page": MAX_HITS}
        with self.api.without_retries():
            hits = self.api.call("GET", f"/search/issues?{urlencode(query)}")["items"]
        # The token may see private repositories, whose issues must never be taken for this one's.
        own = [hit for hit in hits if hit["repository_url"].lower().endswith(self._path.lower())]
        return [hit for hit in own if not hit.get("pull_request")]

    def comments(self, number: int) -> list[Json]:
        return self._list(f"/issues/{number}/comments", MAX_COMMENTS)

    def comments_since(self, moment: str) -> list[Json]:
        """The comments on any issue that were written or edited since an ISO 8601 time."""
        return self._list(f"/issues/comments?{urlencode({'since': moment})}", MAX_COMMENTS)

    def events(self, number: int, *kinds: str) -> list[Json]:
        """An issue's events of those kinds, such as `closed`, oldest first."""
        try:
            events = self.api.doubting_404(lambda: self._list(f"/issues/{number}/events", MAX_EVENTS))
        except NotFound:
            return []
        return [event for event in events if event.get("event") in kinds]

    def label_events(self, number: int) -> list[Json]:
        return [event for event in self.events(number, "labeled", "unlabeled") if event.get("label")]

    def create_comment(self, number: int, body: str) -> Json:
        """Post a comment, with no retry. After Unavailable, look for the comment before posting it again."""
        return self._remote.get_issue(number).create_comment(body).raw_data

    def edit_comment(self, comment_id: int, body: str) -> None:
        try:
            self._comment(comment_id).edit(body)
        except NotFound:
            raise Unavailable("the comment was deleted while it was being rewritten") from None

    def delete_comment(self, comment_id: int) -> None:
        self._remove(self._comment(comment_id).delete)

    def react(self, comment_id: int, content: str) -> None:
        """Put a reaction on a comment, if GitHub allows."""
        try:
            with self.api.repeating_posts():
                self._comment(comment_id).create_reaction(content)
        except GitHubError as error:
            log.info("no reaction", extra={"reason": str(error)})

    def add_labels(self, number: int, names: list[str]) -> None:
        with self.api.repeating_posts():
            self._remote.get_issue(number).add_to_labels(*names)

    def remove_label(self, number: int, name: str) -> None:
        # PyGithub leaves a `/` in the name as it is, and so would let a name with `../` reach another path.
        path = f"{self._path}/issues/{number}/labels/{quote(name, safe='')}"
        self._remove(lambda: self.api.call("DELETE", path))

    def create_label(self, name: str, color: str, description: str) -> bool:
        """Create a label unless the repository has it, and return whether it was created."""
        try:
            self._remote.get_label(name).complete()
        except NotFound:
            with self.api.repeating_posts():  # a second one is refused
                self._remote.create_label(name, color, description[:_MAX_LABEL_DESCRIPTION])
            return True
        return False

    def define_label(self, name: str, color: str, description: str) -> None:
        """Give a new label its colour, once for the process. Left to GitHub it would be grey, which is no failure."""
        try:
            self.cache.get(("label", self.name, name), math.inf, lambda: self.create_label(name, color, description))
        except GitHubError as error:
            log.info("label not defined", extra={"reason": str(error)})

    @property
    def _path(self) -> str:
        return f"/repos/{self.name}"

    @property
    def _remote(self) -> RemoteRepository:
        return self.api.repository(self.name)

    def _comment(self, comment_id: int) -> IssueComment:
        return IssueComment(self.api, url=f"{self._path}/issues/comments/{comment_id}")

    def _read_about(self) -> About:
        found = self._remote.complete()
        return About(found.full_name.lower(), bool(found.private), bool(found.archived), found.id)

    def _can_triage(self, login: str) -> bool:
        # `permission` shows triage as read, and `role_name` may be a custom role's. PyGithub takes a call for each.
        path = f"{self._path}/collaborators/{quote(login, safe='')}/permission"
        try:
            found = self.api.doubting_404(lambda: self.api.call("GET", path))
        except NotFound:
            return False
        if {found.get("role_name"), found.get("permission")} & _MAINTAINER_ROLES:
            return True
        granted = (found.get("user") or {}).get("permissions") or {}
        return bool(granted.get("triage"))

    def _read_config(self) -> tuple[RepositoryConfig, str | None]:
        try:
            found = self._remote.get_contents(CONFIG_PATH)
        except Unavailable:
            raise
        except GitHubError as error:
            if isinstance(error, NotFound) or error.status == 403:
                return RepositoryConfig(), None
            raise
        try:
            return parse_config(_config_text(found)), None
        except TriageError as error:
            log.warning(f"{CONFIG_PATH} of {self.name} is ignored: {error}")
            return RepositoryConfig(), str(error)

    def _list(self, path: str, limit: int) -> list[Json]:
        return list(itertools.islice(self.api.items(self._path + path), limit))

    def _remove(self, delete: Callable[[], object]) -> None:
        try:
            self.api.doubting_404(delete)
        except NotFound:
            log.debug("already removed")


def _config_text(found: ContentFile | list[ContentFile]) -> str:
    if isinstance(found, list) or found.type != "file":
        raise TriageError("it is not a file")
    if (found.size or 0) > MAX_CONFIG_BYTES:
        raise TriageError(f"it is larger than {MAX_CONFIG_BYTES // 1024} KB")
    try:
        return found.decoded_content.decode("utf-8-sig")
    except ValueError:
        raise TriageError("it is not UTF-8 text") from None
