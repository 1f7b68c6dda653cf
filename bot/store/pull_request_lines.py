"""Which issues have a line on which pull request. A pull request that no longer names an issue cannot tell."""

from sqlalchemy import Engine, select

from bot.store.service_tables import verdicts


def lines_by_pull_request(engine: Engine, to_watch: bool) -> dict[int, list[tuple[str, int]]]:
    """Each issue's repository and number. `to_watch` leaves out closed issues and merged pull requests."""
    memory = verdicts.c.memory
    has_a_line = memory["pull_requests", 0, "number"].as_integer().is_not(None)
    query = select(verdicts.c.repository, verdicts.c.number, memory["pull_requests"]).where(has_a_line)
    if to_watch:
        query = query.where(verdicts.c.state == "open")
    found: dict[int, list[tuple[str, int]]] = {}
    with engine.connect() as connection:
        for repository, number, checks in connection.execute(query):
            for check in checks:
                if not (to_watch and check.get("is_merged")):
                    found.setdefault(check["number"], []).append((repository, number))
    return found
