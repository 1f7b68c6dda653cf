"""Finds the user's own iree-compile, and says what it is without saying where."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from bot.builds.compiler import Compiler
from bot.errors import TriageError
from bot.model.build import Release, parse_release

_PYTHON_SECONDS = 30


def find_own_compiler() -> Path:
    """The iree-compile that the user's shell would run."""
    folders = os.get_exec_path()
    if _is_run_by_uvx():  # which puts our own environment, and so our own compiler, first
        folders = [folder for folder in folders if Path(folder) != Path(sys.prefix, "bin")]
    found = shutil.which("iree-compile", path=os.pathsep.join(folders))
    if found is None:
        raise TriageError("there is no iree-compile on PATH; activate the environment in which the compile fails")
    program = Path(found).absolute()
    return _behind_a_shim(program) if program.parent.name == "shims" else program


def _is_run_by_uvx() -> bool:
    is_activated = sys.prefix in (os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX"))
    return "UV" in os.environ and not is_activated


def _behind_a_shim(shim: Path) -> Path:
    """The program that a shim of pyenv's or asdf's stands for: the one beside the Python that the shims lead to."""
    asking = [str(shim.with_name("python3")), "-B", "-c", "import sysconfig; print(sysconfig.get_path('scripts'))"]
    scripts = subprocess.run(asking, capture_output=True, text=True, timeout=_PYTHON_SECONDS).stdout.strip()
    return Path(scripts, shim.name) if scripts else shim


def release_of(compiler: Compiler) -> Release | None:
    """The release or nightly that a compiler says it is. None for a build from source."""
    printed = re.search(r"compiler version (\d\S*)", compiler.banner)
    return parse_release(printed[1]) if printed else None


def name_of(compiler: Compiler) -> str:
    """A build's name for a sentence that others may read."""
    if release := release_of(compiler):
        return str(release)
    name = f"a build of commit {compiler.commit}" if compiler.commit else "a build from source"
    return f"{name} with assertions" if compiler.has_assertions else name
