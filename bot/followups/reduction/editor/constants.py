"""Replaces the data of large constants by one repeated value."""

from collections.abc import Sequence
from typing import Any

from .bindings import ir
from .program import Program
from .structure import Operation, attributes_of, contents, is_data, is_large


def large_constants(program: Program) -> list[tuple[Operation, str]]:
    named = ((op, name, value) for op in contents(program.root) for name, value in attributes_of(op).items())
    return [(op, name) for op, name, value in named if is_data(value) and is_large(value.type) and not _is_splat(value)]


def make_splats(program: Program, chosen: Sequence[tuple[Operation, str]]) -> None:
    for operation, name in chosen:
        type = operation.attributes[name].type
        operation.attributes[name] = ir.Attribute.parse(f"dense<{_filler(type)}> : {type}")


def _is_splat(attribute: Any) -> bool:
    try:
        return bool(ir.DenseElementsAttr(attribute).is_splat)
    except ValueError:
        return False


def _filler(type: Any) -> str:
    """Two, since arithmetic with zero or one is folded away."""
    element = str(ir.ShapedType(type).element_type)
    if element.startswith("complex"):
        return "(2.0, 2.0)"
    if element in ("i1", "ui1", "si1", "i2", "si2"):
        return "1"
    return "2.0" if element.startswith(("f", "bf", "tf")) else "2"
