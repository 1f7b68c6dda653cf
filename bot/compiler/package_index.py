"""pip, which knows the user's indexes, proxies and certificates."""

import json
import subprocess
import sys
from pathlib import Path

from bot.errors import TriageError

LIST_SECONDS = 60
DOWNLOAD_SECONDS = 900

# Every release has a wheel for this Python, and the compiler inside is a native program that needs none.
_ANY_RELEASE = ("--python-version", "3.11", "--only-binary=:all:")


def versions_of(package: str) -> list[str]:
    listing = _pip("index", "versions", package, "--json", "--retries", "1", *_ANY_RELEASE, seconds=LIST_SECONDS)
    return list(json.loads(listing)["versions"])


def download_wheel(requirement: str, folder: Path) -> Path:
    """Download one wheel: for this Python if there is one, since only then do its bindings work."""
    command = ("download", requirement, "--no-deps", "--no-cache-dir", "--quiet", "--dest", str(folder))
    try:
        _pip(*command, "--only-binary=:all:", seconds=DOWNLOAD_SECONDS)
    except TriageError:
        if sys.version_info[:2] == (3, 11):
            raise
        _pip(*command, *_ANY_RELEASE, seconds=DOWNLOAD_SECONDS)
    return next(folder.glob("*.whl"))


def _pip(*arguments: str, seconds: int) -> str:
    command = [sys.executable, "-I", "-m", "pip", "--disable-pip-version-check", "--no-input", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=seconds, stdin=subprocess.DEVNULL)
    except subprocess.TimeoutExpired:
        raise TriageError(f"pip did not finish in {seconds} s") from None
    if done.returncode:
        last = (done.stderr.strip().splitlines() or ["no message"])[-1].removeprefix("ERROR: ")
        # The line may reach a public comment, and an index's address can hold a password.
        raise TriageError("pip: " + " ".join("(address)" if "://" in word else word for word in last.split())[:200])
    return done.stdout
