"""IREE's own repository, which is only read: its commits, pull requests and owners."""

import base64
import itertools
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from bot.errors import TriageError
from bot.github_api.account import Account
from bot.github_api.client import Api, GitHubError, NotFound, Pace, Unavailable
from bot.github_api.repository import Json
from bot.settings import Settings

PATH = ".github/CODEOWNERS"
MAX_BYTES = 256 * 1024

MAX_COMMITS = 3000  # the most between two releases so far is about 1,100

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


def read_codeowners(settings: Settings) -> str | None:
    """None where it is not there, is too large, or GitHub does not answer at once."""
    try:
        with upstream_api(settings) as api:
            content = base64.b64decode(api.try_once(f"/repos/{settings.triage_upstream}/contents/{PATH}")["content"])
    except (TriageError, KeyError, TypeError, ValueError):
        return None
    return content.decode(errors="replace").replace("\0", "") if 0 < len(content) <= MAX_BYTES else None


@dataclass(frozen=True)
class UpstreamCommit:
    sha: str
    message: str
    moment: datetime | None  # the committer's, which rises along main
    parents: tuple[str, ...]
    paths: tuple[str, ...] = ()  # known only for a commit that was asked for by itself

    @property
    def title(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def pull_request(self) -> int | None:
        found = re.search(r"\(#(\d{1,9})\)$", self.title.strip())
        return int(found[1]) if found else None


@dataclass(frozen=True)
class Span:
    """What a later commit has that an earlier one lacks."""

    commits: tuple[UpstreamCommit, ...]  # along first parents, oldest first; the later commit is the last
    cut: int = 0  # how many of the newest are left out, as there are more than MAX_COMMITS


def commit_named(upstream: Upstream, ref: str) -> UpstreamCommit:
    with _knowing(upstream, f"commit {ref}"):
        return _commit({"sha": ref} | upstream.get(f"/commits/{ref}"))


def distance(upstream: Upstream, earlier: str, later: str) -> int | None:
    """By how many commits `later` is ahead, or None if `earlier` is no ancestor of it."""
    with _knowing(upstream, f"history of {earlier} and {later}"):
        found = upstream.get(f"/compare/{earlier}...{later}?per_page=1")
    return int(found.get("ahead_by", 0)) if found.get("status") in ("ahead", "identical") else None


def span_between(upstream: Upstream, base: str, head: str) -> Span:
    if not all(re.fullmatch(r"[\w.-]{1,80}", ref, re.ASCII) for ref in (base, head)):
        raise TriageError("a build does not name its commit")
    with _knowing(upstream, f"history of {base} and {head}"):
        pages = upstream.pages(f"/compare/{base}...{head}?per_page=100")
        first = next(pages)
        records = (record for page in itertools.chain([first], pages) for record in page["commits"])
        listed = [_commit(record) for record in itertools.islice(records, MAX_COMMITS)]
    return Span(_first_parents(listed), max(0, first.get("total_commits", 0) - MAX_COMMITS))


def commits_changing(upstream: Upstream, path: str, span: Span) -> set[str]:
    """Of the file's last 100 changes up to the span's end, those within it."""
    query = urlencode({"sha": span.commits[-1].sha, "path": path, "per_page": 100})
    return {record["sha"] for record in upstream.get(f"/commits?{query}")} & {one.sha for one in span.commits}


def nightly_tags(upstream: Upstream) -> list[str]:
    return [ref["ref"].removeprefix("refs/tags/") for ref in upstream.get("/git/matching-refs/tags/iree-")]


def _first_parents(listed: list[UpstreamCommit]) -> tuple[UpstreamCommit, ...]:
    """Only those were ever the head of main, and so were built."""
    if not any(len(commit.parents) > 1 for commit in listed):
        return tuple(listed)
    by_hash, line = {commit.sha: commit for commit in listed}, [listed[-1]]
    while line[-1].parents and (parent := by_hash.pop(line[-1].parents[0], None)):
        line.append(parent)
    return tuple(reversed(line))


def _commit(record: Json) -> UpstreamCommit:
    inner = record.get("commit") or {}
    made = (inner.get("committer") or {}).get("date")
    return UpstreamCommit(
        record["sha"],
        inner.get("message") or "",
        datetime.fromisoformat(made).astimezone(UTC) if made else None,
        tuple(parent["sha"] for parent in record.get("parents") or ()),
        tuple(file["filename"] for file in record.get("files") or ()),
    )


@contextmanager
def _knowing(upstream: Upstream, what: str) -> Iterator[None]:
    try:
        yield
    except GitHubError as error:
        if isinstance(error, NotFound) or (error.status == 422 and "no commit found" in str(error).lower()):
            raise NotInUpstream(f"{upstream.name} has no {what}") from None
        if error.status == 422:  # a diff that took too long, or too many requests: it says nothing of the history
            raise Unavailable(str(error), error.status) from None
        raise


class NotInUpstream(TriageError):
    """Unlike NotFound, this says nothing of the issue at hand, and is no reason to try its task again."""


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
