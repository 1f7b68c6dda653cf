"""Listing and installing wheels, with the indexes, proxies and certificates that the user's pip has."""

import ast
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import uv

from bot import disk
from bot.errors import TriageError
from bot.side_by_side import stop_if_abandoned

_NO_ROOM = (*disk.NO_ROOM_MESSAGES, "No usable temporary directory")

_SECTIONS = ("global", "install", ":env:")  # later ones override earlier ones
_SECONDS = 60
_WATCH_SECONDS = 0.2

LIST_SECONDS = 60
DOWNLOAD_SECONDS = 900

_ONLY_WHEELS = "--only-binary=:all:"
# Every release has a wheel for this Python, and the compiler inside is a native program that needs none.
_ANY_RELEASE = ("--python-version", "3.11")
_UV_NAMES = {"index-url": "UV_DEFAULT_INDEX", "cert": "SSL_CERT_FILE"}
_ONLY_FOR_PIP = {"no-index", "proxy", "client-cert"}


def run_pip(*arguments: str, seconds: int, cache_folder: Path | None = None) -> str:
    """Run pip and return its output. With a `cache_folder` for its temporary files, it needs room on no other disk."""
    environment = os.environ | {"TMPDIR": str(cache_folder)} if cache_folder else None
    command = [sys.executable, "-I", "-m", "pip", "--disable-pip-version-check", "--no-input", *arguments]
    try:
        done = _run(command, environment, seconds)
    except subprocess.TimeoutExpired:
        raise TriageError(f"pip did not finish in {seconds} s") from None
    if done.returncode and any(message in done.stderr for message in _NO_ROOM):
        raise disk.DiskFull("TRIAGE_CACHE_DIR" if cache_folder else "TMPDIR")
    if done.returncode:
        last = (done.stderr.strip().splitlines() or ["no message"])[-1].removeprefix("ERROR: ")
        # The line may reach a public comment, and an index's address can hold a password.
        raise TriageError("pip: " + " ".join("(address)" if "://" in word else word for word in last.split())[:200])
    return done.stdout


def read_pip_settings() -> dict[str, str]:
    """The options that `pip install` would have, by their long names."""
    listing = run_pip("config", "list", seconds=_SECONDS)
    settings = {}
    for section in _SECTIONS:
        for name, value in re.findall(rf"(?m)^{section}\.([^=\n]+)=(.+)$", listing):
            settings[name] = ast.literal_eval(value)
    return settings


def versions_of(package: str) -> list[str]:
    options = ("--json", "--retries", "1", "--no-cache-dir", *_ANY_RELEASE, _ONLY_WHEELS)
    listing = run_pip("index", "versions", package, *options, seconds=LIST_SECONDS)
    return list(json.loads(listing)["versions"])


def install_wheel(requirement: str, folder: Path) -> None:
    """Unpack one wheel into the folder: for this Python if there is one, since only then do its bindings work."""
    choices: list[tuple[str, ...]] = [(requirement,)]
    if sys.version_info[:2] != (3, 11):
        choices.append((requirement, *_ANY_RELEASE))
    if any(_uv_installs(arguments, folder) for arguments in choices):
        return
    for arguments in choices:
        try:
            install_with_pip(arguments, folder)
            return
        except TriageError:
            if arguments is choices[-1]:
                raise


def install_wheels(requirements: Sequence[str], folder: Path) -> None:
    """Unpack several wheels for this Python into the folder, without their dependencies."""
    if not _uv_installs(requirements, folder):
        install_with_pip(requirements, folder)


def install_with_pip(arguments: Sequence[str], folder: Path) -> None:
    """Unpack the wheels that these arguments of `pip install` name, without their dependencies."""
    options = ("--no-cache-dir", "--no-compile", "--upgrade")
    run_pip(*_installing(arguments, folder), *options, seconds=DOWNLOAD_SECONDS, cache_folder=folder)


def _installing(arguments: Sequence[str], folder: Path) -> tuple[str, ...]:
    return "install", *arguments, _ONLY_WHEELS, "--no-deps", "--quiet", "--target", str(folder)


def _uv_installs(arguments: Sequence[str], folder: Path) -> bool:
    """Try the install with uv, which takes a third of pip's time, and say whether it worked."""
    settings = read_pip_settings()
    if settings.keys() & _ONLY_FOR_PIP:
        return False
    # With its temporary files on the same disk, uv links them into place and copies nothing.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("UV_")}
    environment |= {"TMPDIR": str(folder), "UV_HTTP_RETRIES": "0"}
    environment |= {ours: settings[theirs] for theirs, ours in _UV_NAMES.items() if theirs in settings}
    with suppress(FileNotFoundError, subprocess.TimeoutExpired):
        options = ("--no-cache", "--no-config", "--python", sys.executable)
        command = [uv.find_uv_bin(), "pip", *_installing(arguments, folder), *options]
        return _run(command, environment, DOWNLOAD_SECONDS).returncode == 0
    return False


def _run(
    command: Sequence[str], environment: Mapping[str, str] | None, seconds: float
) -> "subprocess.CompletedProcess[str]":
    """As `subprocess.run`, but the program is also killed once nobody waits for it."""
    deadline, pipe = time.monotonic() + seconds, subprocess.PIPE
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, text=True, errors="replace"
    ) as process:
        try:
            while time.monotonic() < deadline:
                stop_if_abandoned()
                with suppress(subprocess.TimeoutExpired):
                    output, errors = process.communicate(timeout=_WATCH_SECONDS)
                    return subprocess.CompletedProcess(command, process.returncode, output, errors)
            raise subprocess.TimeoutExpired(command, seconds)
        finally:
            process.kill()
