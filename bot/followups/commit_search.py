"""The last stage of a bisection: from two builds to the one commit between them that makes the difference."""

from dataclasses import dataclass

from bot.builds.ci_builds import CommitBuild, PullRequestBuild
from bot.builds.compilers import Compilers
from bot.errors import TriageError
from bot.followups.findings import Commit
from bot.followups.search import Search, narrow
from bot.github_api.upstream import Span, UpstreamCommit, commit_named, span_between
from bot.model.attempt import Outcome
from bot.model.build import Build, Release

MAX_TITLE = 160
MAX_PATHS = 30


@dataclass(frozen=True)
class Narrowed:
    """The two closest builds that were measured on each side of a change, and what lies between them."""

    low: Build
    high: Build
    left: Span  # the commits that `high` has and `low` lacks
    commit: Commit | None = None
    blurred_by: str = ""  # why there is no one commit


def ref_of(build: Build, compilers: Compilers) -> str:
    """The newest commit of IREE's that it is known to hold; empty for a local build that does not say."""
    if isinstance(build, PullRequestBuild):
        return build.pull.base
    return compilers.get(build).commit or (build.tag if isinstance(build, Release) else "")


def commits_between(low: Build, high: Build, compilers: Compilers) -> Span:
    if not compilers.searches_commits:
        raise TriageError("GitHub was not asked for the commits")
    return span_between(compilers.ci.upstream, ref_of(low, compilers), ref_of(high, compilers))


def search_commits(search: Search, low: Build, high: Build, span: Span) -> Narrowed:
    """Halve the commits between two builds that have both been measured, and differ."""
    compilers, commits = search.compilers, span.commits
    last_commit_is_high = _is_of_a_commit(high) and not span.cut
    builds = [low, *compilers.ci.following(low, commits[:-1] if last_commit_is_high else commits), high]
    is_like_high = {search.outcome(low): False, search.outcome(high): True}

    def is_late(build: Build) -> bool | None:
        if compilers.ci.refusal:
            return None
        # A commit that does neither as the ends do is broken for a reason of its own.
        return is_like_high.get(search.outcome(build))

    low, high = narrow(builds, is_late)
    start, end = builds.index(low), builds.index(high)
    left = Span(commits[start:end], span.cut if end == len(builds) - 1 else 0)
    if between := builds[start + 1 : end]:
        return Narrowed(low, high, left, blurred_by=_why_unanswered(between, search))
    if left.cut:
        return Narrowed(low, high, left, blurred_by=f"the newest {left.cut} commits of the range were not listed")
    if not left.commits or not _is_of_a_commit(low):
        return Narrowed(low, high, left)
    commit = left.commits[0]
    if commit.parents and commit.parents[0] != ref_of(low, compilers):
        return Narrowed(low, high, left)  # its parent was not measured
    return Narrowed(low, high, left, _described(commit, compilers))


def _why_unanswered(builds: list[Build], search: Search) -> str:
    """Why the search has no answer from these builds, which lie inside its boundary."""
    if search.compilers.ci.refusal:
        return str(search.compilers.ci.refusal)
    tried = [search.measurements[build] for build in builds if build in search.measurements]
    if not tried:
        return "the search reached its limit"
    return tried[-1].detail if tried[-1].result is Outcome.NO_ANSWER else f"a commit {tried[-1].result}"


def _is_of_a_commit(build: Build) -> bool:
    """Whether a build holds just IREE's commits. A folder or a pull request has changes of its own."""
    return isinstance(build, Release | CommitBuild)


def _described(commit: UpstreamCommit, compilers: Compilers) -> Commit:
    try:
        paths = commit_named(compilers.ci.upstream, commit.sha).paths
    except TriageError:
        paths = ()  # the measurement stands without them
    kept = sorted(paths, key=lambda path: not path.startswith("third_party/"))[:MAX_PATHS]
    return Commit(commit.sha, commit.title[:MAX_TITLE], tuple(kept), commit.pull_request)
