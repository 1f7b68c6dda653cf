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
    return span_between(compilers.ci.upstream, ref_of(low, compilers), ref_of(high, compilers))


def search_commits(search: Search, low: Build, high: Build, span: Span) -> Narrowed:
    """Both ends have been measured, and differ."""
    compilers, commits = search.compilers, span.commits
    ends_in_high = bool(commits) and _is_of_a_commit(high) and not span.cut
    builds = [low, *compilers.ci.following(low, commits[:-1] if ends_in_high else commits), high]
    answers = {search.outcome(low): False, search.outcome(high): True}

    def is_late(build: Build) -> bool | None:
        if compilers.ci.refusal:
            return None
        # A commit that does neither as the ends do is broken for a reason of its own.
        return answers.get(search.outcome(build))

    low, high = narrow(builds, is_late)
    start, end = builds.index(low), builds.index(high)
    left = Span(commits[start:end], span.cut * (end == len(builds) - 1))
    if between := builds[start + 1 : end]:
        tried = [search.measurements[build] for build in between if build in search.measurements]
        skipped = (
            step.detail if step.result is Outcome.NO_ANSWER else f"a commit {step.result}" for step in tried[::-1]
        )
        why = str(compilers.ci.refusal or next(skipped, "the search reached its limit"))
        return Narrowed(low, high, left, blurred_by=why)
    if left.cut:
        return Narrowed(low, high, left, blurred_by=f"the newest {left.cut} commits of the range were not listed")
    if (
        not left.commits
        or not _is_of_a_commit(low)
        or left.commits[0].parents[:1] not in ((), (ref_of(low, compilers),))
    ):
        return Narrowed(low, high, left)
    return Narrowed(low, high, left, _described(left.commits[0], compilers))


def _is_of_a_commit(build: Build) -> bool:
    """A folder or a pull request has changes of its own."""
    return isinstance(build, Release | CommitBuild)


def _described(commit: UpstreamCommit, compilers: Compilers) -> Commit:
    try:
        paths = commit_named(compilers.ci.upstream, commit.sha).paths
    except TriageError:
        paths = ()  # the measurement stands without them
    kept = sorted(paths, key=lambda path: not path.startswith("third_party/"))[:MAX_PATHS]
    return Commit(commit.sha, commit.title[:MAX_TITLE], tuple(kept), commit.pull_request)
