"""The memory that the processes of one compile hold together. The kernel limits only each one's."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

# Pages of files are left out, since the kernel can drop them, and the compiler's library alone has hundreds of MB.
_HELD = re.compile(r"(?m)^(?:RssAnon|RssShmem|VmSwap):\s+(\d+) kB")
_OWN_SHARE = re.compile(r"(?m)^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+) kB")
_SPAWN_SECONDS = 0.05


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
