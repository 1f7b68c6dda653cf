"""Fixtures for tests that have a GitHub, or run a command."""

from dataclasses import dataclass

import pytest
from click.testing import CliRunner

from bot.builds.catalog import Catalog
from bot.cli import cli
from bot.errors import TriageError
from bot.model.build import Release
from tests.support.direct import Direct
from tests.support.fake_github import fake_github
from tests.support.quick.build_limit import QUICK_BUILDS
from tests.support.service import BRISK


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    """A failed call to GitHub is tried again at once."""
    monkeypatch.setattr("bot.github_api.client.PAUSES", (0, 0, 0))


@pytest.fixture
def github():
    with fake_github() as github:
        yield github


@pytest.fixture
def app_github():
    """A GitHub on which the bot is an App, and not a token's user."""
    with fake_github(as_app=True) as github:
        yield github


@pytest.fixture
def widget(github):
    """The repository in which most tests open their issues."""
    return github.repository("acme/widget")


@pytest.fixture
def direct(github, engine):
    return Direct(github, engine)


@dataclass
class Ran:
    """What a command printed, and how it ended."""

    stdout: str
    fault: str | None  # the one line that the command would end on
    exit_code: int


@pytest.fixture
def command():
    """Runs `iree-triage` in this process. Keyword arguments are its environment variables."""

    def run(*arguments, **settings):
        result = CliRunner().invoke(cli, list(map(str, arguments)), env=BRISK | settings)
        if result.exception and not isinstance(result.exception, TriageError | SystemExit):
            raise result.exception
        fault = str(result.exception) if isinstance(result.exception, TriageError) else None
        return Ran(result.stdout, fault, result.exit_code)

    return run


@pytest.fixture
def few_releases(monkeypatch):
    """Keeps a search among the releases to those that `make test` installs."""
    releases = sorted(release for release in map(Release, QUICK_BUILDS) if not release.is_nightly)
    monkeypatch.setattr(Catalog, "releases", lambda _: releases)
