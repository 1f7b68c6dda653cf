"""From a report's script to a verdict, with the real compiler and ONNX."""

import pytest

from bot.builds import frameworks, package_index
from bot.comment.render import render_comment
from bot.errors import TriageError
from bot.model.status import Status
from bot.report.report import material_in, read_report
from bot.sandbox.sandbox import Sandbox
from bot.settings import Settings
from bot.triage.materials.fetching import Folder
from bot.triage.workbench import Workbench
from tests.support.compiling import GOOD_IR, report, triaged
from tests.support.pasting import Shell, block_in
from tests.support.scripts import COMPILE, ONNX_MODEL, OPERATOR_ERROR, TAN_ERROR, building, python, script_report, shell

TAN = building("stablehlo.tan")
COMPILE_STR = 'import iree.compiler\nmodule = iree.compiler.compile_str(text, target_backends=["llvm-cpu"])'
RUN = """
import iree.runtime
result = iree.runtime.load_vm_flatbuffer(module, driver="local-sync").main([1.0] * 8).to_host()
assert abs(result[0] - 1) < 0.1
"""
NEEDS_A_PACKAGE = python(
    "import torch\nfrom transformers import AutoModel\nfrom iree.turbine import aot\naot.export(1)"
)


@pytest.fixture
def scripts_run(monkeypatch):
    """The command line of each script that is run."""
    started, run = [], Sandbox.run

    def recording(self, argv, *arguments, **options):
        if any(word.endswith("capture.py") for word in argv):
            started.append(argv)
        return run(self, argv, *arguments, **options)

    monkeypatch.setattr(Sandbox, "run", recording)
    return started


@pytest.fixture
def nothing_installs(monkeypatch):
    monkeypatch.setattr(frameworks, "installed", lambda *_: pytest.fail("a framework was asked for"))


SHAPES = {
    "compile_str": [python(TAN, COMPILE_STR)],
    "compile_file": [
        python(
            TAN,
            'open("m.mlir", "w").write(text)\nfrom iree.compiler import compile_file',
            'compile_file("m.mlir", target_backends=["llvm-cpu"], output_file="m.vmfb")',
        )
    ],
    "prints": [python(TAN, "print(text)"), shell("python make.py > model.mlir", COMPILE)],
    "prints among other output": [python(TAN, 'print("exporting")\nprint(text)\nprint("done")'), shell(COMPILE)],
    "saves where its argument says": [
        python(TAN, 'import sys\nif __name__ == "__main__":\n    open(sys.argv[2], "w").write(text)'),
        shell("python3 make.py --out /home/me/out/model.mlir", COMPILE),
    ],
    "leaves its file open": [
        python(TAN, 'import os\nfile = open("ir/model.mlir", "w")\nfile.write(text)'),
        shell(COMPILE),
    ],
    "subprocess": [
        python(
            TAN,
            """
            import subprocess, tempfile
            with tempfile.NamedTemporaryFile("w", suffix=".mlir") as file:
                print(text, file=file, flush=True)
                for backend in ["llvm-cpu"]:
                    subprocess.run(["/opt/iree/bin/iree-compile", file.name, f"--iree-hal-target-backends={backend}"], check=True)
            """,
        )
    ],
    "os.system": [
        python(
            TAN,
            'import os\nopen("/tmp/m.mlir", "w").write(text)',
            'os.system("iree-compile /tmp/m.mlir --iree-hal-target-backends llvm-cpu -o=/tmp/m.vmfb")',
        )
    ],
    "in two steps": [
        python(
            TAN,
            """
            from iree.compiler import compile_str
            half = compile_str(text, target_backends=["llvm-cpu"], extra_args=["--compile-to=" + "flow"])
            compile_str(half, target_backends=["llvm-cpu"], extra_args=["--compile-from=" + "flow"])
            """,
        )
    ],
    "the API": [
        python(
            TAN,
            """
            from iree.compiler.api import Output, Session, Source
            session = Session()
            session.set_flags("--iree-hal-target-backends=llvm-cpu")
            invocation = session.invocation()
            invocation.parse_source(Source.wrap_buffer(session, text.encode()))
            assert invocation.execute()
            invocation.output_vm_bytecode(Output.open_membuffer())
            """,
        )
    ],
    "imports another block": [
        "`model.py`:",
        python("import os", TAN),
        "`go.py`:",
        python("from model import text", COMPILE_STR),
    ],
    "runs the module": [python(TAN, COMPILE_STR, RUN)],
}


@pytest.mark.slow_for(*list(SHAPES)[1:])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_ir_and_flags_are_taken_from_any_shape_of_script(bench, shape):
    triage = triaged(bench, script_report(*SHAPES[shape]))

    assert triage.status is Status.REPRODUCER_FIXED
    whole = [case.reproducer.flags for case in triage.all_cases if "--compile-to=flow" not in case.reproducer.flags]
    assert whole == [("--iree-hal-target-backends=llvm-cpu",)]
    assert b"stablehlo.tan" in triage.case.reproducer.input.content and triage.case.reproducer.export


def test_a_saved_model_goes_through_the_reports_commands_and_the_comment_shows_it(bench):
    commands = shell("python make.py", "iree-import-onnx invert.onnx -o model.mlir", COMPILE)
    issue = script_report(
        python(ONNX_MODEL, 'onnx.save(model, "invert.onnx")'), commands, error=OPERATOR_ERROR, version="3.14.0"
    )

    triage = triaged(bench, issue)

    comment = render_comment(triage)
    assert triage.status is Status.REPRODUCED
    assert "**Script:** `make.py` was run with onnx 1.24.0 and numpy 2.4.6" in comment
    assert 'torch.operator "onnx.Inverse"' in comment.partition("IR from the script")[2].partition("</details>")[0]


@pytest.mark.slow
def test_a_script_that_uses_an_importer_is_run_with_each_builds_own(bench, scripts_run):
    importing = """
        import subprocess
        onnx.save(model, "invert.onnx")
        text = subprocess.check_output(["iree-import-onnx", "invert.onnx"], text=True)
    """
    issue = script_report(python(ONNX_MODEL, importing, COMPILE_STR), error="", version="3.11.0")

    case = triaged(bench, issue).case

    assert [attempt.input.origin.build for attempt in (case.attempt, *case.controls)] == ["3.14.0", "3.11.0"]
    assert len(scripts_run) == 2


@pytest.mark.slow
def test_any_other_script_is_run_once_for_all_builds_and_triages(settings, engine, scripts_run):
    for compiler in ("3.14.0", "3.11.0"):
        with Workbench(settings, engine) as bench:
            assert triaged(bench, script_report(python(TAN, COMPILE_STR)), compiler).case.failing_control

    assert len(scripts_run) == 1


@pytest.mark.slow
def test_a_script_that_breaks_only_with_the_newest_bindings_is_not_the_reporters_to_fix(bench):
    picky = 'from iree.compiler import ir, version\nassert version.VERSION.startswith("3.9"), "gone"'

    triage = triaged(bench, script_report(python(picky, TAN, COMPILE_STR)))

    assert triage.status is Status.INCONCLUSIVE and not triage.asks
    assert "with its bindings" in str(triage.case.reason) and "gone" in str(triage.case.reason)


@pytest.mark.slow
@pytest.mark.parametrize("title", ["abs gives wrong results", "Problem with abs"])
def test_a_clean_compile_does_not_clear_a_complaint_about_the_scripts_run(bench, title):
    issue = script_report(python(building("math.absf"), COMPILE_STR, RUN), "This fails for me.", error="", title=title)

    triage = triaged(bench, issue)

    assert triage.status is Status.NEEDS_REPRODUCER and triage.current.passed
    assert "--input" in str(triage.asks[0]) and "--expected_output" in str(triage.asks[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("check", "status"),
    [("numpy.testing.assert_allclose(result, 1)", Status.REPRODUCED), ("assert result[0] < 2", Status.INCONCLUSIVE)],
)
def test_a_check_of_results_does_not_hide_a_later_compile(bench, check, status):
    run = "\n".join(["import numpy", *RUN.strip().split("\n")[:2], check])
    script = python(building("math.absf"), COMPILE_STR, run, TAN, COMPILE_STR)

    triage = triaged(bench, script_report(script), compiler="3.9.0")

    assert triage.status is status
    assert ("stopped at line" in render_comment(triage)) == (status is Status.INCONCLUSIVE)


@pytest.mark.slow
def test_no_all_clear_where_a_script_stops_before_it_saves_a_file_for_the_run(bench):
    script = python(TAN, COMPILE_STR, RUN, 'import numpy\nnumpy.save("x.npy", result)')
    run = shell("iree-run-module --module=model.vmfb --function=main --input=@x.npy")

    triage = triaged(bench, script_report(script, run))

    assert triage.status is Status.NEEDS_REPRODUCER and triage.case.has_a_proof
    assert "x.npy" in str(triage.loose_ends[0])


@pytest.mark.slow
def test_arrays_that_a_script_saves_serve_the_reports_run(bench):
    saving = (
        'import numpy\nnumpy.save("x.npy", -numpy.ones(8, "f"))\nnumpy.save("y.npy", -numpy.ones(8, "f"))\nprint(text)'
    )
    run = "iree-run-module --module=model.vmfb --function=main --input=@x.npy --expected_output=@y.npy"
    commands = shell("python make.py > model.mlir", COMPILE, run)

    triage = triaged(
        bench,
        script_report(
            python(building("math.absf"), saving), commands, error="", version="3.14.0", title="Wrong results"
        ),
    )

    assert triage.status is Status.REPRODUCED and "expected -1, got 1" in render_comment(triage)


@pytest.mark.slow
def test_run_it_yourself_runs_the_script_for_ir_that_is_too_large_to_write_out(bench, tmp_path):
    padding = 'import random\ntext += "\\n// " + random.randbytes(40_000).hex()'
    compiling = 'import subprocess\nsubprocess.run(["iree-compile", "-", "--iree-hal-target-backends=llvm-cpu"], input=text.encode())'
    triage, terminal = triaged(bench, script_report(python(TAN, padding, compiling))), Shell(tmp_path / "empty", bench)

    status, printed = terminal.paste_without_installing(block_in(render_comment(triage)))

    assert status == 0 and TAN_ERROR in printed
    assert (terminal.folder / "script.mlir").read_bytes() == triage.current.input.content


def test_a_missing_package_is_named_before_anything_is_installed(bench, nothing_installs):
    triage = triaged(bench, script_report(NEEDS_A_PACKAGE))

    comment = render_comment(triage)
    assert triage.status is Status.NEEDS_REPRODUCER
    assert "needs the package `transformers`" in comment and '`exported.save_mlir("input.mlir")`' in comment


@pytest.mark.slow
def test_a_script_that_cannot_run_blocks_a_proof_only_where_no_ir_stands_for_it(bench):
    ir = GOOD_IR.replace("arith.addf %x, %x", "stablehlo.tan %x")

    beside_ir = triaged(bench, script_report(NEEDS_A_PACKAGE, f"```mlir\n{ir}```", shell(COMPILE)))
    beside_a_script = triaged(bench, script_report(python(TAN, COMPILE_STR), "And also:", NEEDS_A_PACKAGE))

    assert beside_ir.status is Status.REPRODUCER_FIXED and "transformers" in str(beside_ir.notes[0])
    assert beside_a_script.status is Status.NEEDS_REPRODUCER and "transformers" in str(beside_a_script.loose_ends[0])


def test_an_issue_with_no_script_runs_none_and_installs_no_framework(bench, scripts_run, nothing_installs):
    model = python("import torch\nclass Net(torch.nn.Module):\n    def forward(self, x):\n        return x.tan()")

    triage = triaged(bench, report(GOOD_IR, more=model))

    assert triage.status is Status.NOT_REPRODUCED and not scripts_run


@pytest.mark.parametrize(
    ("setting", "why"),
    [({"triage_run_scripts": False}, "set to run no scripts"), ({"triage_sandbox": "off"}, "needs a sandbox")],
)
def test_no_script_is_run_when_switched_off_or_without_a_sandbox(engine, scripts_run, nothing_installs, setting, why):
    with Workbench(Settings(**setting), engine, trusted=True) as bench:
        triage = triaged(bench, script_report(python(ONNX_MODEL, 'onnx.save(model, "model.onnx")')))

    assert triage.status is Status.NEEDS_REPRODUCER and not scripts_run
    assert why in str(triage.notes[0]) and 'onnx.save(model, "input.onnx")' in str(triage.asks[0])


@pytest.mark.slow
def test_a_framework_that_cannot_be_installed_is_the_bots_fault(engine, tmp_path, monkeypatch):
    def fails(arguments, folder):
        raise TriageError(f"no answer from {arguments[-1]}")

    monkeypatch.setattr(package_index, "install_with_pip", fails)
    settings, said = Settings(triage_cache_dir=tmp_path, triage_torch_index="http://127.0.0.1:9/cpu"), []

    with Workbench(settings, engine, progress=said.append) as bench:
        triage = triaged(bench, script_report(python("import torch\ntorch.export.export(torch.nn.ReLU(), ())")))

    assert triage.status is Status.INCONCLUSIVE and "Installing torch 2.13.0" in said
    assert "torch 2.13.0 could not be installed: no answer from http://127.0.0.1:9/cpu" in str(triage.notes[0])


@pytest.mark.slow
def test_a_strangers_script_changes_nothing_for_the_reporters(bench):
    theirs = python('import iree.compiler\niree.compiler.compile_file("gone.mlir")\nraise SystemExit("no")')

    triage = triaged(bench, script_report(python(TAN, COMPILE_STR), comments=[("stranger", theirs)]))

    assert triage.status is Status.REPRODUCER_FIXED and not triage.notes


@pytest.mark.parametrize(
    "link", ["https://github.com/user-attachments/files/1/op.txt", "https://github.com/a/b/blob/main/op.txt"]
)
def test_a_strangers_file_does_not_reach_the_reporters_script(link, settings, engine, tmp_path):
    (tmp_path / "op.txt").write_text("anything")
    issue = script_report(python('open("op.txt")', TAN, COMPILE_STR), comments=[("stranger", link)])

    with Workbench(settings, engine, links=Folder(tmp_path, settings)) as bench:
        assert triaged(bench, issue).status is Status.NEEDS_REPRODUCER


@pytest.mark.slow
def test_two_models_that_differ_only_in_a_byte_that_is_white_space_stay_two(bench):
    saving = """
        for name, size in ("first.onnx", 10), ("second.onnx", 32):
            model.graph.input[0].type.tensor_type.shape.dim[0].dim_value = size
            onnx.save(model, name)
    """
    triage = triaged(bench, script_report(python(ONNX_MODEL, saving)))

    assert {case.reproducer.input.name for case in triage.all_cases} == {"first.onnx", "second.onnx"}


def test_a_changed_script_is_a_new_input_for_a_confirmation():
    first, second = (
        material_in(read_report(script_report(python(ONNX_MODEL, f'onnx.save(model, "{name}")')))) for name in "ab"
    )

    assert second.adds_an_input_to(first)


@pytest.mark.slow
def test_a_pytorch_script_that_compiles_in_memory_and_goes_on_to_run_gives_its_ir(bench):
    script = """
        import torch
        import iree.runtime as runtime
        from iree.turbine import aot
        class Bins(torch.nn.Module):
            def forward(self, x):
                return torch.histc(x, 4, 0, 1)
        binary = aot.export(Bins(), torch.rand(4)).compile(save_to=None)
        config = runtime.Config("local-task")
        runtime.load_vm_module(runtime.VmModule.wrap_buffer(config.vm_instance, binary.map_memory()), config)
    """

    triage = triaged(bench, script_report(python(script), error=OPERATOR_ERROR, version="3.14.0"))

    assert triage.status is Status.REPRODUCED and b"torch.aten.histc" in triage.current.input.content
