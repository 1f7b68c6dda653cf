"""What a build that can read an input makes of it, with its own tools and in the sandbox."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.builds.compiler import Compiler
from bot.model.files import Edit, File, Output
from bot.triage.workbench import Workbench

_OUTPUT = "rewritten.out"
# Wheels before August 2024 have no iree-opt, but their library has all of it.
_OPT_IN_THE_LIBRARY = """
import ctypes, sys
library, *arguments = (argument.encode() for argument in sys.argv[1:])
sys.exit(ctypes.CDLL(library).ireeOptRunMain(len(arguments), (ctypes.c_char_p * len(arguments))(*arguments)))
"""


@dataclass(frozen=True)
class Reader:
    """A build that reads an input, and so can print it in another form."""

    compiler: Compiler
    bench: Workbench

    def opt(self, input: File, *flags: str, extras: tuple[File, ...] = ()) -> File | None:
        """What its iree-opt prints for the input, or None if that fails. `extras` are files that the flags name."""
        return self._output_of("iree-opt", input, flags, extras)

    def compile(self, input: File, *flags: str, extras: tuple[File, ...] = ()) -> File | None:
        """The IR that its iree-compile prints with flags that stop it early, or None if that fails."""
        return self._output_of("iree-compile", input, flags, extras)

    def _output_of(self, tool: str, input: File, flags: tuple[str, ...], extras: tuple[File, ...]) -> File | None:
        def rewrite(input: File, compiler: Compiler, _: Sequence[str]) -> File | None:
            return _run(compiler, tool, input, flags, extras)

        all_that_decides_it = (tool, *flags, *(file.digest for file in extras))
        printed = self.bench.derived(rewrite, input, self.compiler, all_that_decides_it)
        if printed is None:
            return None
        if self.compiler.has_tool(tool):
            printed = replace(printed, origin=Output(input, self.compiler.release.version, tool, flags, extras))
        # A crash reproducer carries its pipeline after the IR, and no tool prints that again.
        if pipeline := input.trailer(b"mlir_reproducer"):
            return File(printed.name, printed.content + pipeline, Edit(printed))
        return printed


def _run(compiler: Compiler, tool: str, input: File, flags: Sequence[str], extras: Sequence[File]) -> File | None:
    arguments, files = [input.safe_name, *flags, "-o", _OUTPUT], [input, *extras]
    if compiler.has_tool(tool):
        process = compiler.execute(tool, arguments, files)
    else:
        library = str(compiler.layout.library)
        process = compiler.execute_python(["-c", _OPT_IN_THE_LIBRARY, library, tool, *arguments], files)
    with process as done:
        written = done.written(_OUTPUT) if done.exit.code == 0 else []
    return File(input.safe_name.removesuffix("bc"), written[0].content) if written else None
