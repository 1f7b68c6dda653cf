"""Where in IREE's tree a lit test belongs."""

from dataclasses import dataclass
from functools import cache

from bot.diagnosis.failure import Failure, Pass
from bot.diagnosis.phrases import backend_in
from bot.diagnosis.source_files import digest, file_of_pass, lit_folder_beside
from bot.followups.lit.pipelines import pipeline_flag, pipeline_in
from bot.model.run import Invocation
from bot.resources import read_table

_DRIVER_TESTS = "tests/compiler_driver"
# Each of these is built only with its back end, which IREE's other tests cannot count on.
_BACKEND_TESTS = {
    "llvm-cpu": "compiler/plugins/target/LLVMCPU/test",
    "cuda": "compiler/plugins/target/CUDA/test",
    "rocm": "compiler/plugins/target/ROCM/test",
    "vulkan-spirv": "compiler/plugins/target/VulkanSPIRV/test",
    "metal-spirv": "compiler/plugins/target/MetalSPIRV/test",
    "webgpu-spirv": "compiler/plugins/target/WebGPUSPIRV/test",
}
_FRONT_END_TESTS = {
    "torch": "compiler/plugins/input/Torch/InputConversion/test",
    "tosa": "compiler/plugins/input/TOSA/InputConversion/test",
    "stablehlo": "compiler/plugins/input/StableHLO/Conversion/test",
}


@dataclass(frozen=True)
class Place:
    """Where a test goes. `RegressionTest` stores these fields, and explains them."""

    folder: str
    existing_file: str
    can_append: bool
    missing_tool: str
    has_bazel: bool


@dataclass(frozen=True)
class _TestFile:
    path: str
    pipeline: str = ""  # its digest, if the file only splits its input and runs that pipeline


def place_of(test: Invocation, failing_pass: str, failure: Failure) -> Place:
    """The folder for a test, and the file that already tests its pass."""
    existing = _test_files().get(failing_pass)
    folder = _folder_of_backend(test, failing_pass, failure)
    if not folder:
        folder = existing.path.rpartition("/")[0] if existing else _folder_of_pass(failing_pass, failure)

    pipeline = pipeline_in(test.flags)
    is_plain = set(test.flags) == {"--split-input-file", pipeline_flag(pipeline)}
    is_in_the_folder = existing is not None and existing.path.startswith(f"{folder}/")
    tools = _tools_by_folder().get(folder)
    return Place(
        existing_file=existing.path if existing else "",
        can_append=bool(existing and is_in_the_folder and is_plain and existing.pipeline == digest(pipeline)),
        folder=folder,
        missing_tool=test.tool if tools is not None and test.tool not in tools else "",
        has_bazel=tools is not None or folder not in _BACKEND_TESTS.values(),
    )


def _folder_of_backend(test: Invocation, failing_pass: str, failure: Failure) -> str:
    """The folder for a test that needs a back end's plugin, or the whole compiler. Empty for any other."""
    named = backend_in(test.flags)
    if test.tool == "iree-compile":
        return _BACKEND_TESTS.get(named or failure.backend, _DRIVER_TESTS)
    if not named and failing_pass.startswith("iree-hal-"):  # these look up the back end that the IR names
        named = failure.backend
    return _BACKEND_TESTS.get(named, "")


def _folder_of_pass(failing_pass: str, failure: Failure) -> str:
    """The folder of a pass's tests. For one that is not IREE's, that of its front end or of the pass around it."""
    front_ends = [word for word in failing_pass.split("-") if word in _FRONT_END_TESTS]
    if front_ends and not file_of_pass(Pass("", failing_pass)):
        return _FRONT_END_TESTS[front_ends[0]]
    paths = (file_of_pass(failed) for failed in (Pass("", failing_pass), *failure.passes))
    return next((folder for path in paths if path and (folder := lit_folder_beside(path))), "")


@cache
def _test_files() -> dict[str, _TestFile]:
    return {name: _TestFile(*rest) for kind, name, *rest in read_table("lit_tests.tsv") if kind == "pass"}


@cache
def _tools_by_folder() -> dict[str, list[str]]:
    rows = read_table("lit_tests.tsv")
    return {folder: " ".join(tools).split() for kind, folder, *tools in rows if kind == "folder"}
