"""Makes a draft read as a person's lit test would, in the style of IREE's own."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from bot.builds.flags import split_flag, value_of
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.fingerprint import CONTAINERS, complaint, element_types
from bot.errors import TriageError
from bot.followups.lit.drafts import Boundary
from bot.followups.lit.ir_text import STRING, without_comments, without_directives, without_locations
from bot.followups.reduction import editing
from bot.model.attempt import Outcome
from bot.model.files import File
from bot.model.run import Invocation

MAX_NAME = 60

_FUNCTION = re.compile(r"^ *+(?:\w+\.func|vm\.func)(?: \w+){0,3} @([\w$.-]+)\(", re.MULTILINE)
_EXECUTABLE = re.compile(r"^ *+hal\.executable (?:\w+ )?@([\w$.-]+)", re.MULTILINE)
_GENERIC_SYMBOL = re.compile(r'\bsym_name = "([\w$.-]+)"')
_VALUE = re.compile(rf"{STRING}|%([\w$.-]+)(?:: (!?[\w.]+))?")
_RESULTS = re.compile(r' *+((?:%[\w$.:-]++(?:, )?)++) = "?([\w.]+)(?: "([\w.]+)")?')
_UNNAMED = re.compile(r"(?:arg)?\d+")
_BY_TYPE = {"index": "index", "memref": "buffer", "!hal.device": "device", "i1": "condition"}
_FILLERS = {"a", "an", "be", "by", "failed", "for", "in", "is", "n", "of", "on", "op", "the", "to", "was", "with"}

WIDTH = 120

_SAFE_IN_DOUBLE_QUOTES = re.compile(r"[\w .,:=(){}\[\]+@%/-]*")
_FIRST_CASE_LINE = re.compile(r"^(?=[^#!\s])", re.MULTILINE)

_SPLIT = "--split-input-file"
_AS_IR = "--compile-to=vm"
_AS_TEXT = "--iree-vm-bytecode-module-output-format=flatbuffer-text"


def case_name(failure: Failure) -> str:
    """What fails, as the name of a function."""
    operation = failure.operator or failure.operation
    if operation and operation not in CONTAINERS:
        words = [operation.partition(".")[2], *sorted(element_types(failure))[:2]]
    elif failure.error:
        said = re.findall(r"[a-z][a-z0-9]*", re.sub(r"^'[\w.]+'", "", complaint(failure.error)).lower())
        words = [word for word in said if word not in _FILLERS][:4]
    else:
        words = [frame.function.rpartition("::")[2] for frame in failure.frames[:1]]
    ending = {Kind.ERROR: "regression", Kind.CRASH: "no_crash", Kind.HANG: "no_hang"}[failure.kind]
    return f"{_identifier('_'.join(words))}_{ending}".lstrip("_")


def file_name(failing_pass: str, failure: Failure) -> str:
    """IREE's test files have no hyphen and no issue number in their names."""
    stem = _identifier(re.sub(r"^iree-(?:codegen-)?", "", failing_pass))
    return f"{stem}_{case_name(failure).removesuffix('_regression')}".lstrip("_") + ".mlir"


def main_function(text: str, line: int = 0) -> str:
    """The one that holds this line, else the first that is public."""
    found = list(_FUNCTION.finditer(text))
    before = len("\n".join(text.split("\n", line)[:line]))
    holding = [function for function in found if function.start() < before][-1:]
    return next((function[1] for function in (*holding, *found) if " private " not in function[0]), "")


def outer_symbol(text: str) -> str:
    """What to look for where no function is left in the output, or none was in the input."""
    found = _EXECUTABLE.search(text) or _FUNCTION.search(text) or _GENERIC_SYMBOL.search(text)
    return found[1] if found else ""


def with_symbol_renamed(text: str, old: str, new: str) -> str:
    if not old or f"@{new}" in text:
        return text
    return re.sub(rf"({STRING})|@{re.escape(old)}(?![\w$.-])", lambda found: found[1] or f"@{new}", text)


def with_named_values(text: str) -> str:
    """For text as MLIR prints it: %0 is named after its operation, and %arg0 after its part."""
    scope, lines = _Scope(set(re.findall(r"%([\w$.-]+)", text))), []
    for line in text.split("\n"):
        if _FUNCTION.match(line):
            scope = _Scope(scope.kept)
        lines.append(scope.renamed(line))
    return "\n".join(lines)


@dataclass
class _Scope:
    kept: set[str]  # the names that the text has
    names: dict[str, str] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)

    def renamed(self, line: str) -> str:
        results = _RESULTS.match(line)
        operation = (results[3] or results[2]) if results else line.strip().partition(" ")[0]
        is_signature = _FUNCTION.match(line) is not None

        def named(found: re.Match[str]) -> str:
            old = found[1]
            if not old or not _UNNAMED.fullmatch(old):
                return found[0]
            # Regions side by side use the same numbers, so a definition always gets a name of its own.
            if results and found.start() < results.end(1):
                self.names[old] = self._fresh(_after(operation))
            elif old not in self.names or (found[2] and operation.startswith("^")):
                self.names[old] = self._fresh(_part(found[2] or "", operation, is_signature))
            return f"%{self.names[old]}{found[0][1 + len(old) :]}"

        return _VALUE.sub(named, line)

    def _fresh(self, stem: str) -> str:
        name = stem
        while name in self.taken or name in self.kept:
            self.counts[stem] += 1
            name = f"{stem}_{self.counts[stem]}"
        self.taken.add(name)
        return name


def _after(operation: str) -> str:
    """Of torch.aten.add.Tensor, "add"; of hal.interface.binding.subspan, "subspan"."""
    parts = operation.split(".")
    return _identifier(parts[2] if parts[:2] == ["torch", "aten"] and parts[2:] else parts[-1]) or "value"


def _part(type: str, operation: str, is_signature: bool) -> str:
    if operation.startswith(("scf.", "affine.")) and not type:
        return "iv"
    return _BY_TYPE.get(type, "input" if is_signature else "element" if type else "value")


def _identifier(text: str) -> str:
    snake = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text[: 4 * MAX_NAME]).lower()
    return re.sub(r"[^a-z0-9]+", "_", snake).lstrip("_0123456789")[:MAX_NAME].rstrip("_")


def lit_file(invocation: Invocation, label: str, exits_with_success: bool = False) -> str:
    """`exits_with_success` is for an error after which the compiler goes on, so that only its words tell of it."""
    text = invocation.input.content.decode()
    # Above the function and below its aliases, so that the two are copied together.
    case = _FIRST_CASE_LINE.search(text)
    place = case.start() if case else 0
    aliases = text[:place].rstrip("\n") + "\n\n" if place else ""
    return f"{_run_line(invocation, exits_with_success)}\n\n{aliases}// CHECK-LABEL: {label}\n{text[place:]}"


def _run_line(invocation: Invocation, exits_with_success: bool) -> str:
    beside = [file.safe_name for file in invocation.extras]
    words = [invocation.tool, *(_written(flag, beside) for flag in invocation.flags)]
    end = "%s 2>&1 | FileCheck %s --implicit-check-not=error:" if exits_with_success else "%s | FileCheck %s"
    lines = ["// RUN:"]
    for word in (*words, end):
        if len(lines[-1]) + len(word) + len("  \\") > WIDTH and not (word == end and len(lines) == 1):
            lines.append("// RUN:  ")
        lines[-1] += f" {word}"
    return " \\\n".join(lines)


def _written(flag: str, beside: list[str]) -> str:
    """So that neither lit, which replaces what starts with %, nor its shell changes the flag."""
    name, value = split_flag(flag)
    if value is None:
        return flag
    value = value.replace("%", "%%")
    for file in beside:
        value = re.sub(rf"(?<![^=,]){re.escape(file)}(?![^@,])", f"%S/{file}", value)
    is_plain = shlex.quote(value) == value
    quoted = f'"{value}"' if _SAFE_IN_DOUBLE_QUOTES.fullmatch(value) else shlex.quote(value)
    return f"--{name}={value if is_plain else quoted}"


def finished(draft: Invocation, name: str, boundary: Boundary) -> tuple[Invocation, str]:
    """The test's command with its input, and what FileCheck is to look for."""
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
    readable = _with_named_values(text, boundary)
    renamed = with_symbol_renamed(readable, main_function(text, line), case_name(run.failure))
    test = first_that_holds(with_text(plain, renamed), with_text(plain, readable)) or plain
    return test, _label(test, line, boundary)


def _commands(invocation: Invocation) -> Iterator[tuple[str, ...]]:
    """FileCheck needs text, and cases can be appended only to input that is split."""
    flags = tuple(flag for flag in invocation.flags if split_flag(flag)[0] != split_flag(_SPLIT)[0])
    is_text = invocation.tool == "iree-opt" or value_of(flags, "compile-to") not in (None, "end")
    if not is_text:
        flags = tuple(flag for flag in flags if flag != "--compile-to=end")
    # The last phase that gives IR comes before the bytecode is written, which may be what fails.
    for output in [()] if is_text else [(_AS_IR,), (_AS_TEXT,), ()]:
        yield (_SPLIT, *flags, *output)
        yield (*flags, *output)


def _with_named_values(text: str, boundary: Boundary) -> str:
    """Names are changed in the text, so the IR is printed before and after to see that it is the same."""
    bindings, named = boundary.bench.compilers.with_bindings(boundary.original.build), with_named_values(text)
    both = File(editing.NAME, f"{text}// -----\n{named}".encode())
    printed = [chunk.input for chunk in editing.reprint(bindings, both, editing.CUSTOM, is_split=True).candidates]
    return named if len(printed) == 2 and printed[0] == printed[1] else text


def _label(test: Invocation, line: int, boundary: Boundary) -> str:
    """Passes turn a function into another kind of function, so only its name is looked for."""
    text = test.input.content.decode()
    function, outer = main_function(text, line), outer_symbol(text)
    is_ir = test.tool == "iree-opt" or value_of(test.flags, "compile-to") is not None
    is_serialized = test.tool == "iree-compile" and (value_of(test.flags, "compile-mode") or "").endswith("executable")
    if is_ir:
        labels = [f"@{function}("] * bool(function and not is_serialized) + [f"@{outer}"] * bool(outer) + ["module"]
    else:
        labels = [function or outer or "module"]
    if boundary.good not in boundary.agreeing(test) or boundary.good is None:
        return labels[0]
    with boundary.bench.compilers.get(boundary.good).execute(
        test.tool, test.argv[1:], [*test.extras, test.input]
    ) as done:
        output = b"".join(file.content for file in done.written(test.argv[-1]))
    return next((label for label in labels if label.encode() in output), labels[0])
