"""Rebuilds a function around some of its operations, and drops what nothing needs any more."""

from collections.abc import Iterable, Sequence
from typing import Any

from .bindings import ir
from .interface import bind, is_dispatch
from .structure import (
    Operation,
    Value,
    ancestors,
    attributes_of,
    blocks_of,
    contents,
    inputs_of,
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


def reshapable(root: Operation) -> list[Operation]:
    """The functions that can be rebuilt: those that nothing calls, and dispatches."""
    everything = contents(root)
    used = symbols_used_by(everything)
    return [op for op in everything if (is_plain_function(op) and symbol_of(op) not in used) or is_dispatch(op)]


def is_plain_function(operation: Operation) -> bool:
    """One with a body, and outside any executable, where a function's signature is fixed."""
    has_body = operation.name in RETURNS and bool(blocks_of(operation))
    return has_body and all(outer.name == "builtin.module" for outer in ancestors(operation)[1:])


def arguments_of(function: Operation) -> list[Value]:
    return list(blocks_of(function)[0].arguments)


def returned_by(function: Operation) -> list[Value]:
    return list(operations_in(blocks_of(function)[-1])[-1].operands)


def idle_arguments(function: Operation) -> list[Value]:
    return [argument for argument in arguments_of(function) if not list(argument.uses)]


def rebuild(function: Operation, body: Sequence[Operation], results: Sequence[Value], idle: Sequence[Value]) -> None:
    """Replace the function by one with this body. What the body takes from elsewhere becomes an argument.

    A dispatch keeps its empty signature, and gets bindings in place of arguments and results.
    """
    made = {result for operation in body for result in operation.results}
    taken = [value for operation in body for value in inputs_of(operation)]
    needed = dict.fromkeys(value for value in (*taken, *results, *idle) if value not in made)
    old = arguments_of(function)
    arguments = list(dict.fromkeys([*(value for value in old if value in needed), *needed]))
    to_load, to_store = (arguments, results) if is_dispatch(function) else ([], [])
    arguments, results = arguments[len(to_load) :], results[len(to_store) :]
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


def _attributes(function: Operation, arguments: Sequence[Value], results: Sequence[Value]) -> dict[str, Any]:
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
    kept = [symbol]
    wanted = symbols_used_by([symbol.parent])
    for operation in kept:  # grows as it goes
        wanted |= symbols_used_by(walk(operation))
        kept += [op for name, op in named.items() if name in wanted and op not in kept]
        kept += [op for op in siblings if not symbol_of(op) and op not in kept and symbols_used_by(walk(op)) & wanted]
    for operation in reversed(siblings):
        if operation not in kept and not users_of(operation):
            operation.erase()
    if is_function(symbol) and "sym_visibility" in symbol.attributes:
        del symbol.attributes["sym_visibility"]
