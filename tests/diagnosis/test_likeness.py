import pytest

from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.sameness import Likeness, likeness


def error(*messages):
    return "".join(f"a.mlir:1:1: error: {message}\n" for message in messages)


def crash(*functions, message=""):
    frames = (f" #{n} 0x0000{n} mlir::iree_compiler::{function}() X.cpp:0:0\n" for n, function in enumerate(functions))
    return f"{message}\nStack dump:\n" + "".join(frames)


ASSERTION = "iree-compile: /src/Tile.cpp:9: void mlir::iree_compiler::tile(int): Assertion `n > 0' failed."
LEGALIZE = "failed to legalize operation '{}'"
WRITE = "'{}' op write affecting operations on global resources are restricted to workgroup distributed contexts."


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (
            error(LEGALIZE.format("mhlo.fft") + " that was explicitly marked illegal"),
            error(LEGALIZE.format("stablehlo.fft") + ': %0 = "x"()'),
            Likeness.SAME,
        ),
        (error(LEGALIZE.format("arith.sitofp")), error(LEGALIZE.format("arith.uitofp")), Likeness.DIFFERENT),
        (error(WRITE.format("memref.copy")), error(WRITE.format("vector.store")), Likeness.SAME),
        (error(WRITE.format("memref.copy")[:60]), error(WRITE.format("memref.copy")), Likeness.SAME),
        (error("undefined symbol: fminf"), error("undefined symbol: fmaxf"), Likeness.DIFFERENT),
        (error("NYI variadic operands", LEGALIZE.format("a.b")), error(LEGALIZE.format("a.b")), Likeness.SAME),
        (
            crash("tile", "TilePass::runOnOperation", message=ASSERTION),
            crash("use", "TilePass::runOnOperation"),
            Likeness.SAME,
        ),
        (ASSERTION, crash("tile", "other"), Likeness.SAME),
        (crash("tile", "TilePass::runOnOperation"), crash("fuse", "FusePass::runOnOperation"), Likeness.DIFFERENT),
        (crash(), crash("tile", "other"), Likeness.PLAUSIBLE),
        (crash("tile"), error("unranked tensor types are not supported"), Likeness.DIFFERENT),
        (
            error("failed to run translation of source executable"),
            error("bad", "failed to run translation of source executable"),
            Likeness.PLAUSIBLE,
        ),
        (
            error("failed to run translation of source executable"),
            error(LEGALIZE.format("tosa.add")),
            Likeness.DIFFERENT,
        ),
    ],
)
def test_likeness_both_ways(one, other, expected):
    one, other = read_failure(one), read_failure(other)
    assert likeness(one, other) is likeness(other, one) is expected
