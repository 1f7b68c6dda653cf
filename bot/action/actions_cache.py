"""What the Action keeps in the Actions cache between its runs: the history of issues, and releases of the compiler.

What the history lacks is read from GitHub again, or found by GitHub's search. A nightly is of no use the next day.
Releases do not change, so they are saved only when the choice of them does.
"""

import itertools
import logging
import re
import shutil
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Engine

from bot.builds.compilers import Compilers
from bot.builds.install_cache import CompilerCache
from bot.errors import TriageError
from bot.github.catch_up import OVERLAP, github_time, index_pages
from bot.github.visit import Bot
from bot.github_api.client import GitHubError, NotFound, Unavailable
from bot.github_api.repository import Repository
from bot.model.build import Release, parse_release
from bot.report.issue import Issue, issue_from_json
from bot.report.report import read_report
from bot.settings import MB, Settings
from bot.store import tables
from bot.store.database import open_database
from bot.store.issue_index import History
from bot.store.marks import Marks
from bot.store.verdicts import Verdicts
from bot.triage.related import backfill, of_kind, terms_of

log = logging.getLogger(__name__)

# GitHub takes 256 characters and five operators, so six phrases of 32 with their quotes and operators.
MAX_PHRASES, MAX_PHRASE = 6, 32
MAX_ERROR_PHRASE = 120

_CACHED_TABLES = (tables.history, tables.history_terms, tables.repositories, tables.repository_names, tables.marks)

_PLAIN_WORDS = re.compile(r"(?<![\w.'-])[a-z]+(?: [a-z]+)+(?![\w.'-])", re.IGNORECASE | re.ASCII)

NEWEST_RELEASES = 3  # which new reports are likeliest to name
_GB = 1024 * MB


@contextmanager
def throw_away_database(settings: Settings, history: Path | None) -> Iterator[tuple[Settings, Engine]]:
    """A database that starts as a copy of `history`, and leaves its own history there."""
    with tempfile.TemporaryDirectory(prefix="iree-triage-") as folder:
        own = settings.model_copy(update={"database_url": None, "triage_data_dir": Path(folder).resolve()})
        engine = _open(own, history)
        try:
            yield own, engine
            if history:
                _save_history(engine, history)
        finally:
            engine.dispose()


def refresh_history(bot: Bot, name: str, pages: int, drops_missing: bool = False) -> None:
    """Read up to `pages` pages of the repository's issues and its upstreams'. A failure is only logged."""
    with bot.repository(name) as repository:
        config, _ = repository.config()
    for source in dict.fromkeys((name, *config.upstreams)):
        try:
            about = bot.look_up(source, afresh=False)
            if about is None or (about.private and source != name):
                _forget_repository(bot.engine, source)
                continue
            with bot.account.reading(about.name) as repository:
                was_indexed = is_indexed(bot.engine, about.name)
                pages -= _read_changes(bot.engine, repository, pages)
                if drops_missing and was_indexed:
                    pages -= _drop_missing(bot.engine, repository, pages)
        except GitHubError as error:
            log.warning(f"the history of {source} is not up to date: {error}")
            if not isinstance(error, Unavailable):
                Marks(bot.engine).history_cursor(source).set(None)  # it may have expired


def is_indexed(engine: Engine, name: str) -> bool:
    """Whether the history has been read to its end, and so lacks none of the repository's issues."""
    marks = Marks(engine)
    return bool(marks.history_complete_until(name).get()) and not marks.history_cursor(name).get()


def _read_changes(engine: Engine, repository: Repository, pages: int) -> int:
    """Index the issues that changed since the last whole listing. Returns the number of pages read.

    The newest come first, so that a cold cache soon holds the likeliest duplicates.
    """
    marks = Marks(engine)
    cursor = marks.history_cursor(repository.name)
    began = marks.history_listing_began(repository.name)
    complete_until = marks.history_complete_until(repository.name)
    if not cursor.get():
        began.set(github_time(datetime.now(UTC) - OVERLAP))
    filters = {"direction": "desc"}
    if since := complete_until.get():
        filters["since"] = since
    pages_read = len(list(itertools.islice(index_pages(engine, repository, cursor, **filters), pages)))
    if pages_read and not cursor.get():
        complete_until.set(began.get())
    return pages_read


def _drop_missing(engine: Engine, repository: Repository, pages: int) -> int:
    """Drop deleted and transferred issues, which only a whole listing shows. Returns the pages read.

    A listing that is cut short goes on in the next run, as the marks keep its place and what it has yet to find.
    """
    history = History(engine)
    cursor = Marks(engine).deletion_check_cursor(repository.name)
    unseen = Marks(engine).deletion_check_unseen(repository.name)
    resume = cursor.get()
    missing = set(unseen.get() or []) if resume else history.numbers(repository.name)
    cursor.set(None)  # a cursor that has expired is not tried again
    count = 0
    for page in itertools.islice(repository.issue_pages(resume, state="all", direction="desc"), pages):
        missing -= {issue["number"] for issue in page.body}
        resume, count = page.next, count + 1
    if count and not resume:
        for number in missing:
            history.forget(repository.name, number)
    unseen.set(sorted(missing))
    cursor.set(resume)
    return count


def _forget_repository(engine: Engine, name: str) -> None:
    History(engine).forget_repository(name)
    marks = Marks(engine)
    marks.history_cursor(name).set(None)
    marks.history_complete_until(name).set(None)
    marks.deletion_check_cursor(name).set(None)


def _open(settings: Settings, history: Path | None) -> Engine:
    """Open a copy of the cached history, or an empty database where that is missing or damaged."""
    if history and history.is_file():
        copy = Path(shutil.copyfile(history, settings.database.removeprefix("sqlite:///")))
        try:
            if _is_sound(copy):
                return open_database(settings)
            log.warning("the cached history is damaged, and will be rebuilt")
        except TriageError as error:
            log.warning(f"the cached history will be rebuilt: {error}")
        for file in copy.parent.iterdir():
            file.unlink()
    return open_database(settings)


def search_for_related(bot: Bot, name: str, number: int) -> None:
    """Add the issues that GitHub's search finds to an incomplete history. A failure is only logged."""
    try:
        with bot.repository(name) as repository:
            names = dict.fromkeys((name, *repository.config()[0].upstreams))
            lacking = [other for other in names if not is_indexed(bot.engine, other)]
            if not lacking:
                return
            queries = queries_for(issue_from_json(repository.issue(number)))
        for other in lacking:
            _index_hits(bot, other, queries, is_own=other == name)
    except GitHubError as error:
        log.warning(f"related issues were not searched for: {error}")


def queries_for(issue: Issue) -> list[str]:
    """Up to three searches for issues like this one: for its error's words, for where it fails, and for its title."""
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


def _is_sound(database: Path) -> bool:
    try:
        with closing(sqlite3.connect(database)) as connection:
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.Error:
        return False


def _save_history(engine: Engine, path: Path) -> None:
    """Empty all but the history, and write that to `path`. A kept verdict could be older than the comment's."""
    with engine.begin() as connection:
        for table in tables.metadata.sorted_tables:
            if table not in _CACHED_TABLES:
                connection.execute(table.delete())
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)
    with engine.connect() as connection:
        connection.exec_driver_sql("VACUUM INTO ?", (str(partial),))
    partial.replace(path)


def count_needs(engine: Engine, issues: Iterable[tuple[str, int]]) -> Counter[str]:
    """For each build, how many of these issues were run on it."""
    needs = Counter[str]()
    for repository, number in issues:
        if writeup := Verdicts(engine).writeup(repository, number):
            needs.update({run.compiler for run in writeup.runs})
    return needs


def stock(settings: Settings) -> dict[str, int]:
    """The releases in the cache, each with when it was installed, since one that was repaired must be saved again."""
    cache = _cache(settings)
    return {name: int(cache.installed_at(name)) for name in cache.sizes() if _is_release(name)}


def restock(settings: Settings, needed: Counter[str], restored: Collection[str], gigabytes: float) -> None:
    """Leave the releases that are most often needed, as many as fit, and nothing else."""
    cache = _cache(settings)
    kept = set()
    room, last_size = gigabytes * _GB, 1
    with Compilers(settings) as compilers:
        wanted = needed + Counter(release.version for release in compilers.catalog.releases()[-NEWEST_RELEASES:])

        def rank(version: str) -> tuple[float, Release]:
            # Each sweep has another sample of a long backlog, and chance alone should cause no new save.
            weight = wanted[version] * 2 + 0.5 if version in restored else wanted[version]
            return weight, Release(version)

        for version in sorted(filter(_is_release, {*wanted, *restored}), key=rank, reverse=True):
            # Releases are of much the same size, so one that will hardly fit is not downloaded to be measured.
            if cache.sizes().get(version, last_size) > room:
                break
            try:
                compilers.get(Release(version))
            except TriageError as error:
                log.warning(f"{version} is not cached: {error}")
            sizes = cache.sizes()
            if version not in sizes:  # the release that comes with our own package has no folder
                continue
            last_size = sizes[version]
            if last_size <= room:
                kept.add(version)
                room -= last_size
    for name in cache.sizes().keys() - kept:
        cache.remove(name)


def _cache(settings: Settings) -> CompilerCache:
    return CompilerCache(settings.triage_cache_dir, int(settings.triage_cache_gb * _GB))


def _is_release(name: str) -> bool:
    release = parse_release(name)
    return release is not None and release.version == name and not release.is_nightly
