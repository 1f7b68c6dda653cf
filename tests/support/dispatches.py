"""Dispatches as real releases dump them, and reproducers without an issue."""

from bot.builds.flag_translation import translate
from bot.model.build import Release
from bot.model.files import File
from bot.model.reproducer import Input, Provenance, Reproducer
from tests.support.compiling import CPU

ALONE = ("--compile-mode=hal-executable",)


def reproducer_of(ir, flags=CPU, tool="iree-compile"):
    file = File("input.mlir", ir.encode())
    return Reproducer(tool, tuple(flags), file, Provenance(Input(file)))


def dumped(bench, ir, version, flags=CPU, stage="sources"):
    """The one dispatch that a release makes of a program."""
    compiler = bench.compilers.get(Release(version))
    spelled = translate(flags, compiler.release, compiler.flags()).flags
    dumping = f"--iree-hal-dump-executable-{stage}-to=.", "-o", "unused"
    with compiler.execute("iree-compile", ["in.mlir", *spelled, *dumping], [File("in.mlir", ir.encode())]) as done:
        (dispatch,) = done.written("*dispatch*.mlir")
    return dispatch.content.decode()
