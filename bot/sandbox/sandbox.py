"""Runs one untrusted process with no network, no secrets, no files but its own, and limits on what it may use."""

import logging
import mmap
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from bot import disk
from bot.errors import TriageError
from bot.sandbox import isolation
from bot.sandbox import processes as memory
from bot.sandbox import processes as process_group
from bot.settings import MB, Settings

_BLOCK = 4096

WATCH_SECONDS = 0.2
STACK_SECONDS = 5
ABANDONED_SECONDS = 24 * 3600
RESERVED_OUTPUT_BYTES = 1 * MB

_CONFINE = Path(__file__).with_name("confine.py")


@dataclass(frozen=True)
class Scratch:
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
        for folder, folders, files in os.walk(self.work):
            for name in (*folders, *files):
                with suppress(OSError):
                    used += max(os.lstat(f"{folder}/{name}").st_size, _BLOCK)
        return used

    def tells_of_a_full_disk(self) -> bool:
        if not self.output.stat().st_size:
            return False
        with self.output.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as printed:
            return any(printed.find(message.encode()) >= 0 for message in disk.NO_ROOM_MESSAGES)


@dataclass(frozen=True)
class Exit:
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
        if exit_code and self.was_tight and self.scratch.tells_of_a_full_disk():
            raise disk.DiskFull("TRIAGE_DATA_DIR")


class Sandbox:
    def __init__(self, settings: Settings, trusted: bool = False) -> None:
        """`trusted` is for the project's own examples, which may run under limits alone where nothing better works."""
        self.settings = settings
        self._trusted = trusted
        self._root = settings.triage_data_dir / "scratch"

    @cached_property
    def kind(self) -> str:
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
        """Why nothing can be run. It is tried, as a host may offer Landlock and then refuse one of its calls."""
        try:
            with self.scratch() as scratch:
                ended = self.run(["/bin/true"], scratch, [], seconds=60)
                said = scratch.output.read_text(errors="replace").strip().rpartition("\n")[2][:200]
        except disk.DiskFull:
            return None  # that passes, and is reported for as long as it lasts
        except TriageError as error:
            return str(error)
        except OSError as error:
            return f"no sandbox works here: {error.strerror}"
        return f"no sandbox works here: {said or f'exit status {ended.code}'}" if ended.code else None

    @contextmanager
    def scratch(self) -> Iterator[Scratch]:
        with ExitStack() as stack:
            with disk.writing_to("TRIAGE_DATA_DIR"):
                self._root.mkdir(parents=True, exist_ok=True)
                folder = stack.enter_context(tempfile.TemporaryDirectory(dir=self._root, ignore_cleanup_errors=True))
                Path(folder, "work").mkdir()
            yield Scratch(Path(folder, "work"), Path(folder, "output"))

    def remove_abandoned(self) -> None:
        """Remove the scratch folders that killed processes left."""
        for folder in self._root.glob("*"):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > ABANDONED_SECONDS:
                    shutil.rmtree(folder)

    def run(
        self,
        argv: Sequence[str],
        scratch: Scratch,
        readable: Sequence[Path],
        seconds: float | None = None,
        environment: Mapping[str, str] | None = None,
        foreign: bool = False,
    ) -> Exit:
        """`foreign` is for a stranger's program, as against a known one with a stranger's input.

        Raises DiskFull if a lack of room on this machine may have changed what the process did.
        """
        if foreign:
            self.require_isolation()
        seconds = seconds or self.settings.triage_compile_seconds
        started, room = time.monotonic(), _Room(scratch, self.settings.triage_disk_mb * MB)
        room.check()
        with self._started(argv, scratch, readable, seconds, environment or {}, foreign) as process:
            timed_out, limit = self._watch(process.pid, Path(argv[0]).name, scratch, room, started + seconds)
            if timed_out or limit:
                process_group.kill_members(process.pid)
        code = process.returncode
        room.check_after(code)
        if self.kind == "bubblewrap" and code > 128:
            code = 128 - code
        if timed_out:
            limit = f"the time limit of {seconds:g} s"
        elif code == -signal.SIGKILL and not limit:
            limit = "the memory of this machine"
        limit = limit or self._exceeded(scratch) or (self._disk_limit if code == -signal.SIGXFSZ else "")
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
    ) -> Iterator["subprocess.Popen[bytes]"]:
        environment = {"PATH": "/usr/bin:/bin", "HOME": str(scratch.work), "TMPDIR": str(scratch.work), **extra}
        if "LD_LIBRARY_PATH" in os.environ:  # some builds of Python do not start without it
            environment["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH"]
        cpu_seconds = int((seconds + STACK_SECONDS + 1) * (os.cpu_count() or 1))
        limits = (self.settings.triage_memory_mb * MB, self.settings.triage_disk_mb * MB, cpu_seconds)
        with ExitStack() as stack:
            lifeline, held = os.pipe()
            stack.callback(os.close, lifeline)
            stack.callback(os.close, held)
            inherited, confinement = [lifeline], ["", ""]
            if self.kind == "landlock":
                inherited.append(stack.enter_context(isolation.landlock_ruleset(readable, scratch.work)))
                confinement = [str(inherited[1]), isolation.seccomp_filter(foreign).hex()]
            elif self.kind == "bubblewrap":
                command, needed = stack.enter_context(isolation.bubblewrap(readable, [scratch.work], foreign))
                argv, inherited = [*command, *argv], [*inherited, *needed]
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
            stack.callback(process_group.kill, process.pid)
            yield process

    def _watch(self, pid: int, program: str, scratch: Scratch, room: _Room, deadline: float) -> tuple[bool, str]:
        """Wait for the process to end, without reaping it. Returns whether it timed out, and any limit it passed."""
        ended = process_group.ending(pid)
        while not ended.wait(WATCH_SECONDS):
            members = process_group.members(pid)
            if len(members) > self.settings.triage_processes:
                return False, f"the limit of {self.settings.triage_processes} processes"
            if memory.exceeds(members, self.settings.triage_memory_mb * MB):
                return False, self.memory_limit
            if limit := self._exceeded(scratch):
                return False, limit
            room.check()
            if time.monotonic() > deadline:
                if process_group.abort(pid, program):
                    ended.wait(STACK_SECONDS)
                return True, ""
        return False, ""

    def _exceeded(self, scratch: Scratch) -> str:
        if scratch.output.stat().st_size > self.settings.triage_output_mb * MB:
            return f"the output limit of {self.settings.triage_output_mb:g} MB"
        return self._disk_limit if scratch.used_bytes() >= self.settings.triage_disk_mb * MB else ""

    @property
    def memory_limit(self) -> str:
        return f"the memory limit of {self.settings.triage_memory_mb} MB"

    @property
    def _disk_limit(self) -> str:
        return f"the disk limit of {self.settings.triage_disk_mb} MB"
