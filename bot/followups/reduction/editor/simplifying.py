"""Edits that keep the operations and simplify their details: sizes, constants, settings and a reproducer's passes.

Each edit is two functions, as in removing.py. Some work on the text, where the bindings cannot make the change.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise
from typing import Any, NamedTuple

from bot.mlir.lexer import REPRODUCER_PIPELINE, STRING, item_spans

from .functions import SOME_SIZE, arguments_of, erase_unused, is_dispatch, rebuild, reshapable, returned_by
from .program import (
    GENERIC,
    Operation,
    Program,
    Value,
    ancestors,
    attributes_of,
    blocks_of,
    contents,
    ir,
    is_data,
    is_function,
    is_large,
    operations_in,
    sizes_in,
    with_sizes,
)

SMALL = 4  # no size up to this is changed, and none becomes 1, which folds away
NEAR = 16  # sizes this close may differ by a window or by padding
MAX_SIZES = 16  # the largest are tried one by one

# These front ends verify no shapes, so nothing would tell us of an input that has become nonsense.
_UNVERIFIED = ("torch.", "tm_tensor.")
_SMALL_IF_UNVERIFIED = 16  # windows and groups lie below
_NUMBER = re.compile(rf"{STRING}|(?<![\w.%#@^$-])(\d+)(?![\w.])")
_DYNAMIC_SIZES = re.compile(
    r"""
      (?<=>) \{%[\w%#, ]*+\}            # after a type, as in tensor<?xf32>{%0}
    | (?<=tensor\.empty\() [\w%#, ]++
    """,
    re.VERBOSE,
)
_SLICE_SIZES = re.compile(r"sizes = \[[\w%#, ]*+")

_CONFIGURING = (
    "compilation_info",
    "hal.executable.target",
    "lowering_config",
    "root_op",
    "subgroup_size",
    "translation_info",
    "workgroup_local_memory",
    "workgroup_size",
)
_TARGET = re.compile(r'(?:#hal\.executable\.target|\btarget\()<"[\w-]+", "[\w-]+", \{')
_OF_A_BINDING = re.compile(r" (?:alignment|offset|flags)\([^()\n]*+\)")
_SUBSPAN = re.compile(r"(?<=hal\.interface\.binding\.subspan ).*")
_LAYOUT = re.compile(r"<(?:constants = \d+, )?bindings = \[([^][\n]*)\](?:, flags = [\w|\"]+)?>")
_BINDING = re.compile(r"(?<=\) binding\()\d+")
_ORDINAL = re.compile(r"\) ordinal\((\d+)\)")

# Commas and spaces after a bracket or a comma, and then before a closing bracket.
_TIDYING = ((re.compile(r"(?<=[(,])[ ,]+"), " "), (re.compile(r"(?<![ ,])[ ,]++(?=\))|(?<=\() "), ""))
_EMPTY_NEST = re.compile(r"(?<=[(, ])[\w.]+\(\)")


class Resizing(NamedTuple):
    """New sizes for old ones. A size changes wherever it is written, and the verifier says whether the rest fits."""

    sizes: Mapping[int, int]
    in_types_only: bool  # else also in slices, bounds and constants


def resizings(program: Program) -> list[Resizing]:
    """The ways to make the sizes smaller, the boldest first."""
    every = sizes_in(program.written)
    unverified = [op for op in contents(program.root) if op.name.startswith(_UNVERIFIED)]
    if any(map(_computes_a_size, unverified)):
        return []
    large = sorted(size for size in every if size > (_SMALL_IF_UNVERIFIED if unverified else SMALL))
    changes = list(_renamed(large, every))
    if not unverified:
        changes += _related(large[-MAX_SIZES:])
    smaller = ({old: new for old, new in change.items() if 1 < new < old} for change in changes)
    return [Resizing(change, in_types_only) for change in smaller if change for in_types_only in (False, True)]


def _computes_a_size(operation: Operation) -> bool:
    given = _sizes_of(operation.operands)
    return bool(given and _sizes_of(operation.results) - given)


def _sizes_of(values: Sequence[Value]) -> set[int]:
    return {size for value in values for size in sizes_in(str(value.type)) if size > 1}


def _renamed(large: Sequence[int], every: set[int]) -> Iterator[dict[int, int]]:
    """Changes to small sizes that are not in use.

    Sizes that differ go on differing, or a transpose or a broadcast might become another operation.
    """
    free = (size for size in count(2) if size not in every)
    all_at_once = dict(zip(large, free, strict=False))
    yield all_at_once
    for size in reversed(large[-MAX_SIZES:]):
        yield {size: min(all_at_once.values())}


def _related(large: Sequence[int]) -> Iterator[dict[int, int]]:
    """Changes that keep the ratios between sizes, or their differences, or a product."""
    common = math.gcd(*large)
    for factor in dict.fromkeys((common // 2, 16, 4, 2)):
        yield {size: size // factor for size in large if factor > 1 and size % factor == 0}
    for size in large:
        near = [other for other in large if size <= other <= size + NEAR]
        if len(near) > 1:
            yield {other: other - size + 2 for other in near}
    for size in reversed(large):
        for factor in dict.fromkeys((size // 2, 8, 2)):
            if size % factor == 0:
                yield {other: other // factor for other in large if other % size == 0}
                yield {size: size // factor}


def resize(program: Program, chosen: Sequence[Resizing]) -> None:
    ((sizes, in_types_only),) = chosen

    def changed(number: re.Match[str]) -> str:
        return str(sizes.get(int(number[1]), number[1])) if number[1] and len(number[1]) < 20 else number[0]

    text = program.written
    # Torch writes its sizes as it does other numbers.
    if not in_types_only:
        text = _NUMBER.sub(changed, text)
    program.rewrite(with_sizes(text, sizes, also_torch=in_types_only))


def dynamic_dispatches(program: Program) -> list[Operation]:
    """One site for all dispatches if a size is dynamic, as that costs a dispatch several operations."""
    return list(filter(is_dispatch, program.functions))[:1] if "?x" in program.written else []


def make_static(program: Program, chosen: Sequence[Operation]) -> None:
    """Replace every dynamic size by SOME_SIZE."""
    text = _DYNAMIC_SIZES.sub("", program.written.replace("?x", f"{SOME_SIZE}x"))
    program.rewrite(_SLICE_SIZES.sub(lambda sizes: re.sub(r"%[\w#]+", str(SOME_SIZE), sizes[0]), text))
    erase_unused(op for op in contents(program.root) if [str(result.type) for result in op.results] == ["index"])


def large_constants(program: Program) -> list[tuple[Operation, str]]:
    """The attributes that hold many different elements, each as its operation and its name."""
    named = ((op, name, value) for op in contents(program.root) for name, value in attributes_of(op).items())
    return [(op, name) for op, name, value in named if is_data(value) and is_large(value.type) and not _is_splat(value)]


def make_splats(program: Program, chosen: Sequence[tuple[Operation, str]]) -> None:
    """Replace the data of constants by one repeated value."""
    for operation, name in chosen:
        type = operation.attributes[name].type
        operation.attributes[name] = ir.Attribute.parse(f"dense<{_filler(type)}> : {type}")


def _is_splat(attribute: Any) -> bool:
    try:
        return bool(ir.DenseElementsAttr(attribute).is_splat)
    except ValueError:
        return False


def _filler(type: Any) -> str:
    """The value for a splat of this type: two, since arithmetic with zero or one is folded away."""
    element = str(ir.ShapedType(type).element_type)
    if element.startswith("complex"):
        return "(2.0, 2.0)"
    if element in ("i1", "ui1", "si1", "i2", "si2"):
        return "1"
    return "2.0" if element.startswith(("f", "bf", "tf")) else "2"


def shell_of(text: bytes) -> bytes:
    """The input with nothing in its functions. What is wrong with that is not the fault of any operation."""
    program = Program(text)
    for function in reshapable(program.root):
        rebuild(function, (), returned_by(function), arguments_of(function))
    return program.text(GENERIC)


def attributes(program: Program) -> list[tuple[Operation, str]]:
    """The attributes that configure code generation, each as its operation and its name."""
    everything = [program.root, *contents(program.root)]
    return [(op, name) for op in everything for name in attributes_of(op) if name in _CONFIGURING]


def target_settings(program: Program) -> list[range]:
    """Where in the text each entry of a target's dictionary stands, with the comma after it."""
    entries = []
    for target in _TARGET.finditer(program.written):
        spans = item_spans(program.written, target.end())
        entries += [range(span.start, following.start) for span, following in pairwise(spans)]
        if spans and spans[-1]:
            entries.append(spans[-1])
    return entries


def drop_target_settings(program: Program, chosen: Sequence[range]) -> None:
    text = program.written
    for entry in reversed(chosen):
        before, after = text[: entry.start], text[entry.stop :]
        text = (before.removesuffix(",") if after.startswith("}") else before) + after
    program.rewrite(text)


def layouts(program: Program) -> list[str]:
    """The pipeline layout, if there is just one. Nothing in the text says which of several a binding's number is of."""
    found = {layout[0] for layout in _LAYOUT.finditer(program.written)}
    return list(found) if len(found) == 1 else []


def trim_layout(program: Program, chosen: Sequence[str]) -> None:
    """Keep only the bindings and constants that are used, and renumber the bindings."""
    text, layout = program.written, chosen[0]
    bindings = re.findall(r"#hal\.pipeline\.binding<\w+", layout)
    used = sorted(set(map(int, _BINDING.findall(text)))) or [0]
    constants = max((int(ordinal) + 1 for ordinal in _ORDINAL.findall(text)), default=0)
    listed = ", ".join(f"{bindings[number]}>" for number in used)
    text = _BINDING.sub(lambda number: str(used.index(int(number[0]))), text)
    program.rewrite(text.replace(layout, f"<constants = {constants}, bindings = [{listed}]>"))


def binding_details(program: Program) -> list[str]:
    """Which of alignment, offset and flags any binding gives."""
    details = (detail for subspan in _SUBSPAN.findall(program.written) for detail in _OF_A_BINDING.findall(subspan))
    return sorted({detail.partition("(")[0] for detail in details})


def drop_binding_details(program: Program, chosen: Sequence[str]) -> None:
    def unless_chosen(detail: re.Match[str]) -> str:
        return "" if detail[0].startswith(tuple(chosen)) else detail[0]

    program.rewrite(_SUBSPAN.sub(lambda subspan: _OF_A_BINDING.sub(unless_chosen, subspan[0]), program.written))


def passes(program: Program) -> list[range]:
    """Where each pass of a crash reproducer's pipeline stands, with its options."""
    found = REPRODUCER_PIPELINE.search(program.reproducer)
    return list(_leaves(program.reproducer, *found.span(1))) if found else []


def _leaves(text: str, start: int, end: int) -> Iterator[range]:
    """The spans of the passes in a nested pipeline."""
    braces = 0
    for index in range(start, end):
        braces += {"{": 1, "}": -1}.get(text[index], 0)
        if not braces and text[index] in "(),":
            # What stands before an opening parenthesis is the operation that a nest runs on.
            if text[index] != "(" and text[start:index].strip():
                yield range(start, index)
            start = index + 1


def drop_passes(program: Program, chosen: Sequence[range]) -> None:
    text = program.reproducer
    for span in reversed(chosen):
        text = text[: span.start] + text[span.stop :]
    program.reproducer = REPRODUCER_PIPELINE.sub(lambda found: f'pipeline: "{_tidied(found[1])}"', text)
    if not passes(program):
        program.reproducer = ""  # iree-compile takes no notice of it


def inner_modules(program: Program) -> list[Operation]:
    """The modules, such as a dispatch's, outside which the reproducer's pipeline runs nothing."""
    found = REPRODUCER_PIPELINE.search(program.reproducer)
    if not found:
        return []
    modules = [op for op in contents(program.root) if op.name == "builtin.module" and _pipeline_inside(op, found[1])]
    return [module for module in modules if not program.spared or module in program.spared]


def keep_module(program: Program, chosen: Sequence[Operation]) -> None:
    """Make the module the whole input. Its variant's target becomes an attribute, as IREE's tests have it."""
    (module,), root = chosen, program.root
    program.reproducer = REPRODUCER_PIPELINE.sub(
        lambda found: f'pipeline: "builtin.module({_pipeline_inside(module, found[1])})"', program.reproducer
    )
    outside, inside = operations_in(blocks_of(root)[0]), operations_in(blocks_of(module)[0])
    for name in attributes_of(root):
        del root.attributes[name]
    for name, attribute in attributes_of(module).items():
        root.attributes[name] = attribute
    if module.parent.name == "hal.executable.variant":
        on_functions = 'pipeline: "builtin.module(func.func(' in program.reproducer
        holders = list(filter(is_function, inside)) if on_functions else [root]
        for holder in holders:
            holder.attributes["hal.executable.target"] = module.parent.attributes["target"]
    for operation in inside:
        operation.move_before(outside[0])
    for operation in reversed(outside):
        operation.erase()


def _pipeline_inside(module: Operation, pipeline: str) -> str:
    """What the pipeline runs inside the module; nothing if it runs anything outside."""
    chain = ancestors(module)
    opening = "".join(f"{operation.name}(" for operation in reversed(chain))
    inner, depth = pipeline[len(opening) : -len(chain)], 0
    for character in inner:
        depth += {"(": 1, ")": -1}.get(character, 0)
        if depth < 0:
            return ""
    return inner if pipeline == opening + inner + ")" * len(chain) else ""


def _tidied(pipeline: str) -> str:
    """The pipeline without the stray commas and empty nests that dropped passes leave."""
    for pattern, replacement in _TIDYING:
        pipeline = pattern.sub(replacement, pipeline)
    shorter = _EMPTY_NEST.sub("", pipeline)
    return pipeline if shorter == pipeline else _tidied(shorter)
