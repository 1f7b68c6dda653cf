"""Names for a test, its function and its values, as a person would choose them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.fingerprint import CONTAINERS, complaint, element_types
from bot.mlir.lexer import NAME, STRING, FunctionHeader, function_headers

MAX_NAME = 60

_EXECUTABLE = re.compile(rf"^ *+(?:hal|flow|stream)\.executable (?:\w+ )?@({NAME})", re.MULTILINE)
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
_ENDINGS = {Kind.ERROR: "regression", Kind.CRASH: "no_crash", Kind.HANG: "no_hang"}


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
