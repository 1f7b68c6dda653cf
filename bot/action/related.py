"""Where the cached history lacks issues, GitHub's search adds those that are likeliest to be related to one."""

import logging
import re
from collections.abc import Iterable

from bot.action.history import is_indexed
from bot.github.visit import Bot
from bot.github_api.errors import GitHubError, NotFound
from bot.issue.issue import Issue, issue_from_json
from bot.report.report import read_report
from bot.triage.backfill import backfill
from bot.triage.terms import of_kind, terms_of

# GitHub takes 256 characters and five operators, so six phrases of 32 with their quotes and operators.
MAX_PHRASES, MAX_PHRASE = 6, 32
MAX_ERROR_PHRASE = 120

_PLAIN_WORDS = re.compile(r"(?<![\w.'-])[a-z]+(?: [a-z]+)+(?![\w.'-])", re.IGNORECASE | re.ASCII)

log = logging.getLogger(__name__)


def search_for_related(bot: Bot, name: str, number: int) -> None:
    """The triage then ranks what was found as it ranks any indexed issue. It can do without."""
    try:
        with bot.repository(name) as repository:
            names = dict.fromkeys((name, *repository.config()[0].upstreams))
            lacking = [other for other in names if not is_indexed(bot.engine, other)]
            queries = queries_for(issue_from_json(repository.issue(number))) if lacking else []
        for other in lacking:
            _index_hits(bot, other, queries, is_own=other == name)
    except GitHubError as error:
        log.warning(f"related issues were not searched for: {error}")


def queries_for(issue: Issue) -> list[str]:
    """At most three: for the words of its error, for where it fails, and for its title."""
    report = read_report(issue)
    terms, queries = terms_of(issue.title, report.failure), []
    # Types, shapes and names differ from one report of an error to the next, and its plain words do not.
    if report.failure and (runs := _PLAIN_WORDS.findall(report.failure.error[:1000])):
        operation = [_phrase(name, MAX_PHRASE) for name in of_kind(terms, "operation")[:1]]
        queries.append(" ".join([_phrase(max(runs, key=len), MAX_ERROR_PHRASE), *operation]))
    if places := _any_of(place for kind in ("frame", "pass", "operation") for place in of_kind(terms, kind)):
        queries.append(places)
    if words := _any_of(sorted(of_kind(terms, "word"), key=len, reverse=True)):
        queries.append(f"in:title {words}")
    return queries


def _index_hits(bot: Bot, name: str, queries: list[str], is_own: bool) -> None:
    with bot.account.reading(name) as repository:
        try:
            private = repository.about().private
        except NotFound:
            return
        if private and not is_own:
            return
        for query in queries:
            backfill(bot.engine, map(issue_from_json, repository.search_issues(query)), private)


def _any_of(texts: Iterable[str]) -> str:
    phrases = list(filter(None, (_phrase(text, MAX_PHRASE) for text in texts)))[:MAX_PHRASES]
    return f"({' OR '.join(phrases)})" if phrases else ""


def _phrase(text: str, limit: int) -> str:
    """The whole words that fit, in quotes and with no punctuation, so that none can be a qualifier or an operator."""
    kept: list[str] = []
    for word in re.findall(r"\w+", text.lower(), re.ASCII):
        if len(" ".join([*kept, word])) > limit:
            break
        kept.append(word)
    return f'"{" ".join(kept)}"' if kept else ""
