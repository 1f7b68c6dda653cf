"""Rewrites IR so that another build can read it."""

import math
import re
from collections.abc import Sequence

from bot.builds.compiler import Compiler
from bot.builds.flag_translation import since
from bot.model.build import Build
from bot.model.files import Edit, File, Output
from bot.settings import MB

MAX_FILLED_BYTES = 4 * MB
MAX_DUMP_BYTES = 64 * MB

_HLO = {b"mhlo": b"stablehlo", b"stablehlo": b"mhlo"}
_DUMP = re.compile(rb"// -+// IR Dump [^\n]*\n?")
_RESOURCE = re.compile(rb"dense_resource<([\w.$-]+)> : tensor<((?:\d+x)*)(?:bf|f|[su]?i)(\d+)>")
_RESOURCES = b"\n{-#\n  dialect_resources: {\n    builtin: {\n      %s\n    }\n  }\n#-}\n"
_INPUT_TYPES = {b"tosa.": "tosa", b"mhlo.": "mhlo", b"tm_tensor.": "tm_tensor"}


def with_hlo_renamed(input: File, release: Build) -> File | None:
    """The input in the dialect that the release reads, or None if it is in that already.

    mhlo became stablehlo, with nearly the same operations.
    """
    old = b"mhlo" if since("input_detection", release) else b"stablehlo"
    if input.is_bytecode or not re.search(rb'= "?%s\.' % old, input.content):
        return None
    pattern = rb"\b%s(?=[.<])" % old
    renamed = re.sub(pattern, _HLO[old], input.content)
    return File(input.name, renamed, Edit(input, pattern.decode(), _HLO[old].decode()))


def input_type_flags(input: File, flags: Sequence[str], release: Build) -> tuple[str, ...]:
    """The flag that names the input's dialect, for the first releases, which do not detect it."""
    if since("input_detection", release) or any(flag.startswith("--iree-input-type") for flag in flags):
        return ()
    return tuple(f"--iree-input-type={kind}" for dialect, kind in _INPUT_TYPES.items() if dialect in input.content)[:1]


def in_generic_form(input: File, reader: Compiler, flags: Sequence[str]) -> File | None:
    """The input as a release that can read it prints it. The generic form outlives changes of custom syntax."""
    name = input.safe_name.removesuffix("bc")
    if reader.has_tool("iree-opt"):
        arguments = [input.safe_name, *_generic_printing(flags), "-o", "generic.out"]
        with reader.execute("iree-opt", arguments, [input]) as done:
            printed = done.written("generic.out") if done.exit.code == 0 else []
        return File(name, printed[0].content + _trailer(input, b"mlir_reproducer")) if printed else None
    # Older releases have only iree-compile, which prints the input as the IR before its first pass.
    printing = ["--mlir-print-ir-before-all", "--mlir-print-ir-module-scope", "--mlir-print-op-generic"]
    arguments = [input.safe_name, *printing, "--mlir-disable-threading", "--compile-to=input", "-o", "unused.out"]
    with reader.execute("iree-compile", arguments, [input]) as done:
        dumps = _DUMP.split(done.printed(MAX_DUMP_BYTES), maxsplit=2)
    end = dumps[1].find(b"\n}) ") if len(dumps) > 1 else -1
    if end < 0:
        return None
    return File(name, dumps[1][: dumps[1].find(b"\n", end + 1) + 1] + _trailer(input, b"dialect_resources"))


def traced_to(input: File, generic: File, reader: Compiler, flags: Sequence[str]) -> File:
    """The generic form with a record of the command that gives it, where one command does."""
    if not reader.has_tool("iree-opt"):
        return generic
    trailer = _trailer(input, b"mlir_reproducer")
    origin = Output(input, reader.release.version, "iree-opt", _generic_printing(flags))
    printed = File(generic.name, generic.content.removesuffix(trailer), origin)
    return File(generic.name, generic.content, Edit(printed)) if trailer else printed


def with_weights_filled(input: File) -> File | None:
    """The input with data for the small constants that were printed without it, which the zero-fill flag misses.

    None if there are none.
    """
    blobs: list[bytes] = []
    room = MAX_FILLED_BYTES

    def filled(found: re.Match[bytes]) -> bytes:
        nonlocal room
        size = math.prod(map(int, found[2].split(b"x")[:-1])) * math.ceil(int(found[3]) / 8)
        if found[1] in supplied:
            return found[0]
        if size > room:
            return found[0].replace(found[1], b"__elided__", 1)
        room -= size
        # The first four bytes give the alignment. Ones and zeros in turn keep the constant from being a splat.
        blobs.append(b'filled_%d: "0x40000000%s"' % (len(blobs), (b"01" + b"00" * size)[: 2 * size]))
        return found[0].replace(found[1], b"filled_%d" % (len(blobs) - 1), 1)

    if input.is_bytecode:
        return None
    supplied = set(re.findall(rb'(?<![\w.$-])([\w.$-]+): "0x', _trailer(input, b"dialect_resources")))
    content = _RESOURCE.sub(filled, input.content)
    if blobs:
        content += _RESOURCES % b",\n      ".join(blobs)
    return File(input.name, content, Edit(input)) if content != input.content else None


def _generic_printing(flags: Sequence[str]) -> tuple[str, ...]:
    return *(flag for flag in flags if flag == "--split-input-file"), "--mlir-print-op-generic"


def _trailer(input: File, section: bytes) -> bytes:
    """The `{-# ... #-}` that ends the input, if it has this section. Otherwise empty."""
    start = -1 if input.is_bytecode else input.content.rfind(b"{-#")
    return input.content[start:] if start >= 0 and input.content.find(section, start) >= 0 else b""
