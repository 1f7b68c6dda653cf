"""Running pip."""

import subprocess
import sys

from bot.errors import TriageError


def run_pip(*arguments: str, seconds: int) -> str:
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
