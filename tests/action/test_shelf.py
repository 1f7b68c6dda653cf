"""What a run leaves for the Actions cache."""

import shutil

import pytest

from tests.support.copied_compilers import installing_copies
from tests.support.nightly_page import nightly_page
from tests.support.reports import solve

NIGHTLY = {"3.15.0rc20261224": "3.14.0"}
ROOM_FOR_ONE = ("--keep-gb", "0.35")


@pytest.fixture
def cache(runner, tmp_path):
    yield tmp_path / "cache/compilers"
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)


@pytest.fixture
def installs(monkeypatch):
    with installing_copies(monkeypatch, ("3.0.0", "3.1.0", "3.12.0", "3.13.0")) as asked:
        yield asked


def saves(runner):
    return "new-compilers=true\n" in (runner.folder / "output").read_text()


@pytest.mark.slow
def test_sweeps_save_the_release_most_needed_once_and_never_the_nightly(runner, cache, installs):
    for version in ("3.1.0", "3.0.0", "3.0.0"):
        runner.repository.open(*solve(version))
        runner.answer()
    with nightly_page(NIGHTLY) as page:
        runner.settings |= {"TRIAGE_NIGHTLY_INDEX": page.url, "TRIAGE_CACHE_DIR": str(cache.parent)}
        for first in (True, False):
            assert runner.run("schedule", {}, *ROOM_FOR_ONE).fault is None
            assert ([path.name for path in cache.iterdir()], saves(runner)) == (["3.0.0"], first)
    assert installs.count("3.0.0") == 1


@pytest.mark.slow
def test_the_first_sweep_saves_a_recent_release_for_the_reports_to_come(runner, cache, installs):
    runner.settings["TRIAGE_CACHE_DIR"] = str(cache.parent)
    assert runner.run("workflow_dispatch", {}, "--keep-gb", "0.5").fault is None
    assert ([path.name for path in cache.iterdir()], installs, saves(runner)) == (["3.13.0"], ["3.13.0"], True)


@pytest.mark.slow
def test_a_run_for_an_issue_asks_for_no_save_which_github_would_refuse(runner, cache, installs):
    runner.settings["TRIAGE_CACHE_DIR"] = str(cache.parent)
    runner.repository.open(*solve("3.1.0"))
    runner.answer()
    assert installs == ["3.1.0"] and not saves(runner)


def test_a_new_nightly_alone_causes_no_save(runner, cache):
    with nightly_page(NIGHTLY) as page:
        runner.settings |= {"TRIAGE_NIGHTLY_INDEX": page.url, "TRIAGE_CACHE_DIR": str(cache.parent)}
        assert runner.run("schedule").fault is None
    assert any(cache.iterdir()) and not saves(runner)
