"""Reads what a module that was built with --iree-flow-trace-dispatch-tensors prints."""

import re
from dataclasses import dataclass

from bot.diagnosis.tensor import Tensor, read_tensor

TRACE = "--iree-flow-trace-dispatch-tensors"

_OUTPUTS = re.compile(r"(?m)^=== ([\w$.:-]{1,400}) outputs ===\n((?:[^\n=]{1,200}=[^\n]*+\n){0,64})\n")


@dataclass(frozen=True)
class Traced:
    """One call of a dispatch."""

    name: str  # executable::function
    outputs: tuple[Tensor | None, ...]


def read_trace(log: str) -> list[Traced]:
    """In the order of the calls, up to where the log was cut."""
    found = _OUTPUTS.findall(log.partition("\n[...]\n")[0])
    return [Traced(name, tuple(map(read_tensor, lines.splitlines()))) for name, lines in found]
