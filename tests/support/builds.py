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


@pytest.fixture
def forgetting_artifacts(monkeypatch):
    """A fake GitHub's artifacts are of no use after the test, and would push the releases out of the shared cache."""
    names, folder_name = set(), CiBuilds.folder_name
    monkeypatch.setattr(CiBuilds, "folder_name", lambda *given: names.add(name := folder_name(*given)) or name)
    yield
    for name in names:
        CompilerCache(Settings().triage_cache_dir, 0).remove(name)


@pytest.fixture
def history(github, forgetting_artifacts):
    return github.repository("iree-org/iree").history


def programs_of(version):
    with Compilers(Settings()) as compilers:
        return compilers.get(Release(version)).programs


def fill(folder, version, only=None):
    """With copies: a hard link would touch the shared compiler's files, which are then hashed again."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in programs_of(version).iterdir():
        if path.is_file() and path.name.startswith(only or ("iree-", "libIREECompiler")):
            shutil.copy(path, folder)
    return folder


def wrapping(folder, script):
    """A folder whose iree-compile is a script, with the real one beside it as `real`."""
    fill(folder, "3.1.0")
    (folder / "iree-compile").rename(folder / "real")
    (folder / "iree-compile").write_text(f'#!/bin/sh\n{script}\nexec {folder}/real "$@"\n')
    (folder / "iree-compile").chmod(0o755)
    return folder


def made_up_wheel(script):
    return zipped({f"{PROGRAMS}/iree-compile": f"#!/bin/bash\n{script}\n"})


STARTS = """case "$1" in --help*) printf '  --iree-hal-target-backends=<>\\n  --iree-llvmcpu-target-cpu=<>\\n'; exit;;
--*) printf '  llvm-cpu\\n'; exit;; known_good.mlir) echo module > out.vmfb; exit;; esac"""


def failing(error=PADDING_ERROR):
    """Where the search is under test and not the wheels, a script spares 400 MB of unpacking for each commit."""
    return made_up_wheel(
        f"""{STARTS}\necho "padding.mlir:6:11: error: {error}"; echo "// -----// IR Dump After ConversionPass Failed (iree-vm-conversion) //----- //"; exit 1"""
    )


PASSING = made_up_wheel(f'{STARTS}\nwhile [ $# -gt 1 ] && [ "$1" != -o ]; do shift; done; echo module > "$2"')
