"""Files that go into a compile and come out of it."""

import hashlib
import os
import re
import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bot import disk
from bot.compiler.origin import Origin
from bot.report.wording import base_name

BYTECODE_MAGIC = b"ML\xefR"


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)
    origin: Origin | None = field(default=None, compare=False, repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def is_bytecode(self) -> bool:
        return self.content.startswith(BYTECODE_MAGIC)

    @property
    def safe_name(self) -> str:
        return safe_name(self.name)


def safe_name(path: str) -> str:
    """A file's name with nothing in it that a shell, a flag parser or a file system would act on."""
    name = re.sub(r"[^A-Za-z0-9_.-]", "_", base_name(path))[-100:].lstrip(".-")
    return name or "input.mlir"


def write_atomically(path: Path, content: str | bytes, mode: int = 0o644) -> None:
    """Write a file of the cache, so that no reader finds a part of it."""
    with disk.writing_to("TRIAGE_CACHE_DIR"):
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                os.fchmod(descriptor, mode)
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)
