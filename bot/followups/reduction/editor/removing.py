"""Edits that take operations out of the input.

Each edit is two functions, which main.py pairs: one lists the sites where it could apply, and one applies it to the
chosen sites. A value that loses its producer becomes an argument, and one that loses its users a result.
"""

from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from .functions import (
    constant_for,
    erase_unused,
    idle_arguments,
    is_dispatch,
    is_plain_function,
    keep_only,
    rebuild,
    reshapable,
    returned_by,
)
from .program import (
    Block,
    Operation,
    Program,
    Value,
    ancestors,
    attributes_of,
    blocks_of,
    body_of,
    contents,
    inputs_of,
    ir,
    is_function,
    is_large,
    is_tensor,
    operations_in,
    producer_of,
    producers_of,
    replace_uses,
    symbol_of,
    symbols_used_by,
    users_of,
    walk,
)

# How many steps back to producers, and on to users, the slices around the culprit reach.
REACHES = ((0, 0), (1, 0), (2, 0), (2, 2), (4, 0), (8, 0), (8, 8), (32, 0), (32, 32), (1_000_000, 0))
_MATCH_ON_CONSTANTS = ("torch.", "tosa.")

Slice = tuple[Operation, int, int]

# Without these the ONNX importer refuses every operation, in the words that it has for an unsupported one.
_NEEDED_ATTRIBUTES = ("torch.onnx_meta.opset_version", "torch.onnx_meta.ir_version")

_TAKES_A_CONSTANT = ("index", "i", "f", "bf", "vector<")

Repeat = tuple[Operation, list[Value]]


def slices(program: Program) -> list[Slice]:
    """The culprit's outermost operation in its function, with each of the REACHES."""
    chain = [] if program.culprit is None else ancestors(program.culprit)
    tops = [inner for inner, outer in pairwise(chain) if is_plain_function(outer) or is_dispatch(outer)]
    return [(top, back, on) for top in tops[:1] for back, on in REACHES]


def keep_slice(program: Program, chosen: Sequence[Slice]) -> None:
    """Keep only the operations within some steps of the culprit."""
    ((culprit, back, on),) = chosen
    keep_around([culprit], back, on)


def keep_around(centres: Sequence[Operation], back: int, on: int) -> None:
    """Keep only these operations of one block, with so many steps of their producers and of their users."""
    function = centres[0].parent
    block = next(block for block in blocks_of(function) if centres[0] in operations_in(block))
    users: dict[Operation, list[Operation]] = {operation: [] for operation in body_of(block)}
    producers = {op: [producer for producer in producers_of(op) if producer in users] for op in users}
    for operation in users:
        for producer in producers[operation]:
            users[producer].append(operation)
    kept = _with_helpers(_neighbours(back, _neighbours(on, set(centres), users), producers), block)
    body = [operation for operation in users if operation in kept]
    ends = [operation for operation in body if not kept.intersection(users[operation])]
    keep_only(rebuild(function, body, [result for operation in ends for result in operation.results], ()))


def _neighbours(steps: int, start: set[Operation], edges: dict[Operation, list[Operation]]) -> set[Operation]:
    """The operations that lie at most so many edges from the start."""
    found, front = set(start), start
    while front and steps:
        front = {other for operation in front for other in edges[operation]} - found
        found |= front
        steps -= 1
    return found


def cuttable(program: Program) -> list[Operation]:
    """The operations of a function's body that may go. Helpers are left out, as they come and go with their users."""
    return [op for op in _statements(program) if op not in program.spared and not (is_helper(op) and users_of(op))]


def cut(program: Program, chosen: Sequence[Operation]) -> None:
    """Take the operations out, with the helpers that only they used."""
    for function in dict.fromkeys(operation.parent for operation in chosen):
        block = blocks_of(function)[0]
        wanted = {op for op in body_of(block) if op in program.spared or not (is_helper(op) and users_of(op))}
        _keep(function, _with_helpers(wanted - set(chosen), block))


def culprits(program: Program) -> list[Operation]:
    """The culprit, as one more operation to cut. An error in fused operations may point at one that does not matter."""
    statements = _statements(program)
    return [op for op in statements if op in program.spared and not all(map(is_helper, producers_of(op)))]


def replaceable_helpers(program: Program) -> list[Operation]:
    """The helpers that could become arguments."""
    return [op for op in _statements(program) if op not in program.spared and is_helper(op) and not is_setting(op)]


def cut_exactly(program: Program, chosen: Sequence[Operation]) -> None:
    """Take the operations out, and nothing else."""
    for function in dict.fromkeys(operation.parent for operation in chosen):
        _keep(function, set(body_of(blocks_of(function)[0])) - set(chosen))


def inner_blocks(program: Program) -> list[tuple[Operation, Block]]:
    """The bodies of loops, branches and the like, each with its function."""
    found = []
    for function in reshapable(program.root):
        blocks = [block for operation in contents(function) if contents(operation) for block in blocks_of(operation)]
        if len(blocks_of(function)) > 1:
            blocks += blocks_of(function)
        spared = program.spared.intersection(contents(function))
        found += [
            (function, block)
            for block in blocks
            if body_of(block) and (not spared or spared.intersection(operations_in(block)))
        ]
    return found


def keep_block(program: Program, chosen: Sequence[tuple[Operation, Block]]) -> None:
    """Make an inner block the whole body of its function."""
    ((function, block),) = chosen
    body = body_of(block)
    used: set[Value] = {value for operation in body for value in inputs_of(operation)}
    outside = dict.fromkeys(producer for operation in body for producer in producers_of(operation))
    constants = [op for op in outside if op not in body and not inputs_of(op) and is_helper(op)]
    rebuild(function, [*constants, *body], [result for op in body for result in op.results if result not in used], ())


def holders(program: Program) -> list[Operation]:
    """The symbol that holds the culprit: its function, or its executable."""
    return [op for op in operations_in(blocks_of(program.root)[0]) if op in program.spared]


def keep_holder(program: Program, chosen: Sequence[Operation]) -> None:
    """Erase the symbols that the chosen one does not lead to."""
    keep_only(*chosen)


def callees(program: Program) -> list[Operation]:
    """The called functions, any of which may fail on its own."""
    used = symbols_used_by(contents(program.root))
    called = [op for op in program.functions if is_plain_function(op) and symbol_of(op) in used]
    return called if program.culprit is None else []


def unused_symbols(program: Program) -> list[Operation]:
    """The functions, globals and executables that nothing refers to."""
    everything = contents(program.root)
    used = symbols_used_by([program.root, *everything])
    loose = (op for op in everything if symbol_of(op) not in used and op not in program.spared)
    return [op for op in loose if op.parent.name == "builtin.module" and not users_of(op) and not _is_exported(op)]


def unused_private_symbols(program: Program) -> list[Operation]:
    """Those that are no entry points either, such as the weights of operations that have been cut."""
    return [op for op in unused_symbols(program) if str(attributes_of(op).get("sym_visibility")) == '"private"']


def _is_exported(operation: Operation) -> bool:
    """Whether an executable exports this function, which it does by an export of the same name."""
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
    """Give each operation's users one of its operands, and erase it."""
    for operation in chosen:
        for result in operation.results:
            replace_uses(result, _stand_in(result))
    erase_unused(chosen)


def _stand_in(result: Value) -> Value | None:
    """An operand of the result's own operation that has the result's type."""
    alike = [operand for operand in result.owner.operands if operand.type == result.type]
    # A computed operand keeps the chain of operations whole, where a constant or an argument would end it.
    computed = (value for value in alike if (producer := producer_of(value)) is not None and len(producer.operands))
    return next(computed, alike[0] if alike else None)


def results(program: Program) -> list[tuple[Operation, Value]]:
    """Each value that a function returns."""
    return [
        (function, value) for function in straight_functions(program) for value in dict.fromkeys(returned_by(function))
    ]


def arguments(program: Program) -> list[tuple[Operation, Value]]:
    """Each argument that its function does not use."""
    return [(function, value) for function in straight_functions(program) for value in idle_arguments(function)]


def drop_from_signature(program: Program, chosen: Sequence[tuple[Operation, Value]]) -> None:
    dropped = {value for _, value in chosen}
    producers = [producer for _, value in chosen if (producer := producer_of(value)) is not None]
    for function in dict.fromkeys(function for function, _ in chosen):
        returned = [value for value in returned_by(function) if value not in dropped]
        idle = [value for value in idle_arguments(function) if value not in dropped]
        rebuild(function, body_of(blocks_of(function)[0]), returned, idle)
    erase_unused(producers)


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
    """The attributes that exporters leave on modules and functions, each as its operation and its name."""
    owners = [program.root, *filter(is_plain_function, program.functions)]
    named = [(op, name) for op in owners for name in attributes_of(op) if name not in _NEEDED_ATTRIBUTES]
    found = [(op, name) for op, name in named if "." in name or name in ("arg_attrs", "res_attrs")]
    if symbol_of(program.root):
        found.append((program.root, "sym_name"))
    return found


def drop_attributes(program: Program, chosen: Sequence[tuple[Operation, str]]) -> None:
    for operation, name in chosen:
        del operation.attributes[name]


def _exports(program: Program) -> list[Operation]:
    return [op for op in contents(program.root) if op.name.endswith("executable.export")]


def _named_by(export: Operation) -> list[Operation]:
    """The export, and all else in its executable that has its name."""
    return [op for op in contents(export.parent) if symbol_of(op) == symbol_of(export)]


def entry_points(program: Program) -> list[Operation]:
    """The exports whose functions do not hold the culprit, where there are several exports."""
    exports = _exports(program)
    if len(exports) <= 1:
        return []
    return [export for export in exports if not program.spared.intersection(_named_by(export))]


def erase_entry_points(program: Program, chosen: Sequence[Operation]) -> None:
    for export in chosen:
        for operation in _named_by(export):
            operation.erase()


def workgroup_counts(program: Program) -> list[Operation]:
    """The operations whose regions compute a dispatch's number of workgroups."""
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
    """`earlier` has the first value in scope for each operation name and type, and under "" for each type alone."""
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
    """Each linalg.generic whose body does not read all its inputs."""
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
        before = [*(body.arguments[index] for index in kept), *old.results]
        after = [*block.arguments, *new.results]
        for value, other in zip(before, after, strict=True):
            replace_uses(value, other)
        old.erase()


def is_setting(operation: Operation) -> bool:
    """Whether it is an axis, a shape or the like for a front end that needs to see its value.

    With an argument in its place, even a supported operation "fails to legalize", and the fingerprint would hold.
    """
    is_small = is_helper(operation) and not any(is_large(result.type) for result in operation.results)
    return is_small and any(user.name.startswith(_MATCH_ON_CONSTANTS) for user in users_of(operation))


def is_helper(operation: Operation) -> bool:
    """Whether it is a constant, an empty tensor, a size or a list.

    An argument in its place tends to change the failure.
    """
    results = list(operation.results)
    if not results or blocks_of(operation) or operation.name.endswith(".call"):
        return False
    return not any(map(is_tensor, results)) or not any(map(is_tensor, operation.operands))


def _with_helpers(wanted: Iterable[Operation], block: Block) -> set[Operation]:
    kept = set(wanted)
    for operation in reversed(body_of(block)):
        if operation in kept:
            kept.update(producer for producer in producers_of(operation) if is_helper(producer))
    return kept


def straight_functions(program: Program) -> list[Operation]:
    """The functions that can be rebuilt and have no branches."""
    return [function for function in reshapable(program.root) if len(blocks_of(function)) == 1]


def _statements(program: Program) -> list[Operation]:
    """The outermost operations of the functions without branches."""
    return [operation for function in straight_functions(program) for operation in body_of(blocks_of(function)[0])]


def _keep(function: Operation, kept: Collection[Operation]) -> None:
    """Rebuild the function with only these of its operations."""
    before = body_of(blocks_of(function)[0])
    body = [operation for operation in before if operation in kept]
    still_used = {value for operation in body for value in inputs_of(operation)}
    results = [value for value in returned_by(function) if producer_of(value) is None or producer_of(value) in kept]
    # A value that lost its users is returned, or the compiler would drop its producer as dead code.
    loose = (result for op in body for result in op.results if list(result.uses) and result not in still_used)
    rebuild(function, body, list(dict.fromkeys((*results, *loose))), idle_arguments(function))
