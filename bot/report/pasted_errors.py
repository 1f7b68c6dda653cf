"""Finds the compiler errors that people pasted, and leaves those of other programs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.phrases import is_error_of_kind
from bot.diagnosis.signatures import built_in_signatures, find_signature
from bot.diagnosis.stack import is_frame
from bot.report.passages import Passage

_SHORTEST_FAILURE = len("Bus error")

# Programs that are built on MLIR too, and so fail in the compiler's words.
_TOOLS = r"""
      iree- (?: reduce | tblgen | import-\w{1,9} | dump-\w{1,12} | link | ir-tool | mlir-lsp-server )
    | (?:mlir|stablehlo|tf) - (?:opt|translate)
"""
_ANOTHER_TOOL = re.compile(rf"(?:{_TOOLS}) [ ] (?! .{{0,2000}} iree-(?:compile|opt)[ ] )", re.VERBOSE)
_ANOTHER_DUMP = re.compile(rf"Program[ ]arguments:[ ] \S{{0,300}}? (?:{_TOOLS}) [ ]", re.VERBOSE)
# A new command starts new output.
_COMMAND = re.compile(
    rf"""
    (?! .{{0,20}}Program[ ]arguments | [ ]iree-\w+[ ]\S*iree- )  # stack dumps and Python repeat the command
    (?: (?: \S{{0,200}}+[ ]\S{{0,200}} | \S{{0,400}} ) [ ]? [$#%>\u276f] [ ]?  # a prompt
      | [ !+]{{0,4}}                                                         # a notebook's or a script's mark
    )
    \S{{0,300}}? \b                                                          # the program's folder
    (?: (?P<compiles> iree-(?:compile|opt) ) | iree-(?:run|benchmark|check)-module | {_TOOLS} | python3? )
    (?:\.exe)? "? [ ]+ \S
    """,
    re.VERBOSE,
)
_BANNER = re.compile(r"Please report issues to|PLEASE submit a bug report")
_OTHER_PROGRAM = re.compile(r"(?P<compiles>)\$ \./\S+(?<!\.sh)(?: |$)")  # the empty group: it does not compile
_COMPILER_CRASH = re.compile(
    r"mlir::|llvm::|libIREECompiler|IREECompiler|/mlir/|/llvm/|iree-(?:compile|opt)|crash backtrace|LLVM ERROR"
)
_RUNTIME_CRASH = re.compile(
    r"\biree_(?:hal|vm|task|runtime|tooling)_\w+|iree-(?:run|benchmark|check)-module|runtime/src/|_runtime|EXEC @"
)


@dataclass(frozen=True)
class PastedFailure:
    """A failure of the compiler that a passage shows."""

    failure: Failure
    passage: Passage
    position: tuple[int, int]  # passage, line
    is_certain: bool  # surely the compiler's own output, and not a mention or another program's


class _Origin(Enum):
    """Whose output a failure is."""

    COMPILER = auto()
    UNSURE = auto()
    OTHER = auto()


def find_failures(passage: Passage, order: int) -> Iterator[PastedFailure]:
    """One failure at most for each command or crash in the passage. `order` is the passage's number in its issue."""
    if len(passage.text) < _SHORTEST_FAILURE:
        return
    lines = passage.text.split("\n")
    commands = {number: found for number, line in enumerate(lines) if (found := _command_in(line))}
    starts = sorted({0, *commands, *_ends_of_traces(lines)})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        command = commands.get(start)
        first = start + 1 if command else start
        # A command is not part of its output, unless the error follows on the same line.
        text = "\n".join(lines[start if "error:" in lines[start] else first : end])
        failure = read_failure(text)
        if failure is None or (command and _ANOTHER_TOOL.search(lines[start])) or _ANOTHER_DUMP.search(text):
            continue
        if failure.kind is Kind.CRASH:
            origin = _origin_of_crash(failure, text, passage, command)
        else:
            origin = _origin_of_error(failure, passage, command)
        if origin is not _Origin.OTHER:
            yield PastedFailure(failure, passage, (order, first), origin is _Origin.COMPILER)


def quoted_in(title: str) -> Failure | None:
    """The error that a title quotes, if it names an operation."""
    failure = read_failure(title)
    if failure and failure.error and failure.operation:
        return replace(failure, quoted=True)
    return None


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


def _origin_of_crash(failure: Failure, text: str, passage: Passage, command: re.Match[str] | None) -> _Origin:
    follows_a_compile = bool(command and command["compiles"])
    if failure.file or any("mlir::" in frame.function for frame in failure.frames):
        return _Origin.COMPILER
    if _RUNTIME_CRASH.search(text) and "crash backtrace" not in text:
        return _Origin.OTHER
    if not passage.is_code and not failure.error and "Stack dump" not in text and not follows_a_compile:
        return _Origin.OTHER  # only a word in a sentence
    if follows_a_compile or _COMPILER_CRASH.search(text) or find_signature(failure, built_in_signatures()):
        return _Origin.COMPILER
    return _Origin.UNSURE


def _origin_of_error(failure: Failure, passage: Passage, command: re.Match[str] | None) -> _Origin:
    if failure.quoted:
        return _Origin.COMPILER if passage.is_code else _Origin.UNSURE
    if failure.error.startswith("CHECK"):  # FileCheck words its errors as MLIR does
        return _Origin.OTHER
    has_mlirs_form = failure.file or failure.operation or failure.wrappers or failure.source_line
    is_known = is_error_of_kind(failure.error, "bad_commands") or find_signature(failure, built_in_signatures())
    if has_mlirs_form or is_known:
        return _Origin.COMPILER
    if command:
        return _Origin.COMPILER if command["compiles"] else _Origin.OTHER
    # Prose has sentences such as "error: see below".
    return _Origin.UNSURE if passage.is_code else _Origin.OTHER
