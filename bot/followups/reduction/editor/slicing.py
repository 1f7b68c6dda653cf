"""Edits that keep a part of a function: what it used becomes arguments, and what it gave becomes results."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from .functions import idle_arguments, is_plain_function, keep_only, rebuild, reshapable, returned_by
from .interface import is_dispatch
from .program import Program
from .structure import (
    Block,
    Operation,
    Value,
    ancestors,
    blocks_of,
    body_of,
    contents,
    inputs_of,
    is_large,
    is_tensor,
    operations_in,
    producer_of,
    producers_of,
    users_of,
)

# How many steps back to producers, and on to users, the slices around the culprit reach.
REACHES = ((0, 0), (1, 0), (2, 0), (2, 2), (4, 0), (8, 0), (8, 8), (32, 0), (32, 32), (1_000_000, 0))
_MATCH_ON_CONSTANTS = ("torch.", "tosa.")

Slice = tuple[Operation, int, int]


def slices(program: Program) -> list[Slice]:
    chain = [] if program.culprit is None else ancestors(program.culprit)
    tops = [inner for inner, outer in pairwise(chain) if is_plain_function(outer) or is_dispatch(outer)]
    return [(top, back, on) for top in tops[:1] for back, on in REACHES]


def keep_slice(program: Program, chosen: Sequence[Slice]) -> None:
    ((culprit, back, on),) = chosen
    function = culprit.parent
    block = next(block for block in blocks_of(function) if culprit in operations_in(block))
    users: dict[Operation, list[Operation]] = {operation: [] for operation in body_of(block)}
    producers = {op: [producer for producer in producers_of(op) if producer in users] for op in users}
    for operation in users:
        for producer in producers[operation]:
            users[producer].append(operation)
    kept = _with_helpers(_within(back, _within(on, {culprit}, users), producers), block)
    body = [operation for operation in users if operation in kept]
    ends = [operation for operation in body if not kept.intersection(users[operation])]
    keep_only(function)
    rebuild(function, body, [result for operation in ends for result in operation.results], ())


def _within(steps: int, start: set[Operation], edges: dict[Operation, list[Operation]]) -> set[Operation]:
    found, front = set(start), start
    while front and steps:
        front, steps = {other for operation in front for other in edges[operation]} - found, steps - 1
        found |= front
    return found


def cuttable(program: Program) -> list[Operation]:
    """Helpers are left out, as they come and go with their users."""
    return [op for op in _statements(program) if op not in program.spared and not (_is_helper(op) and users_of(op))]


def cut(program: Program, chosen: Sequence[Operation]) -> None:
    for function in dict.fromkeys(operation.parent for operation in chosen):
        block = blocks_of(function)[0]
        wanted = {op for op in body_of(block) if op in program.spared or not (_is_helper(op) and users_of(op))}
        _keep(function, _with_helpers(wanted - set(chosen), block))


def culprits(program: Program) -> list[Operation]:
    """An error in fused operations points at one of them, which need not be one that matters."""
    statements = _statements(program)
    return [op for op in statements if op in program.spared and not all(map(_is_helper, producers_of(op)))]


def replaceable_helpers(program: Program) -> list[Operation]:
    return [op for op in _statements(program) if op not in program.spared and _is_helper(op) and not is_setting(op)]


def cut_exactly(program: Program, chosen: Sequence[Operation]) -> None:
    for function in dict.fromkeys(operation.parent for operation in chosen):
        _keep(function, set(body_of(blocks_of(function)[0])) - set(chosen))


def is_setting(operation: Operation) -> bool:
    """Whether it is an axis, a shape or the like for a front end that needs to see its value.

    With an argument in its place, even a supported operation "fails to legalize", and the fingerprint would hold.
    """
    is_small = _is_helper(operation) and not any(is_large(result.type) for result in operation.results)
    return is_small and any(user.name.startswith(_MATCH_ON_CONSTANTS) for user in users_of(operation))


def _statements(program: Program) -> list[Operation]:
    straight = [blocks for function in reshapable(program.root) if len(blocks := blocks_of(function)) == 1]
    return [operation for (block,) in straight for operation in body_of(block)]


def _is_helper(operation: Operation) -> bool:
    """A constant, an empty tensor, a size or a list: arguments in their place tend to change the failure."""
    results = list(operation.results)
    if not results or blocks_of(operation) or operation.name.endswith(".call"):
        return False
    return not any(map(is_tensor, results)) or not any(map(is_tensor, operation.operands))


def _with_helpers(wanted: Iterable[Operation], block: Block) -> set[Operation]:
    kept = set(wanted)
    for operation in reversed(body_of(block)):
        if operation in kept:
            kept.update(producer for producer in producers_of(operation) if _is_helper(producer))
    return kept


def _keep(function: Operation, kept: Collection[Operation]) -> None:
    before = body_of(blocks_of(function)[0])
    body = [operation for operation in before if operation in kept]
    still_used = {value for operation in body for value in inputs_of(operation)}
    results = [value for value in returned_by(function) if producer_of(value) is None or producer_of(value) in kept]
    # A value that lost its users is returned, or the compiler would drop its producer as dead code.
    loose = (result for op in body for result in op.results if list(result.uses) and result not in still_used)
    rebuild(function, body, list(dict.fromkeys((*results, *loose))), idle_arguments(function))


def inner_blocks(program: Program) -> list[tuple[Operation, Block]]:
    """The bodies of loops, branches and the like, each with its function."""
    found = []
    for function in reshapable(program.root):
        blocks = [block for operation in contents(function) if contents(operation) for block in blocks_of(operation)]
        blocks += blocks_of(function) if len(blocks_of(function)) > 1 else []
        spared = program.spared.intersection(contents(function))
        found += [
            (function, block)
            for block in blocks
            if body_of(block) and (not spared or spared.intersection(operations_in(block)))
        ]
    return found


def keep_block(program: Program, chosen: Sequence[tuple[Operation, Block]]) -> None:
    ((function, block),) = chosen
    body = body_of(block)
    used: set[Value] = {value for operation in body for value in inputs_of(operation)}
    outside = dict.fromkeys(producer for operation in body for producer in producers_of(operation))
    constants = [op for op in outside if op not in body and not inputs_of(op) and _is_helper(op)]
    rebuild(function, [*constants, *body], [result for op in body for result in op.results if result not in used], ())
