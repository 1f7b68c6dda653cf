"""Runs a script in the strict sandbox with one build's bindings, through the result cache."""

import json
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bot.builds import frameworks
from bot.builds.compiler import Compiler, Execution
from bot.builds.compilers import Compilers, Progress
from bot.builds.compiling import cache_key
from bot.errors import TriageError
from bot.model.build import Build, Release
from bot.model.files import File, Script
from bot.model.reproducer import Reproducer
from bot.model.run import Invocation
from bot.secrets import file_without_secrets
from bot.settings import MB
from bot.store.caches import ResultCache, StoredResult
from bot.triage.scripts import capture
from bot.triage.scripts.outcome import END, Ending, Outcome, read_outcome

MAX_CACHED_BYTES = 16 * MB

_ANY_BUILD = Release("0.0.0")  # in the key of a result that holds for all builds
_PYTHON = Path(sys.executable).resolve()
_COMMAND = (str(_PYTHON), "-S", "-B")  # without the packages of the bot's own environment
_VARIABLES = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "JAX_PLATFORMS": "cpu",
    "OMP_NUM_THREADS": "1",  # each thread's stack and buffers count against the memory limit
    "OPENBLAS_NUM_THREADS": "1",
    "USER": "user",  # torch names a folder after it
}


class Exporter:
    """Gets from scripts what they make. A script is a stranger's program, and is never run without a sandbox."""

    def __init__(self, compilers: Compilers, results: ResultCache, key: Callable[..., str], progress: Progress) -> None:
        self._compilers, self._results, self._key, self._progress = compilers, results, key, progress
        self._one_at_a_time = threading.Lock()  # two attempts may need the same run

    def run(self, script: Script, build: Build) -> Outcome:
        """What a script does with this build's bindings, or with another's if it has none.

        Raises TriageError if that cannot be found out, as when a framework cannot be installed.
        """
        compiler = self._compilers.with_bindings(build)
        invocation = Invocation("python", script.words, script.file, script.other_files)
        conditions = capture.own_code().decode(), [framework.pins for framework in frameworks.named(script.frameworks)]
        own_key, shared_key = self._key(invocation, compiler, conditions), cache_key(invocation, _ANY_BUILD, conditions)
        with self._one_at_a_time:
            if stored := self._results.get(shared_key) or self._results.get(own_key):
                files = {name: text.encode("latin-1") for name, text in json.loads(stored.log).items()}
                return read_outcome(files, script, compiler.release, stored.exit_code)

            with self._executed(script, compiler) as done:
                files, limit = _captured_by(done)
            outcome = read_outcome(files, script, compiler.release, done.exit.code, limit)
            # A limit says more about this machine and its load than about the script.
            if outcome.ending is not Ending.LIMIT and sum(map(len, files.values())) <= MAX_CACHED_BYTES:
                holds_for_all = outcome.captures and not script.uses_the_bindings and isinstance(build, Release)
                log = json.dumps({name: content.decode("latin-1") for name, content in files.items()})
                result = StoredResult(done.exit.code, done.exit.seconds, log)
                self._results.put(shared_key if holds_for_all else own_key, result)
            return outcome

    def input_for(self, reproducer: Reproducer, build: Build) -> File:
        """A reproducer's input as its script makes it with this build's bindings. Raises TriageError if it does not."""
        made, export = reproducer.input, reproducer.export
        if export is None or not export.script.uses_the_bindings or export.build == build.version:
            return made
        outcome = self.run(export.script, build)
        for found in outcome.captures:
            if found.export.place == export.place:
                return File(made.name, found.content, found.export)
        raise TriageError(f"with its bindings, {outcome.how}")

    @contextmanager
    def _executed(self, script: Script, compiler: Compiler) -> Iterator[Execution]:
        sandbox, settings = compiler.sandbox, compiler.sandbox.settings
        with (
            compiler.held(),
            frameworks.installed(frameworks.named(script.frameworks), settings, self._progress) as sites,
            sandbox.scratch() as tools,  # a second folder, as nothing can be run from one that may be written to
            sandbox.scratch() as scratch,
        ):
            self._progress(f"Running {script.file.safe_name} with {compiler.release}")
            _prepare(tools.work, compiler)
            for file in (*script.other_files, script.file):
                scratch.put(file.safe_name, file.content)
            ended = sandbox.run(
                [*_COMMAND, str(tools.work / "capture.py"), *script.words],
                scratch,
                [tools.work, *sites, *compiler.layout.readable, *_python_itself()],
                min(settings.triage_script_seconds, settings.triage_compile_seconds),
                _variables(tools.work, sites),
                foreign=True,
            )
            yield Execution(ended, scratch, compiler)


def _prepare(tools: Path, compiler: Compiler) -> None:
    """Write the stand-ins, and link the compiler's package, which may stand among others that a script must not see."""
    capture.write_stand_ins(tools, _COMMAND)
    (tools / "iree").mkdir()
    (tools / "iree" / "compiler").symlink_to(compiler.site / "iree" / "compiler")


def _python_itself() -> list[Path]:
    libraries = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "lib")
    return [_PYTHON, Path(sys.prefix, "pyvenv.cfg"), *libraries]


def _variables(tools: Path, sites: Sequence[Path]) -> dict[str, str]:
    return _VARIABLES | {capture.TOOLS: str(tools), "PYTHONPATH": ":".join(map(str, (tools, *sites)))}


def _captured_by(done: Execution) -> tuple[dict[str, bytes], str]:
    """The files that capture.py wrote, by name, and any limit that the script or they passed."""
    written = [*done.written(f"{capture.CAPTURED}/[0-9][0-9].*"), *done.written(f"{capture.CAPTURED}/{END}")]
    files = {file.name: file_without_secrets(file.content) for file in written}
    settings, limit = done.compiler.sandbox.settings, done.exit.limit
    if done.size_of(f"{capture.CAPTURED}/100.ir") is not None:
        limit = "the limit of 100 files and compiles"
    if any(
        done.size_of(f"{capture.CAPTURED}/{number:02}.ir") and f"{number:02}.ir" not in files for number in range(100)
    ):
        limit = f"the limit of {settings.triage_unpacked_mb:g} MB of IR"
    return files, limit
