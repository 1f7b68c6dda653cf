"""The cache's limit holds while a job is under way. Each test has a cache of its own, smaller than two compilers."""

import shutil

import pytest

from bot.builds import package_index
from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.model.build import Release
from bot.settings import Settings
from bot.triage.workbench import Workbench
from tests.support.compiling import GOOD_IR, compiled, report, triaged
from tests.support.copied_compilers import installing_copies
from tests.support.reports import PADDING_ERROR, PADDING_IR

VERSIONS = ("3.0.0", "3.1.0", "3.2.0")
PADDING = report(PADDING_IR, error=PADDING_ERROR, version="3.0.0")


@pytest.fixture
def settings(tmp_path):
    yield Settings(triage_cache_dir=tmp_path / "cache", triage_cache_gb=0.3)
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)


@pytest.fixture
def installs(monkeypatch):
    with installing_copies(monkeypatch, VERSIONS) as asked:
        yield asked


def compilers_in(settings):
    """Those that are being downloaded too."""
    return sorted(folder.name for folder in settings.triage_cache_dir.glob("compilers/*") if (folder / "iree").is_dir())


@pytest.mark.slow
def test_a_bisection_keeps_only_the_compiler_that_it_is_using(installs, settings, engine, monkeypatch):
    install, held = package_index.install_wheel, []
    with Workbench(settings, engine) as bench:
        triage = triaged(bench, PADDING, "3.2.0")
        monkeypatch.setattr(
            package_index, "install_wheel", lambda *given: (install(*given), held.append(compilers_in(settings)))
        )
        assert bisect(triage, bench).first_good == "3.1.0"
    assert {len(names) for names in held} == {1}


@pytest.mark.slow
def test_a_compiler_that_was_evicted_while_idle_is_installed_again_and_one_in_use_stays(installs, settings, engine):
    with Workbench(settings, engine) as bench:
        first = bench.compilers.get(Release("3.0.0"))
        with first.execute("iree-compile", ["--version"]):
            bench.compilers.get(Release("3.1.0"))
            assert compilers_in(settings) == ["3.0.0", "3.1.0"]
        bench.compilers.get(Release("3.2.0"))
        assert compilers_in(settings) == ["3.2.0"]
        assert compiled(bench, GOOD_IR, version="3.0.0").is_ok
    assert installs == [*VERSIONS, "3.0.0"]


def test_the_cache_is_within_its_limit_once_the_job_ends(installs, settings, engine):
    with Workbench(settings.model_copy(update={"triage_cache_gb": 0.1}), engine) as bench:
        assert triaged(bench, PADDING, "3.1.0").status == "reproducer-fixed"
    assert compilers_in(settings) == []


def test_an_evicted_control_that_cannot_be_fetched_again_settles_nothing(installs, settings, engine, monkeypatch):
    def offline(*_):
        raise TriageError("pip: no connection")

    with Workbench(settings, engine) as bench:
        for version in ("3.0.0", "3.1.0"):
            bench.compilers.get(Release(version))
        monkeypatch.setattr(package_index, "install_wheel", offline)
        with bench.compilers.get(Release("3.1.0")).execute("iree-compile", ["--version"]):
            assert triaged(bench, PADDING, "3.1.0").status == "inconclusive"
