"""Edits of the pipeline that a crash reproducer carries: fewer passes, and less around what they run on."""

import re
from collections.abc import Iterator, Sequence

from .program import Program
from .structure import Operation, ancestors, attributes_of, blocks_of, contents, is_function, operations_in

_PIPELINE = re.compile(r'pipeline: *"((?:[^"\\]|\\.)*+)"')
_TIDYING = ((re.compile(r"(?<=[(,])[ ,]+"), " "), (re.compile(r"(?<![ ,])[ ,]++(?=\))|(?<=\() "), ""))
_EMPTY_NEST = re.compile(r"(?<=[(, ])[\w.]+\(\)")


def passes(program: Program) -> list[range]:
    """Where in the trailer each pass stands, with its options."""
    found = _PIPELINE.search(program.reproducer)
    return list(_leaves(program.reproducer, *found.span(1))) if found else []


def _leaves(text: str, start: int, end: int) -> Iterator[range]:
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
    program.reproducer = _PIPELINE.sub(lambda found: f'pipeline: "{_tidied(found[1])}"', text)
    if not passes(program):
        program.reproducer = ""  # iree-compile takes no notice of it


def inner_modules(program: Program) -> list[Operation]:
    """Those, such as a dispatch's, to which the whole pipeline keeps."""
    found = _PIPELINE.search(program.reproducer)
    modules = [op for op in contents(program.root) if op.name == "builtin.module"] if found else []
    reached = [module for module in modules if found and _within(module, found[1])]
    return [module for module in reached if not program.spared or module in program.spared]


def keep_module(program: Program, chosen: Sequence[Operation]) -> None:
    """Make the module the whole input. Its variant's target becomes an attribute, as IREE's tests have it."""
    (module,), root = chosen, program.root
    program.reproducer = _PIPELINE.sub(
        lambda found: f'pipeline: "builtin.module({_within(module, found[1])})"', program.reproducer
    )
    outside, inside = operations_in(blocks_of(root)[0]), operations_in(blocks_of(module)[0])
    for name in attributes_of(root):
        del root.attributes[name]
    for name, attribute in attributes_of(module).items():
        root.attributes[name] = attribute
    if module.parent.name == "hal.executable.variant":
        on_functions = 'pipeline: "builtin.module(func.func(' in program.reproducer
        for holder in filter(is_function, inside) if on_functions else [root]:
            holder.attributes["hal.executable.target"] = module.parent.attributes["target"]
    for operation in inside:
        operation.move_before(outside[0])
    for operation in reversed(outside):
        operation.erase()


def _within(module: Operation, pipeline: str) -> str:
    """What the pipeline runs inside the module; nothing if it runs anything outside."""
    chain = ancestors(module)
    opening = "".join(f"{operation.name}(" for operation in reversed(chain))
    inner, depth = pipeline[len(opening) : -len(chain)], 0
    for character in inner:
        if (depth := depth + (character == "(") - (character == ")")) < 0:
            return ""
    return inner if pipeline == opening + inner + ")" * len(chain) else ""


def _tidied(pipeline: str) -> str:
    for pattern, replacement in _TIDYING:
        pipeline = pattern.sub(replacement, pipeline)
    shorter = _EMPTY_NEST.sub("", pipeline)
    return pipeline if shorter == pipeline else _tidied(shorter)
