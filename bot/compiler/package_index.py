"""Listing and installing wheels, with the indexes, proxies and certificates that the user gave pip."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import uv

from bot.compiler.pip import run_pip
from bot.compiler.pip_settings import read_pip_settings
from bot.errors import TriageError

LIST_SECONDS = 60
DOWNLOAD_SECONDS = 900

# Every release has a wheel for this Python, and the compiler inside is a native program that needs none.
_ANY_RELEASE = ("--python-version", "3.11", "--only-binary=:all:")
_UV_NAMES = {"index-url": "UV_DEFAULT_INDEX", "cert": "SSL_CERT_FILE"}
_ONLY_FOR_PIP = {"no-index", "proxy", "client-cert"}


def versions_of(package: str) -> list[str]:
    options = ("--json", "--retries", "1", "--no-cache-dir", *_ANY_RELEASE)
    listing = run_pip("index", "versions", package, *options, seconds=LIST_SECONDS)
    return list(json.loads(listing)["versions"])


def install_wheel(requirement: str, folder: Path) -> None:
    """Unpack one wheel into the folder: for this Python if there is one, since only then do its bindings work."""
    install = ("install", requirement, "--no-deps", "--quiet", "--target", str(folder))
    pythons = [("--only-binary=:all:",), *([_ANY_RELEASE] if sys.version_info[:2] != (3, 11) else [])]
    if any(_uv_installs((*install, *python), folder) for python in pythons):
        return
    for python in pythons:
        try:
            options = (*python, "--no-cache-dir", "--no-compile", "--upgrade")
            run_pip(*install, *options, seconds=DOWNLOAD_SECONDS, cache_folder=folder)
            return
        except TriageError:
            if python is pythons[-1]:
                raise


def _uv_installs(arguments: tuple[str, ...], folder: Path) -> bool:
    """uv unpacks while it downloads, and takes a third of pip's time. Whatever it cannot do is left to pip."""
    settings = read_pip_settings()
    if settings.keys() & _ONLY_FOR_PIP:
        return False
    # With its temporary files on the same disk, uv links them into place and copies nothing.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("UV_")}
    environment |= {"TMPDIR": str(folder), "UV_HTTP_RETRIES": "0"}
    environment |= {ours: settings[theirs] for theirs, ours in _UV_NAMES.items() if theirs in settings}
    with suppress(FileNotFoundError, subprocess.TimeoutExpired):
        command = [uv.find_uv_bin(), "pip", *arguments, "--no-cache", "--no-config", "--python", sys.executable]
        done = subprocess.run(
            command, env=environment, capture_output=True, timeout=DOWNLOAD_SECONDS, stdin=subprocess.DEVNULL
        )
        return done.returncode == 0
    return False
