"""Edits that take things out and leave the rest in place."""

from collections.abc import Sequence

from .bindings import ir
from .functions import (
    erase_unused,
    idle_arguments,
    is_plain_function,
    keep_only,
    rebuild,
    reshapable,
    returned_by,
)
from .program import Program
from .slicing import is_setting
from .structure import (
    Operation,
    Value,
    attributes_of,
    blocks_of,
    body_of,
    contents,
    operations_in,
    producer_of,
    replace_uses,
    symbol_of,
    symbols_used_by,
    users_of,
    walk,
)

# Without these the ONNX importer refuses every operation, in the words that it has for an unsupported one.
_NEEDED_ATTRIBUTES = ("torch.onnx_meta.opset_version", "torch.onnx_meta.ir_version")


def holders(program: Program) -> list[Operation]:
    """The symbol that holds the culprit: its function, or its executable."""
    return [op for op in operations_in(blocks_of(program.root)[0]) if op in program.spared]


def keep_holder(program: Program, chosen: Sequence[Operation]) -> None:
    keep_only(*chosen)


def callees(program: Program) -> list[Operation]:
    """The called functions, any of which may fail on its own."""
    used = symbols_used_by(contents(program.root))
    called = [op for op in program.functions if is_plain_function(op) and symbol_of(op) in used]
    return called if program.culprit is None else []


def unused_symbols(program: Program) -> list[Operation]:
    everything = contents(program.root)
    used = symbols_used_by([program.root, *everything])
    loose = (op for op in everything if symbol_of(op) not in used and op not in program.spared)
    return [op for op in loose if op.parent.name == "builtin.module" and not users_of(op) and not _is_exported(op)]


def _is_exported(operation: Operation) -> bool:
    """An executable's export names its function by having the same name."""
    outer = operation.parent.parent
    beside = [] if outer is None else operations_in(blocks_of(outer)[0])
    return any(op.name.endswith(".export") and symbol_of(op) == symbol_of(operation) for op in beside)


def dead_ends(program: Program) -> list[Operation]:
    """Stores, checks and dead code, at any depth."""
    inner = (op for op in contents(program.root) if op.parent.name != "builtin.module")
    return [op for op in inner if op not in program.spared and not users_of(op) and not op.name.endswith(".export")]


def erase(program: Program, chosen: Sequence[Operation]) -> None:
    erase_unused(chosen)


def bypassable(program: Program) -> list[Operation]:
    """The operations, at any depth, whose users could take one of its operands instead."""
    used = (op for op in contents(program.root) if users_of(op) and op not in program.spared)
    return [op for op in used if all(_stand_in(result) is not None for result in op.results) and not is_setting(op)]


def bypass(program: Program, chosen: Sequence[Operation]) -> None:
    for operation in chosen:
        for result in operation.results:
            replace_uses(result, _stand_in(result))
    erase_unused(chosen)


def _stand_in(result: Value) -> Value | None:
    alike = [operand for operand in result.owner.operands if operand.type == result.type]
    # A computed operand keeps the chain of operations whole, where a constant or an argument would end it.
    computed = (v for v in alike if (producer := producer_of(v)) is not None and len(producer.operands))
    return next(computed, alike[0] if alike else None)


def results(program: Program) -> list[tuple[Operation, Value]]:
    return [(function, value) for function in _straight(program) for value in dict.fromkeys(returned_by(function))]


def arguments(program: Program) -> list[tuple[Operation, Value]]:
    return [(function, value) for function in _straight(program) for value in idle_arguments(function)]


def drop_from_signature(program: Program, chosen: Sequence[tuple[Operation, Value]]) -> None:
    dropped = {value for _, value in chosen}
    producers = [producer for _, value in chosen if (producer := producer_of(value)) is not None]
    for function in dict.fromkeys(function for function, _ in chosen):
        returned = [value for value in returned_by(function) if value not in dropped]
        idle = [value for value in idle_arguments(function) if value not in dropped]
        rebuild(function, body_of(blocks_of(function)[0]), returned, idle)
    erase_unused(producers)


def _straight(program: Program) -> list[Operation]:
    return [function for function in reshapable(program.root) if len(blocks_of(function)) == 1]


def sole_calls(program: Program) -> list[tuple[Operation, Operation]]:
    """Each call that is the only one of a function without branches, with that function."""
    functions = {symbol_of(op): op for op in program.functions if len(blocks_of(op)) == 1}
    calls: dict[str, list[Operation]] = {}
    for operation in contents(program.root):
        if operation.name in ("func.call", "util.call"):
            calls.setdefault(ir.FlatSymbolRefAttr(operation.attributes["callee"]).value, []).append(operation)
    sole = [(found[0], functions[name]) for name, found in calls.items() if len(found) == 1 and name in functions]
    return [(call, function) for call, function in sole if call not in walk(function)]


def inline(program: Program, chosen: Sequence[tuple[Operation, Operation]]) -> None:
    for call, function in chosen:
        (block,) = blocks_of(function)
        for argument, operand in zip(block.arguments, call.operands, strict=True):
            replace_uses(argument, operand)
        for result, value in zip(call.results, returned_by(function), strict=True):
            replace_uses(result, value)
        for operation in operations_in(block)[:-1]:
            operation.move_before(call)
        call.erase()
        function.erase()


def annotations(program: Program) -> list[tuple[Operation, str]]:
    """What exporters leave on modules and functions."""
    owners = [program.root, *filter(is_plain_function, program.functions)]
    named = [(op, name) for op in owners for name in attributes_of(op) if name not in _NEEDED_ATTRIBUTES]
    found = [(op, name) for op, name in named if "." in name or name in ("arg_attrs", "res_attrs")]
    return found + [(program.root, "sym_name")] * bool(symbol_of(program.root))


def drop_annotations(program: Program, chosen: Sequence[tuple[Operation, str]]) -> None:
    for operation, name in chosen:
        del operation.attributes[name]
