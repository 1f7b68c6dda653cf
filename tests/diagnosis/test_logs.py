import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.component import find_component
from bot.diagnosis.fingerprint import fingerprint, migrated
from bot.diagnosis.signatures import built_in_signatures, find_signature

LOGS = sorted((Path(__file__).parent / "logs").glob("*.log"))
LINES = [line for log in LOGS for line in log.read_text().splitlines()]


def reading(text):
    failure = read_failure(text)
    if failure is None:
        return {}
    signature = find_signature(failure, built_in_signatures())
    component = find_component(failure, signature)
    read = {"fingerprint": fingerprint(failure), "signature": signature and signature.id}
    return {key: value for key, value in (read | {"component": component and component.name}).items() if value}


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log.stem)
def test_a_log_reads_as_the_file_beside_it_says(log):
    assert reading(log.read_text()) == tomllib.loads(log.with_suffix(".toml").read_text())


@pytest.mark.parametrize("log", LOGS, ids=lambda log: log.stem)
def test_what_is_kept_of_a_long_log_reads_the_same(log):
    text = "  %0 = some.op : i32\n" * 2000 + "\n" + log.read_text()
    failure = read_failure(text)
    assert reading(failure.log if failure else "") == reading(text) == reading(log.read_text())


@given(st.lists(st.tuples(st.sampled_from(LINES), st.integers(0, 300), st.text(max_size=5)), max_size=8))
def test_lines_cut_anywhere_still_give_a_short_fingerprint(pieces):
    read = reading("\n".join(line[:cut] + noise for line, cut, noise in pieces))
    assert len(read.get("fingerprint", "")) < 900
    assert "\n" not in read.get("fingerprint", "")


@given(
    st.from_regex(r"/?[a-z_][a-z/_]{0,20}\.(mlir|py)", fullmatch=True),
    st.integers(1, 10**6),
    st.integers(0, 99),
    st.integers(1, 999),
)
def test_paths_positions_names_and_sizes_leave_a_fingerprint_alone(path, line, number, size):
    text = (
        f"{path}:{line}:7: error: 'memref.cast' op operand #{number} of %v{number} in @main_dispatch_{number} "
        f"must be 'memref<{size}x?xf32, strided<[{size}, 1]>>'"
    )
    assert reading(text)["fingerprint"] == "v2 error: 'memref.cast' op operand #N of % in @ must be 'memref'"


@pytest.mark.parametrize(
    ("nodes", "expected"),
    [
        (["t53: i64 = vscale Constant:i64<8>, -:1:1", "0x55d0c8a3e0f8: i64 = vscale Constant:i64<-16>"], "i64 vscale"),
        (["t7: v4bf16 = nnan ninf fp_round t5, TargetConstant:i64<0>", "0x7f10: v4bf16 = fp_round 0x7f20"], "v4bf16 fp_round"),
        (["t9: i32,ch = AMDGPUISD::BUFFER_LOAD<(load (s32))> t0, t4"], "i32,ch AMDGPUISD::BUFFER_LOAD"),
        (["intrinsic %llvm.amdgcn.wmma.f32.16x16x16.f16"], "llvm.amdgcn.wmma.f32.16x16x16.f16"),
    ],
)  # fmt: skip
def test_what_llvm_cannot_select_is_known_by_its_opcode_and_type(nodes, expected):
    frames = ["", "Stack dump:\n #0 0x00007f0000000000 llvm::SelectionDAGISel::CannotYetSelect(llvm::SDNode*)"]
    prints = {
        reading(f"LLVM ERROR: Cannot select: {node}\n{trace}")["fingerprint"] for node in nodes for trace in frames
    }
    assert prints == {f"v2 crash: LLVM ERROR: Cannot select: {expected}"}


def test_an_older_fingerprint_is_migrated_with_its_log_or_without():
    log = "LLVM ERROR: Cannot select: t53: i64 = vscale Constant:i64<8>, -:1:1"
    stored = fingerprint(read_failure(log), version=1)
    assert stored == "v1 crash: LLVM ERROR: Cannot select: t: i64 = vscale Constant:i64, -:N:N"
    assert migrated(stored, log) == reading(log)["fingerprint"]
    assert migrated("v1 hang: in Canonicalizer", "") == "v2 hang: in Canonicalizer"


def test_a_crash_is_seen_after_more_errors_than_are_read():
    log = "m.mlir:1:2: error: 'a.b' op is wrong\n" * 5000 + "LLVM ERROR: out of memory\n"
    failure = read_failure(log)
    assert (failure.kind, failure.error, failure.later_errors[-1]) == (
        "crash",
        "'a.b' op is wrong",
        "LLVM ERROR: out of memory",
    )
