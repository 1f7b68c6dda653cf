"""Names that a person would have chosen: for a test's file, its function and its values."""

import re
from collections import Counter
from dataclasses import dataclass, field

from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.fingerprint import CONTAINERS, complaint, element_types
from bot.followups.lit.ir_text import STRING

MAX_NAME = 60

_FUNCTION = re.compile(r"^ *+(?:\w+\.func|vm\.func)(?: \w+){0,3} @([\w$.-]+)\(", re.MULTILINE)
_EXECUTABLE = re.compile(r"^ *+hal\.executable (?:\w+ )?@([\w$.-]+)", re.MULTILINE)
_GENERIC_SYMBOL = re.compile(r'\bsym_name = "([\w$.-]+)"')
_VALUE = re.compile(rf"{STRING}|%([\w$.-]+)(?:: (!?[\w.]+))?")
_RESULTS = re.compile(r' *+((?:%[\w$.:-]++(?:, )?)++) = "?([\w.]+)(?: "([\w.]+)")?')
_UNNAMED = re.compile(r"(?:arg)?\d+")
_BY_TYPE = {"index": "index", "memref": "buffer", "!hal.device": "device", "i1": "condition"}
_FILLERS = {"a", "an", "be", "by", "failed", "for", "in", "is", "n", "of", "on", "op", "the", "to", "was", "with"}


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
