"""Running pip."""

import os
import subprocess
import sys
from pathlib import Path

from bot import disk
from bot.errors import TriageError

_NO_ROOM = (*disk.NO_ROOM_MESSAGES, "No usable temporary directory")


def run_pip(*arguments: str, seconds: int, cache_folder: Path | None = None) -> str:
    """With a `cache_folder`, pip keeps its temporary files there, and so needs room on no other disk."""
    environment = os.environ | {"TMPDIR": str(cache_folder)} if cache_folder else None
    command = [sys.executable, "-I", "-m", "pip", "--disable-pip-version-check", "--no-input", *arguments]
    try:
        done = subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=seconds, stdin=subprocess.DEVNULL
        )
    except subprocess.TimeoutExpired:
        raise TriageError(f"pip did not finish in {seconds} s") from None
    if done.returncode and any(message in done.stderr for message in _NO_ROOM):
        raise disk.DiskFull("TRIAGE_CACHE_DIR" if cache_folder else "TMPDIR")
    if done.returncode:
        last = (done.stderr.strip().splitlines() or ["no message"])[-1].removeprefix("ERROR: ")
        # The line may reach a public comment, and an index's address can hold a password.
        raise TriageError("pip: " + " ".join("(address)" if "://" in word else word for word in last.split())[:200])
    return done.stdout
