"""Counts of open issues, so that no page has to count them. Triggers on `verdicts` keep them: see migration 0003.

`audience` is "all", or "public" for the count without private repositories.
"""

from sqlalchemy import Column, Index, Integer, Table, Text

from bot.store.tables import metadata

# An empty status, component or signature stands for any.
queue_tallies = Table(
    "queue_tallies",
    metadata,
    Column("audience", Text, primary_key=True),
    Column("status", Text, primary_key=True),
    Column("component", Text, primary_key=True),
    Column("signature", Text, primary_key=True),
    Column("issues", Integer, nullable=False),
)

fingerprint_tallies = Table(
    "fingerprint_tallies",
    metadata,
    Column("audience", Text, primary_key=True),
    Column("fingerprint", Text, primary_key=True),
    Column("issues", Integer, nullable=False),
    Index("fingerprint_tallies_by_size", "audience", "issues", "fingerprint"),
)
