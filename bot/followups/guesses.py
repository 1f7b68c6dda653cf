"""The suspects of one triage, among the upstream's commits."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.errors import TriageError
from bot.followups.commit_search import MAX_TITLE
from bot.followups.findings import Commit
from bot.followups.suspects import MAX_INPUT, MAX_LOOKED_AT, MAX_LOOKED_AT_ANONYMOUSLY, clues_of, suspects
from bot.github_api.history import Span, commit_named, commits_changing
from bot.github_api.upstream import Upstream
from bot.triage.result import Triage


def guesses(span: Span, triage: Triage, upstream: Upstream) -> tuple[Commit, ...]:
    if not span.commits:
        return ()
    input = triage.case.reproducer.input if triage.case else None
    text = input.content[:MAX_INPUT].decode(errors="replace") if input and not input.is_bytecode else ""
    location = triage.source.location if triage.source else None
    clues = clues_of(triage.failure, location, triage.issue, text, upstream.name)
    by_hash = {commit.sha: commit for commit in span.commits}
    looks = MAX_LOOKED_AT_ANONYMOUSLY if upstream.is_anonymous else MAX_LOOKED_AT
    likeliest = (by_hash[sha] for sha in suspects(clues, span.commits, _UpstreamChanges(upstream, span), looks=looks))
    return tuple(Commit(one.sha, one.title[:MAX_TITLE], (), one.pull_request) for one in likeliest)


@dataclass
class _UpstreamChanges:
    """After one request fails no more are made: the words alone give most of the ranking."""

    upstream: Upstream
    span: Span
    answers: bool = True

    def commits_changing(self, path: str) -> Collection[str]:
        try:
            return commits_changing(self.upstream, path, self.span)
        except TriageError:
            self.answers = False
            return ()

    def paths_changed_by(self, sha: str) -> Sequence[str]:
        try:
            return commit_named(self.upstream, sha).paths if self.answers else ()
        except TriageError:
            self.answers = False
            return ()
