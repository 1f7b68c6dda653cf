"""Finds the compiler errors that people pasted, and leaves those of other programs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.phrases import is_error_of_kind
from bot.diagnosis.signatures import built_in_signatures, find_signature
from bot.diagnosis.stack import is_frame
from bot.report.passages import Passage

_SHORTEST_FAILURE = len("Bus error")

# Programs that are built on MLIR too, and so fail in the compiler's words.
_TOOLS = (
    r"iree-(?:reduce|tblgen|import-\w{1,9}|dump-\w{1,12}|link|ir-tool|mlir-lsp-server)"
    r"|(?:mlir|stablehlo|tf)-(?:opt|translate)"
)
_ANOTHER_TOOL = re.compile(rf"(?:{_TOOLS}) (?!.{{0,2000}}iree-(?:compile|opt) )")
_ANOTHER_DUMP = re.compile(rf"Program arguments: \S{{0,300}}?(?:{_TOOLS}) ")
# A new command starts new output. Stack dumps and Python print the command after or inside theirs.
_COMMAND = re.compile(
    r"(?!.{0,20}Program arguments| iree-\w+ \S*iree-)"
    r"(?:(?:\S{0,200}+ \S{0,200}|\S{0,400}) ?[$#%>\u276f] ?|[ !+]{0,4})\S{0,300}?"
    rf"\b(?:(?P<compiles>iree-(?:compile|opt))|iree-(?:run|benchmark|check)-module|{_TOOLS}|python3?)(?:\.exe)?\"? +\S"
)
_BANNER = re.compile(r"Please report issues to|PLEASE submit a bug report")
_OTHER_PROGRAM = re.compile(r"(?P<compiles>)\$ \./\S+(?<!\.sh)(?: |$)")
_COMPILER_CRASH = re.compile(
    r"mlir::|llvm::|libIREECompiler|IREECompiler|/mlir/|/llvm/|iree-(?:compile|opt)|crash backtrace|LLVM ERROR"
)
_RUNTIME_CRASH = re.compile(
    r"\biree_(?:hal|vm|task|runtime|tooling)_\w+|iree-(?:run|benchmark|check)-module|runtime/src/|_runtime|EXEC @"
)


@dataclass(frozen=True)
class PastedFailure:
    failure: Failure
    passage: Passage
    position: tuple[int, int]  # passage, line
    is_certain: bool  # surely the compiler's own output, and not a mention or another program's


def find_failures(passage: Passage, order: int) -> Iterator[PastedFailure]:
    if len(passage.text) < _SHORTEST_FAILURE:
        return
    lines = passage.text.split("\n")
    commands = {number: found for number, line in enumerate(lines) if (found := _command_in(line))}
    starts = sorted({0, *commands, *_ends_of_traces(lines)})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        # Prose has sentences such as "error: see below", and a session's command is not its output.
        text = "\n".join(lines[start + (start in commands and "error:" not in lines[start]) : end])
        failure = read_failure(text)
        compiled = bool(commands[start]["compiles"]) if start in commands else None
        is_anothers = _ANOTHER_TOOL.search(lines[start] if start in commands else "") or _ANOTHER_DUMP.search(text)
        if failure and not is_anothers and (certain := _is_the_compilers(failure, text, passage, compiled)) is not None:
            yield PastedFailure(failure, passage, (order, start + (start in commands)), certain)


def _ends_of_traces(lines: Sequence[str]) -> Iterator[int]:
    """Where one crash ends and the output of the next begins, in a log that shows no commands."""
    end = 0
    for number, line in enumerate(lines):
        if end and _BANNER.match(line):
            yield end
            end = 0
        elif "#" in line[:8] and is_frame(line[:400]):
            end = number + 1


def _command_in(line: str) -> re.Match[str] | None:
    if "iree-" in line or "python" in line:
        return _COMMAND.match(line)
    return _OTHER_PROGRAM.match(line) if "$ ./" in line else None


def quoted_in(title: str) -> Failure | None:
    failure = read_failure(title)
    return replace(failure, quoted=True) if failure and failure.error and failure.operation else None


def _is_the_compilers(failure: Failure, text: str, passage: Passage, after_compile: bool | None) -> bool | None:
    """True if surely, False if perhaps, None if not."""
    if failure.kind is Kind.CRASH:
        if failure.file or any("mlir::" in frame.function for frame in failure.frames):
            return True
        if _RUNTIME_CRASH.search(text) and "crash backtrace" not in text:
            return None
        if not passage.is_code and not failure.error and "Stack dump" not in text and not after_compile:
            return None
        return bool(after_compile or _COMPILER_CRASH.search(text) or find_signature(failure, built_in_signatures()))
    if failure.quoted:
        return passage.is_code
    if failure.error.startswith("CHECK"):  # FileCheck words its errors as MLIR does
        return None
    known = failure.operation or failure.wrappers or is_error_of_kind(failure.error, "bad_commands")
    if failure.file or known or failure.source_line or find_signature(failure, built_in_signatures()):
        return True
    if after_compile is not None:
        return True if after_compile else None
    return False if passage.is_code else None
