import pytest

from tests.support.direct import Direct
from tests.support.fake_github import fake_github


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("bot.github.api.PAUSES", (0, 0, 0))


@pytest.fixture
def github():
    with fake_github() as github:
        yield github


@pytest.fixture
def app_github():
    with fake_github(as_app=True) as github:
        yield github


@pytest.fixture
def widget(github):
    return github.repository("acme/widget")


@pytest.fixture
def direct(github, engine):
    return Direct(github, engine)
