import pytest
from sqlalchemy import event, select

from bot.settings import Settings
from bot.store.database import open_database
from bot.store.tables import workers
from bot.store.workers import Workers
from tests.support.postgres import SERVER, empty_database


@pytest.mark.skipif(not SERVER, reason="needs PostgreSQL")
def test_a_worker_that_freezes_in_a_heartbeat_holds_no_lock():
    with empty_database("postgres") as database:
        settings = Settings(database_url=database["DATABASE_URL"])
        own, other = open_database(settings), open_database(settings)
        Workers(own, 60).join("freezing", "a-host")
        unlocked = []

        @event.listens_for(own, "after_cursor_execute")
        def look_from_another_worker(*_):
            with other.begin() as connection:
                unlocked.append(list(connection.scalars(select(workers.c.id).with_for_update(skip_locked=True))))

        assert Workers(own, 60).beat("freezing")
        assert unlocked == [["freezing"]]
        own.dispose()
        other.dispose()
