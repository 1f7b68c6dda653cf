"""The limit on the compilers of `make test`."""

import os
import subprocess
import sys

import pytest

from tests.support.compiling import ROOT
from tests.support.quick.build_limit import QUICK_BUILDS

SUITE = """
import subprocess, sys, pytest

def use(version):
    code = f"import pathlib, bot.builds.install_cache as m; m.CompilerCache(pathlib.Path('cache').resolve(), 1).using('{version}', print).__enter__()"
    subprocess.run([sys.executable, "-c", code])

def test_a_listed_build(): use("3.0.0")
def test_another_build(): use("3.4.0")
def test_the_next_is_not_blamed(): pass
@pytest.mark.slow
def test_a_slow_one(): use("3.5.0")
"""


def test_the_quick_tests_have_at_most_eight_builds():
    assert len(QUICK_BUILDS) <= 8


def run_quickly(folder, *options):
    (folder / "test_suite.py").write_text(SUITE)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.support.quick.plugin", "--quick", *options]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout


@pytest.mark.slow
def test_a_quick_test_fails_if_a_process_of_its_asks_for_another_build(tmp_path):
    printed = run_quickly(tmp_path)

    assert "ERROR test_suite.py::test_another_build" in printed
    assert "`make test` does not install 3.4.0. Mark the test `slow`" in printed
    assert "3 passed, 1 deselected" in printed and " 1 error" in printed
    assert [folder.name for folder in (tmp_path / "cache" / "compilers").iterdir()] == ["3.0.0"]


@pytest.mark.slow
def test_a_quick_test_may_evict_another_build_from_a_full_cache(tmp_path):
    left_by_slow_tests = tmp_path / "cache" / "compilers" / "3.4.0"
    left_by_slow_tests.mkdir(parents=True)
    (left_by_slow_tests / "size").write_text("1000")

    printed = run_quickly(tmp_path, "-k", "a_listed_build")

    assert "1 passed" in printed and "error" not in printed
    assert [folder.name for folder in (tmp_path / "cache" / "compilers").iterdir()] == ["3.0.0"]
