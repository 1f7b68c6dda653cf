"""MLIR's diagnostics: an error's line, the source under it, and its notes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.diagnosis.phrases import is_error_of_kind

MAX_OPERATION_LINES = 200

_SEVERITY = re.compile(r"(?:^|(?<=[\s:\"'`(]))(error|warning|note|remark):(?: |$)")
_LOCATION = re.compile(r"(?:^|(?<=\s))(\S*?):(\d+)(?::\d+)?: ?$")
_NAMED_LOCATION = re.compile(r'loc\((?:"[^"]*"|[^"]){0,400}?\): ')
_OTHER_SOURCES = re.compile(
    r"\.(?:c|cc|cpp|cxx|h|hpp|inc|m|mm|cu|rs|td|cmake|pyi|s|S|ll|java|swift)(?:\(\d+(?:,\d+)?\))?$"
)
_OTHER_TOOLS = re.compile(
    r"(?:^|[\s/\\])(?:clang|gcc|g\+\+|c\+\+|cc|collect2|ninja|g?make|cmake|git|pip|bazel)[\w.+-]*: (?:fatal )?$"
)
_SYSTEM_LINKER = re.compile(r"(?:^|[\s/\\])(?:ld|ld\.\w+|ld64\.lld|lld-link): $")
_CURRENT_OPERATION = "see current operation:"


@dataclass(frozen=True)
class Diagnostic:
    severity: str
    message: str
    file: str
    line: int
    index: int  # of its line in the log

    @property
    def is_wrapper(self) -> bool:
        return is_wrapper(self.message)


def is_wrapper(message: str) -> bool:
    return is_error_of_kind(message, "wrappers")


def is_diagnostic(line: str) -> bool:
    return _severity_in(line) is not None


def _severity_in(line: str) -> re.Match[str] | None:
    may_be = "error:" in line or "note:" in line or "warning:" in line or "remark:" in line  # ten times as quick
    return _SEVERITY.search(line, 0, 1000) if may_be else None


def read_diagnostics(lines: Sequence[str]) -> Iterator[Diagnostic]:
    """The compiler's diagnostics, without those of C++ compilers and build tools, which look alike."""
    text = "\n".join(lines)
    links_executable = "Linking failed" in text or "failed to link executable" in text
    for index, line in enumerate(lines):
        found = _severity_in(line)
        if not found or line.lstrip().startswith("//"):
            continue
        prefix, message = line[: found.start()], line[found.end() :].strip()
        place = _LOCATION.search(prefix[-400:])
        file, number = (place[1].strip("`\"'"), int(place[2][:9])) if place else ("", 0)
        foreign = _OTHER_SOURCES.search(file or prefix.rstrip(": ")) or _OTHER_TOOLS.search(prefix[-100:])
        if foreign or prefix.endswith("fatal ") or (_SYSTEM_LINKER.search(prefix[-100:]) and not links_executable):
            continue
        if not message and index + 1 < len(lines):
            message = lines[index + 1].strip()
        if named := _NAMED_LOCATION.match(message):
            message = message[named.end() :]
        yield Diagnostic(found[1], message, file, number, index)


def source_line(lines: Sequence[str], diagnostic: Diagnostic) -> str:
    """The line of the input that the compiler quoted under a diagnostic."""
    following = [line.strip() for line in lines[diagnostic.index + 1 : diagnostic.index + 4]]
    for line, after in zip(following, [*following[1:], ""], strict=False):
        if is_diagnostic(line):
            break
        if after == "^" or line.startswith("%"):
            return line
    return ""


def current_operation(lines: Sequence[str], notes: Sequence[Diagnostic]) -> str:
    note = next((note for note in notes if note.message.startswith(_CURRENT_OPERATION)), None)
    if note is None:
        return ""
    taken, depth = list[str](), 0
    first = lines[note.index].partition(_CURRENT_OPERATION)[2]
    for line in filter(str.strip, [first, *lines[note.index + 1 : note.index + MAX_OPERATION_LINES]]):
        if taken and is_diagnostic(line):
            break
        taken.append(line)
        depth += line.count("{") - line.count("}")
        if depth <= 0:
            break
    return "\n".join(taken).strip()
