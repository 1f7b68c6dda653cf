"""Damage is done only to copies, in each test's own cache."""

import importlib.metadata
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.builds import package_index
from bot.builds.compilers import Compilers
from bot.errors import TriageError
from bot.model.build import Release
from bot.settings import Settings
from bot.triage.workbench import Workbench
from tests.support.compiling import GOOD_IR, NEWEST, compiled, report, triaged
from tests.support.copied_compilers import installing_copies

OLD = "3.1.0"
LIBRARY = "iree/compiler/_mlir_libs/libIREECompiler.so"
PROGRAM = "iree/compiler/_mlir_libs/iree-compile"
RECORD = f"iree_base_compiler-{OLD}.dist-info/RECORD"


@pytest.fixture
def settings(tmp_path):
    yield Settings(triage_cache_dir=tmp_path / "cache")
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)


@pytest.fixture
def installs(monkeypatch):
    with installing_copies(monkeypatch, (OLD, NEWEST)) as asked:
        yield asked


@pytest.fixture
def folder(installs, settings):
    with Compilers(settings) as compilers:
        return compilers.get(Release(OLD)).site


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def blank(path, start=64 << 20):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(bytes(64 << 20))


def outcome(settings, engine, version=OLD):
    with Workbench(settings, engine) as bench:
        return compiled(bench, GOOD_IR, version=version).ending


def test_a_library_that_was_cut_short_gives_no_verdict_of_its_own(folder, installs, settings, engine):
    cut(folder / LIBRARY)
    issue = report(GOOD_IR, version=OLD, more="It crashes with a segmentation fault.", title="iree-compile crashes")
    with Workbench(settings, engine) as bench:
        assert [triaged(bench, issue, target).status for target in (OLD, NEWEST)] == ["not-reproduced"] * 2
    assert installs == [OLD, OLD]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "harm"),
    [(LIBRARY, blank), (LIBRARY, os.unlink), (PROGRAM, lambda path: path.chmod(0o644)), (RECORD, cut)],
    ids=["overwritten", "deleted", "not-executable", "list-cut"],
)
def test_damage_is_mended_once_for_all_who_meet_it(name, harm, folder, installs, settings, engine):
    harm(folder / name)
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(lambda _: outcome(settings, engine), range(3))) == {"ok"}
    assert installs == [OLD, OLD]


@pytest.mark.slow
def test_damage_in_the_middle_of_a_job_drops_that_builds_results_and_no_others(folder, settings, engine):
    messages = []
    with Workbench(settings, engine, progress=messages.append) as bench:
        for version in (OLD, NEWEST):
            compiled(bench, GOOD_IR, version=version)
        cut(folder / LIBRARY)
        assert compiled(bench, GOOD_IR, version=OLD, name="other.mlir").is_ok
    messages.clear()
    with Workbench(settings, engine, progress=messages.append) as bench:
        for version in (OLD, NEWEST, OLD):
            compiled(bench, GOOD_IR, version=version)
    assert messages == [f"Compiling input.mlir on {OLD}"]


@pytest.mark.slow
@pytest.mark.parametrize("start", [4096, 64 << 20], ids=["not-loaded", "silent-crash"])
def test_a_failure_to_start_exposes_damage_that_left_no_trace(start, folder, installs, settings, engine):
    with Workbench(settings, engine) as bench:
        files = bench.compilers.get(Release(OLD)).files
        blank(folder / LIBRARY, start)
        files.accept()  # as if the disk had done it, and no time had changed
        assert compiled(bench, GOOD_IR, version=OLD).is_ok
    assert installs == [OLD, OLD]


def test_a_damaged_build_that_cannot_be_fetched_again_settles_nothing(folder, settings, engine, monkeypatch):
    def offline(*_):
        raise TriageError("pip: no connection")

    monkeypatch.setattr(package_index, "install_wheel", offline)
    cut(folder / LIBRARY)
    issue = report(GOOD_IR, version=OLD, more="It crashes with a segmentation fault.", title="iree-compile crashes")
    with Workbench(settings, engine) as bench:
        assert triaged(bench, issue).status == "inconclusive"


@pytest.mark.slow
def test_a_download_stands_in_for_a_damaged_package(installs, settings, engine, tmp_path, monkeypatch):
    site = settings.triage_cache_dir / "site-packages"
    package_index.install_wheel(f"iree-base-compiler=={NEWEST}", site)
    monkeypatch.syspath_prepend(site)
    assert importlib.metadata.distribution("iree-base-compiler").locate_file("") == site
    with Compilers(settings) as compilers:
        compilers.get(Release(NEWEST))
    cut(site / LIBRARY)
    assert [outcome(settings, engine, NEWEST) for _ in range(2)] == ["ok"] * 2
    assert installs == [NEWEST, NEWEST]


def test_spoiled_notes_are_made_again(folder, installs, settings):
    for name in ("iree-compile.flags", "symbolizer"):
        cut(folder / name)
    with Compilers(settings) as compilers:
        assert "iree-hal-target-backends" in compilers.get(Release(OLD)).flags()
    assert (folder / "symbolizer").read_text().endswith("done\n") and installs == [OLD]
