"""Builds that are no releases: folders made of a release's files, and wheels of a made-up compiler."""

import shutil

import pytest

from bot.builds.ci_builds import CiBuilds
from bot.builds.compilers import Compilers
from bot.builds.install_cache import CompilerCache
from bot.model.build import Release
from bot.settings import Settings
from tests.support.reports import PADDING_ERROR
from tests.support.upstream_state import zipped

PROGRAMS = "iree/compiler/_mlir_libs"

# Parts of a made-up iree-compile.
_PASS_THE_HEALTH_CHECK = r"""
case "$1" in
--help*) printf '  --iree-hal-target-backends=<>\n  --iree-llvmcpu-target-cpu=<>\n'; exit ;;
--*) printf '  llvm-cpu\n'; exit ;;
known_good.mlir) echo module > out.vmfb; exit ;;
esac"""
_WRITE_THE_OUTPUT = """
while [ $# -gt 1 ] && [ "$1" != -o ]; do shift; done
echo module > "$2"
"""


@pytest.fixture
def forgetting_artifacts(monkeypatch):
    """Removes the artifacts that the test installed, which would push the releases out of the shared cache."""
    names, folder_name = set(), CiBuilds.folder_name

    def recording_folder_name(ci_builds, build):
        name = folder_name(ci_builds, build)
        names.add(name)
        return name

    monkeypatch.setattr(CiBuilds, "folder_name", recording_folder_name)
    yield
    for name in names:
        CompilerCache(Settings().triage_cache_dir, 0).remove(name)


@pytest.fixture
def history(github, forgetting_artifacts):
    """The commits and CI artifacts of the fake GitHub's IREE repository."""
    return github.repository("iree-org/iree").history


def programs_of(version):
    """The folder that holds a release's iree-compile, in the shared cache."""
    with Compilers(Settings()) as compilers:
        return compilers.get(Release(version)).programs


def fill(folder, version, only=None):
    """Copies a release's programs and library into the folder, or `only` the files whose names start so."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in programs_of(version).iterdir():
        if path.is_file() and path.name.startswith(only or ("iree-", "libIREECompiler")):
            shutil.copy(path, folder)  # a hard link would touch the original, which is then hashed again
    return folder


def wrapping(folder, script):
    """A folder whose iree-compile is a script, with the real one beside it as `real`."""
    fill(folder, "3.1.0")
    (folder / "iree-compile").rename(folder / "real")
    (folder / "iree-compile").write_text(f'#!/bin/sh\n{script}\nexec {folder}/real "$@"\n')
    (folder / "iree-compile").chmod(0o755)
    return folder


def made_up_wheel(script):
    """A wheel whose iree-compile is a Bash script. It spares unpacking 400 MB where the compiler is not under test."""
    return zipped({f"{PROGRAMS}/iree-compile": f"#!/bin/bash\n{script}\n"})


def failing(error=PADDING_ERROR):
    """A made-up wheel that fails with this error on every input but the health check's."""
    return made_up_wheel(
        f"""{_PASS_THE_HEALTH_CHECK}
echo "padding.mlir:6:11: error: {error}"
echo "// -----// IR Dump After ConversionPass Failed (iree-vm-conversion) //----- //"
exit 1"""
    )


PASSING = made_up_wheel(f"{_PASS_THE_HEALTH_CHECK}\n{_WRITE_THE_OUTPUT}")
