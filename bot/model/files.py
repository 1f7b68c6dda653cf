"""Files that go into a compile and come out of it, and how each came to be."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property

from bot.report.prose import base_name

BYTECODE_MAGIC = b"ML\xefR"

_DRAWS = re.compile(rb"\b(?:random\.\w|torch\.rand|default_rng\()")
_SEEDS = re.compile(rb"seed|(?:default_rng|RandomState|[Kk]ey)\([^)]")


@dataclass(frozen=True)
class Download:
    """A file that was fetched from a link."""

    url: str
    is_packed: bool = False  # the address gives an archive, which has the file somewhere inside


@dataclass(frozen=True)
class Output:
    """What a tool of some build wrote for another file."""

    source: "File"
    build: str  # its version
    tool: str
    flags: tuple[str, ...] = ()
    extras: tuple["File", ...] = ()  # files that the flags name


@dataclass(frozen=True)
class Edit:
    """Another file, as UTF-8, with a pattern replaced throughout. Single lines may differ besides."""

    source: "File"
    pattern: str = ""
    replacement: str = ""


@dataclass(frozen=True)
class Script:
    """A Python script of an issue, with all that it is run with."""

    file: "File"
    words: tuple[str, ...]  # its command line: any NAME=value, its name and its arguments
    other_files: tuple["File", ...] = ()  # that it imports or reads
    frameworks: tuple[str, ...] = ()  # by their names in frameworks.toml
    uses_the_bindings: bool = False  # so what it makes depends on the build

    @property
    def draws_at_random(self) -> bool:
        """Whether it draws numbers with no seed of its own, so that ours are not those that its author had."""
        return _DRAWS.search(self.file.content) is not None and _SEEDS.search(self.file.content) is None


@dataclass(frozen=True)
class Export:
    """A file that a script compiled, saved or printed."""

    script: Script
    build: str  # the version whose bindings it had
    stored_as: str  # in the folder that capture.py fills
    place: str  # tells it from the script's other files, on any build


Origin = Download | Output | Edit | Export


@dataclass(frozen=True)
class File:
    """A file in memory. Its name may be a stranger's, so use `safe_name` wherever it is written or run."""

    name: str
    content: bytes = field(repr=False)
    origin: Origin | None = field(default=None, compare=False, repr=False)  # how a script can make it again

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def is_bytecode(self) -> bool:
        return self.content.startswith(BYTECODE_MAGIC)

    @property
    def safe_name(self) -> str:
        return safe_name(self.name)

    def trailer(self, section: bytes) -> bytes:
        """The `{-# ... #-}` that ends MLIR text, if it has this section. Otherwise empty."""
        start = -1 if self.is_bytecode else self.content.rfind(b"{-#")
        return self.content[start:] if start >= 0 and self.content.find(section, start) >= 0 else b""


def safe_name(path: str) -> str:
    """A file's name with nothing in it that a shell, a flag parser or a file system would act on."""
    name = re.sub(r"[^A-Za-z0-9_.-]", "_", base_name(path))[-100:].lstrip(".-")
    return name or "input.mlir"


# It compiles on every build.
KNOWN_GOOD = File(
    "known_good.mlir",
    b"""func.func @double(%x: tensor<4xf32>) -> tensor<4xf32> {
  %sum = arith.addf %x, %x : tensor<4xf32>
  return %sum : tensor<4xf32>
}
""",
)
