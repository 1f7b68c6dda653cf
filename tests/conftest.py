"""What every test gets: a clean environment, folders of its own, and no network but loopback."""

import os
import shutil
import socket

import hypothesis
import pytest

from bot.settings import Settings
from bot.store.database import open_database
from bot.triage.workbench import Workbench

pytest_plugins = [
    "tests.support.action",
    "tests.support.builds",
    "tests.support.fixtures",
    "tests.support.model_hosts",
    "tests.support.quick.plugin",
    "tests.support.shared_compiles",
]

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
hypothesis.settings.load_profile("quick")

# Compilers are shared between tests and between runs; all other state is each test's own.
for name in list(os.environ):
    kept = name in ("TRIAGE_CACHE_DIR", "TRIAGE_CACHE_GB") or name.startswith("TRIAGE_TEST_")
    if name.startswith(("GITHUB_", "TRIAGE_", "DATABASE_URL")) and not kept:
        del os.environ[name]
os.environ["TRIAGE_NIGHTLY_INDEX"] = "off"
os.environ["TRIAGE_TORCH_INDEX"] = "off"
os.environ["TRIAGE_DOWNLOAD_HOSTS"] = "127.0.0.1"
os.environ["GITHUB_API_URL"] = "http://127.0.0.1:9"
# Without cached bytecode, each process that a test starts would compile the whole bot again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TRIAGE_DATA_DIR", str(tmp_path / "data"))


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Fails a test that looks up another host. Only pip, in its own process, may leave this machine."""
    resolve = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        assert host in ("127.0.0.1", "localhost", "::1", None), f"a test tried to reach {host}"
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
def settings():
    return Settings()


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory):
    """An empty database with the newest schema. Copying it is quicker than migrating for each test."""
    folder = tmp_path_factory.mktemp("migrated")
    open_database(Settings(triage_data_dir=folder)).dispose()
    return folder / "triage.sqlite"


@pytest.fixture
def engine(settings, migrated_database):
    settings.triage_data_dir.mkdir(exist_ok=True)
    if not (settings.triage_data_dir / migrated_database.name).exists():
        shutil.copy(migrated_database, settings.triage_data_dir)
    engine = open_database(settings)
    yield engine
    engine.dispose()


@pytest.fixture
def bench(settings, engine):
    with Workbench(settings, engine) as bench:
        yield bench
