"""Fills the history from issues' text alone."""

from collections.abc import Iterable
from itertools import islice

from sqlalchemy import Engine

from bot.issue.issue import Issue
from bot.store.history import History
from bot.triage.related import entry_for

BATCH = 200


def backfill(engine: Engine, issues: Iterable[Issue], private: bool = False) -> int:
    """Index the issues, a batch to a transaction, and return how many there were."""
    issues, count = iter(issues), 0
    while batch := [entry_for(issue) for issue in islice(issues, BATCH)]:
        History(engine).record(batch, private)
        count += len(batch)
    return count
