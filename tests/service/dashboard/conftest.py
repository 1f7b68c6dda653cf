from dataclasses import dataclass
from functools import cache

import pytest
import requests

from bot.settings import Settings
from bot.store.database import open_database
from bot.store.sweeps import SweepCheck, Sweeps, SweepState
from bot.store.tables import verdicts
from bot.store.workers import Workers
from tests.support.cases import case_named
from tests.support.direct import Direct, settings_for
from tests.support.fake_github import fake_github
from tests.support.pages import Pages
from tests.support.postgres import DATABASES, empty_database
from tests.support.reports import FAILING, FIXED, NO_INPUT
from tests.support.service import service_for
from tests.support.verdicts import made_up_verdicts


@dataclass
class Site:
    url: str
    engine: object
    password = "a password of some length"
    html_title = '<img src=x onerror=alert(1)><script>alert(2)</script> "does" not compile {{ 7 * 7 }}'

    def get(self, path, password=None, **query):
        return requests.get(self.url + path, query, auth=password and ("anyone", password), timeout=30)

    def every(self, path, key, password=None, **query):
        """All pages of a list, joined."""
        page = self.get(path, password, **query).json()
        return page[key] + (self.every(path, key, password, **query | {"after": page["next"]}) if page["next"] else [])


@pytest.fixture
def pages(settings, engine):
    return Pages(settings, engine)


@pytest.fixture(params=DATABASES)
def any_database(request, tmp_path):
    """Settings for each kind."""
    with empty_database(request.param) as chosen:
        yield Settings(database_url=chosen.get("DATABASE_URL"), triage_data_dir=tmp_path)


@pytest.fixture(scope="session")
def triage_of(tmp_path_factory):
    """Each case is triaged once for all these tests."""
    settings = Settings(triage_data_dir=tmp_path_factory.mktemp("cases"))
    engine = open_database(settings)

    @cache
    def triage_of(name, **changed):
        case = case_named(name)
        with case.workbench(settings.model_copy(update=changed), engine) as bench:
            return case.triage(bench)

    yield triage_of
    engine.dispose()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """gunicorn, on four issues that were really triaged and many made-up ones."""
    folder = tmp_path_factory.mktemp("dashboard")
    with fake_github() as github:
        engine = open_database(settings_for(github, triage_data_dir=folder / "data"))
        widget, secret = github.repository("acme/widget"), github.repository("acme/secret", private=True)
        widget.open(Site.html_title, FAILING[1])
        widget.open(*FIXED)
        widget.open(*NO_INPUT)
        secret.open("A secret model does not compile", FAILING[1])
        Direct(github, engine, triage_data_dir=folder / "data").settle()
        _add_made_up(engine)
        with service_for(
            github, folder, TRIAGE_DASHBOARD_PASSWORD=Site.password, TRIAGE_LEASE_SECONDS="3600"
        ) as service:
            service.start("serve", "--no-worker")
            service.wait_for_web()
            yield Site(service.url, engine)
        engine.dispose()


def _add_made_up(engine):
    with engine.begin() as connection:
        connection.execute(
            verdicts.insert(), made_up_verdicts(150) + made_up_verdicts(40, "acme/secret2", private=True)
        )
    sweeps, nightly = Sweeps(engine), "3.15.0rc20261224"
    sweeps.begin(nightly)
    sweeps.set_state(nightly, SweepState.HELD)
    sweeps.record(SweepCheck(nightly, "acme/secret", 1, "fixed", "reproduced"))
    for number in range(1, 60):
        before, after = [("fixed", "reproduced"), ("reproduced", "fixed"), ("fixed", "fixed")][number % 3]
        sweeps.record(SweepCheck(nightly, "acme/many", number, before, after))
    Workers(engine, 3600).join("worker", "a-secret-host")
