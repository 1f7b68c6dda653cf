"""A reduced input, as it is stored and shown."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reduction:
    compiler: str
    name: str  # of the reduced input, as `argv` has it
    text: str
    argv: tuple[str, ...]
    operations_before: int
    operations_after: int
    compiler_runs: int
    is_complete: bool  # False when the time limit ended it
