"""The history as a cache: whatever is missing from it is read from GitHub again, some pages each run."""

import itertools
import json
import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Engine

from bot.errors import TriageError
from bot.github.catch_up import OVERLAP
from bot.github.visit import Bot
from bot.github_api.errors import GitHubError, Unavailable
from bot.github_api.repository import Repository
from bot.issue.issue import issue_from_json
from bot.settings import Settings
from bot.store.database import open_database
from bot.store.history import History
from bot.store.named_values import NamedValues
from bot.store.throw_away import is_sound, keep_history
from bot.triage.backfill import backfill

log = logging.getLogger(__name__)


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
