"""One installed compiler."""

import importlib.machinery
import json
import os
import re
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bot.builds import symbols
from bot.builds.install_cache import BuildFiles, Damaged, Hold
from bot.builds.local_builds import WHEEL_PROGRAMS, FolderBuild, FolderFiles, Layout
from bot.builds.symbols import SILENT_SYMBOLIZER
from bot.disk import write_atomically
from bot.errors import TriageError
from bot.flag import Flag
from bot.model.build import Build, Release
from bot.model.files import KNOWN_GOOD, File
from bot.sandbox.sandbox import Exit, Sandbox, Scratch
from bot.settings import MB

MAX_LOG = 200_000
MAX_LINE = 8_000
MAX_QUIET_LINES = 120  # in a row, as in the operation under a note

LOCAL_CPU = ("--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu")

_DIAGNOSTIC = re.compile(rb"\S.{0,500}?(?:error|warning|note|remark): |error: |failed to|Linking failed|Unknown ")
_CRUCIAL = re.compile(
    rb"""
    //\ -+//\ IR\ Dump       # names the failing pass
    | \ *\#\d+\ 0x           # a stack frame
    | Please\ report | Stack\ dump | LLVM\ ERROR | terminate\ called | \ \ what\(\) | UNREACHABLE | ElementsAttr
    | \S.{0,2000}Assertion[ ]
    """,
    re.VERBOSE,
)
_TEMPORARY_NAME = re.compile(r"-[0-9a-f]{6}(?=\.\w{1,5}\b)")
_LIST_BACKENDS = Flag("--iree-hal-list-target-backends")
_LISTED_FLAG = re.compile(r"^ +--?([A-Za-z][\w.-]*)(=| <)?", re.MULTILINE)


@dataclass(frozen=True)
class Execution:
    """A finished process, while its scratch folder still exists."""

    exit: Exit
    scratch: Scratch
    compiler: "Compiler"

    @cached_property
    def log(self) -> str:
        """What it printed, without IR dumps and with its stack frames named."""
        log = read_log(self.scratch.output, self.scratch.work, self.compiler.programs)
        return self.compiler.with_frames_named(log) if symbols.has_bare_frames(log) else log

    def printed(self, max_bytes: int) -> bytes:
        """Its output as it was, IR dumps and all."""
        with self.scratch.output.open("rb") as output:
            return output.read(max_bytes)

    def size_of(self, name: str) -> int | None:
        """The size of a file that it wrote, or None if it wrote none of that name."""
        path = self.scratch.work / name
        return path.stat().st_size if path.resolve() == path and path.is_file() else None

    def written(self, pattern: str) -> list[File]:
        """The files that it wrote, as many as fit in the limit on unpacked input."""
        files, room = [], self.compiler.sandbox.settings.triage_unpacked_mb * MB
        for path in sorted(self.scratch.work.glob(pattern)):
            # A link could lead to a file that only the sandboxed process was denied.
            if path.resolve() == path and path.is_file():
                room -= path.stat().st_size
                if room >= 0:
                    files.append(File(path.name, path.read_bytes()))
        return files


@dataclass(frozen=True)
class Compiler:
    """An installed build, whose tools it runs in the sandbox."""

    release: Build
    site: Path  # holds the `iree` package
    notes: Path  # holds what was learned of it: flags, health, symbols
    sandbox: Sandbox
    contents: tuple[str, ...] = ()  # their digest, for a build whose name does not settle them
    held: Hold = field(default=nullcontext, compare=False, repr=False)  # `site` and `notes` exist only while it is

    @cached_property
    def files(self) -> BuildFiles | FolderFiles:
        return self.release.files if isinstance(self.release, FolderBuild) else BuildFiles(self.site, self.notes)

    @cached_property
    def layout(self) -> Layout:
        with self.held():
            return self.files.layout if isinstance(self.files, FolderFiles) else Layout.of_wheels(self.site)

    @property
    def programs(self) -> Path:
        return self.layout.programs

    @property
    def own_runtime(self) -> Path | None:
        """The iree-run-module that came with a folder or an artifact. A release's is a package of its own."""
        with self.held():
            return self.layout.runtime if self.contents and self.layout.runtime.is_file() else None

    def has_tool(self, tool: str) -> bool:
        with self.held():
            return (self.programs / tool).is_file()

    @cached_property
    def has_bindings(self) -> bool:
        """Whether its Python bindings load in this Python."""
        bindings = (self.site / WHEEL_PROGRAMS / f"_mlir{suffix}" for suffix in importlib.machinery.EXTENSION_SUFFIXES)
        with self.held():
            return any(map(Path.exists, bindings))

    @contextmanager
    def execute(
        self, tool: str, arguments: Sequence[str], files: Sequence[File] = (), seconds: float | None = None
    ) -> Iterator[Execution]:
        """Run a tool in the sandbox, in a scratch folder that holds `files` and lasts for the block."""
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
        """The commit of IREE's that it was built from. What a stranger's build says of itself is not believed."""
        found = re.fullmatch(r"([0-9a-f]{40})", self.release.version) or re.search(r"@ ([0-9a-f]{40})", self.banner)
        return found[1] if found and not self.release.is_foreign else ""

    @property
    def has_assertions(self) -> bool:
        return "with assertions" in self.banner

    @cached_property
    def backends(self) -> frozenset[str] | None:
        """The back ends that it was built with. None for a release, which has all that IREE ships."""
        if isinstance(self.release, Release) or _LIST_BACKENDS.name not in self.flags():
            return None
        return frozenset(re.findall(r"(?m)^ +(\S+)$", self._remembered("backends", "iree-compile", _LIST_BACKENDS)))

    def with_frames_named(self, log: str) -> str:
        """The log with function names in its stack frames. A stranger's library is read only in the sandbox."""
        library = self.layout.library
        if self.release.is_foreign:
            files = File("symbols.py", Path(symbols.__file__).read_bytes()), File("log", log.encode())
            with self.execute_python(["symbols.py", str(library), "log", "named"], files, 120) as done:
                named = done.written("named")
            if not named:
                return log
            return named[0].content[: 4 * MAX_LOG].decode(errors="replace").replace("\0", "")
        # One release has another library in each Python's wheel, and environments share their notes.
        path = self.notes / f"symbols-{library.stat().st_size}"
        index = path.read_bytes() if path.exists() else b""
        if not symbols.is_index(index):
            index = symbols.index_of(library)
            write_atomically(path, index)
        return symbols.name_frames(log, library, index)

    def check_health(self) -> None:
        """Raise unless it is whole and has compiled a known-good input. A broken build must give no verdict."""
        self.files.verify()
        if not self.has_tool("iree-compile"):
            raise Damaged("it has no iree-compile")
        self._symbolizer()
        if not (self.notes / "healthy").exists():
            self.compile_known_good()
            write_atomically(self.notes / "healthy", "")

    def compile_known_good(self) -> None:
        """Compile a trivial input. If that fails, raise Damaged where the files are to blame, else TriageError."""
        target: tuple[str, ...] = LOCAL_CPU
        if "iree-hal-target-backends" in self.flags():
            target = ("--iree-hal-target-backends=llvm-cpu",)
        if self.backends is not None and "llvm-cpu" not in self.backends:
            target = ("--compile-to=flow",)
        with self.execute("iree-compile", [KNOWN_GOOD.name, *target, "-o", "out.vmfb"], [KNOWN_GOOD], 120) as done:
            if done.exit.code or not any(file.content for file in done.written("out.vmfb")):
                self.files.verify(thoroughly=True)
                raise TriageError(f"{self.release} does not compile a known-good input: {_first_error(done)}")

    @cached_property
    def _flags(self) -> dict[str, dict[str, bool]]:
        return {}

    def _symbolizer(self) -> Path:
        path = self.notes / "symbolizer"
        if not os.access(path, os.X_OK) or path.read_bytes() != SILENT_SYMBOLIZER.encode():
            write_atomically(path, SILENT_SYMBOLIZER, mode=0o755)
        return path

    def _remembered(self, name: str, tool: str, flag: str) -> str:
        """What the tool prints for that flag. It is asked once, and the answer is kept among the notes."""
        path = self.notes / name
        with self.held():
            if not path.exists() or not path.stat().st_size:
                write_atomically(path, self._printed_by(tool, flag, as_flags=name.endswith(".flags")))
            return path.read_text()

    def _printed_by(self, tool: str, flag: str, as_flags: bool) -> str:
        with self.execute(tool, [flag], seconds=120) as done:
            if done.exit.code:
                self.files.verify(thoroughly=True)
                raise TriageError(f"{tool} of {self.release} does not start: {_first_error(done)}")
            text = done.printed(8 * MB).decode(errors="replace")
        if as_flags:
            return json.dumps({listed: bool(value) for listed, value in _LISTED_FLAG.findall(text)})
        return text

    @contextmanager
    def _run(
        self, argv: Sequence[str], files: Sequence[File], seconds: float | None, readable: Sequence[Path]
    ) -> Iterator[Execution]:
        with self.held(), self.sandbox.scratch() as scratch:
            symbolizer = self._symbolizer()
            environment = {"LLVM_SYMBOLIZER_PATH": str(symbolizer), "PYTHONPATH": str(self.site)}
            for file in files:
                scratch.put(file.safe_name, file.content)
            readable = [*readable, *self.layout.readable, symbolizer]
            stamp = self.files.verify()
            ended = self.sandbox.run(argv, scratch, readable, seconds, environment, self.release.is_foreign)
            if self.files.verify() != stamp and ended.code:
                raise Damaged("its files changed while it ran")
            yield Execution(ended, scratch, self)


def read_log(path: Path, *hidden: Path) -> str:
    """The log, the same from run to run: without IR dumps, random names, and the folders given."""
    log = b"".join(_kept_lines(path)).decode(errors="replace").replace("\0", "")
    for folder in hidden:
        log = log.replace(f"{folder}/", "")
    return _TEMPORARY_NAME.sub("-XXXXXX", log)


def _kept_lines(path: Path) -> Iterator[bytes]:
    """The lines of a log that are worth keeping: diagnostics, stacks, and the start of what follows each."""
    quiet = size = 0
    seen_error = False
    for line in _lines(path):
        if _CRUCIAL.match(line):
            quiet = MAX_QUIET_LINES + 1 if b"IR Dump" in line else 0
            keep = size < 2 * MAX_LOG
        elif _DIAGNOSTIC.match(line):
            # However many warnings come first, the first error and its notes are kept.
            if not seen_error and b"error: " in line:
                seen_error, size = True, min(size, MAX_LOG // 2)
            quiet, keep = 0, size < MAX_LOG
        else:
            quiet += 1
            keep = quiet <= MAX_QUIET_LINES and size < MAX_LOG
            if quiet == MAX_QUIET_LINES:
                line = b"[...]\n"
        if keep:
            size += len(line)
            yield line


def _lines(path: Path) -> Iterator[bytes]:
    """A file's lines, each cut to MAX_LINE bytes."""
    with path.open("rb") as file:
        while line := file.readline(MAX_LINE):
            rest = line
            while rest and not rest.endswith(b"\n"):
                rest = file.readline(1 << 20)
            yield line if line.endswith(b"\n") else line + b"\n"


def _first_error(execution: Execution) -> str:
    lines = execution.log.splitlines()
    error = next((line for line in lines if "error" in line), lines[-1] if lines else "")
    return execution.exit.limit or error[:200] or f"exit status {execution.exit.code}"
