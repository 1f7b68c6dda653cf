"""The commits of IREE's repository, and how they are related."""

import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import urlencode

from bot.errors import TriageError
from bot.github_api.errors import GitHubError, NotFound, Unavailable
from bot.github_api.repository import Json
from bot.github_api.upstream import Upstream

MAX_COMMITS = 3000  # the most between two releases so far is about 1,100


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
