"""Counts of open issues that triggers keep up to date, and indexes for each way of listing issues."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

FILTERS: tuple[tuple[str, ...], ...] = (
    (),
    ("status",),
    ("component",),
    ("signature",),
    ("fingerprint",),
    ("status", "component"),
    ("status", "signature"),
    ("component", "signature"),
    ("status", "component", "signature"),
)
COUNTED = ("state", "private", "status", "component", "signature", "fingerprint")
TALLY_LOCK = 0x1EE8


def upgrade() -> None:
    _indexes()
    op.create_table(
        "queue_tallies",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("audience", "status", "component", "signature")),
        sa.Column("issues", sa.Integer, nullable=False),
    )
    op.create_table(
        "fingerprint_tallies",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("audience", "fingerprint")),
        sa.Column("issues", sa.Integer, nullable=False),
    )
    op.create_index("fingerprint_tallies_by_size", "fingerprint_tallies", ["audience", "issues", "fingerprint"])
    if op.get_bind().dialect.name == "sqlite":
        _sqlite_triggers()
    else:
        _postgresql_triggers()
    for statement in _tally("verdicts", "count(*)", among="verdicts,"):
        op.execute(statement)


def _indexes() -> None:
    for column in ("component", "signature", "fingerprint"):
        op.drop_index(f"verdicts_by_{column}", "verdicts")
    for columns in FILTERS:
        name = "_".join(("verdicts_by_state", *columns))
        op.create_index(name, "verdicts", ["private", "state", *columns, "triaged_at"])
    op.create_index("verdicts_by_visibility", "verdicts", ["private", "triaged_at"])
    changed = sa.text('"before" != "after"')
    columns = ("compiler", "repository", "number")
    op.create_index("sweep_changes", "sweep_checks", columns, sqlite_where=changed, postgresql_where=changed)


def _tally(row: str, amount: str, among: str = "") -> list[str]:
    """Add `amount` to each count that takes in `row`. An empty status, component or signature stands for any."""
    audiences = "(SELECT 'all' AS name UNION ALL SELECT 'public') AS audience"
    counts = f"{row}.state = 'open' AND (audience.name = 'all' OR NOT {row}.private)"
    facets = ("status", "component", "signature")
    choices = "".join(f", (SELECT 0 AS given UNION ALL SELECT 1) AS by_{facet}" for facet in facets)
    values = ", ".join(f"CASE by_{facet}.given WHEN 1 THEN {row}.{facet} ELSE '' END" for facet in facets)
    known = " AND ".join(f"(by_{facet}.given = 0 OR {row}.{facet} != '')" for facet in facets)
    return [
        f"""INSERT INTO queue_tallies SELECT audience.name, {values}, {amount}
            FROM {among} {audiences}{choices} WHERE {counts} AND {known} GROUP BY 1, 2, 3, 4
            ON CONFLICT (audience, status, component, signature)
            DO UPDATE SET issues = queue_tallies.issues + excluded.issues""",
        f"""INSERT INTO fingerprint_tallies SELECT audience.name, {row}.fingerprint, {amount}
            FROM {among} {audiences} WHERE {counts} AND {row}.fingerprint != '' GROUP BY 1, 2
            ON CONFLICT (audience, fingerprint) DO UPDATE SET issues = fingerprint_tallies.issues + excluded.issues""",
    ]


def _body(*statements: str) -> str:
    emptied = "DELETE FROM fingerprint_tallies WHERE audience IN ('all', 'public') AND issues = 0"
    return "".join(f"{statement};\n" for statement in (*statements, emptied))


def _sqlite_triggers() -> None:
    added, removed = _tally("NEW", "1"), _tally("OLD", "-1")
    changed = " OR ".join(f"OLD.{column} IS NOT NEW.{column}" for column in COUNTED)
    for event, condition, body in (
        ("insert", "", _body(*added)),
        ("update", f"WHEN ({changed})", _body(*added, *removed)),
        ("delete", "", _body(*removed)),
    ):
        op.execute(f"CREATE TRIGGER tally_{event} AFTER {event} ON verdicts FOR EACH ROW {condition} BEGIN {body} END")


def _postgresql_triggers() -> None:
    """Once a statement. Row by row, making a repository private would take quadratic time."""

    def trigger(name: str, when: str, body: str) -> None:
        op.execute(f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body} RETURN NULL; END $$")
        op.execute(f"CREATE TRIGGER {name} {when} FOR EACH STATEMENT EXECUTE FUNCTION {name}()")

    def tally(amount: str, *tables: str) -> list[str]:
        """For the rows of the first table that are not in the second."""
        rows = " EXCEPT ALL ".join(f"SELECT {', '.join(COUNTED)} FROM {table}" for table in tables)
        return _tally("changed", amount, among=f"({rows}) AS changed,")

    # Two writers that moved issues between the same queues would deadlock on the counts, so they take turns.
    take_turn = f"PERFORM pg_advisory_xact_lock({TALLY_LOCK});"
    trigger("tally_turn", "BEFORE INSERT OR UPDATE OR DELETE ON verdicts", take_turn)
    new, old = "NEW TABLE AS added", "OLD TABLE AS removed"
    moved = *tally("count(*)", "added", "removed"), *tally("-count(*)", "removed", "added")
    trigger("tally_insert", f"AFTER INSERT ON verdicts REFERENCING {new}", _body(*tally("count(*)", "added")))
    trigger("tally_update", f"AFTER UPDATE ON verdicts REFERENCING {new} {old}", _body(*moved))
    trigger("tally_delete", f"AFTER DELETE ON verdicts REFERENCING {old}", _body(*tally("-count(*)", "removed")))
