"""One installed compiler."""

import importlib.machinery
import json
import os
import re
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bot.compiler.files import File, write_atomically
from bot.compiler.integrity import BuildFiles, Damaged
from bot.compiler.output import read_log
from bot.compiler.release import Release
from bot.compiler.symbols import SILENT_SYMBOLIZER, name_frames
from bot.errors import TriageError
from bot.sandbox.sandbox import Exit, Sandbox, Scratch
from bot.settings import MB

KNOWN_GOOD = File(
    "known_good.mlir",
    b"""func.func @double(%x: tensor<4xf32>) -> tensor<4xf32> {
  %sum = arith.addf %x, %x : tensor<4xf32>
  return %sum : tensor<4xf32>
}
""",
)
LOCAL_CPU = ("--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu")

_LISTED_FLAG = re.compile(r"^ +--?([A-Za-z][\w.-]*)(=| <)?", re.MULTILINE)


@dataclass(frozen=True)
class Execution:
    """A finished process, while its scratch folder still exists."""

    exit: Exit
    scratch: Scratch
    compiler: "Compiler"

    @cached_property
    def log(self) -> str:
        log = read_log(self.scratch.output, self.scratch.work, self.compiler.programs)
        return name_frames(log, self.compiler.programs / "libIREECompiler.so", self.compiler.notes)

    def printed(self, max_bytes: int) -> bytes:
        """Its output as it was, IR dumps and all."""
        with self.scratch.output.open("rb") as output:
            return output.read(max_bytes)

    def written(self, pattern: str) -> list[File]:
        """The files that it wrote, as many as fit in the limit on unpacked input."""
        files, room = [], self.compiler.sandbox.settings.triage_unpacked_mb * MB
        for path in sorted(self.scratch.work.glob(pattern)):
            # A link could lead to a file that only the sandboxed process was denied.
            if path.resolve() == path and path.is_file() and (room := room - path.stat().st_size) >= 0:
                files.append(File(path.name, path.read_bytes()))
        return files


@dataclass(frozen=True)
class Compiler:
    release: Release
    site: Path  # holds the `iree` package
    notes: Path  # holds what was learned of it: flags, health, symbols
    sandbox: Sandbox

    @property
    def programs(self) -> Path:
        return self.site / "iree" / "compiler" / "_mlir_libs"

    @cached_property
    def files(self) -> BuildFiles:
        return BuildFiles(self.site, self.notes)

    def has_tool(self, tool: str) -> bool:
        return (self.programs / tool).is_file()

    @property
    def has_bindings(self) -> bool:
        """Whether its Python bindings load in this Python."""
        return any((self.programs / f"_mlir{suffix}").exists() for suffix in importlib.machinery.EXTENSION_SUFFIXES)

    @contextmanager
    def execute(
        self, tool: str, arguments: Sequence[str], files: Sequence[File] = (), seconds: float | None = None
    ) -> Iterator[Execution]:
        with self._run([str(self.programs / tool), *arguments], files, seconds, []) as execution:
            yield execution

    @contextmanager
    def execute_python(
        self, arguments: Sequence[str], files: Sequence[File] = (), seconds: float | None = None
    ) -> Iterator[Execution]:
        """Run Python in the sandbox, with this compiler's bindings and our own dependencies on its path."""
        paths = [Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
        paths += [Path(sys.base_prefix, "lib"), Path(sys.prefix, "pyvenv.cfg"), Path(sys.executable).parent]
        paths += [Path(sys.executable).resolve().parent, self.site]
        with self._run([sys.executable, "-s", "-B", "-P", *arguments], files, seconds, paths) as execution:
            yield execution

    def flags(self, tool: str = "iree-compile") -> dict[str, bool]:
        """The tool's flags, each with whether it needs a value."""
        if tool not in self._flags:
            name = f"{tool}.flags"
            try:
                self._flags[tool] = json.loads(self._remembered(name, tool, "--help-list-hidden"))
            except ValueError:
                (self.notes / name).unlink(missing_ok=True)
                self._flags[tool] = json.loads(self._remembered(name, tool, "--help-list-hidden"))
        return self._flags[tool]

    @cached_property
    def banner(self) -> str:
        """What --version prints."""
        return self._remembered("version", "iree-compile", "--version")

    @property
    def commit(self) -> str:
        found = re.search(r"@ ([0-9a-f]{40})", self.banner)
        return found[1] if found else ""

    def check_health(self) -> None:
        """A broken build fails on everything, or passes everything, and must give no verdict."""
        self.files.verify()
        if not self.has_tool("iree-compile"):
            raise Damaged("it has no iree-compile")
        symbolizer = self.notes / "symbolizer"
        if not os.access(symbolizer, os.X_OK) or symbolizer.read_bytes() != SILENT_SYMBOLIZER.encode():
            write_atomically(symbolizer, SILENT_SYMBOLIZER, mode=0o755)
        if not (self.notes / "healthy").exists():
            self.compile_known_good()
            write_atomically(self.notes / "healthy", "")

    def compile_known_good(self) -> None:
        """Raises Damaged if that fails and the files are to blame, and TriageError if they are not."""
        selects = "iree-hal-target-backends" in self.flags()
        target = ("--iree-hal-target-backends=llvm-cpu",) if selects else LOCAL_CPU
        with self.execute("iree-compile", [KNOWN_GOOD.name, *target, "-o", "out.vmfb"], [KNOWN_GOOD], 120) as done:
            if done.exit.code or not any(file.content for file in done.written("out.vmfb")):
                self.files.verify(thoroughly=True)
                raise TriageError(f"{self.release} does not compile a known-good input: {_first_error(done)}")

    @cached_property
    def _flags(self) -> dict[str, dict[str, bool]]:
        return {}

    def _remembered(self, name: str, tool: str, flag: str) -> str:
        path = self.notes / name
        if not path.exists() or not path.stat().st_size:
            with self.execute(tool, [flag], seconds=120) as done:
                if done.exit.code:
                    self.files.verify(thoroughly=True)
                    raise TriageError(f"{tool} of {self.release} does not start: {_first_error(done)}")
                text = done.printed(8 * MB).decode(errors="replace")
            if flag != "--version":
                text = json.dumps({listed: bool(value) for listed, value in _LISTED_FLAG.findall(text)})
            write_atomically(path, text)
        return path.read_text()

    @contextmanager
    def _run(
        self, argv: Sequence[str], files: Sequence[File], seconds: float | None, readable: Sequence[Path]
    ) -> Iterator[Execution]:
        symbolizer = self.notes / "symbolizer"
        environment = {"LLVM_SYMBOLIZER_PATH": str(symbolizer), "PYTHONPATH": str(self.site)}
        with self.sandbox.scratch() as scratch:
            for file in files:
                (scratch.work / file.safe_name).write_bytes(file.content)
            readable = [*readable, self.site / "iree", *self.site.glob("iree*.libs"), symbolizer]
            stamp = self.files.verify()
            ended = self.sandbox.run(argv, scratch, readable, seconds, environment)
            if self.files.verify() != stamp and ended.code:
                raise Damaged("its files changed while it ran")
            yield Execution(ended, scratch, self)


def _first_error(execution: Execution) -> str:
    lines = execution.log.splitlines()
    said = next((line for line in lines if "error" in line), lines[-1] if lines else "")
    return execution.exit.limit or said[:200] or f"exit status {execution.exit.code}"
