import pytest

from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.sameness import Match, match

ILLEGAL = "m.mlir:2:8: error: failed to legalize operation 'arith.sitofp' that was explicitly marked illegal"
STACK = "m.mlir:2:8: error: 'func.func' op exceeded stack allocation limit of 32768 bytes for function"


def quoting(error, line):
    return f"{error}\n  {line}\n  ^\n"


def crash(*functions, file="File.cpp:0:0", first=""):
    frames = (f" #{n} 0x00007f0000000000 mlir::iree_compiler::{name}(int) {file}" for n, name in enumerate(functions))
    return "\n".join([first, "Stack dump:", *frames])


TO_F32 = quoting(ILLEGAL, "%f = arith.sitofp %n : i64 to f32")
ASSERTION = "iree-compile: src/A.cpp:4: void mlir::iree_compiler::{}(int): Assertion `n > 0' failed."


@pytest.mark.parametrize(
    ("reported", "seen", "expected"),
    [
        (ILLEGAL, TO_F32, Match.EXACT),
        (quoting(ILLEGAL, "%other = arith.sitofp %7 : i64 to f32"), TO_F32, Match.EXACT),
        (quoting(ILLEGAL, "%f = arith.sitofp %n : i32 to f16"), TO_F32, Match.NONE),
        (ILLEGAL + ': %0 = "arith.sitofp"(%a) : (i64) -> f16', ILLEGAL + ': %0 = "arith.sitofp"(%a) : (i64) -> f32', Match.NONE),
        (ILLEGAL.replace("sitofp", "uitofp"), TO_F32, Match.NONE),
        ("m.mlir:2:8: error: 'tosa.abs' op element type 'f64' is not legal", "m.mlir:2:8: error: 'tosa.abs' op element type 'i64' is not legal", Match.NONE),
        (quoting(STACK, "%0 = stablehlo.sort %a : tensor<9xf32>"), quoting(STACK, "%0 = linalg.pack %a : tensor<9xf32>"), Match.NONE),
        (quoting(STACK, "%0 = stablehlo.sort %a : tensor<9xf32>"), quoting(STACK, "%5 = stablehlo.sort %b : tensor<70xf32>"), Match.EXACT),
        (crash("limit", "configure"), crash("limit", "other"), Match.EXACT),
        (crash("pack", "configure"), crash("limit", "configure"), Match.NONE),
        (crash("inlined", "limit", file="/src/File.cpp:12:3"), crash("limit", "configure"), Match.EXACT),
        (crash(first=ASSERTION.format("limit")), crash("limit", "configure"), Match.EXACT),
        (crash(first=ASSERTION.format("pack")), crash("limit", "configure"), Match.NONE),
        (crash(), crash("limit"), Match.IN_KIND),
        (crash(), TO_F32, Match.NONE),
        (crash(first="LLVM ERROR: Cannot select"), crash("limit"), Match.NONE),
    ],
)  # fmt: skip
def test_as_reported_is_strict(reported, seen, expected):
    assert match(read_failure(reported), read_failure(seen)) is expected
