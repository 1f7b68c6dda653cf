"""Every folder of tests/cases is read, and is triaged on real compilers. `make test` triages only those marked quick."""

import itertools
import os

import pytest

from bot.comment.render import as_json
from bot.model.status import Status
from bot.settings import Settings
from bot.store.database import open_database
from tests.support.cases import OPTIONAL_KEYS, REQUIRED_KEYS, all_cases
from tests.support.pages import Pages, assert_they_agree
from tests.support.postgres import SERVER, empty_database
from tests.support.searching import assert_its_errors_find_it

CASES = all_cases()
HANG_SECONDS = 6
NUMBERS = itertools.count(1)


def name_of(case):
    return case.folder.name


def slow_unless_quick(case):
    marks = () if case.expected.get("quick") else pytest.mark.slow
    return pytest.param(case, marks=marks)


@pytest.fixture(scope="session")
def shared_results(session_folder):
    """One result cache for all cases. It also spares running the same module, or waiting for the same hang, twice."""
    engine = open_database(Settings(triage_data_dir=session_folder / "shared-results"))
    yield engine
    engine.dispose()


@pytest.fixture(scope="session")
def pages_on_postgresql():
    """None without a server. All cases share it, so there each must be found among the others."""
    if not SERVER:
        yield None
        return
    with empty_database("postgres") as selecting:
        settings = Settings(database_url=selecting["DATABASE_URL"])
        engine = open_database(settings)
        yield Pages(settings, engine)
        engine.dispose()


def test_each_expected_answer_has_only_known_keys_and_at_most_two_statuses():
    for case in CASES:
        keys, name = case.expected.keys(), name_of(case)
        assert not (missing := REQUIRED_KEYS - keys), f"{name}/expected.json lacks {missing}"
        assert not (unknown := keys - REQUIRED_KEYS - OPTIONAL_KEYS), f"{name}/expected.json has unknown keys {unknown}"
        assert set(case.accepted_statuses) <= set(Status), f"{name} accepts an unknown status"
        assert len(case.accepted_statuses) <= 2, f"{name} accepts so many statuses that it checks little"


@pytest.mark.parametrize("case", CASES, ids=name_of)
def test_the_case_is_read_as_recorded(case, settings):
    recorded, reading = case.folder / "reading.txt", case.reading(settings)
    if os.environ.get("TRIAGE_TEST_WRITE_SNAPSHOTS"):
        recorded.write_text(reading)
    assert recorded.exists(), "run `make snapshots`, and check the new reading.txt against the issue"
    assert reading == recorded.read_text(), "if the new reading is the right one, run `make snapshots`"


@pytest.mark.parametrize("case", [slow_unless_quick(case) for case in CASES], ids=name_of)
def test_the_case_gets_its_measured_answer(case, settings, engine, shared_results, pages_on_postgresql):
    # A cached result does not say under which limits it was made.
    results = engine if "env" in case.expected else shared_results
    with case.workbench(settings.model_copy(update={"triage_hang_seconds": HANG_SECONDS}), results) as bench:
        triage = case.triage(bench)
    answer = as_json(triage)

    wrong = {key: answer[key] for key, is_right in case.checks(answer) if not is_right}
    assert wrong == case.expected.get("known_misses", {}), f"{case.expected['form']}\n{answer['comment']}"
    pages = Pages(settings, engine)
    assert_they_agree(pages.store(triage), answer)
    assert_its_errors_find_it(pages, triage)
    if pages_on_postgresql:
        number = next(NUMBERS)
        pages_on_postgresql.store(triage, number=number)
        assert_its_errors_find_it(pages_on_postgresql, triage, number)
