"""`pytest --quick`, which is `make test`: it leaves out the tests marked `slow`, and limits the compilers of the rest."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from tests.support.quick import build_limit


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out slow tests, and allow only eight compilers")


def pytest_itemcollected(item):
    """Turns `slow_for` into `slow` on the parameters that it names."""
    marker = item.get_closest_marker("slow_for")
    if marker and any(fnmatchcase(item.callspec.id, pattern) for pattern in marker.args):
        item.add_marker(pytest.mark.slow)


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session")
def refused_builds(pytestconfig, tmp_path_factory):
    """The file that lists each build refused to this process or to one that it started."""
    refusals = tmp_path_factory.mktemp("quick") / "refused-builds"
    refusals.touch()
    with pytest.MonkeyPatch.context() as patch:
        if pytestconfig.getoption("quick"):
            patch.setenv(build_limit.REFUSALS_VARIABLE, str(refusals))
            patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
            build_limit.enforce()
        yield refusals


@pytest.fixture(autouse=True)
def no_refused_builds(refused_builds):
    yield
    if refusals := refused_builds.read_text().splitlines():
        refused_builds.write_text("")
        pytest.fail(refusals[0], pytrace=False)
