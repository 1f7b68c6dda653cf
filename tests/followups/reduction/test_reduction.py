"""The reducer, on the real compiler."""

import shlex
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from bot.builds.compiling import run_compiler
from bot.cli.issues import reduce as reduce_command
from bot.diagnosis.fingerprint import fingerprint
from bot.errors import TriageError
from bot.followups.deadline import Watcher
from bot.followups.findings import Change
from bot.followups.investigation import investigate
from bot.followups.reduction.reducer import reduce
from bot.followups.reduction.variants import REDUCED_NAME
from bot.model.build import Release
from bot.model.files import File
from bot.model.run import Invocation
from bot.model.triage import Request
from bot.triage.materials.fetching import Folder
from bot.triage.pipeline import triage_issue
from bot.triage.workbench import Workbench
from tests.followups.reduction import reduction_inputs as inputs
from tests.followups.reduction.reduction_inputs import CPU, MATRIX, issue_with
from tests.support.cases import case_named

REQUEST = Request("3.14.0")


def reduced(issue, bench):
    """The reduction, once its text and command have been seen to give the issue's error."""
    triage = triage_issue(issue, bench, REQUEST)
    reduction = reduce(triage, bench)
    tool, name, *flags, _, _ = reduction.argv
    invocation = Invocation(tool, tuple(flags), File(name, reduction.text.encode()))
    run = run_compiler(bench.compilers.get(triage.build), invocation)
    assert (name, run.argv) == (reduction.name, reduction.argv)
    assert fingerprint(run.failure) == triage.fingerprint
    return reduction


def test_one_illegal_operation_among_800(bench):
    reduction = reduced(issue_with(inputs.illegal_operation(800)), bench)
    assert (reduction.operations_before, reduction.operations_after) == (800, 1)
    assert "stablehlo.triangular_solve" in reduction.text
    assert reduction.is_complete
    assert reduction.compiler_runs <= 6


@pytest.mark.slow
def test_operations_that_fail_only_together_are_all_kept(bench):
    reduction = reduced(issue_with(inputs.several_together(12), "--iree-hal-target-backends=vmvx"), bench)
    for needed in ("tensor.extract ", "arith.index_cast", "tensor.extract_slice", "linalg.generic"):
        assert needed in reduction.text
    assert reduction.operations_after == 5


@pytest.mark.slow
def test_a_dispatch_shrinks_to_a_third_and_so_do_its_shapes(bench):
    model = issue_with(Path(__file__).with_name("fused_matmul.mlir").read_text())
    dispatch = investigate(triage_issue(model, bench, REQUEST), bench).dispatch
    reduction = reduced(issue_with(dispatch.text, *dispatch.argv[2:-2]), bench)
    assert reduction.operations_after * 3 <= reduction.operations_before
    assert "hal.executable" in reduction.text and "math.erfc" in reduction.text and "x128xf32" not in reduction.text


def test_a_crash_has_no_location_and_is_found_by_halving(bench):
    reduction = reduced(issue_with(inputs.crash(16), CPU, "--compile-to=flow"), bench)
    assert (reduction.operations_before, reduction.operations_after) == (16, 1)
    assert "linalg.matmul ins(" in reduction.text


def test_a_large_input_that_fails_with_no_location_is_never_compiled_whole_again(settings, engine, monkeypatch):
    sizes, run = [], Workbench.run

    def recording(bench, compiler, invocation, **options):
        sizes.append(invocation.input.content.count(b"\n"))
        return run(bench, compiler, invocation, **options)

    with Workbench(settings, engine) as bench:
        triage = triage_issue(issue_with(inputs.crash(600), CPU, "--compile-to=flow"), bench, REQUEST)
        monkeypatch.setattr(Workbench, "run", recording)
        reduction = reduce(triage, bench)
    assert (reduction.operations_before, reduction.operations_after) == (600, 1)
    assert max(sizes) < 30


def test_onnx_keeps_what_a_supported_operation_would_need(bench):
    reduction = reduced(issue_with(inputs.onnx(60)), bench)
    assert reduction.operations_after == 3
    supported = File(reduction.name, reduction.text.replace("antialias = 1", "antialias = 0").encode())
    compiler = bench.compilers.get(bench.compilers.target(REQUEST.compiler).release)
    assert run_compiler(compiler, Invocation("iree-compile", (CPU, "--compile-to=input"), supported)).failure is None


def test_only_flags_that_pick_the_target_or_matter_are_left(bench):
    """Told that the input is in no front end's dialect, the compiler refuses an operation that it otherwise knows."""
    ir = inputs.stablehlo().fill(1).function("main", MATRIX)
    needed = (CPU, "--iree-llvmcpu-target-cpu=generic", "--iree-input-type=none")
    reduction = reduced(issue_with(ir, "--iree-opt-const-eval=false", *needed, "--iree-opt-strip-assertions"), bench)
    assert reduction.argv[2:-2] == needed


def test_a_large_constant_becomes_an_argument(bench):
    type, data = "tensor<40x40xf32>", str([[40.0 * row + column for column in range(40)] for row in range(40)])
    ir = (
        f"func.func @f(%x: {type}) -> {type} {{\n  %weights = stablehlo.constant dense<{data}> : {type}\n"
        f"  {inputs.solve('%0', '%weights', '%x').replace(MATRIX, type)}\n  return %0 : {type}\n}}\n"
    )
    reduction = reduced(issue_with(ir), bench)
    assert "dense<" not in reduction.text
    assert len(reduction.text) < 500 < len(data)


def test_bytecode_comes_back_as_text(bench, settings, engine, tmp_path):
    compiler = bench.compilers.get(bench.compilers.target(REQUEST.compiler).release)
    source = File("model.mlir", inputs.many_functions(3, 5).encode())
    with compiler.execute("iree-opt", [source.name, "--emit-bytecode", "-o", "model.mlirbc"], [source]) as done:
        (bytecode,) = done.written("model.mlirbc")
    (tmp_path / bytecode.name).write_bytes(bytecode.content)
    body = f"It fails: https://github.com/user-attachments/files/1/model.mlirbc\n\n`iree-compile model.mlirbc {CPU}`"
    with Workbench(settings, engine, links=Folder(tmp_path, settings)) as linked:
        reduction = reduced(replace(issue_with(""), body=body), linked)
    assert bytecode.is_bytecode
    assert (reduction.operations_before, reduction.operations_after) == (15, 1)
    assert reduction.text.startswith("func.func @f1(")


def test_of_split_input_the_failing_chunk_is_left(bench):
    chunks = [inputs.stablehlo().fill(3).function("good", MATRIX), inputs.illegal_operation(4, "bad")]
    flags = ("--split-input-file", "--iree-stablehlo-input-transformation-pipeline")
    reduction = reduced(issue_with("// -----\n".join(chunks), *flags, tool="iree-opt"), bench)
    assert (reduction.operations_before, reduction.operations_after) == (7, 1)
    assert "@good" not in reduction.text
    assert reduction.argv[2:-2] == flags


def test_a_crash_reproducer_keeps_the_passes_that_it_needs(bench):
    pipeline = "builtin.module(func.func(cse), iree-stablehlo-to-iree-input, canonicalize{max-iterations=3})"
    trailer = (
        f'{{-#\n  external_resources: {{\n    mlir_reproducer: {{\n      pipeline: "{pipeline}"\n    }}\n  }}\n#-}}\n'
    )
    reduction = reduced(issue_with(inputs.illegal_operation(3) + trailer, "--run-reproducer", tool="iree-opt"), bench)
    assert reduction.operations_after == 1
    assert 'pipeline: "builtin.module(iree-stablehlo-to-iree-input)"' in reduction.text


def test_at_the_time_limit_the_best_so_far_is_given(settings, engine, monkeypatch):
    """The clock jumps past the limit during the first compile of a smaller input."""
    compiles, flags = [], (CPU, "--iree-opt-strip-assertions")

    def clock():
        is_late = sum(REDUCED_NAME in message for message in compiles) >= 2
        return time.monotonic() + settings.triage_reduce_seconds * is_late

    monkeypatch.setattr("bot.followups.deadline.time", SimpleNamespace(monotonic=clock))
    with Workbench(settings, engine, progress=compiles.append) as bench:
        reduction = reduced(issue_with(inputs.illegal_operation(10), *flags), bench)
    assert not reduction.is_complete
    assert (reduction.operations_after, reduction.argv[2:-2]) == (1, flags)


def test_ctrl_c_keeps_the_best_so_far(bench):
    shown = []

    def show(progress):
        shown.append(progress)
        if "1 operation," in progress:
            raise KeyboardInterrupt

    flags = (CPU, "--iree-opt-strip-assertions")
    triage = triage_issue(issue_with(inputs.illegal_operation(10), *flags), bench, REQUEST)
    reduction = reduce(triage, bench, watcher=Watcher(show))
    assert "Best so far: 10 operations" in shown[1]
    assert reduction.was_interrupted and not reduction.is_complete
    assert (reduction.operations_after, reduction.argv[2:-2]) == (1, flags)


def test_the_changed_shapes_and_the_dropped_flags_are_named(bench):
    ir = inputs.illegal_operation(2).replace(MATRIX, "tensor<40x40xf32>")
    reduction = reduced(issue_with(ir, CPU, "--iree-opt-strip-assertions"), bench)
    assert (reduction.changes, reduction.shapes) == ((Change.SHAPES,), (("40x40", "2x2"),))
    assert reduction.dropped_flags == ("--iree-opt-strip-assertions",)


@pytest.mark.slow
@pytest.mark.parametrize("names_the_good_release", [True, False])
def test_the_last_good_release_still_compiles_the_result(bench, names_the_good_release):
    """With other sizes, 3.10.0 rejects this FFT with the same error."""
    issue = case_named("fft2d-regression-unfenced").issue
    if not names_the_good_release:
        issue = replace(issue, body=issue.body.replace("With 3.10.0 exactly this file gave me a vmfb.", ""))
    reduction = reduce(triage_issue(issue, bench, REQUEST), bench, may_search=not names_the_good_release)
    invocation = Invocation("iree-compile", reduction.argv[2:-2], File(reduction.name, reduction.text.encode()))
    assert reduction.passes_on == "3.10.0"
    assert run_compiler(bench.compilers.get(Release("3.10.0")), invocation).is_ok


def test_a_restarted_reduction_repeats_no_compile(settings, engine):
    compiles = []
    with Workbench(settings, engine, progress=compiles.append) as bench:
        triage = triage_issue(issue_with(inputs.illegal_operation(2)), bench, REQUEST)
        first, before = reduce(triage, bench), len(compiles)
        assert reduce(triage, bench) == first
    assert len(compiles) == before > 1


def test_without_a_failing_compile_there_is_nothing_to_reduce(bench):
    with pytest.raises(TriageError, match="nothing to reduce: the verdict is not-reproduced"):
        reduce(triage_issue(issue_with("func.func @f() {\n  return\n}\n"), bench, REQUEST), bench)


def test_the_command_writes_the_input_and_prints_how_to_compile_it(tmp_path):
    issue, output = issue_with(inputs.illegal_operation(5)), tmp_path / "small.mlir"
    (tmp_path / "issue.md").write_text(f"{issue.title}\n\n{issue.body}")
    arguments = [str(tmp_path / "issue.md"), "--compiler", REQUEST.compiler, "--no-bisect", "-o", str(output)]
    result = CliRunner().invoke(reduce_command, arguments, catch_exceptions=False)
    assert "Reduced from 5 operations to 1" in result.stdout
    assert shlex.join(["iree-compile", str(output)]) in result.stdout
    assert output.read_text().count("stablehlo.") == 1
