"""Taking an issue's text out of the tables of DBOS, which offers no way to, and which the Action lacks."""

import json
from typing import Any

from sqlalchemy import Connection, TableClause, Text, column, delete, inspect, select, table, update

ACTIVE = ["ENQUEUED", "DELAYED", "PENDING"]
TURN_SUFFIX = "/turn"  # ends the id of the workflow that waits for a background job
_BATCH = 500


def replace_argument(connection: Connection, job_id: str, record: dict[str, Any]) -> None:
    inputs, text = _table(connection, "workflow_input"), json.dumps({"namedArgs": {}, "positionalArgs": [record]})
    is_its = inputs.c.workflow_uuid.in_([job_id, job_id + TURN_SUFFIX])
    connection.execute(update(inputs).where(is_its).values(inputs=text))


def delete_ended_jobs(connection: Connection, issue: str) -> None:
    """Delete an issue's finished and parked jobs, with their arguments, outputs and errors."""
    jobs = _table(connection, "workflow_status")
    if not inspect(connection).has_table(jobs.name, jobs.schema):
        return
    query = select(jobs.c.workflow_uuid, jobs.c.status)
    rows = connection.execute(query.where(jobs.c.workflow_uuid.contains(f"/{issue}/", autoescape=True))).all()
    awaited = {job_id.removesuffix(TURN_SUFFIX) for job_id, status in rows if status in ACTIVE}
    ended = [job_id for job_id, _ in rows if job_id.removesuffix(TURN_SUFFIX) not in awaited]
    for name in ("workflow_input", "workflow_output", "operation_outputs", "workflow_status"):
        holder = _table(connection, name)
        for start in range(0, len(ended), _BATCH):
            connection.execute(delete(holder).where(holder.c.workflow_uuid.in_(ended[start : start + _BATCH])))


def _table(connection: Connection, name: str) -> TableClause:
    columns = (column(field, Text) for field in ("workflow_uuid", "status", "inputs"))
    return table(name, *columns, schema="dbos" if connection.dialect.name == "postgresql" else None)
