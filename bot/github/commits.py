"""The commits between two builds, for programs written against the first release. Bisection lists its own."""

from bot.followups.findings import Commit
from bot.github.visit import Visit
from bot.github_api.history import commit_named, span_between

# A commit's paths cost a request each: affordable between two nightlies, not between two releases.
MAX_COMMITS_WITH_PATHS = 60


def commits_between(visit: Visit, base: str, head: str) -> list[Commit]:
    with visit.workbench() as bench:
        upstream = bench.compilers.ci.upstream
        listed = span_between(upstream, base, head).commits
        if len(listed) <= MAX_COMMITS_WITH_PATHS:
            listed = tuple(commit_named(upstream, one.sha) for one in listed)
    return [Commit(one.sha, one.title, one.paths) for one in listed]
