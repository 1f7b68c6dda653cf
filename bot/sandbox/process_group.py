"""Watching and signalling the processes of one compile."""

import os
import signal
import threading
from collections import defaultdict
from contextlib import suppress
from pathlib import Path


def ending(child: int) -> threading.Event:
    """Set when the child ends. It is not reaped, so its id stays its group's. Not every Python has `pidfd_open`."""
    ended = threading.Event()

    def wait() -> None:
        with suppress(ChildProcessError):
            os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        ended.set()

    threading.Thread(target=wait, daemon=True).start()
    return ended


def members(group: int) -> list[int]:
    """The group's processes, and their descendants that have left it."""
    found, children = [], defaultdict(list)
    for pid in (int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit()):
        with suppress(OSError, ValueError):
            _, parent, its_group, _ = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].split(maxsplit=3)
            if int(its_group) == group:
                found.append(pid)
            else:
                children[int(parent)].append(pid)
    for pid in found:  # grows as it goes
        found += children.pop(pid, [])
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


def kill_members(group: int) -> None:
    """Slower than `kill`, but it also reaches those that have left the group."""
    for pid in members(group):
        with suppress(OSError):
            os.kill(pid, signal.SIGKILL)


def kill(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)
