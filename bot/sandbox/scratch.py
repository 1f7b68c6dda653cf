"""The folder of one sandboxed process, and the file that takes what it prints."""

import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from bot import disk

_BLOCK = 4096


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
