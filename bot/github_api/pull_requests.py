"""The pull requests of IREE's repository, and the issues that each says it fixes."""

import itertools
import re
from dataclasses import dataclass
from urllib.parse import urlencode

from bot.errors import TriageError
from bot.github_api.errors import GitHubError, NotFound, Unavailable
from bot.github_api.repository import Json
from bot.github_api.upstream import Upstream

MAX_LISTED = 500
MAX_FIXED = 5  # issues for one pull request, whose author could otherwise reach every comment of the bot's
MAX_TEXT = 65_536

_NAME = r"[\w.-]{1,100}/[\w.-]{1,100}"
_CLOSES = re.compile(
    r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]{0,9}[\[<]?"
    rf"(?:(?P<named>{_NAME})?#|https?://[^/\s]{{1,100}}/(?P<linked>{_NAME})/issues/)(?P<number>[1-9]\d{{0,8}})\b",
    re.IGNORECASE | re.ASCII,
)
# A template's example, or quoted code, closes nothing.
_INERT = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|`[^`\n]{1,200}`", re.DOTALL)


@dataclass(frozen=True)
class PullRequest:
    number: int
    author: str
    is_collaborators: bool  # as GitHub marks its author; a role that is hidden does not show here
    head: str
    head_repository: int | None  # None once the fork is deleted
    is_from_fork: bool
    base: str
    merge: str  # today's merge commit, which may be later than the one that was built
    is_abandoned: bool  # closed without a merge
    fixes: tuple[tuple[str, int], ...]  # each issue's repository and number
    is_merged: bool
    updated_at: str


def pull_request(upstream: Upstream, number: int) -> PullRequest:
    try:
        return _read(upstream, upstream.get(f"/pulls/{number}"))
    except NotFound:
        raise TriageError(f"{upstream.name} has no pull request {number}") from None
    except Unavailable:
        raise
    except GitHubError as error:
        raise TriageError(f"reading pull request {number} is forbidden, or failed: {error}") from None


def open_pull_requests(upstream: Upstream, head: str = "") -> list[PullRequest]:
    """The most recently changed first. `head` is OWNER:BRANCH."""
    query = {"state": "open", "sort": "updated", "direction": "desc", "per_page": 100} | (
        {"head": head} if head else {}
    )
    records = (record for page in upstream.pages(f"/pulls?{urlencode(query)}") for record in page)
    return [_read(upstream, record) for record in itertools.islice(records, MAX_LISTED)]


def fixed_issues(text: str, repository: str) -> tuple[tuple[str, int], ...]:
    """Those that follow one of GitHub's closing keywords. `repository` is the one that a bare number means."""
    found = _CLOSES.finditer(_INERT.sub(" ", text[:MAX_TEXT]))
    issues = (((link["named"] or link["linked"] or repository).lower(), int(link["number"])) for link in found)
    return tuple(dict.fromkeys(issues))[:MAX_FIXED]


def _read(upstream: Upstream, record: Json) -> PullRequest:
    head, base = record["head"], record["base"]
    head_repository = (head.get("repo") or {}).get("id")
    is_merged = bool(record.get("merged_at") or record.get("merged"))
    fixes = fixed_issues(f"{record.get('title') or ''}\n{record.get('body') or ''}", upstream.name)
    return PullRequest(
        record["number"],
        str((record.get("user") or {}).get("login") or "").lower(),
        record.get("author_association") in ("OWNER", "COLLABORATOR"),
        head["sha"],
        head_repository,
        head_repository != upstream.id,
        base["sha"],
        record.get("merge_commit_sha") or "",
        record.get("state") == "closed" and not is_merged,
        fixes if base["ref"] == upstream.default_branch else (),  # a merge into another branch closes nothing
        is_merged,
        str(record.get("updated_at") or ""),
    )
