"""Watching the processes of one compile: their number, the memory that they hold, and signalling them."""

import os
import re
import signal
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

# Pages of files are left out, since the kernel can drop them, and the compiler's library alone has hundreds of MB.
_HELD = re.compile(r"(?m)^(?:RssAnon|RssShmem|VmSwap):\s+(\d+) kB")
_OWN_SHARE = re.compile(r"(?m)^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+) kB")
_SPAWN_SECONDS = 0.05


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


def exceeds(processes: Sequence[int], max_bytes: int) -> bool:
    """Whether they hold more than that, counting once each page that several of them share."""
    if sum(map(_held, processes)) <= max_bytes or sum(map(_own_share, processes)) <= max_bytes:
        return False
    # While the compiler starts its linker, the two have one address space, and each reports all of it as its own.
    time.sleep(_SPAWN_SECONDS)
    return sum(map(_own_share, processes)) > max_bytes


def _held(pid: int) -> int:
    """Quick to read, but it counts shared pages in full."""
    return _bytes_in(pid, "status", _HELD) or 0


def _own_share(pid: int) -> int:
    """Slow to read, and a process can forbid it."""
    return _bytes_in(pid, "smaps_rollup", _OWN_SHARE) or _held(pid)


def _bytes_in(pid: int, name: str, fields: re.Pattern[str]) -> int | None:
    with suppress(OSError):
        # Any live thread tells of the whole process. The main one may have ended.
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):
                if sizes := fields.findall((thread / name).read_text(errors="replace")):
                    return 1024 * sum(map(int, sizes))
    return None
