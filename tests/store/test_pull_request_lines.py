import pytest

from bot.settings import Settings
from bot.store.database import open_database
from bot.store.tables import verdicts
from bot.store.verdicts import lines_by_pull_request
from tests.support.postgres import DATABASES, empty_database
from tests.support.verdicts import made_up_verdicts


@pytest.mark.parametrize("database", DATABASES)
def test_issues_are_found_by_the_pull_requests_that_they_have_a_line_on(database, tmp_path):
    stored = [
        ("open", {}),
        ("open", {"pull_requests": []}),
        ("open", {"pull_requests": [{"number": 900}, {"number": 901, "is_merged": True}]}),
        ("closed", {"pull_requests": [{"number": 902}]}),
    ]
    rows = [
        row | {"state": state, "memory": memory}
        for row, (state, memory) in zip(made_up_verdicts(4), stored, strict=True)
    ]
    is_open, is_closed = ((row["repository"], row["number"]) for row in rows[2:])
    with empty_database(database) as chosen:
        engine = open_database(Settings(database_url=chosen.get("DATABASE_URL"), triage_data_dir=tmp_path))
        with engine.begin() as connection:
            connection.execute(verdicts.insert(), rows)
        assert lines_by_pull_request(engine, to_watch=False) == {900: [is_open], 901: [is_open], 902: [is_closed]}
        assert lines_by_pull_request(engine, to_watch=True) == {900: [is_open]}
        engine.dispose()
