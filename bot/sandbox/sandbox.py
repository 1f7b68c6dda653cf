"""Runs one untrusted process with no network, no secrets, no files but its own, and limits on what it may use."""

import logging
import mmap
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from bot import disk
from bot.errors import TriageError
from bot.sandbox import isolation
from bot.sandbox.drivers import NO_DRIVER, DriverAccess
from bot.settings import MB, Settings
from bot.side_by_side import stop_if_abandoned

WATCH_SECONDS = 0.2
STACK_SECONDS = 5
ABANDONED_SECONDS = 24 * 3600
MAX_DEPTH = 50  # of folders
RESERVED_OUTPUT_BYTES = 1 * MB

_CONFINE = Path(__file__).with_name("confine.py")
_BLOCK_BYTES = 4096  # what even an empty file takes
# Pages of files are left out, since the kernel can drop them, and the compiler's library alone has hundreds of MB.
_HELD = re.compile(r"(?m)^(?:RssAnon|RssShmem|VmSwap):\s+(\d+) kB")
_OWN_SHARE = re.compile(r"(?m)^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+) kB")
_SPAWN_SECONDS = 0.05


@dataclass(frozen=True)
class Scratch:
    """The temporary folder of one process."""

    work: Path  # all that the process may write to
    output: Path  # what it printed, kept out of its reach

    def put(self, name: str, content: bytes) -> None:
        with disk.writing_to("TRIAGE_DATA_DIR"):
            (self.work / name).write_bytes(content)

    @contextmanager
    def recording(self, reserved_bytes: int) -> Iterator[BinaryIO]:
        """Opens `output` with room set aside, so that a process which finds the disk full can still say so."""
        with disk.writing_to("TRIAGE_DATA_DIR"):
            output = self.output.open("wb", buffering=0)
        with output:
            with disk.writing_to("TRIAGE_DATA_DIR"):
                os.posix_fallocate(output.fileno(), 0, reserved_bytes)
            yield output
            # The process shared this file's position, which therefore marks the end of what it printed.
            if self.output.stat().st_size == reserved_bytes and output.tell() < reserved_bytes:
                output.truncate()

    def used_bytes(self) -> int:
        used = 0
        for folder, names in self._listings():
            for name in names:
                with suppress(OSError):
                    used += max(os.lstat(f"{folder}/{name}").st_size, _BLOCK_BYTES)
        return used

    def is_too_deep(self) -> bool:
        """Whether it has folders within folders beyond what is measured, which Python could not remove either."""
        return any(self._depth(folder) == MAX_DEPTH for folder, _ in self._listings())

    def remove_if_too_deep(self) -> None:
        if self.is_too_deep():
            subprocess.run(["rm", "-rf", self.work], capture_output=True)

    def _listings(self) -> Iterator[tuple[str, list[str]]]:
        for folder, folders, files in os.walk(self.work):
            yield folder, folders + files
            if self._depth(folder) == MAX_DEPTH:
                folders.clear()

    def _depth(self, folder: str) -> int:
        return folder.count("/") - str(self.work).count("/")

    def output_mentions_full_disk(self) -> bool:
        if not self.output.stat().st_size:
            return False
        with self.output.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as printed:
            return any(printed.find(message.encode()) >= 0 for message in disk.NO_ROOM_MESSAGES)


@dataclass(frozen=True)
class Exit:
    """How a process ended."""

    code: int  # negative for a signal
    seconds: float
    timed_out: bool = False
    limit: str = ""  # the limit that stopped it, in words


@dataclass
class _Room:
    """The free space around one process. Its checks raise DiskFull."""

    scratch: Scratch
    allowed_bytes: int
    was_tight: bool = False  # the process could have filled the disk without passing its limit

    def check(self) -> None:
        disk.require_room(self.scratch.work, "TRIAGE_DATA_DIR")
        self.was_tight = self.was_tight or disk.free_bytes(self.scratch.work) < self.allowed_bytes

    def check_after(self, exit_code: int) -> None:
        self.check()
        # A compiler removes a file that it could not finish, so only its words may be left to tell of that.
        # With plenty of room they are not believed, as an input can make the compiler print anything.
        if exit_code and self.was_tight and self.scratch.output_mentions_full_disk():
            raise disk.DiskFull("TRIAGE_DATA_DIR")


class Sandbox:
    """Runs programs confined by Landlock or bubblewrap, and within the limits of the settings."""

    def __init__(self, settings: Settings, trusted: bool = False) -> None:
        """`trusted` is for the project's own examples, which may run under limits alone where nothing better works."""
        self.settings = settings
        self._trusted = trusted
        self._root = settings.triage_data_dir / "scratch"

    @cached_property
    def kind(self) -> str:
        """`landlock`, `bubblewrap` or `off`. Raises TriageError where none works and one is needed."""
        wanted = self.settings.triage_sandbox
        if wanted in ("auto", "landlock") and isolation.has_landlock():
            return "landlock"
        if wanted in ("auto", "bubblewrap") and isolation.has_bubblewrap():
            return "bubblewrap"
        if wanted != "off" and not self._trusted:
            raise TriageError(
                "no sandbox works here: it needs Landlock (Linux 5.13) with libseccomp, or bubblewrap; "
                "TRIAGE_SANDBOX=off runs an issue without one, and lets it read any of your files"
            )
        if wanted != "off":
            logging.getLogger(__name__).warning("no sandbox works here, so the compiler runs under limits alone")
        return "off"

    def require_isolation(self) -> None:
        if self.kind == "off":
            raise TriageError("a pull request's build runs only in a sandbox, and there is none here")

    def fault(self) -> str | None:
        """Why nothing can be run, or None. It starts a process, as a host may offer Landlock and then refuse a call."""
        try:
            with self.scratch() as scratch:
                ended = self.run(["/bin/true"], scratch, [], seconds=60)
                last_line = scratch.output.read_text(errors="replace").strip().rpartition("\n")[2][:200]
        except disk.DiskFull:
            return None  # that passes, and is reported for as long as it lasts
        except TriageError as error:
            return str(error)
        except OSError as error:
            return f"no sandbox works here: {error.strerror}"
        if not ended.code:
            return None
        reason = last_line or f"exit status {ended.code}"
        return f"no sandbox works here: {reason}"

    @contextmanager
    def scratch(self) -> Iterator[Scratch]:
        with ExitStack() as stack:
            with disk.writing_to("TRIAGE_DATA_DIR"):
                self._root.mkdir(parents=True, exist_ok=True)
                folder = stack.enter_context(tempfile.TemporaryDirectory(dir=self._root, ignore_cleanup_errors=True))
                Path(folder, "work").mkdir()
            scratch = Scratch(Path(folder, "work"), Path(folder, "output"))
            stack.callback(scratch.remove_if_too_deep)
            yield scratch

    def remove_abandoned(self) -> None:
        """Remove the scratch folders that killed processes left."""
        for folder in self._root.glob("*"):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > ABANDONED_SECONDS:
                    Scratch(folder / "work", folder / "output").remove_if_too_deep()
                    shutil.rmtree(folder)

    def run(
        self,
        argv: Sequence[str],
        scratch: Scratch,
        readable: Sequence[Path],
        seconds: float | None = None,
        environment: Mapping[str, str] | None = None,
        foreign: bool = False,
        driver: DriverAccess = NO_DRIVER,
    ) -> Exit:
        """Run a program in the scratch folder until it ends or passes a limit.

        `foreign` is for a stranger's program, as against a known one with a stranger's input.
        `driver` is what it gets besides, to use a GPU.
        Raises DiskFull if a lack of room on this machine may have changed what the process did.
        """
        stop_if_abandoned()
        if foreign:
            self.require_isolation()
        seconds = seconds or self.settings.triage_compile_seconds
        started = time.monotonic()
        room = _Room(scratch, self.settings.triage_disk_mb * MB)
        room.check()
        with self._started(argv, scratch, readable, seconds, environment or {}, foreign, driver) as process:
            timed_out, limit = self._watch(process.pid, Path(argv[0]).name, scratch, room, started + seconds)
            if timed_out or limit:
                _kill_members(process.pid)
        code = process.returncode
        room.check_after(code)
        if self.kind == "bubblewrap" and code > 128:
            code = 128 - code  # it reports a signal as a shell does
        if timed_out:
            limit = f"the time limit of {seconds:g} s"
        elif not limit:
            limit = self._limit_behind(code, scratch)
        return Exit(code, time.monotonic() - started, timed_out, limit)

    @contextmanager
    def _started(
        self,
        argv: Sequence[str],
        scratch: Scratch,
        readable: Sequence[Path],
        seconds: float,
        extra: Mapping[str, str],
        foreign: bool,
        driver: DriverAccess,
    ) -> Iterator["subprocess.Popen[bytes]"]:
        """Start the program through confine.py, and kill its process group when the block ends."""
        environment = {"PATH": "/usr/bin:/bin", "HOME": str(scratch.work), "TMPDIR": str(scratch.work), **extra}
        environment |= driver.environment
        if "LD_LIBRARY_PATH" in os.environ:  # some builds of Python do not start without it
            environment["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH"]
        cpu_seconds = int((seconds + STACK_SECONDS + 1) * (os.cpu_count() or 1))
        limits = (self.settings.triage_memory_mb * MB, self.settings.triage_disk_mb * MB, cpu_seconds)
        with ExitStack() as stack:
            lifeline, held = os.pipe()
            stack.callback(os.close, lifeline)
            stack.callback(os.close, held)
            inherited = [lifeline]
            confinement = ["", "", ""]  # confine.py's RULESET_FD, SECCOMP_HEX and OWN_PROC
            if self.kind == "landlock":
                ruleset = stack.enter_context(isolation.landlock_ruleset(readable, scratch.work, driver))
                inherited.append(ruleset)
                own_proc = "yes" if driver.inspects_itself else ""
                confinement = [str(ruleset), isolation.seccomp_filter(foreign, driver).hex(), own_proc]
            elif self.kind == "bubblewrap":
                command, needed = stack.enter_context(isolation.bubblewrap(readable, [scratch.work], foreign, driver))
                argv = [*command, *argv]
                inherited += needed
            reserved = min(RESERVED_OUTPUT_BYTES, max(1, int(self.settings.triage_output_mb * MB)))
            process = subprocess.Popen(
                [sys.executable, "-I", "-S", _CONFINE, str(lifeline), *confinement, *map(str, limits), *argv],
                cwd=scratch.work,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=stack.enter_context(scratch.recording(reserved)),
                stderr=subprocess.STDOUT,
                pass_fds=inherited,
                start_new_session=True,
            )
            stack.callback(process.wait)
            stack.callback(_kill_group, process.pid)
            yield process

    def _watch(self, pid: int, program: str, scratch: Scratch, room: _Room, deadline: float) -> tuple[bool, str]:
        """Wait for the process to end, without reaping it. Returns whether it timed out, and any limit it passed."""
        ended = _ended_event(pid)
        while not ended.wait(WATCH_SECONDS):
            stop_if_abandoned()
            members = _group_members(pid)
            if len(members) > self.settings.triage_processes:
                return False, f"the limit of {self.settings.triage_processes} processes"
            if _holds_more_than(members, self.settings.triage_memory_mb * MB):
                return False, self.memory_limit
            if limit := self._exceeded(scratch):
                return False, limit
            room.check()
            if time.monotonic() > deadline:
                if _abort_for_stack(pid, program):
                    ended.wait(STACK_SECONDS)
                return True, ""
        return False, ""

    def _limit_behind(self, exit_code: int, scratch: Scratch) -> str:
        """The limit that a process passed without being seen to, or an empty string."""
        if exit_code == -signal.SIGKILL:
            return "the memory of this machine"
        if limit := self._exceeded(scratch):
            return limit
        return self._disk_limit if exit_code == -signal.SIGXFSZ else ""

    def _exceeded(self, scratch: Scratch) -> str:
        """The limit on output or on files that the folder has passed, or an empty string."""
        if scratch.output.stat().st_size > self.settings.triage_output_mb * MB:
            return f"the output limit of {self.settings.triage_output_mb:g} MB"
        if scratch.is_too_deep():
            return f"the limit of {MAX_DEPTH} folders within folders"
        return self._disk_limit if scratch.used_bytes() >= self.settings.triage_disk_mb * MB else ""

    @property
    def memory_limit(self) -> str:
        return f"the memory limit of {self.settings.triage_memory_mb} MB"

    @property
    def _disk_limit(self) -> str:
        return f"the disk limit of {self.settings.triage_disk_mb} MB"


def _ended_event(child: int) -> threading.Event:
    """An event that is set when the child ends. Not every Python has `pidfd_open`.

    The child is not reaped, so its id stays its group's.
    """
    ended = threading.Event()

    def wait() -> None:
        with suppress(ChildProcessError):
            os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        ended.set()

    threading.Thread(target=wait, daemon=True).start()
    return ended


def _group_members(group: int) -> list[int]:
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


def _abort_for_stack(group: int, program: str) -> bool:
    """Make the program print its stack: that of a running thread, as the main one may only be waiting for it."""
    for pid in _group_members(group):
        with suppress(OSError):
            if Path(f"/proc/{pid}/comm").read_text().strip() == program[:15]:
                os.kill(_running_thread(pid) or pid, signal.SIGABRT)
                return True
    return False


def _running_thread(pid: int) -> int | None:
    for thread in Path(f"/proc/{pid}/task").iterdir():
        after_name = (thread / "stat").read_text().rpartition(") ")[2]
        if after_name.startswith("R"):
            return int(thread.name)
    return None


def _kill_members(group: int) -> None:
    """Kill the group and the descendants that have left it. Slower than `_kill_group`."""
    for pid in _group_members(group):
        with suppress(OSError):
            os.kill(pid, signal.SIGKILL)


def _kill_group(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def _holds_more_than(processes: Sequence[int], max_bytes: int) -> bool:
    """Whether the processes hold more memory than that, counting once each page that several of them share."""
    if sum(map(_held, processes)) <= max_bytes or sum(map(_own_share, processes)) <= max_bytes:
        return False
    # While the compiler starts its linker, the two have one address space, and each reports all of it as its own.
    time.sleep(_SPAWN_SECONDS)
    return sum(map(_own_share, processes)) > max_bytes


def _held(pid: int) -> int:
    """The memory of a process, with shared pages counted in full. Quick to read."""
    return _bytes_in(pid, "status", _HELD) or 0


def _own_share(pid: int) -> int:
    """The memory of a process, with shared pages divided. Slow to read, and a process can forbid it."""
    return _bytes_in(pid, "smaps_rollup", _OWN_SHARE) or _held(pid)


def _bytes_in(pid: int, name: str, fields: re.Pattern[str]) -> int | None:
    with suppress(OSError):
        # Any live thread tells of the whole process. The main one may have ended.
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):
                if sizes := fields.findall((thread / name).read_text(errors="replace")):
                    return 1024 * sum(map(int, sizes))
    return None
