"""Drops what configures code generation: attributes, the target's settings, and the unused parts of a layout."""

import re
from collections.abc import Iterator, Sequence

from .functions import arguments_of, rebuild, reshapable, returned_by
from .program import GENERIC, Program
from .structure import Operation, attributes_of, contents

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
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"|->|[][(){}<>,\n]')
_OF_A_BINDING = re.compile(r" (?:alignment|offset|flags)\([^()\n]*+\)")
_SUBSPAN = re.compile(r"(?<=hal\.interface\.binding\.subspan ).*")
_LAYOUT = re.compile(r"<(?:constants = \d+, )?bindings = \[([^][\n]*)\](?:, flags = [\w|\"]+)?>")
_BINDING = re.compile(r"(?<=\) binding\()\d+")
_ORDINAL = re.compile(r"\) ordinal\((\d+)\)")


def shell_of(text: bytes) -> bytes:
    """The input with nothing in its functions. What is wrong with that is not the fault of any operation."""
    program = Program(text)
    for function in reshapable(program.root):
        rebuild(function, (), returned_by(function), arguments_of(function))
    return program.text(GENERIC)


def attributes(program: Program) -> list[tuple[Operation, str]]:
    everything = [program.root, *contents(program.root)]
    return [(op, name) for op in everything for name in attributes_of(op) if name in _CONFIGURING]


def target_settings(program: Program) -> list[range]:
    """Where in the text each entry of a target's dictionary stands, with the comma after it."""
    return [entry for target in _TARGET.finditer(program.written) for entry in _entries(program.written, target.end())]


def _entries(text: str, start: int) -> Iterator[range]:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] in "[({<") - (token[0] in "])}>")
        if token[0] == "," and not depth:
            yield range(start, start := token.end())
        elif depth < 0 or token[0] == "\n":
            yield from [range(start, token.start())] * (depth < 0 and start < token.start())
            return


def drop_target_settings(program: Program, chosen: Sequence[range]) -> None:
    text = program.written
    for entry in reversed(chosen):
        before, after = text[: entry.start], text[entry.stop :]
        text = (before.removesuffix(",") if after.startswith("}") else before) + after
    program.rewrite(text)


def layouts(program: Program) -> list[str]:
    """Only where there is one, as nothing in the text says which layout a binding's number is of."""
    found = {layout[0] for layout in _LAYOUT.finditer(program.written)}
    return list(found) if len(found) == 1 else []


def trim_layout(program: Program, chosen: Sequence[str]) -> None:
    text, layout = program.written, chosen[0]
    bindings = re.findall(r"#hal\.pipeline\.binding<\w+", layout)
    used = sorted(set(map(int, _BINDING.findall(text)))) or [0]
    constants = max((int(ordinal) + 1 for ordinal in _ORDINAL.findall(text)), default=0)
    listed = ", ".join(f"{bindings[number]}>" for number in used)
    text = _BINDING.sub(lambda number: str(used.index(int(number[0]))), text)
    program.rewrite(text.replace(layout, f"<constants = {constants}, bindings = [{listed}]>"))


def binding_details(program: Program) -> list[str]:
    details = (detail for subspan in _SUBSPAN.findall(program.written) for detail in _OF_A_BINDING.findall(subspan))
    return sorted({detail.partition("(")[0] for detail in details})


def drop_binding_details(program: Program, chosen: Sequence[str]) -> None:
    def without(subspan: re.Match[str]) -> str:
        return _OF_A_BINDING.sub(lambda detail: detail[0] * (not detail[0].startswith(tuple(chosen))), subspan[0])

    program.rewrite(_SUBSPAN.sub(without, program.written))
