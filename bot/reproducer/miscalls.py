"""Mistakes in how a reporter calls a function, which are no fault of IREE's."""

from collections.abc import Sequence

from bot.compiler.files import File
from bot.diagnosis.failure import Failure
from bot.diagnosis.run_log import blames_the_call
from bot.diagnosis.tensor import Tensor
from bot.note import Note, note
from bot.reproducer.call import Call
from bot.reproducer.functions import called, functions_in, text_of
from bot.reproducer.references import tensors_in

_NARROWED = ("f64", "i64")  # by default, the compiler makes arguments of these types 32 bits wide


def miscall(call: Call, input: File, failure: Failure, log: str) -> Note | None:
    """The runtime's word is checked against the function's signature: it has refused sound arguments too."""
    if call.mistake or not blames_the_call(log):
        return call.mistake
    files = {file.safe_name: file for file in call.files}
    given = [(value, tensor) for value in call.values("input") for tensor in tensors_in(value, files)]
    if malformed := next((value for value, tensor in given if tensor is None and _is_numeric(value)), None):
        return note("The input {} is not well formed, or has the wrong number of elements.", malformed[:80])
    if (function := called(input, call.function)) is None:
        is_about_parsing = "parsing input" in log and not functions_in(text_of(input))
        return None if is_about_parsing else note("The runtime refuses the call: {}.", failure.summary[:200])
    if len(given) != len(function.arguments):
        return note(f"{{}} takes {len(function.arguments)} inputs, and the command gives {len(given)}.", function.name)
    for number, ((_, tensor), declared) in enumerate(zip(given, function.arguments, strict=True)):
        if tensor and declared and not declared.takes(tensor):
            return note(
                f"Input {number} is {{}}, where {{}} takes {{}}.", tensor.kind or "a scalar", function.name, declared
            )
        if declared and declared.type in _NARROWED and "element type mismatch" in log:
            flag = f"--iree-input-demote-{declared.type}-to-{declared.type[0]}32=false"
            return note(f"The compiler makes input {number} 32 bits wide, unless it is given {{}}.", flag)
    return None


def misstated_shape(
    call: Call, input: File, expected: Sequence[Tensor | None], results: Sequence[Tensor | None]
) -> Note | None:
    """An expected value that the function, by its own signature, cannot return."""
    function = called(input, call.function)
    for declared, want, got in zip(function.results if function else (), expected, results, strict=False):
        if declared and want and got and want.shape is not None and want.size != got.size == declared.size:
            return note("The expected value is {}, but the function returns {}.", want.kind, declared)
    return None


def _is_numeric(value: str) -> bool:
    """Complex and packed types are written in hexadecimal, which the bot does not read."""
    return "cf" not in value.partition("=")[0] and "@" not in value and "0x" not in value.partition("=")[2]
