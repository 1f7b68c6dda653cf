"""Where a test is sent in IREE's tree, and what its author is told to do there."""

import pytest

from bot.comment.lit_wording import how_to_add
from bot.diagnosis.failure import Failure, Kind
from bot.followups.findings import RegressionTest
from bot.followups.lit.placing import place_of
from bot.model.files import File
from bot.model.run import Invocation

SPLIT = "--split-input-file"
ANNOTATE = "iree-flow-annotate-dispatches"
ANNOTATE_TESTS = "compiler/src/iree/compiler/Dialect/Flow/Transforms/test/annotate_dispatches.mlir"


def advice(tool, flags, failing_pass="", backend=""):
    test = Invocation(tool, flags, File("t.mlir", b""))
    place = place_of(test, failing_pass, Failure(Kind.ERROR, "it fails", backend=backend))
    return how_to_add(RegressionTest("3.14.0", "t.mlir", "", test.argv, failing_pass, **vars(place)), str)


@pytest.mark.parametrize(
    ("flag", "folder", "lacks_the_tool"),
    [
        ("--iree-hal-target-device=cuda", "compiler/plugins/target/CUDA/test/", True),
        ("--iree-hal-target-device=hip", "compiler/plugins/target/ROCM/test/", True),
        ("--iree-hal-target-backends=vulkan-spirv", "compiler/plugins/target/VulkanSPIRV/test/", False),
        ("--iree-hal-target-backends=vmvx", "tests/compiler_driver/", False),
    ],
)
def test_a_whole_compile_goes_where_its_back_end_is_built(flag, folder, lacks_the_tool):
    told = advice("iree-compile", (SPLIT, flag))
    assert f"in {folder} as t.mlir" in told and "regenerate CMakeLists.txt" in told
    assert ("//tools:iree-compile" in told) is lacks_the_tool


def test_a_folder_without_bazel_has_its_cmake_file_edited():
    told = advice("iree-compile", (SPLIT, "--iree-hal-target-backends=webgpu-spirv"))
    assert "WebGPUSPIRV/test/" in told and "BUILD.bazel" not in told and "list it in CMakeLists.txt" in told


def test_it_is_appended_only_to_a_file_with_the_same_command():
    pipeline = f"--pass-pipeline=builtin.module({ANNOTATE})"
    assert f"Append what follows the RUN line to {ANNOTATE_TESTS}" in advice("iree-opt", (SPLIT, pipeline), ANNOTATE)

    told = advice("iree-opt", (SPLIT, "--iree-flow-inline-constants-max-byte-length=0", pipeline), ANNOTATE)
    assert "Append" not in told and f"tested in {ANNOTATE_TESTS}" in told and "regenerate CMakeLists.txt" in told


def test_a_pass_that_looks_up_the_irs_gpu_goes_to_that_back_end():
    name = "iree-hal-materialize-interfaces"
    assert "target/CUDA/test/ as" in advice("iree-opt", (f"--pass-pipeline=builtin.module({name})",), name, "cuda")


def test_a_front_ends_own_pass_goes_to_the_plugin_that_brings_it():
    name = "convert-torch-onnx-to-torch"
    assert "input/Torch/InputConversion/test/ as" in advice(
        "iree-opt", (f"--pass-pipeline=builtin.module({name})",), name
    )
