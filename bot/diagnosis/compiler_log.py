"""Reads a failure from compiler output. The same reader serves pasted errors and our own runs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from bot.diagnosis import stack
from bot.diagnosis.failure import Failure, Frame, Kind, Pass
from bot.diagnosis.phrases import any_of, backend_named, is_error_of_kind
from bot.mlir.lexer import bracket_balance

MAX_OPERATION_LINES = 200
MAX_LINE = 20_000
MAX_ERRORS = 20  # that a failure keeps
MAX_ERRORS_READ = 1000
MAX_KEPT_LOG = 16_000

_SEVERITY = re.compile(r"(?:^|(?<=[\s:\"'`(]))(error|warning|note|remark):(?: |$)")
_LOCATION = re.compile(r"(?:^|(?<=\s))(\S*?):(\d+)(?::\d+)?: ?$")
_NAMED_LOCATION = re.compile(r'loc\((?:"[^"]*"|[^"]){0,400}?\): ')
_OTHER_SOURCES = re.compile(
    r"""
    \. (?: c | cc | cpp | cxx | h | hpp | inc | m | mm | cu | rs | td | cmake | pyi | s | S | ll | java | swift )
    (?: \( \d+ (?:,\d+)? \) )?  # MSVC's line and column
    $
    """,
    re.VERBOSE,
)
_OTHER_TOOLS = re.compile(
    r"""
    (?: ^ | [\s/\\] )
    (?: clang | gcc | g\+\+ | c\+\+ | cc | collect2 | ninja | g?make | cmake | git | pip | bazel ) [\w.+-]*
    :[ ] (?:fatal[ ])? $
    """,
    re.VERBOSE,
)
_SYSTEM_LINKER = re.compile(r"(?:^|[\s/\\])(?:ld|ld\.\w+|ld64\.lld|lld-link): $")
_CURRENT_OPERATION = "see current operation:"


FAILED_PASS = re.compile(r"IR Dump After (\S{1,200}) Failed(?: \(|: )?([\w-]*)")
_RUNNING_PASSES = re.compile(r"Pipeline failed while executing (.{1,4000})")
_CRASH = any_of(
    "Stack dump",
    "Please report issues to",
    "PLEASE submit a bug report",
    "Segmentation fault",
    "segmentation fault",
    "core dumped",
    "Exception Code: 0x",
    "Floating point exception",
    "received signal SIG",
    "EXC_BAD_ACCESS",
    "Bus error",
    r"Error code: -\d",
    "ERROR: AddressSanitizer",
    "UNREACHABLE executed",
    "LLVM ERROR: ",
)
# The last words of a process, other than an assertion.
_FATAL = any_of(
    "LLVM ERROR: .*",
    "ElementsAttr does not provide .*",
    "invalid .T. for ElementsAttr.*",
    r"what\(\): .*",
    r"(?:free|malloc|realloc|munmap_chunk)\(\): .*",
    "double free or corruption.*",
)
_CANNOT_SELECT = re.compile(r"Cannot select: (?:0x|t\d|intrinsic ).*")  # people leave out the "LLVM ERROR: " before it
# Messages that are known even where a person quotes them without "error:".
_QUOTED = any_of(
    "failed to legalize (?:operation |unresolved ).*",
    r"'[a-z_]+\.[\w.]+' op .{8,}",
    r"undefined symbol: \w+f\b",
    r"operand #\d+ does not dominate this use",
    "One or more operations with large vector sizes.*",
    "op was not bufferized",
    "failed to (?:bufferize op|reach a fixed point|solve for affinity|materialize conversion).*",
    flags=re.IGNORECASE,
)
_ABOUT_THE_COMMAND = re.compile(r"\S*iree-\w+(?:\.exe)?: |Unknown CPU")
# Text that every fatal message, and every quoted or command error, has in lower case. It is quicker to look for.
_FATAL_MARKS = (
    "assertion ",
    "unreachable executed",
    "llvm error: ",
    "elementsattr",
    "(): ",
    "double free or",
    "cannot select: ",
)
_BARE_MARKS = (
    "failed to ",
    "' op ",
    "undefined symbol",
    "does not dominate",
    "large vector sizes",
    "op was not bufferized",
    "iree-",
    "unknown cpu",
)
_KEPT_MARKS = ("error:", "Assertion ", "IR Dump After", "Pipeline failed", "Linking failed")
_NAMED_OPERATION = re.compile(r"""(?:operation|op) ['"`]?([a-z_]\w*\.[\w.]*\w)|'([a-z_]\w*\.[\w.]+)' op""")
_PRINTED_OPERATION = re.compile(r'\s*(?:%[^=]{0,200}= )?"?([a-z_]\w*\.[\w.]+)')
_OPERATOR = re.compile(r'(?:torch\.operator[\'"]? "?|name = ")((?:onnx|torch|aten|prims?)\.[\w.]*\w)')
_BACKEND = re.compile(r'for backend #hal\.executable\.target<"([\w-]+)"|for target backend ([\w-]+)')


@dataclass(frozen=True)
class Diagnostic:
    """One error, warning, note or remark of the compiler's."""

    severity: str
    message: str
    file: str
    line: int
    index: int  # of its line in the log

    @property
    def is_wrapper(self) -> bool:
        return is_wrapper(self.message)


def read_failure(text: str, kind: Kind | None = None) -> Failure | None:
    """The failure that the text shows, if any. `kind` is given when the exit status has already told it."""
    lines = [line[:MAX_LINE] for line in text.splitlines()]
    diagnostics = list(_with_the_first_errors(read_diagnostics(lines)))
    errors = _errors(diagnostics)
    roots = [error for error in errors if not error.is_wrapper]
    fatal, assertion = _fatal_message(lines)
    stack_lines = list(islice(filter(stack.is_frame, lines), stack.MAX_FRAMES_READ))
    frames = stack.read_frames(stack_lines)
    crashed = fatal or frames or len(stack_lines) > 1 or _CRASH.search(text)
    wrappers = [error.message for error in errors if error.is_wrapper]
    if not wrappers:
        wrappers = [line.strip() for line in lines if line.startswith("failed to") and is_wrapper(line)]
    backend = _BACKEND.search(text)
    failure = Failure(
        kind=kind or (Kind.CRASH if crashed else Kind.ERROR),
        error=fatal,
        wrappers=tuple(wrapper[:200] for wrapper in wrappers[:MAX_ERRORS]),
        assertion=assertion,
        frames=frames,
        passes=_failed_passes(text) or stack.passes_in(frames),
        backend=backend_named(backend[1] or backend[2]) if backend else "",
    )
    if roots:
        failure = _with_root(failure, lines, roots, diagnostics)
    elif not fatal and (bare := _bare_error(failure, lines)):
        failure = bare
    elif not (kind or crashed or wrappers):
        return None
    return replace(failure, log=_kept_log(lines, roots[0].index if roots else 0))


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


def is_diagnostic(line: str) -> bool:
    """Whether the line has `error:`, `warning:`, `note:` or `remark:` as a compiler prints it."""
    return _severity_in(line) is not None


def is_usage_message(line: str) -> bool:
    """Whether the line is a tool's complaint about its command, or the spelling that it then suggests."""
    if not _ABOUT_THE_COMMAND.match(line, 0, 400):
        return False
    return ": Did you mean '" in line or is_error_of_kind(line[:400], "bad_commands")


def is_wrapper(message: str) -> bool:
    """Whether the message only says that a stage failed, and leaves the cause to another error."""
    return is_error_of_kind(message, "wrappers")


def operation_in(text: str) -> str:
    """The name of the operation that a line of IR holds; for a torch.operator, what it stands for."""
    found = _OPERATOR.search(text[:2000]) if "torch.operator" in text[:300] else _PRINTED_OPERATION.match(text)
    return found[1] if found else ""


def named_operation(message: str) -> str:
    """The operation that the start of a message names. Empty for none."""
    named = _NAMED_OPERATION.search(message, 0, 200)
    return named[1] or named[2] if named else ""


def _severity_in(line: str) -> re.Match[str] | None:
    may_be = "error:" in line or "note:" in line or "warning:" in line or "remark:" in line  # ten times as quick
    return _SEVERITY.search(line, 0, 1000) if may_be else None


def _source_line(lines: Sequence[str], diagnostic: Diagnostic) -> str:
    """The line of the input that the compiler quoted under a diagnostic."""
    following = [line.strip() for line in lines[diagnostic.index + 1 : diagnostic.index + 4]]
    for line, after in zip(following, [*following[1:], ""], strict=False):
        if is_diagnostic(line):
            break
        if after == "^" or line.startswith("%"):
            return line
    return ""


def _current_operation(lines: Sequence[str], notes: Sequence[Diagnostic]) -> str:
    """The IR that a "see current operation" note prints, with all its lines."""
    note = next((note for note in notes if note.message.startswith(_CURRENT_OPERATION)), None)
    if note is None:
        return ""
    taken, depth = list[str](), 0
    first = lines[note.index].partition(_CURRENT_OPERATION)[2]
    for line in filter(str.strip, [first, *lines[note.index + 1 : note.index + MAX_OPERATION_LINES]]):
        if taken and is_diagnostic(line):
            break
        taken.append(line)
        depth += bracket_balance(line, "{")
        if depth <= 0:
            break
    return "\n".join(taken).strip()


def _with_the_first_errors(diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """The diagnostics up to the limit of errors."""
    errors = 0
    for diagnostic in diagnostics:
        if diagnostic.severity == "error":
            errors += 1
        if errors > MAX_ERRORS_READ:
            return
        yield diagnostic


def _errors(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    # The check for illegal input gives a general error, and names the operation only in a note.
    return [
        diagnostic
        for diagnostic in diagnostics
        if diagnostic.message
        and (diagnostic.severity == "error" or diagnostic.message.startswith("failed to legalize operation"))
    ]


def _with_root(
    failure: Failure, lines: Sequence[str], roots: Sequence[Diagnostic], diagnostics: Sequence[Diagnostic]
) -> Failure:
    """The failure with the first error that is no wrapper as its own."""
    root = roots[0]
    following = (diagnostic for diagnostic in diagnostics if diagnostic.index > root.index)
    notes = list(takewhile(lambda diagnostic: diagnostic.severity == "note", following))
    later = [error.message[:1000] for error in roots[1:MAX_ERRORS]]
    if failure.error:  # the compiler went on to crash
        later.append(failure.error)
    return _with_operation(
        replace(
            failure,
            error=root.message,
            later_errors=tuple(dict.fromkeys(later)),
            file=root.file,
            line=root.line,
            source_line=_source_line(lines, root),
            current_operation=_current_operation(lines, notes),
        )
    )


def _bare_error(failure: Failure, lines: Sequence[str]) -> Failure | None:
    """An error with no "error:" before it: a complaint about the command, or a message that a person quoted."""
    for index, line in _lines_with(_BARE_MARKS, lines):
        if _ABOUT_THE_COMMAND.match(line) and is_error_of_kind(line, "bad_commands"):
            return replace(failure, error=line.strip())
        if not line.lstrip().startswith("//") and (quoted := _QUOTED.search(line, 0, 2000)):
            place = Diagnostic("error", "", "", 0, index)
            message = _as_quoted(quoted)
            return _with_operation(replace(failure, error=message, source_line=_source_line(lines, place), quoted=True))
    return None


def _as_quoted(message: re.Match[str]) -> str:
    """A message that runs to its line's end, or to the closing mark where a sentence quotes it."""
    opening = message.string[max(0, message.start() - 1) : message.start()]
    text = message[0].partition(opening)[0] if opening in ("`", '"') else message[0]
    return text.strip().rstrip("`")


def _lines_with(marks: Sequence[str], lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines that hold one of the lower-case marks. Plain search is far quicker than a pattern."""
    text = "\n".join(lines).lower()
    present = [mark for mark in marks if mark in text]
    if not present:
        return
    for index, line in enumerate(text.split("\n")):
        if any(map(line.__contains__, present)):
            yield index, lines[index]


def _with_operation(failure: Failure) -> Failure:
    printed = _PRINTED_OPERATION.match(failure.current_operation)
    operation = named_operation(failure.error) or (printed[1] if printed else "")
    places = "\n".join((failure.error, failure.current_operation, failure.source_line))
    operator = _OPERATOR.search(places) if operation == "torch.operator" else None
    return replace(failure, operation=operation, operator=operator[1] if operator else "")


def _fatal_message(lines: Sequence[str]) -> tuple[str, Frame | None]:
    """The assertion or other last words of a crash, and where they stand. Empty and None if there are none."""
    for index, line in _lines_with(_FATAL_MARKS, lines):
        if "Assertion " in line:
            wrapped = lines[max(0, index - 2) : index] if line.lstrip().startswith("Assertion") else []
            if assertion := stack.read_assertion(" ".join([*wrapped, line])):
                return assertion
        if fatal := _FATAL.search(line, 0, 2000):
            return _as_quoted(fatal), None
        if node := _CANNOT_SELECT.search(line, 0, 2000):
            return f"LLVM ERROR: {_as_quoted(node)}", None
        if "UNREACHABLE executed" in line:
            file = line.partition(" at ")[2].rpartition(":")[0]
            reason = lines[index - 1].strip() if index else ""
            return reason or "UNREACHABLE executed", Frame("", file) if file else None
    return "", None


def _failed_passes(text: str) -> tuple[Pass, ...]:
    """The passes that the log says failed, innermost first."""
    found = [Pass(name.rpartition("::")[2], argument) for name, argument in FAILED_PASS.findall(text)]
    if running := _RUNNING_PASSES.search(text):  # outermost first
        found += [Pass(name.rpartition("::")[2]) for name in re.findall(r"`([^`]+)` on", running[1])[::-1]]
    return tuple(dict.fromkeys(found))[:MAX_ERRORS]


def _kept_log(lines: Sequence[str], root: int) -> str:
    """Enough of a log to read the same failure from it again. `root` is the number of the root error's line."""
    if sum(map(len, lines)) + len(lines) <= MAX_KEPT_LOG:
        return "\n".join(lines)
    kept = (line[:1500] for index, line in enumerate(lines) if root <= index < root + 8 or _matters(line))
    # No line that is kept for a mark is shorter than four characters.
    return "\n".join(islice(kept, MAX_KEPT_LOG // 4))[:MAX_KEPT_LOG]


def _matters(line: str) -> bool:
    if any(mark in line[:1500] for mark in _KEPT_MARKS):
        return True
    return bool(_FATAL.search(line, 0, 2000) or _CRASH.search(line, 0, 2000) or stack.is_frame(line))
