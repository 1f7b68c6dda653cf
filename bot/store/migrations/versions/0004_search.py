"""A full-text index, a brief of each verdict, and the dates that the weekly report goes by."""

import json
import zlib
from typing import Any

import sqlalchemy as sa
from alembic import op

from bot.diagnosis.compiler_log import read_failure
from bot.store.full_text import words_of

revision = "0004"
down_revision = "0003"

MOMENT = sa.DateTime(timezone=True)
BATCH = 200
KEYS = ("state", "status", "component", "signature", "fingerprint")
SEARCHED = ("title", "words", "private", *KEYS)


def upgrade() -> None:
    op.add_column("verdicts", sa.Column("words", sa.Text, nullable=False, server_default=""))
    op.add_column("verdicts", sa.Column("brief", sa.JSON))
    op.add_column("verdicts", sa.Column("status_since", MOMENT))
    op.add_column("sweep_checks", sa.Column("compared_with", sa.Text))
    op.create_index("verdicts_by_number", "verdicts", ["number"])
    op.create_index("verdicts_by_repository", "verdicts", ["repository", "state", "status", "private"])
    op.create_table(
        "milestones",
        sa.Column("repository", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("reached_at", MOMENT, nullable=False, index=True),
    )
    _fill()
    if op.get_bind().dialect.name == "sqlite":
        _sqlite_index()
    else:
        _postgresql_index()


def _fill() -> None:
    """From the history's log, which is never pruned, and from such details as are left."""
    connection, last = op.get_bind(), ("", 0)
    some = sa.text(
        f"""SELECT v.repository, v.number, v.status, v.previous_status, v.triaged_at, h.log, d.content
        FROM verdicts AS v
        LEFT JOIN history AS h ON h.repository = v.repository AND h.number = v.number
        LEFT JOIN verdict_details AS d ON d.key = v.repository || '#' || v.number
        WHERE (v.repository, v.number) > (:repository, :number)
        AND (h.log IS NOT NULL OR d.content IS NOT NULL OR v.status = 'not-applicable')
        ORDER BY v.repository, v.number LIMIT {BATCH}"""
    )
    change = sa.text(
        "UPDATE verdicts SET words = :words, brief = :brief WHERE repository = :repository AND number = :number"
    ).bindparams(sa.bindparam("brief", type_=sa.JSON))
    regressed = sa.text("INSERT INTO milestones VALUES (:repository, :number, 'regression', '', :triaged_at)")
    while rows := connection.execute(some, {"repository": last[0], "number": last[1]}).all():
        for row in rows:
            details = json.loads(zlib.decompress(row.content)) if row.content else {}
            log = details.get("failure_log") or (zlib.decompress(row.log).decode() if row.log else "")
            brief, words = _brief(row, details.get("result", {})), words_of(filter(None, [read_failure(log)]))
            connection.execute(change, row._asdict() | {"words": words, "brief": brief})
            if brief["is_regression"]:
                connection.execute(regressed, row._asdict())
        last = rows[-1].repository, rows[-1].number


def _brief(row: sa.Row[Any], result: dict[str, Any]) -> dict[str, Any]:
    is_failing = row.status in ("reproduced", "different-failure")
    return {
        "has_comment": row.status != "not-applicable" or row.previous_status is not None,
        "is_partly_fixed": bool(result.get("loose_ends")),
        "is_regression": is_failing and "regression" in result.get("labels", ()),
        "fixed_in": (row.status == "fixed" and result.get("first_good")) or "",
        "broken_in": (is_failing and result.get("first_bad")) or "",
    }


def _sqlite_index() -> None:
    """`keys` has a term for each value that can be filtered by. The closing 0 keeps the stemmer off it."""

    def key(name: str, value: str) -> str:
        return f"'{name}' || hex({value}) || '0 '"

    def issue(row: str) -> str:
        return key("issue", f"{row}.repository || '#' || {row}.number")

    def values(row: str) -> str:
        words = f"{row}.title || ' ' || {row}.words || ' ' || coalesce(substr({row}.fingerprint, 4), '')"
        keys = [issue(row), key("private", f"{row}.private"), *(key(name, f"{row}.{name}") for name in KEYS)]
        return f"{words}, {' || '.join(keys)}, {row}.repository, {row}.number"

    op.execute(
        """CREATE VIRTUAL TABLE verdict_search USING fts5(words, keys, repository UNINDEXED, number UNINDEXED,
        tokenize = 'porter unicode61 remove_diacritics 0', columnsize = 0)"""
    )
    # A row that is written again goes to the end, so the index is in the order of the last change.
    op.execute(f"INSERT INTO verdict_search SELECT {values('v')} FROM verdicts AS v ORDER BY triaged_at, 3, 4")
    add = f"INSERT INTO verdict_search VALUES ({values('NEW')});"
    remove = f"DELETE FROM verdict_search WHERE keys MATCH {issue('OLD')};"
    changed = " OR ".join(f"OLD.{column} IS NOT NEW.{column}" for column in (*SEARCHED, "triaged_at"))
    for event, condition, body in (
        ("insert", "", add),
        ("update", f"WHEN ({changed})", remove + add),
        ("delete", "", remove),
    ):
        op.execute(f"CREATE TRIGGER search_{event} AFTER {event} ON verdicts FOR EACH ROW {condition} BEGIN {body} END")


def _postgresql_index() -> None:
    """English without its stop words, since "not" and "in" matter in an error. The parser keeps `a.b` whole."""
    op.execute("CREATE TEXT SEARCH DICTIONARY verdict_stems (TEMPLATE = snowball, LANGUAGE = english)")
    op.execute("CREATE TEXT SEARCH CONFIGURATION verdict_words (COPY = pg_catalog.simple)")
    op.execute("ALTER TEXT SEARCH CONFIGURATION verdict_words ALTER MAPPING FOR asciiword WITH verdict_stems")
    words = "title || ' ' || words || ' ' || coalesce(substr(fingerprint, 4), '')"
    punctuation = r"[\u0001-\u002f\u003a-\u0040\u005b-\u0060\u007b-\u007f\u2000-\u206f]+"
    op.execute(
        f"""ALTER TABLE verdicts ADD COLUMN document tsvector GENERATED ALWAYS
        AS (to_tsvector('verdict_words', regexp_replace({words}, '{punctuation}', ' ', 'g'))) STORED"""
    )
    op.execute("CREATE INDEX verdict_search ON verdicts USING gin (document) WITH (fastupdate = off)")
    op.execute("ANALYZE verdicts")
