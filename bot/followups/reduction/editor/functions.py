"""Rebuilds a function around some of its operations, and drops what nothing needs any more.

A dispatch's function takes and returns nothing. When it is rebuilt, its values come from bindings and go to them.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from .program import (
    Operation,
    Value,
    ancestors,
    attributes_of,
    blocks_of,
    body_of,
    contents,
    inputs_of,
    ir,
    is_function,
    operations_in,
    producers_of,
    replace_uses,
    symbol_of,
    symbols_used_by,
    users_of,
    walk,
)

RETURNS = {"func.func": "func.return", "util.func": "util.return"}
_OF_THE_SIGNATURE = ("arg_attrs", "res_attrs", "tied_operands")

SOME_SIZE = 4

_DIALECTS = ("iree_tensor_ext", "flow")  # the second had these operations until 3.3
_SHAPE = re.compile(r"(?:tensor|memref)<((?:[\d?]+x)*)")


def reshapable(root: Operation) -> list[Operation]:
    """The functions that can be rebuilt: those that nothing calls, and dispatches."""
    everything = contents(root)
    used = symbols_used_by(everything)
    return [op for op in everything if (is_plain_function(op) and symbol_of(op) not in used) or is_dispatch(op)]


def is_plain_function(operation: Operation) -> bool:
    """Whether it is a function with a body outside any executable, so that its signature may change."""
    has_body = operation.name in RETURNS and bool(blocks_of(operation))
    return has_body and all(outer.name == "builtin.module" for outer in ancestors(operation)[1:])


def arguments_of(function: Operation) -> list[Value]:
    return list(blocks_of(function)[0].arguments)


def returned_by(function: Operation) -> list[Value]:
    return list(operations_in(blocks_of(function)[-1])[-1].operands)


def idle_arguments(function: Operation) -> list[Value]:
    """The arguments that nothing uses."""
    return [argument for argument in arguments_of(function) if not list(argument.uses)]


def rebuild(
    function: Operation, body: Sequence[Operation], results: Sequence[Value], idle: Sequence[Value]
) -> Operation:
    """Replace the function by one with this body, and return the new one.

    What the body takes from elsewhere becomes an argument. `idle` are arguments to keep though nothing uses them.
    A dispatch keeps its empty signature, and gets bindings in place of arguments and results.
    """
    made = {result for operation in body for result in operation.results}
    taken = [value for operation in body for value in inputs_of(operation)]
    needed = dict.fromkeys(value for value in (*taken, *results, *idle) if value not in made)
    old = arguments_of(function)
    arguments = list(dict.fromkeys([*(value for value in old if value in needed), *needed]))
    to_load: Sequence[Value] = []
    to_store: Sequence[Value] = []
    if is_dispatch(function):
        to_load, to_store = arguments, results
        arguments, results = [], []
    attributes = _attributes(function, arguments, results)
    new = ir.Operation.create(function.name, attributes=attributes, regions=1, ip=ir.InsertionPoint(function))
    block = ir.Block.create_at_start(new.regions[0], [value.type for value in arguments])
    end = ir.Operation.create(RETURNS[function.name], operands=list(results), ip=ir.InsertionPoint(block))
    for operation in body:
        operation.move_before(end)
    for value, argument in zip(arguments, block.arguments, strict=True):
        replace_uses(value, argument)
    if to_load or to_store:
        bind(new, to_load, to_store)
    function.erase()
    return new


def _attributes(function: Operation, arguments: Sequence[Value], results: Sequence[Value]) -> dict[str, Any]:
    """The function's attributes for a new signature. An argument or result that stays keeps its own."""
    old = attributes_of(function)
    new = {name: attribute for name, attribute in old.items() if name not in _OF_THE_SIGNATURE}
    signature = ir.FunctionType.get([value.type for value in arguments], [value.type for value in results])
    new["function_type"] = ir.TypeAttr.get(signature)
    lists = (("arg_attrs", arguments_of(function), arguments), ("res_attrs", returned_by(function), results))
    for name, before, after in lists:
        known = dict(zip(before, ir.ArrayAttr(old[name]), strict=False)) if name in old else {}
        if any(value in known for value in after):
            new[name] = ir.ArrayAttr.get([known.get(value, ir.DictAttr.get({})) for value in after])
    return new


def erase_unused(operations: Iterable[Operation]) -> None:
    """Erase those whose results have no use, and then the producers that only they used."""
    waiting = dict.fromkeys(operations)
    while waiting:
        operation, _ = waiting.popitem()
        if not users_of(operation):
            waiting.update(dict.fromkeys(producers_of(operation)))
            for inner in contents(operation):
                waiting.pop(inner, None)
            operation.erase()


def keep_only(symbol: Operation) -> None:
    """Erase the symbols beside this one that it does not lead to, and make it an entry point."""
    siblings = operations_in(blocks_of(symbol.parent)[0])
    named = {symbol_of(op): op for op in siblings if symbol_of(op)}
    unnamed = {op: symbols_used_by(walk(op)) for op in siblings if not symbol_of(op)}  # such as initializers
    kept, wanted = set[Operation](), symbols_used_by([symbol.parent])
    reached = {symbol}
    while reached:
        kept |= reached
        wanted |= symbols_used_by(inner for operation in reached for inner in walk(operation))
        reached = {named[name] for name in wanted & named.keys()} | {op for op in unnamed if unnamed[op] & wanted}
        reached -= kept
    for operation in reversed(siblings):
        if operation not in kept and not users_of(operation):
            operation.erase()
    if is_function(symbol) and "sym_visibility" in symbol.attributes:
        del symbol.attributes["sym_visibility"]


def is_dispatch(function: Operation) -> bool:
    """Whether it is the function that an executable exports."""
    if function.name != "func.func" or not blocks_of(function):
        return False
    return str(function.attributes["function_type"]) == "() -> ()" and export_of(function) is not None


def export_of(function: Operation) -> Operation | None:
    outer = ancestors(function)[2:3]
    beside = operations_in(blocks_of(outer[0])[0]) if outer else []
    exports = (op for op in beside if op.name == "hal.executable.export")
    return next((export for export in exports if symbol_of(export) == symbol_of(function)), None)


def bind(function: Operation, arguments: Sequence[Value], results: Sequence[Value]) -> None:
    """Make the values that the function's body takes from elsewhere, and store those that it would return."""
    export, (block,) = export_of(function), blocks_of(function)
    assert export is not None
    layout, end = str(export.attributes["layout"]), operations_in(block)[-1]
    for value in arguments:
        user = next((operation for operation in body_of(block) if value in inputs_of(operation)), end)
        replace_uses(value, _insert(_reading(str(value.type), layout), user).results[0])
    for value in results:
        if str(value.type).startswith("tensor<"):
            _insert(_writing(str(value.type), layout), end, value)


def constant_for(value: Value, before: Operation) -> Value:
    """Insert a constant of the value's type before an operation, and return it."""
    return _insert(_constant(str(value.type)), before).results[0]


def _constant(type: str) -> str:
    """The text of a constant. It is neither zero nor one, since arithmetic with those is folded away."""
    is_vector = type.startswith("vector<")
    element = type.removesuffix(">").rpartition("x")[2] if is_vector and "index" not in type else type
    if element == "i1":
        number = "1"
    elif re.search(r"f\d", element):
        number = "2.0"
    else:
        number = str(SOME_SIZE)
    value = f"dense<{number}>" if is_vector else number
    return f"%0 = arith.constant {value} : {type}"


def _reading(type: str, layout: str) -> str:
    """The text of operations that give a dispatch a value of this type."""
    if type.startswith("tensor<"):
        binding = f"!DIALECT.dispatch.tensor<readonly:{type}>{_dynamic_sizes(type)}"
        load = f"%1 = DIALECT.dispatch.tensor.load %0, {_whole(type)} : {binding} -> {type}"
        return f"{_subspan(binding, layout, 0)}\n{load}"
    if type.startswith("memref<") or ".dispatch.tensor<" in type:
        return _subspan(type + _dynamic_sizes(type), layout, 0 if "<readonly:" in type else _last_binding(layout))
    return _constant(type)


def _writing(type: str, layout: str) -> str:
    """The text of operations with which a dispatch stores %value."""
    binding = f"!DIALECT.dispatch.tensor<writeonly:{type}>{_dynamic_sizes(type)}"
    store = f"DIALECT.dispatch.tensor.store %value, %0, {_whole(type)} : {type} -> {binding}"
    return f"{_subspan(binding, layout, _last_binding(layout))}\n{store}"


def _subspan(type: str, layout: str, binding: int) -> str:
    return f"%0 = hal.interface.binding.subspan layout({layout}) binding({binding}) : {type}"


def _last_binding(layout: str) -> int:
    return layout.count("#hal.pipeline.binding") - 1


def _size_operands(type: str) -> list[str]:
    shape = _SHAPE.search(type)
    return shape[1].replace("?", "%size").split("x")[:-1] if shape else []


def _dynamic_sizes(type: str) -> str:
    dynamic = [size for size in _size_operands(type) if size == "%size"]
    return "{" + ", ".join(dynamic) + "}" if dynamic else ""


def _whole(type: str) -> str:
    """The offsets, sizes and strides of a slice that covers the whole type."""
    sizes = _size_operands(type)
    return f"offsets = {[0] * len(sizes)}, sizes = [{', '.join(sizes)}], strides = {[1] * len(sizes)}"


def _insert(text: str, before: Operation, value: Value | None = None) -> Operation:
    """Put the operations of the text, which may use %size and %value, before another. Returns the last."""
    module = _parsed(
        f"func.func @f(%size: index, %value: {'i1' if value is None else value.type}) {{\n{text}\nreturn\n}}"
    )
    (block,) = blocks_of(operations_in(module.body)[0])
    size, placeholder = block.arguments
    if list(size.uses):
        replace_uses(size, _some_size(before))
    if value is not None:
        replace_uses(placeholder, value)
    made = body_of(block)
    for operation in made:
        operation.move_before(before)
    return made[-1]


def _parsed(text: str) -> Any:
    """The text as a module, with DIALECT standing for whichever of `_DIALECTS` this release knows."""
    try:
        return ir.Module.parse(text.replace("DIALECT", _DIALECTS[0]))
    except Exception:
        return ir.Module.parse(text.replace("DIALECT", _DIALECTS[1]))


def _some_size(before: Operation) -> Value:
    """A value for a dynamic size: one that the function has by then, or else a constant."""
    earlier = operations_in(blocks_of(before.parent)[0])
    sizes = (op.results[0] for op in earlier[: earlier.index(before)] if op.name.endswith(".workload.ordinal"))
    size = next(sizes, None)
    return _insert(_constant("index"), before).results[0] if size is None else size
