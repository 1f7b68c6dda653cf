"""A readable name for a failure that stays the same across files, shapes and releases."""

import re
from functools import lru_cache

from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.phrases import contains_any
from bot.resources import read_toml

# Raise this whenever a fingerprint or the terms of the history would change; stored ones are then made again.
VERSION = 2

_LEGALIZE = re.compile(r"""failed to legalize (?:operation )?['"`]?([a-z_]\w*\.[\w.]*\w)""", re.IGNORECASE)
_OPERATION = re.compile(r"(?<![\w.])[a-z_]+\.[a-z_][\w.]*")
ELEMENT_TYPE = re.compile(r"(?<![A-Za-wyz_%@])(?:complex<)?(?:bf16|f\d+(?:E\d+M\d+\w*)?|[su]?i\d+)\b")
_INCIDENTAL = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r":? (?:%\S+ = )?\"[\w.]+\"\(.*", ""),  # the whole operation, which newer releases append
        (r"<<[^>]{0,1000}+>>", ""),
        (r"(?<!\S)['\"]?(?:[A-Za-z]:)?[\w.~$-]*[/\\][^\s'\"]*\.\w+(?::\d+)*['\"]?", "PATH"),
        (r"(?<![\w$])[\w$]*dispatch_\d+[\w$]*", "DISPATCH"),
        (r"([%@^])[\w$.#-]+", r"\1"),
        (r"(?<![\w.])-?(?:0x[0-9a-fA-F]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?)(?!\w)", "N"),
        (r"\[[N?, ]*\]", "[N]"),
        (r"\bt\d+\b", "t"),  # LLVM's node numbers
        (r"\s+", " "),
    )
]
# Of a node that LLVM cannot handle, only its opcode and type last: its number, address and operands vary.
_SELECTION = re.compile(r"(LLVM ERROR: (?:[Cc]annot select|unable to (?:legalize|translate|select) instruction)): *")
_NODE = re.compile(r"intrinsic %?([\w.]+)|\S{1,40}?[:(] ?_?\(?([\w,<> ]{1,60}?)\)? = (?:n[a-z]{2,4} ){0,8}([\w:]+)")
_UNSTEADY = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=, but got) '.*", ""),  # earlier passes decide which type reaches a verifier
        (r" when targeting .*", ""),
        (r"Unknown neutral element.*", "failed to get neutral element"),
    )
]
CONTAINERS = ("builtin.module", "func.func", "hal.executable", "hal.executable.variant")


def fingerprint(failure: Failure, version: int = VERSION) -> str:
    if failure.kind is Kind.HANG and failure.passes:  # its other frames depend on when it was stopped
        return f"v{version} hang: in {failure.passes[0].name}"
    parts = [(complaint if version > 1 else _first_complaint)(failure.error) if failure.error else ""]
    operation = canonical_operation(failure.operation)
    # Releases that word one complaint differently also pin it on different operations.
    is_reworded = version > 1 and parts[0] in read_toml("errors.toml")["rewordings"] and failure.kind is Kind.ERROR
    if operation not in CONTAINERS and operation not in parts[0] and not is_reworded:
        parts.append(f"on '{operation}'")
    parts.append(failure.operator)
    # LLVM's message says where it gave up, while its frames depend on what was inlined.
    is_llvms = version > 1 and _SELECTION.match(failure.error) is not None
    if failure.kind is not Kind.ERROR and failure.frames and not failure.operation and not is_llvms:
        parts.append("in " + " < ".join(frame.short_name for frame in failure.frames[:2]))
    elif failure.assertion and failure.assertion.file:
        parts.append("in " + failure.assertion.file.rpartition("/")[2])
    if failure.is_vague:
        parts.append(f"in {failure.passes[0]}" if failure.passes else "with no root error")
    return f"v{version} {failure.kind}: " + " ".join(filter(None, parts))


def migrated(stored: str, log: str) -> str:
    """An older fingerprint in the current version, given the log that it was made from."""
    version, _, rest = stored.partition(" ")
    failure = read_failure(log, kind_in(stored))
    is_its_log = failure is not None and fingerprint(failure, int(version[1:])).startswith(stored)
    return fingerprint(failure) if failure and is_its_log else f"v{VERSION} {rest}"


def kind_in(stored: str) -> Kind:
    return Kind(stored.partition(":")[0].partition(" ")[2])


@lru_cache(maxsize=1024)
def complaint(message: str) -> str:
    """What a message complains of, without positions, names, sizes and the wording of one release."""
    message = message[:1000]
    if selection := _SELECTION.match(message):
        node = _NODE.match(message, selection.end())
        return f"{selection[1]}: {' '.join(filter(None, node.groups()))}" if node else selection[1]
    for pattern, replacement in _UNSTEADY:
        message = pattern.sub(replacement, message)
    return _first_complaint(message)


def _first_complaint(message: str) -> str:
    """As version 1 had it. Findings that were stored then are known by that fingerprint."""
    message = message[:1000]
    for name, wordings in read_toml("errors.toml")["rewordings"].items():
        if contains_any(message[:300], wordings):
            return str(name)
    if legalize := _LEGALIZE.match(message):
        return f"failed to legalize '{canonical_operation(legalize[1])}'"
    if message.startswith("Assertion `"):
        return " ".join(message.replace('" "', "").removesuffix("' failed.").split())[:200] + "'"
    message = _without_type_parameters(message)
    for pattern, replacement in _INCIDENTAL:
        message = pattern.sub(replacement, message)
    return _OPERATION.sub(lambda found: canonical_operation(found[0]), message).strip(" .:")[:200]


def canonical_operation(name: str) -> str:
    for old, new in read_toml("errors.toml")["renamed_operations"].items():
        if name.startswith(old):
            return str(new) + name.removeprefix(old)
    return name


def element_types(failure: Failure) -> frozenset[str]:
    """The element types of the failing operation's operands and results."""
    operation = failure.current_operation or failure.source_line
    signature = operation.rpartition("} :")[2] if "} :" in operation else operation.rpartition(" : ")[2]
    return frozenset(ELEMENT_TYPE.findall((signature or failure.error)[:2000]))


def _without_type_parameters(message: str) -> str:
    depth, kept = 0, []
    for part in re.split(r"(->|(?<=\w)<|(?<=[\[(,] )<|>)", message):
        if part == "<":
            depth += 1
        elif part == ">" and depth:
            depth -= 1
        elif not depth:
            kept.append(part)
    return "".join(kept)
