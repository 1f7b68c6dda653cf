"""Makes the IR that is compiled, where the input is not yet that: by importing a model, or by an iree-opt step."""

from collections.abc import Sequence

from bot.builds.compiler import Compiler
from bot.errors import TriageError
from bot.model.files import File


def import_onnx(model: File, importer: Compiler, flags: Sequence[str]) -> File:
    """An ONNX model as IR, by a release's own importer. Raises TriageError if that fails."""
    name = model.safe_name.removesuffix(".onnx") + ".mlir"
    arguments = ["-m", "iree.compiler.tools.import_onnx", model.safe_name, *flags, "-o", name]
    with importer.execute_python(arguments, [model]) as done:
        if done.exit.code == 0 and (written := done.written(name)):
            return written[0]
        reason = done.exit.limit or (done.log.strip().splitlines() or ["no message"])[-1][:200]
    raise TriageError(f"iree-import-onnx of {importer.release} failed: {reason}")


def output_of_opt(input: File, compiler: Compiler, flags: Sequence[str]) -> File:
    """What iree-opt makes of the input. Raises TriageError if it fails."""
    name = input.safe_name.partition(".")[0] + ".opt.mlir"
    with compiler.execute("iree-opt", [input.safe_name, *flags, "-o", name], [input]) as done:
        if done.exit.code == 0 and (written := done.written(name)):
            return written[0]
    raise TriageError(f"iree-opt of {compiler.release} wrote no output")
