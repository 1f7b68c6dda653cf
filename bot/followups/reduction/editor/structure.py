"""Questions about IR, asked in ways that the bindings of old releases answer too."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from .bindings import ir

Operation: TypeAlias = Any
Block: TypeAlias = Any
Value: TypeAlias = Any

MAX_SMALL_ELEMENTS = 16

_WITH_WRITTEN_BODY = ("linalg.generic", "linalg.map", "linalg.reduce")
_TENSOR = re.compile(r"tensor<|!torch\.v?tensor")
_SHAPE = re.compile(r"tensor<((?:\d+x)*)(?![?*])|!torch\.v?tensor<\[([\d,]*)\]")
_SIZES = re.compile(r"(?:(?<=tensor<)|(?<=memref<)|(?<=vector<))(?:(?:\d{1,19}|\?)x)++")
_TORCH_SIZES = re.compile(r"(?<=tensor<\[)(?:(?:\d{1,19}|\?),?)++")
_SYMBOL = re.compile(r'@(?:"([^"]*)"|([\w$.-]+))')


def as_operation(view: Any) -> Operation:
    """The bindings hand out now an operation, now a view of it."""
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
    return operations if len(operations[-1].results) or symbol_of(operations[-1]) else operations[:-1]


def contents(root: Operation) -> list[Operation]:
    """All inside the root but terminators, in the order of the text."""
    found = []
    for block in () if _has_implied_body(root) else blocks_of(root):
        for operation in body_of(block):
            found += [operation, *contents(operation)]
    return found


def _has_implied_body(operation: Operation) -> bool:
    """A named operation such as linalg.matmul has a body that nobody writes or sees."""
    return operation.name.startswith("linalg.") and operation.name not in _WITH_WRITTEN_BODY


def count_operations(root: Operation) -> int:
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
    shape = _SHAPE.match(str(type))
    return (
        shape is not None and math.prod(map(int, re.findall(r"\d+", shape[1] or shape[2] or ""))) > MAX_SMALL_ELEMENTS
    )


def sizes_in(text: str) -> set[int]:
    shapes = {*_SIZES.findall(text), *_TORCH_SIZES.findall(text)}
    return {int(size) for shape in shapes for size in re.split("[x,?]", shape) if 0 < len(size) < 20}


def with_sizes(text: str, sizes: Mapping[int, int], also_torch: bool) -> str:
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
    attributes = (a for op in operations for a in attributes_of(op).values() if not is_data(a))
    return {quoted or bare for attribute in attributes for quoted, bare in _SYMBOL.findall(str(attribute))}
