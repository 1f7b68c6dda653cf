"""The index of past issues as a cache. What it lacks is read from GitHub again, or found by GitHub's search."""

import itertools
import json
import logging
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Engine

from bot.errors import TriageError
from bot.github.catch_up import OVERLAP
from bot.github.visit import Bot
from bot.github_api.client import GitHubError, NotFound, Unavailable
from bot.github_api.repository import Repository
from bot.report.issue import Issue, issue_from_json
from bot.report.report import read_report
from bot.settings import Settings
from bot.store.database import open_database
from bot.store.issue_index import History
from bot.store.named_values import NamedValues
from bot.store.throw_away import is_sound, keep_history
from bot.triage.related import backfill, of_kind, terms_of

log = logging.getLogger(__name__)

# GitHub takes 256 characters and five operators, so six phrases of 32 with their quotes and operators.
MAX_PHRASES, MAX_PHRASE = 6, 32
MAX_ERROR_PHRASE = 120

_PLAIN_WORDS = re.compile(r"(?<![\w.'-])[a-z]+(?: [a-z]+)+(?![\w.'-])", re.IGNORECASE | re.ASCII)


@contextmanager
def throw_away_database(settings: Settings, history: Path | None) -> Iterator[tuple[Settings, Engine]]:
    """A database that starts as a copy of `history`, and leaves its own history there."""
    with tempfile.TemporaryDirectory(prefix="iree-triage-") as folder:
        own = settings.model_copy(update={"database_url": None, "triage_data_dir": Path(folder).resolve()})
        engine = _open(own, history)
        try:
            yield own, engine
            if history:
                keep_history(engine, history)
        finally:
            engine.dispose()


def refresh_history(bot: Bot, name: str, pages: int, drops_missing: bool = False) -> None:
    """Read up to `pages` pages of the repository's issues and its upstreams'. A triage can do without."""
    with bot.repository(name) as repository:
        upstreams = repository.config()[0].upstreams
    for one in dict.fromkeys((name, *upstreams)):
        try:
            about = bot.look_up(one, afresh=False)
            if about is None or (about.private and one != name):
                _forget_repository(bot.engine, one)
                continue
            with bot.account.reading(about.name) as repository:
                was_indexed = is_indexed(bot.engine, about.name)
                pages -= _read_changes(NamedValues(bot.engine), repository, pages)
                if drops_missing and was_indexed:
                    pages -= _drop_missing(bot.engine, repository, pages)
        except GitHubError as error:
            log.warning(f"the history of {one} is not up to date: {error}")
            if not isinstance(error, Unavailable):
                NamedValues(bot.engine).set(f"history next {one}")  # its cursor may have expired


def is_indexed(engine: Engine, name: str) -> bool:
    """Whether the history has been read to its end, and so lacks none of the repository's issues."""
    marks = NamedValues(engine)
    return bool(marks.text(f"history since {name}")) and not marks.text(f"history next {name}")


def _read_changes(marks: NamedValues, repository: Repository, pages: int) -> int:
    """Newest first, so that a cold cache soon holds the likeliest duplicates. Returns the pages read."""
    following, began, since = (f"history {mark} {repository.name}" for mark in ("next", "began", "since"))
    if not (resume := marks.text(following)):
        marks.set(began, text=f"{datetime.now(UTC) - OVERLAP:%Y-%m-%dT%H:%M:%SZ}")
    changed = {"since": moment} if (moment := marks.text(since)) else {}
    count = 0
    for page in itertools.islice(repository.issue_pages(resume, state="all", direction="desc", **changed), pages):
        backfill(marks.engine, map(issue_from_json, page.body), repository.about().private)
        marks.set(following, text=page.next)
        if not page.next:
            marks.set(since, text=marks.text(began))
        count += 1
    return count


def _drop_missing(engine: Engine, repository: Repository, pages: int) -> int:
    """Drop deleted and transferred issues, which only a whole listing shows. Returns the pages read.

    A listing that is cut short goes on in the next run, as the marks keep its place and what it has yet to find.
    """
    marks, history = NamedValues(engine), History(engine)
    following, unseen = (f"history check {mark} {repository.name}" for mark in ("next", "unseen"))
    resume = marks.text(following)
    missing = set(json.loads(marks.text(unseen) or "[]")) if resume else history.numbers(repository.name)
    marks.set(following)  # a cursor that has expired is not tried again
    count = 0
    for page in itertools.islice(repository.issue_pages(resume, state="all", direction="desc"), pages):
        missing -= {issue["number"] for issue in page.body}
        resume, count = page.next, count + 1
    if count and not resume:
        for number in missing:
            history.forget(repository.name, number)
    marks.set(unseen, text=json.dumps(sorted(missing)))
    marks.set(following, text=resume)
    return count


def _forget_repository(engine: Engine, name: str) -> None:
    History(engine).forget_repository(name)
    for mark in ("next", "since", "check next"):
        NamedValues(engine).set(f"history {mark} {name}")


def _open(settings: Settings, history: Path | None) -> Engine:
    if history and history.is_file():
        copy = Path(shutil.copyfile(history, settings.database.removeprefix("sqlite:///")))
        try:
            if is_sound(copy):
                return open_database(settings)
            log.warning("the cached history is damaged, and will be rebuilt")
        except TriageError as error:
            log.warning(f"the cached history will be rebuilt: {error}")
        for file in copy.parent.iterdir():
            file.unlink()
    return open_database(settings)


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
