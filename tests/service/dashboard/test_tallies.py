"""The counts that triggers keep must equal those made by counting."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine, select

from bot.store.counting import FACETS, count_issues
from bot.store.database import MIGRATIONS, open_database, upsert
from bot.store.full_text import TextQuery
from bot.store.issue_erasure import erase
from bot.store.listings import IssueFilter, Listings
from bot.store.repositories import Repositories
from bot.store.tables import verdicts
from bot.store.verdicts import Verdicts
from tests.support.verdicts import made_up_verdicts


@pytest.fixture
def settings(any_database):
    return any_database


def assert_counts_are_true(engine):
    with engine.connect() as connection:
        every = connection.execute(select(verdicts).filter_by(state="open")).mappings().all()
    every = [
        {**row, "queue": row["chosen_queue"] or row["status"], "component": row["component"] or "none"} for row in every
    ]
    for with_private in (False, True):
        listings, rows = Listings(engine, with_private), [row for row in every if with_private or not row["private"]]
        assert rows
        for given in ({}, {"queue": "reproduced"}, {"component": "none"}, {"queue": "fixed", "component": "none"}):
            chosen = IssueFilter("open", **given)
            passing = [row for row in rows if given.items() <= row.items()]
            counts = count_issues(listings, chosen)
            assert counts == count_issues(listings, chosen, TextQuery(("model",)))
            assert counts.total == len(passing) == len(listings.issues(chosen, 1000))
            for facet in set(FACETS) - set(given):
                assert counts.facets[facet] == Counter(row[facet] for row in passing if row[facet])
        groups = {group["fingerprint"]: group["issues"] for group in listings.groups(1000)}
        sizes = Counter(row["fingerprint"] for row in rows if row["fingerprint"])
        assert groups == {fingerprint: size for fingerprint, size in sizes.items() if size > 1}
        assert all(listings.group_size(fingerprint) == size for fingerprint, size in sizes.items())


def test_counts_follow_every_kind_of_write_from_several_threads(engine):
    store = Verdicts(engine)

    def write(seed):
        chance = random.Random(seed)
        for row in made_up_verdicts(40 + seed, "acme/many") + made_up_verdicts(10 + seed, "acme/other"):
            with engine.begin() as connection:
                upsert(connection, verdicts, row)
            issue = row["repository"], chance.randint(1, row["number"])
            match chance.randrange(8):
                case 0:
                    erase(store.engine, *issue, is_gone=True)
                case 1:
                    store.update(*issue, state=chance.choice(["open", "closed"]))
                case 2:
                    store.update(*issue, fingerprint=None, component=None)
                case 3:
                    store.update(*issue, chosen_queue=chance.choice(["reproduced", "fixed", None]))
                case 4:
                    Repositories(store.engine).set_private("acme/other", chance.random() < 0.7)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert_counts_are_true(engine)


def test_verdicts_from_before_the_migration_are_counted(settings):
    old = create_engine(settings.database)
    with old.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0002")
        rows = made_up_verdicts(60) + made_up_verdicts(20, "acme/other", private=True)
        connection.execute(verdicts.insert(), rows)
    old.dispose()
    engine = open_database(settings)
    assert_counts_are_true(engine)
    engine.dispose()
