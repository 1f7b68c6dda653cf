"""Erasing all that is stored from one issue. A new table that holds anything of an issue's belongs here."""

import time
from collections.abc import Collection

from sqlalchemy import Engine, delete, update

from bot.store.database import upsert
from bot.store.downloads import key_of
from bot.store.history import History
from bot.store.job_rows import delete_ended_jobs
from bot.store.search import purge_search_index
from bot.store.service_tables import details, excerpts, mentions, milestones, sweep_checks, verdicts, withheld
from bot.store.tables import downloads, results

MAX_KEPT_LINKS = 1000


def erase(
    engine: Engine, repository: str, number: int, *, is_gone: bool, kept_links: Collection[str] | None = ()
) -> None:
    """Of an issue that still exists, this leaves the title, the status and the state, which its caller has cleaned.

    `kept_links` are those whose downloads may stay. With None all may, as no link was removed.
    """
    issue, this = f"{repository}#{number}", {"repository": repository, "number": number}
    History(engine).forget(repository, number)
    with engine.begin() as connection:
        if is_gone:
            for table in (verdicts, milestones, sweep_checks, mentions):
                connection.execute(delete(table).filter_by(**this))
        else:
            connection.execute(update(verdicts).filter_by(**this).values(fingerprint=None, words=""))
        connection.execute(delete(details).filter_by(key=issue))
        # A row from before rows had owners may be anyone's, so it goes with the first erasure that could concern it.
        for table in (results, withheld):
            connection.execute(delete(table).where((table.c.issue == issue) | table.c.issue.is_(None)))
        if kept_links is not None:
            kept = [key_of(link) for link in sorted(kept_links)[:MAX_KEPT_LINKS]]
            is_theirs = (downloads.c.issue == issue) | downloads.c.issue.is_(None)
            connection.execute(delete(downloads).where(is_theirs, downloads.c.key.not_in(kept)))
        delete_ended_jobs(connection, issue)
        upsert(connection, excerpts, this | {"erased_at": time.time()} | ({"marks": None} if is_gone else {}))
        purge_search_index(connection)


def erase_cached(engine: Engine, issue: str) -> None:
    """For what a search has cached while its issue was being erased."""
    with engine.begin() as connection:
        for table in (results, downloads):
            connection.execute(delete(table).filter_by(issue=issue))
