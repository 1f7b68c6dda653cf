"""An input as text and as IR, and questions about IR, asked in ways that the bindings of old releases answer too."""

import importlib
import math
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from bot.mlir.lexer import NAME, REPRODUCER

Operation: TypeAlias = Any
Block: TypeAlias = Any
Value: TypeAlias = Any

MAX_SMALL_ELEMENTS = 16

_WITH_WRITTEN_BODY = ("linalg.generic", "linalg.map", "linalg.reduce")
_TENSOR = re.compile(r"tensor<|!torch\.v?tensor")
_STATIC_SHAPE = re.compile(r"tensor<((?:\d+x)*)(?![?*])|!torch\.v?tensor<\[([\d,]*)\]")
_SIZES = re.compile(r"(?:(?<=tensor<)|(?<=memref<)|(?<=vector<))(?:(?:\d{1,19}|\?)x)++")
_TORCH_SIZES = re.compile(r"(?<=tensor<\[)(?:(?:\d{1,19}|\?),?)++")
_SYMBOL = re.compile(rf'@(?:"([^"]*)"|({NAME}))')

CUSTOM, GENERIC, LOCATED = "custom", "generic", "located"

_SPLIT = re.compile(rb"^// -----[ \t\r]*$", re.MULTILINE)
_REPRODUCER = re.compile(REPRODUCER.encode())
_BARE_MODULE = re.compile(
    r"""
    ^module[ ]\{\n
    (?P<body> (?: (?! \}\n | module[ ]\{\n ) .*\n )*+ )
    \}\n
    """,
    re.MULTILINE | re.VERBOSE,
)
_LINE = re.compile(r'loc\("-":(\d+):')


def _import_bindings() -> Any:
    """MLIR's bindings, without numpy where they allow it, as that would triple the editor's start-up."""
    sys.modules["numpy"] = None  # type: ignore[assignment]
    try:
        return importlib.import_module("iree.compiler.ir")
    except ImportError:
        del sys.modules["numpy"]
        return importlib.import_module("iree.compiler.ir")


ir = _import_bindings()


def new_context() -> Any:
    """An MLIR context that is quick to make and safe to fork."""
    context = ir.Context()
    context.allow_unregistered_dialects = True
    context.enable_multithreading(False)  # threads would not survive a fork
    # Each dialect's Python classes would be imported on meeting one of its operations.
    importlib.import_module("iree.compiler._mlir_libs._mlir").globals.dialect_search_modules = []
    return context


@dataclass
class Program:
    """One input, parsed. An edit changes `root` in place, or gives new text to `rewrite`."""

    source: bytes
    line: int = 0  # that the error points at

    def __post_init__(self) -> None:
        self._parse()

    def _parse(self) -> None:
        self._module = ir.Module.parse(self.source)
        self.root: Operation = self._module.operation
        # The parser passes over a crash reproducer's pipeline, so that is carried along as text.
        found = _REPRODUCER.search(self.source, max(0, self.source.rfind(b"external_resources")))
        self.reproducer = found[0].decode() if found else ""

    def rewrite(self, text: str) -> None:
        """Replace the IR by this text. Raises if it does not parse."""
        self.source = text.encode()
        self._parse()

    @cached_property
    def written(self) -> str:
        """The text that was parsed, for the edits that the bindings cannot make."""
        return self.source.decode()

    @cached_property
    def culprit(self) -> Operation | None:
        """The operation that the error points at."""
        if not self.line:
            return None
        for operation in contents(self.root):
            found = _LINE.match(str(operation.location))
            if found and int(found[1]) == self.line and operation.name != "builtin.module":
                return operation
        return None

    @cached_property
    def spared(self) -> set[Operation]:
        """The culprit and what holds it. Without it, a like error would be some other operation's."""
        return set() if self.culprit is None else set(ancestors(self.culprit))

    @property
    def functions(self) -> list[Operation]:
        return [operation for operation in contents(self.root) if is_function(operation)]

    @property
    def size(self) -> tuple[int, int]:
        """The number of operations that a user is told, and then the number with functions and modules."""
        return count_operations(self.root), len(contents(self.root))

    def text(self, form: str) -> bytes:
        """The IR printed in one of the three forms. Raises if it does not verify, or would not parse again."""
        if self.root.verify() is False:
            raise ValueError("the IR does not verify")
        text: str = self.root.get_asm(print_generic_op_form=form != CUSTOM, enable_debug_info=form == LOCATED)
        text = self._without_bare_module(text.rstrip() + "\n")
        try:
            ir.Module.parse(text)
        except Exception:
            if form != CUSTOM:
                raise
            return self.text(GENERIC)  # some operations print what they cannot parse
        return (text + self._trailer()).encode()

    def _without_bare_module(self, text: str) -> str:
        inside = operations_in(self._module.body)
        if not inside or inside[0].name == "builtin.module":
            return text
        return _BARE_MODULE.sub(lambda found: textwrap.dedent(found["body"]), text, count=1)

    def _trailer(self) -> str:
        return f"\n{{-#\n  external_resources: {{\n    {self.reproducer}\n  }}\n#-}}\n" if self.reproducer else ""


def chunks_of(source: bytes) -> list[tuple[range, bytes]]:
    """The parts that --split-input-file compiles one by one, each with the numbers of its lines."""
    chunks, first = [], 1
    for chunk in _SPLIT.split(source):
        last = first + chunk.count(b"\n")
        chunks.append((range(first, last + 1), chunk))
        first = last
    return chunks


def as_operation(view: Any) -> Operation:
    """The operation itself, where the bindings hand out a view of it."""
    return getattr(view, "operation", view)


def operations_in(block: Block) -> list[Operation]:
    return [as_operation(view) for view in block.operations]


def blocks_of(operation: Operation) -> list[Block]:
    return [block for region in operation.regions for block in region.blocks]


def walk(operation: Operation) -> Iterator[Operation]:
    """The operation and all inside it, in the order of the text."""
    yield operation
    for block in blocks_of(operation):
        for inner in operations_in(block):
            yield from walk(inner)


def ancestors(operation: Operation) -> list[Operation]:
    """The operation and those around it, innermost first."""
    chain = [operation]
    while (parent := chain[-1].parent) is not None:
        chain.append(as_operation(parent))
    return chain


def attributes_of(operation: Operation) -> dict[str, Any]:
    named = (operation.attributes[index] for index in range(len(operation.attributes)))
    return {attribute.name: attribute.attr for attribute in named}


def is_function(operation: Operation) -> bool:
    return "function_type" in operation.attributes and len(operation.regions) == 1


def symbol_of(operation: Operation) -> str:
    return str(ir.StringAttr(operation.attributes["sym_name"]).value) if "sym_name" in operation.attributes else ""


def body_of(block: Block) -> list[Operation]:
    """The block's operations without its terminator."""
    operations = operations_in(block)
    if not operations or as_operation(block.owner).name == "builtin.module":
        return operations
    has_terminator = not len(operations[-1].results) and not symbol_of(operations[-1])
    return operations[:-1] if has_terminator else operations


def contents(root: Operation) -> list[Operation]:
    """All operations inside the root but terminators, in the order of the text."""
    if _has_implied_body(root):
        return []
    found = []
    for block in blocks_of(root):
        for operation in body_of(block):
            found += [operation, *contents(operation)]
    return found


def _has_implied_body(operation: Operation) -> bool:
    """A named operation such as linalg.matmul has a body that nobody writes or sees."""
    return operation.name.startswith("linalg.") and operation.name not in _WITH_WRITTEN_BODY


def count_operations(root: Operation) -> int:
    """How many operations are inside the root, other than functions, modules and terminators."""
    return sum(not is_function(op) and op.name != "builtin.module" for op in contents(root))


def producer_of(value: Value) -> Operation | None:
    return None if isinstance(value.owner, ir.Block) else as_operation(value.owner)


def users_of(operation: Operation) -> list[Operation]:
    return [as_operation(use.owner) for result in operation.results for use in result.uses]


def inputs_of(operation: Operation) -> list[Value]:
    """The values that it, or anything in its regions, takes from outside."""
    if not len(operation.regions):
        return list(dict.fromkeys(operation.operands))
    nested = list(walk(operation))
    own = {result for op in nested for result in op.results}
    own |= {argument for op in nested for block in blocks_of(op) for argument in block.arguments}
    return list(dict.fromkeys(value for op in nested for value in op.operands if value not in own))


def producers_of(operation: Operation) -> list[Operation]:
    return [producer for value in inputs_of(operation) if (producer := producer_of(value)) is not None]


def replace_uses(value: Value, other: Value) -> None:
    for user, position in [(use.owner, use.operand_number) for use in value.uses]:
        user.operands[position] = other


def is_tensor(value: Value) -> bool:
    return _TENSOR.match(str(value.type)) is not None


def is_large(type: object) -> bool:
    """Whether it is a tensor type with a static shape of more than MAX_SMALL_ELEMENTS."""
    shape = _STATIC_SHAPE.match(str(type))
    if shape is None:
        return False
    extents = re.findall(r"\d+", shape[1] or shape[2] or "")
    return math.prod(map(int, extents)) > MAX_SMALL_ELEMENTS


def sizes_in(text: str) -> set[int]:
    """The static extents of all shaped types in the text."""
    shapes = {*_SIZES.findall(text), *_TORCH_SIZES.findall(text)}
    return {int(size) for shape in shapes for size in re.split("[x,?]", shape) if 0 < len(size) < 20}


def with_sizes(text: str, sizes: Mapping[int, int], also_torch: bool) -> str:
    """The text with the extents of its shaped types replaced as `sizes` maps them."""

    def changed(shape: re.Match[str]) -> str:
        return re.sub(r"\d{1,19}", lambda size: str(sizes.get(int(size[0]), size[0])), shape[0])

    return _SIZES.sub(changed, _TORCH_SIZES.sub(changed, text) if also_torch else text)


def is_data(attribute: Any) -> bool:
    """Whether it holds a tensor's elements. Those are never printed to find out, as they may be gigabytes."""
    try:
        return str(attribute.type).startswith(("tensor<", "vector<"))
    except (AttributeError, ValueError, RuntimeError):
        return False


def symbols_used_by(operations: Iterable[Operation]) -> set[str]:
    """The names of the symbols that the operations' own attributes refer to."""
    attributes = (attribute for op in operations for attribute in attributes_of(op).values() if not is_data(attribute))
    return {quoted or bare for attribute in attributes for quoted, bare in _SYMBOL.findall(str(attribute))}
