"""Cuts a compiler's output, which can be hundreds of MB of IR, down to what tells of the failure."""

import re
from collections.abc import Iterator
from pathlib import Path

MAX_LOG = 200_000
MAX_LINE = 8_000
MAX_QUIET_LINES = 120  # in a row, as in the operation under a note

_DIAGNOSTIC = re.compile(rb"\S.{0,500}?(?:error|warning|note|remark): |error: |failed to|Linking failed|Unknown ")
_CRUCIAL = re.compile(
    rb"// -+// IR Dump| *#\d+ 0x|Please report|Stack dump|LLVM ERROR|terminate called"
    rb"|  what\(\)|UNREACHABLE|ElementsAttr|\S.{0,2000}Assertion "
)
_TEMPORARY_NAME = re.compile(r"-[0-9a-f]{6}(?=\.\w{1,5}\b)")


def read_log(path: Path, *hidden: Path) -> str:
    """The log, the same from run to run: without IR dumps, random names, and the folders given."""
    log = b"".join(_telling_lines(path)).decode(errors="replace").replace("\0", "")
    for folder in hidden:
        log = log.replace(f"{folder}/", "")
    return _TEMPORARY_NAME.sub("-XXXXXX", log)


def _telling_lines(path: Path) -> Iterator[bytes]:
    quiet = size = 0
    seen_error = False
    for line in _lines(path):
        if _CRUCIAL.match(line):
            quiet = MAX_QUIET_LINES + 1 if b"IR Dump" in line else 0
            keep = size < 2 * MAX_LOG
        elif _DIAGNOSTIC.match(line):
            # However many warnings come first, the first error and its notes are kept.
            if not seen_error and b"error: " in line:
                seen_error, size = True, min(size, MAX_LOG // 2)
            quiet, keep = 0, size < MAX_LOG
        else:
            quiet += 1
            keep = quiet <= MAX_QUIET_LINES and size < MAX_LOG
            if quiet == MAX_QUIET_LINES:
                line = b"[...]\n"
        if keep:
            size += len(line)
            yield line


def _lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while line := file.readline(MAX_LINE):
            rest = line
            while rest and not rest.endswith(b"\n"):
                rest = file.readline(1 << 20)
            yield line if line.endswith(b"\n") else line + b"\n"
