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
ELEMENT_TYPE = re.compile(
    r"""
    (?<![A-Za-wyz_%@0-9])  # the x of a shape may stand before it, and the digits of an address may not
    (?:complex<)?
    (?: bf16 | f\d{1,3}(?:E\d+M\d+\w*)? | [su]?i\d+ ) \b
    """,
    re.VERBOSE,
)
# What differs between two inputs that meet one bug, and what takes its place.
_INCIDENTAL = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r":? (?:%\S+ = )?\"[\w.]+\"\(.*", ""),  # the whole operation, which newer releases append
        (r"<<[^>]{0,1000}+>>", ""),  # as in <<UNKNOWN SSA VALUE>>
        (r"(?<!\S)['\"]?(?:[A-Za-z]:)?[\w.~$-]*[/\\][^\s'\"]*\.\w+(?::\d+)*['\"]?", "PATH"),
        (r"(?<![\w$])[\w$]*dispatch_\d+[\w$]*", "DISPATCH"),
        (r"([%@^])[\w$.#-]+", r"\1"),  # the names of values, symbols and blocks
        (r"(?<![\w.])-?(?:0x[0-9a-fA-F]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?)(?!\w)", "N"),
        (r"\[[N?, ]*\]", "[N]"),
        (r"\bt\d+\b", "t"),  # LLVM's node numbers
        (r"\s+", " "),
    )
]
# Of a node that LLVM cannot handle, only its opcode and type last: its number, address and operands vary.
_SELECTION = re.compile(
    r"""
    ( LLVM[ ]ERROR:[ ] (?: [Cc]annot[ ]select | unable[ ]to[ ](?:legalize|translate|select)[ ]instruction ) )
    :[ ]*
    """,
    re.VERBOSE,
)
_NODE = re.compile(
    r"""
      intrinsic[ ]%? ([\w.]+)
    | \S{1,40}? [:(] [ ]?                    # the node's number or address
      _? \(? ([\w,<> ]{1,60}?) \)? [ ]=[ ]   # its type
      (?: n[a-z]{2,4}[ ] ){0,8}              # flags such as nsw
      ([\w:]+)                               # its opcode
    """,
    re.VERBOSE,
)
# What differs between releases in one complaint. Version 1 kept it.
_UNSTEADY = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=, but got) '.*", ""),  # earlier passes decide which type reaches a verifier
        (r" when targeting .*", ""),
        (r"Unknown neutral element.*", "failed to get neutral element"),
    )
]
CONTAINERS = ("builtin.module", "func.func", "hal.executable", "hal.executable.variant")  # naming one says nothing


def fingerprint(failure: Failure, version: int = VERSION) -> str:
    """The failure's name: its kind, its complaint, and the operation or the place.

    An older `version` is for migrating what was stored.
    """
    if failure.kind is Kind.HANG and failure.passes:  # its other frames depend on when it was stopped
        return f"v{version} hang: in {failure.passes[0].name}"
    if version > 1:
        words = complaint(failure.error)
        # Releases that word one complaint differently also pin it on different operations.
        is_reworded = failure.kind is Kind.ERROR and words in read_toml("errors.toml")["rewordings"]
        # LLVM's message says where it gave up, while its frames depend on what was inlined.
        is_llvms = is_of_a_node(failure.error)
    else:
        words = _complaint_of_version_1(failure.error)
        is_reworded = is_llvms = False
    parts = [words]
    operation = canonical_operation(failure.operation)
    if operation not in CONTAINERS and operation not in words and not is_reworded:
        parts.append(f"on '{operation}'")
    parts.append(failure.operator)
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
    """The kind of failure that a stored fingerprint names."""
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
    return _complaint_of_version_1(message)


def is_of_a_node(message: str) -> bool:
    """Whether it is LLVM's message about a node that it cannot handle. Its complaint has the one type that counts."""
    return _SELECTION.match(message) is not None


def _complaint_of_version_1(message: str) -> str:
    """The complaint as version 1 had it. Findings that were stored then are known by that fingerprint."""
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
    """Today's name of an operation that was renamed."""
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
    """The message with `tensor` for `tensor<4xf32>`.

    It is prose with types in it, where a `<` may also be a comparison, so the lexer of IR does not serve.
    """
    depth, kept = 0, []
    for part in re.split(r"(->|(?<=\w)<|(?<=[\[(,] )<|>)", message):
        if part == "<":
            depth += 1
        elif part == ">" and depth:
            depth -= 1
        elif not depth:
            kept.append(part)
    return "".join(kept)
