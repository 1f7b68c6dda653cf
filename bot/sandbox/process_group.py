"""Watching and signalling the processes of one compile."""

import os
import signal
from contextlib import suppress
from pathlib import Path


def members(group: int) -> list[int]:
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getpgid(int(entry.name)) == group:
                found.append(int(entry.name))
    return found


def abort(group: int, program: str) -> bool:
    """Make the program print its stack: that of a running thread, as the main one may only be waiting for it."""
    for pid in members(group):
        with suppress(OSError):
            if Path(f"/proc/{pid}/comm").read_text().strip() == program[:15]:
                threads = Path(f"/proc/{pid}/task").iterdir()
                running = (int(t.name) for t in threads if (t / "stat").read_text().rpartition(") ")[2][0] == "R")
                os.kill(next(running, pid), signal.SIGABRT)
                return True
    return False


def kill(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)
