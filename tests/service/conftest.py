import pytest

from tests.support.fake_github import fake_github
from tests.support.postgres import DATABASES, empty_database
from tests.support.service import service_for


@pytest.fixture(params=DATABASES)
def database(request):
    with empty_database(request.param) as settings:
        yield settings


@pytest.fixture
def github():
    with fake_github(as_app=True) as github:
        yield github


@pytest.fixture
def service(github, database, tmp_path):
    with service_for(github, tmp_path, **database) as service:
        yield service
