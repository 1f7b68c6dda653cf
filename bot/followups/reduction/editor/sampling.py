"""An edit for a large function whose error points at no line: keep one operation of each kind.

A model repeats a few kinds of layer, so this is a small input that usually still fails. Halving would come to the same
place, but only after several compiles of most of the model.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from .program import Operation, Program, blocks_of, body_of, contents
from .removing import is_helper, keep_around, straight_functions

MIN_OPERATIONS = 40  # in the function; a smaller one is halved as quickly
MAX_FUNCTIONS = 2  # the largest are sampled

_EXTENTS = re.compile(r"(?<=[<x\[,])[\d?]++[x,]?")


class Sample(NamedTuple):
    """Some operations of a function, to be kept with their neighbours."""

    operations: list[Operation]
    reach: int  # steps to producers and users, with which an operation may be fused


def samples(program: Program) -> list[Sample]:
    """The samples to try, the smallest first. One that would keep most of its function is not worth a compile."""
    if program.culprit is not None:
        return []
    bodies = [body_of(blocks_of(function)[0]) for function in straight_functions(program)]
    found = []
    for body in sorted(bodies, key=len, reverse=True)[:MAX_FUNCTIONS]:
        if len(body) < MIN_OPERATIONS:
            break
        working = [operation for operation in body if not is_helper(operation)]
        by_kind, by_types = _one_of_each(working, _kind), _one_of_each(working, _kind_and_types)
        choices = [Sample(by_kind, 0), Sample(by_kind, 1)]
        if len(by_types) > len(by_kind):
            choices.append(Sample(by_types, 1))
        found += [
            sample for sample in choices if 0 < len(sample.operations) * (1 + 2 * sample.reach) < len(working) / 2
        ]
    return found


def keep_sample(program: Program, chosen: Sequence[Sample]) -> None:
    ((operations, reach),) = chosen
    keep_around(operations, reach, reach)


def _one_of_each(operations: list[Operation], key: Callable[[Operation], Hashable]) -> list[Operation]:
    firsts: dict[Hashable, Operation] = {}
    for operation in operations:
        firsts.setdefault(key(operation), operation)
    return list(firsts.values())


def _kind(operation: Operation) -> Hashable:
    """What it computes: its name, those of the operations in its body, and the element types that it gives."""
    operator = str(operation.attributes["name"]) if operation.name == "torch.operator" else ""
    elements = tuple(_EXTENTS.sub("", str(result.type)) for result in operation.results)
    return operation.name, operator, tuple(inner.name for inner in contents(operation)), elements


def _kind_and_types(operation: Operation) -> Hashable:
    return _kind(operation), tuple(str(value.type) for value in (*operation.operands, *operation.results))
