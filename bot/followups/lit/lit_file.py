"""Makes a draft read as a person's lit test would, in the style of IREE's own."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.fingerprint import CONTAINERS, complaint, element_types
from bot.errors import TriageError
from bot.flag import Flag, Flags
from bot.followups.lit.drafts import Boundary
from bot.followups.reduction import variants
from bot.mlir.lexer import NAME, STRING, FunctionHeader, function_headers, without_comments, without_locations
from bot.model.attempt import Outcome
from bot.model.files import File
from bot.model.run import Invocation

MAX_NAME = 60
WIDTH = 120  # of a RUN line

_EXECUTABLE = re.compile(rf"^ *+hal\.executable (?:\w+ )?@({NAME})", re.MULTILINE)
_GENERIC_SYMBOL = re.compile(rf'\bsym_name = "({NAME})"')
_VALUE = re.compile(rf"{STRING}|%(?P<name>{NAME})(?:: (?P<type>!?[\w.]+))?")
_RESULTS = re.compile(
    r"""
    [ ]*+ (?P<results> (?:%[\w$.:-]++ (?:,[ ])?)++ ) [ ]=[ ]
    "? (?P<operation>[\w.]+)
    (?: [ ] "(?P<operator>[\w.]+)" )?  # what a torch.operator stands for
    """,
    re.VERBOSE,
)
_UNNAMED = re.compile(r"(?:arg)?\d+")
_BY_TYPE = {"index": "index", "memref": "buffer", "!hal.device": "device", "i1": "condition"}
_FILLERS = {"a", "an", "be", "by", "failed", "for", "in", "is", "n", "of", "on", "op", "the", "to", "was", "with"}


_SAFE_IN_DOUBLE_QUOTES = re.compile(r"[\w .,:=(){}\[\]+@%/-]*")
_FIRST_CASE_LINE = re.compile(r"^(?=[^#!\s])", re.MULTILINE)
# lit and FileCheck find their directives anywhere in a line, and lit hands what follows RUN: to a shell.
_DIRECTIVE = re.compile(
    r"""
      (?P<keyword> RUN | XFAIL | REQUIRES | UNSUPPORTED | ALLOW_RETRIES | DEFINE | COM | CHECK[\w{}, -]{0,40} ) :
    | END \.
    """,
    re.VERBOSE,
)
_STRING_OR_REST = re.compile(rf'(?P<string>{STRING})|[^"]+')
_ESCAPES = {":": r"\3A", ".": r"\2E"}
_ENDINGS = {Kind.ERROR: "regression", Kind.CRASH: "no_crash", Kind.HANG: "no_hang"}
_SPLIT = "--split-input-file"
_AS_IR = "--compile-to=vm"
_AS_TEXT = "--iree-vm-bytecode-module-output-format=flatbuffer-text"


def finished(draft: Invocation, name: str, boundary: Boundary) -> tuple[Invocation, str]:
    """A draft tidied into a test: its command with its input, and the label that FileCheck is to look for.

    Each tidying is kept only if the test still fails in the same way, and the boundary's builds still agree.
    """
    if draft.input.is_bytecode:
        raise TriageError("No test can be written: the input is bytecode, and fails in another way as text.")
    original, agreeing = boundary.original, boundary.agreeing(draft)

    def first_that_holds(*choices: Invocation) -> Invocation | None:
        failing = (choice for choice in choices if boundary.result(original.build, choice) is Outcome.FAILS)
        return next((choice for choice in failing if boundary.agreeing(choice) >= agreeing), None)

    def with_text(invocation: Invocation, text: str) -> Invocation:
        return replace(invocation, input=File(name, without_directives(text).encode()))

    text = without_comments(draft.input.content.decode(errors="replace"))
    plain = first_that_holds(with_text(draft, without_locations(text)), with_text(draft, text))
    if plain is None:
        raise TriageError("No test can be written: the failure is too unsteady, or needs the input's comments.")
    plain = first_that_holds(*(replace(plain, flags=flags) for flags in _commands(plain))) or plain
    run = boundary.run(original.build, plain)
    assert run and run.failure
    text, line = plain.input.content.decode(), run.failure.line if run.failure.file == name else 0
    readable = _with_checked_names(text, boundary)
    renamed = with_symbol_renamed(readable, main_function(text, line), case_name(run.failure))
    test = first_that_holds(with_text(plain, renamed), with_text(plain, readable)) or plain
    return test, _label(test, line, boundary)


def lit_file(invocation: Invocation, label: str, exits_with_success: bool = False) -> str:
    """The text of the test: its RUN line, and its input with one CHECK-LABEL.

    `exits_with_success` is for an error after which the compiler goes on, so that only its message shows it.
    """
    text = invocation.input.content.decode()
    # Above the function and below its aliases, so that the two are copied together.
    case = _FIRST_CASE_LINE.search(text)
    place = case.start() if case else 0
    aliases = text[:place].rstrip("\n") + "\n\n" if place else ""
    return f"{_run_line(invocation, exits_with_success)}\n\n{aliases}// CHECK-LABEL: {label}\n{text[place:]}"


def case_name(failure: Failure) -> str:
    """A name for the test's function that says what fails."""
    operation = failure.operator or failure.operation
    if operation and operation not in CONTAINERS:
        words = [operation.partition(".")[2], *sorted(element_types(failure))[:2]]
    elif failure.error:
        message = re.sub(r"^'[\w.]+'", "", complaint(failure.error)).lower()
        words = [word for word in re.findall(r"[a-z][a-z0-9]*", message) if word not in _FILLERS][:4]
    else:
        words = [frame.function.rpartition("::")[2] for frame in failure.frames[:1]]
    return f"{_identifier('_'.join(words))}_{_ENDINGS[failure.kind]}".lstrip("_")


def file_name(failing_pass: str, failure: Failure) -> str:
    """A name for the test's file. Those of IREE have no hyphen and no issue number."""
    stem = _identifier(re.sub(r"^iree-(?:codegen-)?", "", failing_pass))
    return f"{stem}_{case_name(failure).removesuffix('_regression')}".lstrip("_") + ".mlir"


def main_function(text: str, line: int = 0) -> str:
    """The name of the function that holds this line if it is public, else of the first that is. Empty for none."""
    headers = list(_functions(text))
    end_of_line = len("\n".join(text.split("\n", line)[:line]))
    holding = [header for header in headers if header.start < end_of_line][-1:]
    return next((header.name for header in (*holding, *headers) if "private" not in header.modifiers), "")


def outer_symbol(text: str) -> str:
    """The symbol to look for where no function is left in the output, or none was in the input."""
    if executable := _EXECUTABLE.search(text):
        return executable[1]
    if function := next(_functions(text), None):
        return function.name
    generic = _GENERIC_SYMBOL.search(text)
    return generic[1] if generic else ""


def _functions(text: str) -> Iterator[FunctionHeader]:
    """The functions that a label can name: FileCheck would not find a quoted name by its bare spelling."""
    return (header for header in function_headers(text) if not header.is_quoted)


def without_directives(text: str) -> str:
    """The same IR, in which lit and FileCheck find no directive and no marker to split at."""

    def escaped(directive: re.Match[str]) -> str:
        return directive[0][:-1] + _ESCAPES[directive[0][-1]]

    def spaced(directive: re.Match[str]) -> str:
        return f"{directive['keyword']} :" if directive["keyword"] else directive[0]

    def inert(part: re.Match[str]) -> str:
        if part["string"]:
            return _DIRECTIVE.sub(escaped, part[0]).replace("// --", r"// \2D-")
        return _DIRECTIVE.sub(spaced, part[0])

    return _STRING_OR_REST.sub(inert, text)


def with_symbol_renamed(text: str, old: str, new: str) -> str:
    if not old or f"@{new}" in text:
        return text
    return re.sub(rf"({STRING})|@{re.escape(old)}(?![\w$.-])", lambda found: found[1] or f"@{new}", text)


def with_named_values(text: str) -> str:
    """IR as MLIR prints it, with names for its numbers: %0 is named after its operation, and %arg0 after its role."""
    reserved = set(re.findall(rf"%({NAME})", text))
    scope, lines = _Scope(reserved), []
    for line in text.split("\n"):
        is_header = "func" in line and any(_functions(line))
        if is_header:
            scope = _Scope(reserved)
        lines.append(scope.renamed(line, is_header))
    return "\n".join(lines)


@dataclass
class _Scope:
    """The new names of one function's values."""

    reserved: set[str]  # the names that the text has
    names: dict[str, str] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)

    def renamed(self, line: str, is_header: bool) -> str:
        defining = _RESULTS.match(line)
        operation = (defining["operator"] or defining["operation"]) if defining else line.strip().partition(" ")[0]

        def named(value: re.Match[str]) -> str:
            old = value["name"]
            if not old or not _UNNAMED.fullmatch(old):
                return value[0]
            # Regions side by side use the same numbers, so a definition always gets a name of its own.
            if defining and value.start() < defining.end("results"):
                self.names[old] = self._fresh(_result_name(operation))
            elif old not in self.names or (value["type"] and operation.startswith("^")):
                self.names[old] = self._fresh(_argument_name(value["type"] or "", operation, is_header))
            return f"%{self.names[old]}{value[0][1 + len(old) :]}"

        return _VALUE.sub(named, line)

    def _fresh(self, stem: str) -> str:
        name = stem
        while name in self.taken or name in self.reserved:
            self.counts[stem] += 1
            name = f"{stem}_{self.counts[stem]}"
        self.taken.add(name)
        return name


def _result_name(operation: str) -> str:
    """For torch.aten.add.Tensor, "add"; for hal.interface.binding.subspan, "subspan"."""
    parts = operation.split(".")
    word = parts[2] if operation.startswith("torch.aten.") else parts[-1]
    return _identifier(word) or "value"


def _argument_name(type: str, operation: str, is_header: bool) -> str:
    if operation.startswith(("scf.", "affine.")) and not type:
        return "iv"
    if type in _BY_TYPE:
        return _BY_TYPE[type]
    if is_header:
        return "input"
    return "element" if type else "value"


def _identifier(text: str) -> str:
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text[: 4 * MAX_NAME]).lower()
    return re.sub(r"[^a-z0-9]+", "_", snake).lstrip("_0123456789")[:MAX_NAME].rstrip("_")


def _run_line(invocation: Invocation, exits_with_success: bool) -> str:
    beside = [file.safe_name for file in invocation.extras]
    words = [invocation.tool, *(_flag_for_lit(flag, beside) for flag in invocation.flags)]
    end = "%s 2>&1 | FileCheck %s --implicit-check-not=error:" if exits_with_success else "%s | FileCheck %s"
    lines = ["// RUN:"]
    for word in (*words, end):
        if len(lines[-1]) + len(word) + len("  \\") > WIDTH and not (word == end and len(lines) == 1):
            lines.append("// RUN:  ")
        lines[-1] += f" {word}"
    return " \\\n".join(lines)


def _flag_for_lit(flag: str, beside: list[str]) -> str:
    """A flag as a RUN line has it, so that neither lit, which replaces what starts with %, nor its shell changes it."""
    name, value = Flag(flag).name, Flag(flag).value
    if value is None:
        return flag
    value = value.replace("%", "%%")
    for file in beside:
        value = re.sub(rf"(?<![^=,]){re.escape(file)}(?![^@,])", f"%S/{file}", value)
    is_plain = shlex.quote(value) == value
    quoted = f'"{value}"' if _SAFE_IN_DOUBLE_QUOTES.fullmatch(value) else shlex.quote(value)
    return f"--{name}={value if is_plain else quoted}"


def _commands(invocation: Invocation) -> Iterator[tuple[str, ...]]:
    """The flags to try, the best first. FileCheck needs text, and cases can be appended only to input that is split."""
    flags = Flags(invocation.flags).without(Flag(_SPLIT).name)
    is_text = invocation.tool == "iree-opt" or flags.value("compile-to") not in (None, "end")
    if not is_text:
        flags = Flags(flag for flag in flags if flag != "--compile-to=end")
    # The last phase that gives IR comes before the bytecode is written, which may be what fails.
    outputs: list[tuple[str, ...]] = [()] if is_text else [(_AS_IR,), (_AS_TEXT,), ()]
    for output in outputs:
        yield (_SPLIT, *flags, *output)
        yield (*flags, *output)


def _with_checked_names(text: str, boundary: Boundary) -> str:
    """The IR with named values, if it and the original print alike. Otherwise the original."""
    bindings, named = boundary.bench.compilers.with_bindings(boundary.original.build), with_named_values(text)
    both = File(variants.REDUCED_NAME, f"{text}// -----\n{named}".encode())
    printed = [chunk.input for chunk in variants.reprint(bindings, both, variants.CUSTOM, is_split=True).variants]
    return named if len(printed) == 2 and printed[0] == printed[1] else text


def _label(test: Invocation, line: int, boundary: Boundary) -> str:
    """What FileCheck is to look for: the first label that a good build's output holds, or else the likeliest."""
    labels = _possible_labels(test, line)
    if boundary.good is None or boundary.good not in boundary.agreeing(test):
        return labels[0]
    compiler = boundary.bench.compilers.get(boundary.good)
    with compiler.execute(test.tool, test.argv[1:], [*test.extras, test.input]) as done:
        output = b"".join(file.content for file in done.written(test.argv[-1]))
    return next((label for label in labels if label.encode() in output), labels[0])


def _possible_labels(test: Invocation, line: int) -> list[str]:
    """The likeliest first. Passes turn a function into another kind of function, so only its name is looked for."""
    text = test.input.content.decode()
    function, outer = main_function(text, line), outer_symbol(text)
    prints_ir = test.tool == "iree-opt" or Flags(test.flags).value("compile-to") is not None
    if not prints_ir:
        return [function or outer or "module"]
    mode = Flags(test.flags).value("compile-mode") or ""
    is_serialized = test.tool == "iree-compile" and mode.endswith("executable")
    labels = []
    if function and not is_serialized:
        labels.append(f"@{function}(")
    if outer:
        labels.append(f"@{outer}")
    return [*labels, "module"]
