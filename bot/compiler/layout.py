"""Where a build keeps its programs and libraries."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

LIBRARY = "libIREECompiler.so"
WHEEL_PROGRAMS = Path("iree", "compiler", "_mlir_libs")
WHEEL_RUNTIME = Path("iree", "_runtime_libs", "iree-run-module")


@dataclass(frozen=True)
class Layout:
    programs: Path
    library: Path  # holds the compiler, of which the programs are only stubs
    runtime: Path  # where its own iree-run-module is, if it has one
    readable: tuple[Path, ...]  # all of it that the sandbox may read and run

    @classmethod
    def of_wheels(cls, site: Path) -> Self:
        programs = site / WHEEL_PROGRAMS
        return cls(programs, programs / LIBRARY, site / WHEEL_RUNTIME, (site / "iree", *site.glob("iree*.libs")))
