"""Edits for what code generation works on: executables, their exports, and the operations inside loops and bodies."""

from collections import ChainMap
from collections.abc import Iterator, Sequence

from .bindings import ir
from .functions import erase_unused, is_plain_function
from .interface import constant_for
from .program import Program
from .structure import (
    Operation,
    Value,
    attributes_of,
    blocks_of,
    body_of,
    contents,
    is_function,
    operations_in,
    replace_uses,
    symbol_of,
    users_of,
)

_TAKES_A_CONSTANT = ("index", "i", "f", "bf", "vector<")

Repeat = tuple[Operation, list[Value]]


def _exports(program: Program) -> list[Operation]:
    return [op for op in contents(program.root) if op.name.endswith("executable.export")]


def _named_by(export: Operation) -> list[Operation]:
    return [op for op in contents(export.parent) if symbol_of(op) == symbol_of(export)]


def entry_points(program: Program) -> list[Operation]:
    exports = _exports(program)
    return [op for op in exports if not program.spared.intersection(_named_by(op))] if len(exports) > 1 else []


def erase_entry_points(program: Program, chosen: Sequence[Operation]) -> None:
    for export in chosen:
        for operation in _named_by(export):
            operation.erase()


def workgroup_counts(program: Program) -> list[Operation]:
    counting = (op for op in contents(program.root) if op.name.endswith(("executable.export", ".dispatch_config")))
    return [op for op in counting if blocks_of(op) and op not in program.spared]


def drop_workgroup_counts(program: Program, chosen: Sequence[Operation]) -> None:
    for operation in chosen:
        if operation.name.endswith(".export"):
            attributes, regions = attributes_of(operation), len(operation.regions)
            ir.Operation.create(operation.name, attributes=attributes, regions=regions, ip=ir.InsertionPoint(operation))
        operation.erase()


def repeats(program: Program) -> list[Repeat]:
    """Operations whose users could take an earlier value: another binding, load or size, best of the same kind."""
    found = (repeat for function in program.functions for repeat in _repeats(function, ChainMap()))
    return [(op, values) for op, values in found if op not in program.spared and not is_plain_function(op.parent)]


def _repeats(outer: Operation, earlier: "ChainMap[tuple[str, str], Value]") -> Iterator[Repeat]:
    for block in blocks_of(outer):
        known = earlier.new_child()
        for argument in block.arguments:
            known.setdefault(("", str(argument.type)), argument)
        for operation in body_of(block):
            if contents(operation):
                yield from _repeats(operation, known)
            types = [str(result.type) for result in operation.results]
            values = [known.get((operation.name, type), known.get(("", type))) for type in types]
            if users_of(operation) and all(value is not None for value in values):
                yield operation, values
            for type, result in zip(types, operation.results, strict=True):
                known.setdefault((operation.name, type), result)
                if operation.name != "arith.constant":  # which would be folded into its new users
                    known.setdefault(("", type), result)


def use_earlier(program: Program, chosen: Sequence[Repeat]) -> None:
    for operation, values in reversed(chosen):
        for result, value in zip(operation.results, values, strict=True):
            replace_uses(result, value)
    erase_unused(operation for operation, _ in chosen)


def computed_in_regions(program: Program) -> list[Operation]:
    """Scalars and vectors inside loops and bodies, where they cannot become arguments."""
    inner = (op for op in contents(program.root) if not is_function(op.parent) and op not in program.spared)
    computed = (op for op in inner if len(op.operands) and users_of(op))
    return [op for op in computed if all(str(result.type).startswith(_TAKES_A_CONSTANT) for result in op.results)]


def use_constants(program: Program, chosen: Sequence[Operation]) -> None:
    for operation in chosen:
        for result in operation.results:
            replace_uses(result, constant_for(result, operation))
    erase_unused(chosen)


def generics(program: Program) -> list[Operation]:
    return [op for op in contents(program.root) if op.name == "linalg.generic" and _unread_inputs(op)]


def _unread_inputs(generic: Operation) -> set[int]:
    inputs = ir.DenseI32ArrayAttr(generic.attributes["operandSegmentSizes"])[0]
    arguments = list(blocks_of(generic)[0].arguments)
    return {index for index in range(inputs) if not list(arguments[index].uses)}


def drop_unread_inputs(program: Program, chosen: Sequence[Operation]) -> None:
    for old in chosen:
        unread, attributes, (body,) = _unread_inputs(old), attributes_of(old), blocks_of(old)
        kept = [index for index in range(len(old.operands)) if index not in unread]
        inputs, outputs = ir.DenseI32ArrayAttr(attributes["operandSegmentSizes"])
        attributes["operandSegmentSizes"] = ir.DenseI32ArrayAttr.get([inputs - len(unread), outputs])
        attributes["indexing_maps"] = ir.ArrayAttr.get([ir.ArrayAttr(attributes["indexing_maps"])[i] for i in kept])
        types, operands = [result.type for result in old.results], [old.operands[index] for index in kept]
        new = ir.Operation.create(old.name, types, operands, attributes, regions=1, ip=ir.InsertionPoint(old))
        block = ir.Block.create_at_start(new.regions[0], [body.arguments[index].type for index in kept])
        for operation in operations_in(body):
            block.append(operation)
        before, after = [*(body.arguments[index] for index in kept), *old.results], [*block.arguments, *new.results]
        for value, other in zip(before, after, strict=True):
            replace_uses(value, other)
        old.erase()
