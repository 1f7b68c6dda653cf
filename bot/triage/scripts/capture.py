"""Runs a script with stand-ins for IREE's compiler and runtime, and keeps the IR that it makes.

    capture.py [NAME=VALUE...] SCRIPT [ARGUMENT...]

The folder `captured` gets NN.ir and NN.json for each call of the compiler, saved file and printed module, and last
end.json. This runs in the script's own process, so nothing that it writes can be trusted. It needs only the standard
library, as "Run it yourself" hands out a copy.
"""

import ast
import gc
import importlib.util
import io
import itertools
import json
import os
import random
import re
import shlex
import site
import subprocess
import sys
import traceback
import types
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

CAPTURED = "captured"
TOOLS = "IREE_TOOL_PATH"  # where `iree.compiler` looks first for its programs
PRINTS_ONLY_IR = "PRINTS=ir"  # as a NAME=VALUE, for output that the issue sends to the compiler whole
SAVED = (".mlir", ".mlirbc", ".onnx", ".npy", ".bin")

_FOLDER = "IREE_TRIAGE_CAPTURED"
_COMPILERS = ("iree-compile", "iree-opt")
_IDLE = ("iree-lld", "iree-run-module", "iree-benchmark-module", "iree-check-module")
_MODES = {1: "--compile-mode=hal-executable", 2: "--compile-mode=precompile"}  # by PipelineType
_THEIR_FOLDER = re.compile(
    r"""
    (?<![\w.:/}])
    (?: (?: ~ | /(?:tmp|home|Users|root|content|workspace|data|mnt) ) (?:/[\w.-]+)* (?=/)
      | /tmp (?![\w.-])
    )
    """,
    re.VERBOSE,
)
# It also matches the start of a module that has no `end`, so that the search does not go over that text again.
_PRINTED_MODULE = re.compile(
    rb"""
    ^ (?: [#!]\w+[ ]=[ ] .*+ \n )*+                               # aliases
    (?: (?: module\b | "builtin\.module" | func\.func[ ] ) .* \{ \n
        (?: (?!\}) .*+ \n )*+                                     # down to the brace that closes it
        (?P<end> \} .*+ \n
            (?: \#loc\d*[ ]=[ ] .*+ \n )*+
            (?: \n* \{-\# (?s:.*?) \#-\} \n )?                    # resources
        )?
    )?
    """,
    re.MULTILINE | re.VERBOSE,
)


def own_code() -> bytes:
    return Path(__file__).read_bytes()


def write_stand_ins(folder: Path, python: Sequence[str]) -> None:
    """Fill a folder with the programs that a script may call. `python` is the command that starts Python."""
    programs = {name: [*python, str(folder / "capture.py"), name] for name in (*_COMPILERS, *_IDLE)}
    programs |= {name: list(python) for name in ("python", "python3", Path(python[0]).name)}
    programs["iree-import-onnx"] = [*python, "-m", "iree.compiler.tools.import_onnx"]
    (folder / "capture.py").write_bytes(own_code())
    for name, command in programs.items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (folder / name).chmod(0o755)


def keep(ir: bytes, **facts: object) -> None:
    """Store a file under the next free number. Several processes may be doing so."""
    for number in itertools.count():
        path = Path(os.environ[_FOLDER], f"{number:02}.ir")
        try:
            with path.open("xb") as file:
                file.write(ir)
        except FileExistsError:
            continue
        path.with_suffix(".json").write_text(json.dumps(facts))
        return


def stand_in_for(tool: str, words: Sequence[str]) -> None:
    """Keep a call of iree-compile or iree-opt, and give its input back as its output."""
    expanded = (Path(word[1:]).read_text().split() if word.startswith("@") else [word] for word in words)
    words = list(itertools.chain.from_iterable(expanded))
    words = [part for word in words for part in (word.split("=", 1) if re.match("--?o=", word) else [word])]
    output = "-"
    if place := next((index + 1 for index, word in enumerate(words[:-1]) if word in ("-o", "--o")), 0):
        output, words = words[place], [*words[: place - 1], *words[place + 1 :]]
    files = (word for word in words if not word.startswith("-") and (Path(word).is_file() or word.endswith(SAVED)))
    input = next(files, "")
    ir = Path(input).read_bytes() if input else sys.stdin.buffer.read()
    if not ir:
        return  # as for --version
    flags = [word for word in words if word not in (input, "-")]
    keep(ir, how="compiled", tool=tool, words=flags, name=Path(input).name, output=Path(output).name.strip("-"))
    if output == "-":
        sys.stdout.buffer.write(ir)
    else:
        Path(output).write_bytes(ir)


def catch_programs(tools: Path) -> None:
    """Have the stand-ins answer for IREE's programs, even where the script gives their path on its own machine."""
    start = subprocess.Popen.__init__

    def start_ours(self: Any, args: Any, *more: Any, **options: Any) -> None:
        if isinstance(args, list | tuple) and args and (tools / Path(args[0]).name).is_file():
            args = [tools / Path(args[0]).name, *args[1:]]
        start(self, args, *more, **options)

    subprocess.Popen.__init__ = start_ours  # type: ignore[method-assign]


def catch_the_api() -> None:
    """Keep what is compiled within the process, as by iree-turbine's `compile`, and compile nothing."""
    api: Any = importlib.import_module("iree.compiler.api")
    unused = str(Path(os.environ[_FOLDER], "unused"))

    def set_flags(session: Any, *flags: str) -> None:
        names = {flag.partition("=")[0] for flag in flags}
        earlier = [flag for flag in vars(session).get("given", ()) if flag.partition("=")[0] not in names]
        session.given = [*earlier, *flags]

    def execute(invocation: Any, pipeline: int = 0) -> bool:
        output = api.Output.open_file(f"{unused}.mlir")
        invocation.output_ir(output)
        output.keep()
        output.close()
        flags = [*vars(invocation._session).get("given", ()), *filter(None, [_MODES.get(pipeline)])]
        keep(Path(f"{unused}.mlir").read_bytes(), how="compiled", tool="iree-compile", words=flags)
        Path(f"{unused}.mlir").unlink()
        return True

    api.Session.set_flags = set_flags
    api.Invocation.execute = execute
    api.Invocation.output_vm_bytecode = lambda invocation, output: None
    api.Output.open_membuffer = staticmethod(lambda: api.Output.open_file(unused))  # the sandbox has no memfd
    api.Output.map_memory = lambda output: memoryview(b"")


class Anything:
    """Stands in for `iree.runtime` and all that comes of it, so that a script goes past a run to its next compile."""

    __path__ = ()  # as of a package
    __spec__ = None

    def __getattr__(self, name: str) -> "Anything":
        if name.startswith("__"):
            raise AttributeError(name)
        return vars(self).setdefault(name, Anything())  # type: ignore[no-any-return]

    def __call__(self, *arguments: object, **keywords: object) -> "Anything":
        return Anything()

    __getitem__ = __or__ = __ror__ = __enter__ = __call__

    def __exit__(self, *error: object) -> None:
        return None

    def __index__(self) -> int:
        return id(self)  # iree-turbine keys its tables by the numbers of element types

    def __iter__(self) -> Iterator["Anything"]:
        yield Anything()


def stand_in_for_the_runtime() -> None:
    runtime: Any = Anything()
    sys.modules["iree.runtime"] = vars(importlib.import_module("iree"))["runtime"] = runtime
    for name in ("array_interop", "benchmark", "flags", "io", "system_api", "system_setup", "_binding"):
        sys.modules[f"iree.runtime.{name}"] = getattr(runtime, name)


def pass_checks_of_results(source: bytes) -> None:
    """Have NumPy's and torch's assertions pass, since the stand-in for the runtime gives them no results."""
    for name in ("numpy.testing", "torch.testing"):
        if b"testing" in source and importlib.util.find_spec(name.partition(".")[0]):
            checks = vars(importlib.import_module(name))
            checks |= {check: Anything() for check in checks if check.startswith("assert_")}


def seed() -> None:
    """Make random weights the same at every run."""
    random.seed(0)
    if importlib.util.find_spec("numpy"):
        numpy: Any = importlib.import_module("numpy.random")
        numpy.seed(0)
        generator = numpy.default_rng
        numpy.default_rng = lambda seed=None: generator(0 if seed is None else seed)
    if importlib.util.find_spec("torch"):
        importlib.import_module("torch").manual_seed(0)


def in_this_folder(text: str) -> str:
    """The text with paths on the reporter's machine, such as /tmp/model.mlir, moved to the working folder."""
    return _THEIR_FOLDER.sub(".", text)


def make_missing_folders(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook, for a script that saves into a folder which its author had."""
    if event == "open" and isinstance(arguments[0], str | Path) and arguments[2] & os.O_CREAT:
        path = Path(arguments[0])
        if not path.is_absolute():
            path.parent.mkdir(parents=True, exist_ok=True)


def run(script: str) -> None:
    """Run the script as the main module, with the stand-ins in place."""
    site.setquit()
    catch_programs(Path(os.environ[TOOLS]))
    stand_in_for_the_runtime()
    if any(re.search(rb"turbine|\bapi\b", path.read_bytes()) for path in Path.cwd().glob("*.py")):
        catch_the_api()  # which loads the compiler's library
    seed()
    pass_checks_of_results(Path(script).read_bytes())
    sys.addaudithook(make_missing_folders)

    tree = ast.parse(Path(script).read_bytes(), script)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = in_this_folder(node.value)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = script
    try:
        exec(compile(tree, script, "exec"), vars(module))
    except SystemExit as ending:
        if ending.code:
            raise


def facts_about(error: BaseException, script: str) -> dict[str, object]:
    """What was raised and where, and what the script lacked if that is why."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == script]
    said = f"{type(error).__name__}: {error}".strip().partition("\n")[0].removesuffix(":")
    facts: dict[str, object] = {"error": said.replace(f"{Path.cwd()}/", ""), "line": lines[-1] if lines else 0}
    for cause in itertools.islice(causes_of(error), 20):
        files = [Path(frame.filename).name for frame in traceback.extract_tb(cause.__traceback__)]
        if "socket.py" in files:
            return facts | {"lacks": "network"}
        if isinstance(cause, ModuleNotFoundError):
            return facts | {"lacks": "package", "name": cause.name or ""}
        if isinstance(cause, FileNotFoundError | PermissionError) and cause.filename:
            return facts | {"lacks": "file", "name": Path(os.fsdecode(cause.filename)).name}
        if isinstance(cause, MemoryError) or re.search("can't allocate memory|Out of memory", str(cause)):
            return facts | {"lacks": "memory"}
    return facts


def causes_of(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def saved_files(folder: Path) -> dict[Path, int]:
    """The files of the kinds that are kept, each with when it was written."""
    files = (path for depth in range(4) for path in sorted(folder.glob("*/" * depth + "*")) if path.suffix in SAVED)
    return {path: path.stat().st_mtime_ns for path in files if path.is_file()}


def prepare(captured: Path, variables: Sequence[str]) -> None:
    """Set up the environment, and send standard output to a file."""
    captured.mkdir(exist_ok=True)
    if TOOLS not in os.environ:
        write_stand_ins(captured, [sys.executable])
        os.environ[TOOLS] = str(captured)
    for variable in variables:
        os.environ.setdefault(*variable.split("=", 1))
    os.environ |= {_FOLDER: str(captured), "PATH": f"{os.environ[TOOLS]}:{os.environ['PATH']}"}
    os.environ["JAX_HLO_SOURCE_FILE_CANONICALIZATION_REGEX"] = ".*/"  # no temporary folder in the IR's locations
    os.dup2(os.open(captured / "printed", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 1)


def main(words: list[str]) -> None:
    work = Path.cwd()
    variables = list(itertools.takewhile(lambda word: "=" in word, words))
    script, given = words[len(variables)], saved_files(work)
    prepare(work / CAPTURED, variables)
    sys.argv, sys.path[0] = list(map(in_this_folder, words[len(variables) :])), str(work)

    ending = {}
    try:
        run(script)
    except BaseException as error:
        ending = facts_about(error, script)
        traceback.print_exc()

    flush_files()
    for path, written in saved_files(work).items():
        if given.get(path) != written:
            keep(path.read_bytes(), how="saved", name=path.name)
    printed = (work / CAPTURED / "printed").read_bytes()
    modules = (found[0] for found in _PRINTED_MODULE.finditer(printed + b"\n") if found["end"])
    for ir in [printed] if PRINTS_ONLY_IR in variables and not ending else modules:
        keep(ir, how="printed")
    (work / CAPTURED / "end.json").write_text(json.dumps(ending))
    os._exit(0)  # some versions of the frameworks hang or crash as Python shuts down


def flush_files() -> None:
    """Write out what the script left in the buffers of files that it never closed."""
    for found in gc.get_objects():
        if type(found) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with suppress(OSError, ValueError):
                found.flush()


if __name__ == "__main__":
    if sys.argv[1] in _COMPILERS:
        stand_in_for(sys.argv[1], sys.argv[2:])
    elif sys.argv[1] not in _IDLE:
        main(sys.argv[1:])
