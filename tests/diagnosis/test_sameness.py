import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.failure import Kind
from bot.diagnosis.sameness import (
    Likeness,
    Match,
    fails_in_the_same_way,
    has_the_same_fingerprint,
    likeness,
    match,
    shows_a_reported_stack,
)


def error(*messages):
    return "".join(f"a.mlir:1:1: error: {message}\n" for message in messages)


def crash(*functions, message=""):
    frames = (f" #{n} 0x0000{n} mlir::iree_compiler::{function}() X.cpp:0:0\n" for n, function in enumerate(functions))
    return f"{message}\nStack dump:\n" + "".join(frames)


ASSERTION = "iree-compile: /src/Tile.cpp:9: void mlir::iree_compiler::tile(int): Assertion `n > 0' failed."
LEGALIZE = "failed to legalize operation '{}'"
WRITE = "'{}' op write affecting operations on global resources are restricted to workgroup distributed contexts."


@pytest.mark.parametrize(
    ("first", "second", "expected"),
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
def test_likeness_both_ways(first, second, expected):
    first, second = read_failure(first), read_failure(second)
    assert likeness(first, second) is likeness(second, first) is expected


ILLEGAL = "m.mlir:2:8: error: failed to legalize operation 'arith.sitofp' that was explicitly marked illegal"
STACK = "m.mlir:2:8: error: 'func.func' op exceeded stack allocation limit of 32768 bytes for function"


def quoting(error, line):
    return f"{error}\n  {line}\n  ^\n"


def trace(*functions, file="File.cpp:0:0", first=""):
    frames = (f" #{n} 0x00007f0000000000 mlir::iree_compiler::{name}(int) {file}" for n, name in enumerate(functions))
    return "\n".join([first, "Stack dump:", *frames])


TO_F32 = quoting(ILLEGAL, "%f = arith.sitofp %n : i64 to f32")
ASSERTION_IN = "iree-compile: src/A.cpp:4: void mlir::iree_compiler::{}(int): Assertion `n > 0' failed."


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
        (trace("limit", "configure"), trace("limit", "other"), Match.EXACT),
        (trace("pack", "configure"), trace("limit", "configure"), Match.NONE),
        (trace("inlined", "limit", file="/src/File.cpp:12:3"), trace("limit", "configure"), Match.EXACT),
        (trace(first=ASSERTION_IN.format("limit")), trace("limit", "configure"), Match.EXACT),
        (trace(first=ASSERTION_IN.format("pack")), trace("limit", "configure"), Match.NONE),
        (trace(), trace("limit"), Match.IN_KIND),
        (trace(), TO_F32, Match.NONE),
        (trace(first="LLVM ERROR: Cannot select"), trace("limit"), Match.NONE),
    ],
)  # fmt: skip
def test_as_reported_is_strict(reported, seen, expected):
    assert match(read_failure(reported), read_failure(seen)) is expected


def in_pass(name, message):
    return read_failure(error(message) + f"// -----// IR Dump After {name} Failed (a-pass) //----- //\n")


def test_another_pass_keeps_the_fingerprint_but_is_another_way_to_fail():
    original = in_pass("Convert", "needs 4096 bytes of stack")
    smaller, elsewhere = in_pass("Convert", "needs 512 bytes of stack"), in_pass("Verify", "needs 4096 bytes of stack")

    assert has_the_same_fingerprint(original, smaller) and fails_in_the_same_way(original, smaller)
    assert has_the_same_fingerprint(original, elsewhere) and not fails_in_the_same_way(original, elsewhere)


@given(st.integers(0x10000, 2**48), st.integers(0x10000, 2**48))
@example(0x18E47D90, 0xBD9F4F0)
@example(0xF123450, 0x55D0C3F32)
def test_an_address_in_an_error_is_never_taken_for_an_element_type(pasted_at, seen_at):
    pasted, seen = (
        read_failure(f"LLVM ERROR: Cannot select: {address:#x}: i64 = vscale Constant:i64<8>", Kind.CRASH)
        for address in (pasted_at, seen_at)
    )
    assert match(pasted, seen) is Match.EXACT


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        ("LLVM ERROR: Cannot select: 0xf0: v4bf16 = fp_round 0xf16", Match.EXACT),
        ("LLVM ERROR: Cannot select: t23: v4bf16 = fp_round t5, TargetConstant:i32<0>, net-f32.mlir:1:1", Match.EXACT),
        ("Cannot select: 0x2b12a6f0: v4bf16 = fp_round 0x2b12a5f8", Match.EXACT),
        ("LLVM ERROR: Cannot select: 0x2b12a6f0: v4f16 = fp_round 0x2b12a5f8", Match.NONE),
        ("LLVM ERROR: Cannot select: 0x2b12a6f0: v4bf16 = fadd 0x2b12a5f8", Match.NONE),
    ],
)
def test_a_node_that_llvm_cannot_select_matches_by_its_opcode_and_type_alone(pasted, expected):
    seen = read_failure(
        "LLVM ERROR: Cannot select: 0x55d0: v4bf16 = fp_round 0x55f0, TargetConstant:i64<0>, in.mlir:3:8"
    )
    assert match(read_failure(pasted), seen) is expected


def test_running_out_of_memory_is_the_reported_crash_only_with_its_stack():
    log = trace("limit", "configure", first="LLVM ERROR: out of memory")
    assert shows_a_reported_stack(log, [read_failure(trace("limit", "configure"))])
    assert not shows_a_reported_stack(log, [read_failure(trace("tile", "configure"))])
    assert not shows_a_reported_stack(log, [read_failure("LLVM ERROR: out of memory")])
