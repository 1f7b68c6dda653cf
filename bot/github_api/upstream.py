"""IREE's own repository, which is only read: its commits, pull requests and owners."""

import base64
import itertools
import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any

from github import BadAttributeException
from github.Commit import Commit
from github.GithubObject import NotSet
from github.PullRequest import PullRequest as RemotePullRequest
from github.Repository import Repository as RemoteRepository

from bot.errors import TriageError
from bot.github_api.account import Account, token_auth
from bot.github_api.client import PAGE_SIZE, Api, GitHubError, NotFound, Pace, Unavailable
from bot.settings import Settings

CODEOWNERS_PATH = ".github/CODEOWNERS"
MAX_CODEOWNERS_BYTES = 256 * 1024
MAX_COMMITS = 3000  # the most between two releases so far is about 1,100
MAX_LISTED = 500  # open pull requests
MAX_FIXED = 5  # issues for one pull request, whose author could otherwise reach every comment of the bot's
MAX_TEXT = 65_536

_REPOSITORY = r"[\w.-]{1,100}/[\w.-]{1,100}"
_CLOSES = re.compile(
    rf"""
    \b (?:close[sd]? | fix(?:e[sd])? | resolve[sd]?) :? [ \t]{{0,9}} [\[<]?
    (?: (?P<named>{_REPOSITORY})? \#
      | https?://[^/\s]{{1,100}} / (?P<linked>{_REPOSITORY}) /issues/
    )
    (?P<number>[1-9]\d{{0,8}}) \b
    """,
    re.IGNORECASE | re.ASCII | re.VERBOSE,
)
_INERT = re.compile(
    r"""
    <!-- .*? (?:-->|\Z)   # a template's example closes nothing,
    | ``` .*? (?:```|\Z)  # nor does quoted code
    | `[^`\n]{1,200}`
    """,
    re.DOTALL | re.VERBOSE,
)
_ANY_FAULT = (TriageError, BadAttributeException, AttributeError, KeyError, TypeError, ValueError)


class NotInUpstream(TriageError):
    """A commit or tag is not in IREE's repository. Unlike NotFound, it is no reason to try a task again."""


@dataclass(frozen=True)
class UpstreamCommit:
    """A commit of IREE's."""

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
        """The number that a squashed merge leaves at the end of the title."""
        found = re.search(r"\(#(\d{1,9})\)$", self.title.strip())
        return int(found[1]) if found else None


@dataclass(frozen=True)
class Span:
    """The commits that a later commit has and an earlier one lacks."""

    commits: tuple[UpstreamCommit, ...]  # along first parents, oldest first; the later commit is the last
    cut: int = 0  # how many of the newest are left out, as there are more than MAX_COMMITS


@dataclass(frozen=True)
class PullRequest:
    """A pull request to IREE, and the issues that it says it fixes."""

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


class Upstream:
    """One job's connection to IREE's repository, made when it is first needed. The job's threads may share it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.name = settings.triage_upstream.lower()
        self.path = f"/repos/{settings.triage_upstream}"
        self._api: Api | None = None
        self._connecting = threading.Lock()

    def close(self) -> None:
        if self._api:
            self._api.close()

    @property
    def api(self) -> Api:
        """A connection with the token meant for this repository, else the bot's own credentials, else none."""
        with self._connecting:
            if self._api is None and self.settings.triage_upstream_token:
                self._api = Api(self.settings, Pace(0), token_auth(self.settings.triage_upstream_token))
            elif self._api is None:
                self._api = Account(self.settings).reading_api(self.settings.triage_upstream)
            return self._api

    @property
    def remote(self) -> RemoteRepository:
        """PyGithub's object for the repository."""
        return self.api.repository(self.settings.triage_upstream)

    @property
    def id(self) -> int:
        return self._about.id

    @property
    def default_branch(self) -> str:
        return self._about.default_branch or "main"

    @property
    def is_anonymous(self) -> bool:
        return self.api.is_anonymous

    def get(self, path: str) -> Any:
        """The JSON at a path under the repository's."""
        return self.api.call("GET", self.path + path)

    @cached_property
    def _about(self) -> RemoteRepository:
        return self.remote.complete()


def commit_day(settings: Settings, commit: str) -> date | None:
    """The day of a commit. None where it is not there, or GitHub does not answer at once: a triage can do without."""
    try:
        with closing(Upstream(settings)) as upstream, upstream.api.without_retries():
            return upstream.remote.get_commit(commit).commit.committer.date.astimezone(UTC).date()
    except _ANY_FAULT:
        return None


def read_codeowners(settings: Settings) -> str | None:
    """IREE's CODEOWNERS file. None where it is not there, is too large, or GitHub does not answer at once."""
    try:
        with closing(Upstream(settings)) as upstream, upstream.api.without_retries():
            content = base64.b64decode(upstream.get(f"/contents/{CODEOWNERS_PATH}")["content"])
    except _ANY_FAULT:
        return None
    if not 0 < len(content) <= MAX_CODEOWNERS_BYTES:
        return None
    return content.decode(errors="replace").replace("\0", "")


def commit_named(upstream: Upstream, ref: str) -> UpstreamCommit:
    """The commit of a hash or tag, with the first 300 paths that it changes."""
    with _looking_for(upstream, f"commit {ref}"):
        record = upstream.get(f"/commits/{ref}")  # PyGithub would ask for its files in pages of 100
    paths = tuple(file["filename"] for file in record.get("files") or ())
    return _commit(Commit(upstream.api, {}, {"sha": ref} | record, completed=True), paths)


def distance(upstream: Upstream, earlier: str, later: str) -> int | None:
    """By how many commits `later` is ahead, or None if `earlier` is no ancestor of it."""
    with _looking_for(upstream, f"history of {earlier} and {later}"):
        comparison = upstream.remote.compare(earlier, later, comparison_commits_per_page=1).complete()
    if comparison.status not in ("ahead", "identical"):
        return None
    return comparison.ahead_by or 0


def span_between(upstream: Upstream, base: str, head: str) -> Span:
    if not all(re.fullmatch(r"[\w.-]{1,80}", ref, re.ASCII) for ref in (base, head)):
        raise TriageError("a build does not name its commit")
    with _looking_for(upstream, f"history of {base} and {head}"):
        comparison = upstream.remote.compare(base, head, comparison_commits_per_page=PAGE_SIZE).complete()
        listed = [_commit(commit) for commit in itertools.islice(comparison.commits, MAX_COMMITS)]
    return Span(_first_parents(listed), max(0, (comparison.total_commits or 0) - MAX_COMMITS))


def commits_changing(upstream: Upstream, path: str, span: Span) -> set[str]:
    """The hashes of the span's commits that change a file, among its last 100 changes up to the span's end."""
    changes = upstream.remote.get_commits(sha=span.commits[-1].sha, path=path).get_page(0)
    return {commit.sha for commit in changes} & {commit.sha for commit in span.commits}


def nightly_tags(upstream: Upstream) -> list[str]:
    # Unpaged, GitHub gives the many hundreds in one answer.
    return [ref["ref"].removeprefix("refs/tags/") for ref in upstream.get("/git/matching-refs/tags/iree-")]


def pull_request(upstream: Upstream, number: int) -> PullRequest:
    try:
        return _pull_request(upstream, upstream.remote.get_pull(number).complete())
    except NotFound:
        raise TriageError(f"{upstream.name} has no pull request {number}") from None
    except Unavailable:
        raise
    except GitHubError as error:
        raise TriageError(f"reading pull request {number} is forbidden, or failed: {error}") from None


def open_pull_requests(upstream: Upstream, head: str = "") -> list[PullRequest]:
    """The open pull requests, most recently changed first. `head`, as OWNER:BRANCH, keeps those of one branch."""
    pulls = upstream.remote.get_pulls(state="open", sort="updated", direction="desc", head=head or NotSet)
    return [_pull_request(upstream, pull) for pull in itertools.islice(pulls, MAX_LISTED)]


def fixed_issues(text: str, repository: str) -> tuple[tuple[str, int], ...]:
    """The issues that follow one of GitHub's closing keywords. `repository` is the one that a bare number means."""
    issues = []
    for link in _CLOSES.finditer(_INERT.sub(" ", text[:MAX_TEXT])):
        named = link["named"] or link["linked"] or repository
        issues.append((named.lower(), int(link["number"])))
    return tuple(dict.fromkeys(issues))[:MAX_FIXED]


def is_no_such_commit(error: GitHubError) -> bool:
    """Whether a commit is not there. GitHub answers 422 for that, and for some passing faults too."""
    return isinstance(error, NotFound) or (error.status == 422 and "no commit found" in str(error).lower())


@contextmanager
def _looking_for(upstream: Upstream, what: str) -> Iterator[None]:
    """Tell a commit that is not there from a passing fault."""
    try:
        yield
    except GitHubError as error:
        if is_no_such_commit(error):
            raise NotInUpstream(f"{upstream.name} has no {what}") from None
        if error.status == 422:  # a diff that took too long, or too many requests: it says nothing of the history
            raise Unavailable(str(error), error.status) from None
        raise


def _first_parents(listed: list[UpstreamCommit]) -> tuple[UpstreamCommit, ...]:
    """The commits along first parents. Only those were ever the head of main, and so were built."""
    if not any(len(commit.parents) > 1 for commit in listed):
        return tuple(listed)
    by_hash = {commit.sha: commit for commit in listed}
    line = [listed[-1]]
    while line[-1].parents and (parent := by_hash.pop(line[-1].parents[0], None)):
        line.append(parent)
    return tuple(reversed(line))


def _commit(commit: Commit, paths: tuple[str, ...] = ()) -> UpstreamCommit:
    """Reads only what a listing has, since any other attribute would cost a call for each commit."""
    committer = commit.commit.committer
    moment = committer.date.astimezone(UTC) if committer and committer.date else None
    parents = tuple(parent.sha for parent in commit.parents or ())
    return UpstreamCommit(commit.sha, commit.commit.message or "", moment, parents, paths)


def _pull_request(upstream: Upstream, pull: RemotePullRequest) -> PullRequest:
    """Reads only what a listing has. `merged`, for one, would cost a call for each pull request."""
    head_repository = pull.head.repo.id if pull.head.repo else None
    is_merged = pull.merged_at is not None
    fixes: tuple[tuple[str, int], ...] = ()
    if pull.base.ref == upstream.default_branch:  # a merge into another branch closes nothing
        fixes = fixed_issues(f"{pull.title or ''}\n{pull.body or ''}", upstream.name)
    return PullRequest(
        number=pull.number,
        author=pull.user.login.lower() if pull.user else "",
        is_collaborators=pull.author_association in ("OWNER", "COLLABORATOR"),
        head=pull.head.sha,
        head_repository=head_repository,
        is_from_fork=head_repository != upstream.id,
        base=pull.base.sha,
        merge=pull.merge_commit_sha or "",
        is_abandoned=pull.state == "closed" and not is_merged,
        fixes=fixes,
        is_merged=is_merged,
        updated_at=f"{pull.updated_at:%Y-%m-%dT%H:%M:%SZ}" if pull.updated_at else "",
    )
