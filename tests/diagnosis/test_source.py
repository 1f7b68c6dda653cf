import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.failure import Failure, Frame, Kind, Pass
from bot.diagnosis.source_files import Clue, Location, file_of_pass, lit_folder_beside, locate, source_table
from bot.resources import read_table
from tests.support.compiling import CPU, compiled, sample

SRC = "compiler/src/iree/compiler/"
ANNOTATE = SRC + "Dialect/Flow/Transforms/AnnotateDispatches.cpp"
STACK_CHECK = SRC + "Codegen/LLVMCPU/LLVMCPUCheckIRBeforeLLVMConversion.cpp"
STACK_LIMIT = "'func.func' op exceeded stack allocation limit of 32768 bytes for function. Got 99999 bytes"
TRANSLATE = Pass("TranslateAllExecutablesPass", "iree-hal-translate-all-executables")
EMPTY_MATMUL = """func.func @f(%a: tensor<3x0xf32>, %b: tensor<0x8xf32>, %c: tensor<3x8xf32>) -> tensor<3x8xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<3x0xf32>, tensor<0x8xf32>) outs(%c : tensor<3x8xf32>) -> tensor<3x8xf32>
  return %0 : tensor<3x8xf32>
}"""


def path_of(*frames, error="", passes=(), **more):
    found = locate(Failure(Kind.CRASH, error, frames=frames, passes=passes, **more))
    return found and found.path


def test_a_real_crash_is_placed_by_its_frame_and_a_real_error_by_its_pass(bench):
    assert locate(compiled(bench, EMPTY_MATMUL).failure) == Location(ANNOTATE, Clue.FRAME)
    assert locate(compiled(bench, sample("stack-limit"), CPU).failure) == Location(STACK_CHECK, Clue.PASS)


def test_a_frame_goes_before_the_pass_and_the_pass_before_the_text():
    frame, failed = Frame("mlir::iree_compiler::IREE::Flow::summarizeDispatchRegion"), Pass("", "iree-vm-conversion")
    assert path_of(frame, passes=(failed,), error=STACK_LIMIT) == ANNOTATE
    assert path_of(passes=(failed,), error=STACK_LIMIT) == SRC + "Dialect/VM/Transforms/Conversion.cpp"
    assert path_of(error=STACK_LIMIT) == STACK_CHECK


@pytest.mark.parametrize(
    "file", ["/home/me/compiler/iree/" + ANNOTATE, "C:/src/" + ANNOTATE, "iree/compiler/Dialect/Flow/Transforms/AnnotateDispatches.cpp"]
)  # fmt: skip
def test_a_frames_path_is_taken_from_the_top_of_the_repository(file):
    assert path_of(Frame("mlir::linalg::generic", "/x/llvm-project/mlir/lib/Utils.cpp"), Frame("f", file)) == ANNOTATE


def test_an_assertion_counts_as_the_innermost_frame():
    log = f"iree-compile: /w/{ANNOTATE}:12: int f(): Assertion `x > 0' failed."
    assert locate(read_failure(log)) == Location(ANNOTATE, Clue.FRAME)


def test_a_file_newer_than_the_table_is_named_as_written():
    assert path_of(Frame("mlir::iree_compiler::brandNew", f"/w/{SRC}New/New.cpp")) == SRC + "New/New.cpp"
    assert path_of(Frame("f", f"/w/{SRC}../../x`y/New.cpp")) is None


def test_a_name_that_several_dialects_use_is_told_by_its_namespace():
    for dialect in ("Flow", "Stream"):
        frame = Frame(f"mlir::iree_compiler::IREE::{dialect}::TensorCloneOp::verify")
        assert path_of(frame) == f"{SRC}Dialect/{dialect}/IR/{dialect}Ops.cpp"


def test_mlirs_own_frames_passes_and_errors_lead_nowhere():
    assert path_of(Frame("mlir::linalg::tile", "AnnotateDispatches.cpp"), Frame("helper", "Utils.cpp")) is None
    assert path_of(passes=(Pass("Canonicalizer", "canonicalize"), TRANSLATE)) is None
    assert path_of(passes=(Pass("CanonicalizerPass"),)) is None
    assert path_of(error="failed to legalize operation 'a.b' that was explicitly marked illegal") is None
    assert path_of(error="operand #1 does not dominate this use", wrappers=("failed to translate executables",)) is None


def test_a_verifier_that_dialects_share_is_the_operations_own():
    error = "'{}' op value set has 3 dynamic dimensions but only 2 dimension values are attached"
    assert path_of(error=error.format("flow.tensor.empty")) == SRC + "Dialect/Flow/IR/FlowOps.cpp"
    assert path_of(error=error.format("stream.tensor.empty")) == SRC + "Dialect/Stream/IR/StreamOps.cpp"


def test_a_pass_that_the_report_names_serves_only_alone_and_last():
    crash = Failure(Kind.CRASH, "")
    assert locate(crash, ["Segfault in AnnotateDispatches"]).path == ANNOTATE
    assert locate(crash, ["--pass-pipeline=builtin.module(iree-flow-annotate-dispatches,cse)"]).path == ANNOTATE
    assert locate(crash, ["--iree-flow-annotate-dispatches --iree-vm-conversion"]) is None
    assert locate(Failure(Kind.ERROR, STACK_LIMIT), ["AnnotateDispatches"]).path == STACK_CHECK


def test_every_pass_has_a_file_and_a_folder_for_its_tests():
    paths = [file_of_pass(Pass(name, argument)) for argument, name, _ in read_table("passes.tsv")]
    assert all(path in source_table().added for path in paths)
    assert lit_folder_beside(ANNOTATE) == SRC + "Dialect/Flow/Transforms/test"
    assert lit_folder_beside("docs/README.md") is None


@given(st.text(max_size=80), st.text("a:/._ ", max_size=20), st.text(max_size=20))
def test_any_text_leads_to_a_known_file_or_none(error, function, file):
    assert path_of(Frame(function, file), error=error, passes=(Pass(function, file),)) in (None, *source_table().added)
