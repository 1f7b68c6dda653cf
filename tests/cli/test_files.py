"""`run`, `bisect`, `reduce` and `test` on a file and its flags."""

import json
import re
from pathlib import Path

import pytest

from bot.cli.file_and_flags import read_given
from bot.errors import TriageError
from bot.report.report import read_report
from tests.support.compiling import NEWEST
from tests.support.reports import PADDING_IR, SOLVE_ERROR, SOLVE_IR

CPU = "--iree-hal-target-backends=llvm-cpu"
OF_ISSUES = re.compile(r"<details|\*\*|reporter|maintainer|\bissue\b|(?<!\S)`?/(?:retest|triage|bisect|reduce|test)\b")


@pytest.fixture(autouse=True)
def in_a_folder_with_a_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model.mlir").write_text(SOLVE_IR)


def test_run_says_where_a_file_fails_and_asks_github_nothing(command, github, engine):
    Path("it works.MLIR").write_text(f"// error: not this one, from IREE 3.0.0\n{SOLVE_IR}")
    environment = {"GITHUB_API_URL": github.url, "GITHUB_TOKEN": "unused"}

    printed = command("run", "it works.MLIR", "--compiler", NEWEST, "--", CPU, **environment).stdout
    answer = json.loads(
        command("run", "it works.MLIR", "--compiler", NEWEST, "--json", "--", CPU, **environment).stdout
    )

    assert printed.startswith(f"it works.MLIR fails on {NEWEST}.\n\n    error: {SOLVE_ERROR}")
    assert f"Command: iree-compile it_works.mlir {CPU} -o it_works.vmfb" in printed
    assert not OF_ISSUES.search(printed) and github.calls == []
    assert (answer["status"], answer["component"], answer["comment"]) == ("reproduced", "stablehlo", printed.strip())


@pytest.mark.slow
def test_bisect_finds_a_fix_and_says_what_it_needs(command, engine):
    Path("model.mlir").write_text(PADDING_IR)
    assert command("bisect", "model.mlir", "--compiler", "3.1.0", "--", CPU).fault == (
        "model.mlir compiles on 3.1.0. To find a fix, give --from a build on which it fails."
    )
    printed = command("bisect", "model.mlir", "--from", "3.0.0", "--to", "3.1.0", "--", CPU).stdout
    assert "First good: 3.1.0" in printed and not OF_ISSUES.search(printed)
    assert (
        command("reduce", "model.mlir", "--compiler", "3.1.0", "-o", "x.mlir").fault == "model.mlir compiles on 3.1.0."
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["reduce", "test"])
def test_a_file_is_reduced_and_made_a_test(name, command):
    ran = command(name, "model.mlir", "--compiler", NEWEST, "--no-bisect", "-o", "small.mlir", "--", CPU)
    small = Path("small.mlir").read_text()
    assert "triangular_solve" in small and "negate" not in small and not OF_ISSUES.search(ran.stdout)


@pytest.mark.slow
def test_ones_own_file_runs_without_a_sandbox(command, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.sandbox.isolation.has_bubblewrap", lambda: False)
    ran = command("run", "model.mlir", "--compiler", NEWEST, "--", CPU, TRIAGE_SANDBOX="bubblewrap")
    assert ran.stdout.startswith("model.mlir fails")


@pytest.mark.slow
def test_a_model_and_a_script_are_files_too(command):
    Path("model.py").write_text(
        "import onnx\nfrom onnx import helper\n"
        "x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [4]) for name in 'xy')\n"
        "graph = helper.make_graph([helper.make_node('Relu', ['x'], ['y'])], 'g', [x], [y])\n"
        "onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid('', 17)]), 'model.onnx')\n"
    )
    exec(Path("model.py").read_text(), {})
    for name in ("model.onnx", "model.py"):
        printed = command("run", name, "--compiler", NEWEST, "--", "--iree-hal-target-backends=vmvx").stdout
        assert printed.startswith(f"{name} compiles on {NEWEST}.") and "backends=vmvx" in printed


def test_a_script_that_cannot_run_says_why(command, engine):
    Path("model.py").write_text("import acme\nimport onnx\nonnx.save(acme.model(), 'model.onnx')\n")
    printed = command("run", "model.py", "--compiler", NEWEST).stdout
    assert "needs the package acme" in printed and "Have it save its IR" in printed and "attach" not in printed


def test_files_answers_what_an_issues_command_names(command, engine, tmp_path):
    Path("issue.md").write_text(f"# It fails\n```\niree-compile /home/me/model.mlir {CPU}\nerror: {SOLVE_ERROR}\n```\n")
    ran = command("run", "issue.md", "--compiler", NEWEST, "--files", tmp_path, "--json")
    assert json.loads(ran.stdout)["status"] == "reproduced"


PIPELINE = "--pass-pipeline=builtin.module(func.func(canonicalize{top-down=true region-simplify=normal}, cse))"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["/opt/bin/iree-compile", "./model.mlir", CPU, "-o", "out/m.vmfb"], ("iree-compile", CPU)),
        (["--iree-hal-target-backends", "llvm-cpu"], ("iree-compile", CPU)),
        (["\u2013iree-hal-target-backends=llvm-cpu"], ("iree-compile", CPU)),
        (["@flags.txt"], ("iree-compile", CPU, "--iree-opt-level=O3")),
        ([PIPELINE.replace(", ", ",\n   ")], ("iree-opt", PIPELINE)),
        (["--iree-llvmgpu-pack-shared-memory-alloc"], ("iree-opt", "--iree-llvmgpu-pack-shared-memory-alloc")),
        (["--iree-llvmcpu-target-cpu-features=+avx2,-fma"], ("iree-compile", "--iree-llvmcpu-target-cpu-features=+avx2,-fma")),
    ],
)  # fmt: skip
def test_flags_reach_the_triage_as_they_were_meant(words, expected, settings):
    Path("flags.txt").write_bytes(f"# ours\r\n{CPU}\r\n'--iree-opt-level=O3'\r\n".encode("utf-16"))
    (found,) = read_report(read_given(Path("model.mlir"), words, settings).issue).commands
    assert (found.tool, *found.flags) == expected


def test_without_flags_a_tests_run_line_is_used(settings):
    Path("model.mlir").write_text(
        f"// RUN: iree-opt --split-input-file \\\n// RUN:   --cse %s | FileCheck %s\n{SOLVE_IR}"
    )
    command = read_given(Path("model.mlir"), [], settings).command
    assert (command.tool, command.flags) == ("iree-opt", ("--split-input-file", "--cse"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("iree-opt --cse %s | iree-compile -", "pipes one of IREE's tools into another"),
        ("iree-compile %s @flags.txt", "has @flags.txt"),
        ("iree-compile %s $FLAGS", "has a variable"),
        ("iree-compile %s --iree-opt-level=$LEVEL", "has --iree-opt-level="),
    ],
)
def test_a_run_line_is_never_run_in_part(line, cause, settings):
    Path("model.mlir").write_text(f"// RUN: {line}\n{SOLVE_IR}")
    with pytest.raises(TriageError, match=re.escape(cause)):
        read_given(Path("model.mlir"), [], settings)


def test_a_file_in_the_home_of_an_unknown_user_cannot_be_read(settings):
    with pytest.raises(TriageError, match="cannot read ~no-such-user/"):
        read_given(Path("model.mlir"), ["--iree-codegen-tuning-spec-path=~no-such-user/spec.mlir"], settings)


@pytest.mark.parametrize(("encoding", "is_warned"), [("utf-8", False), ("utf-8-sig", True), ("utf-16", True)])
def test_the_user_is_told_if_a_plainer_copy_is_compiled(encoding, is_warned, settings, caplog):
    Path("model.mlir").write_bytes(SOLVE_IR.replace("\n", "\r\n").encode(encoding))
    assert read_given(Path("model.mlir"), [CPU], settings).command.input.content == SOLVE_IR.encode()
    assert ("a plain copy is compiled" in caplog.text) == is_warned


def test_files_of_one_name_are_kept_apart(settings, tmp_path):
    (folder := tmp_path / "my specs").mkdir()
    (folder / "model.mlir").write_text("module {}")
    command = read_given(Path("model.mlir"), [f"--iree-codegen-tuning-spec-path={folder}/model.mlir"], settings).command
    assert command.flags == ("--iree-codegen-tuning-spec-path=2_model.mlir",)
    assert [(file.name, file.content) for file in command.extras] == [("2_model.mlir", b"module {}")]


@pytest.mark.parametrize(
    ("content", "words", "fault"),
    [
        (b" \n", [], "model.mlir is empty"),
        (b"Not found", [], "model.mlir holds no MLIR"),
        (b"\0\0\0\0TFL3", [], "is a TensorFlow Lite model, which the compiler does not read; iree-import-tflite"),
        (None, ["--iree-codegen-tuning-spec-path=gone.mlir"], "cannot read gone.mlir"),
        (None, ["@gone.txt"], "cannot read gone.txt"),
        (None, ["--load-pass-plugin=x.so"], "cannot pass on --load-pass-plugin=x.so"),
        (None, ["--iree-unknown", "value"], "value is no flag"),
        (None, ["other.mlir"], "other.mlir is no flag"),
    ],
)
def test_a_bad_file_or_flag_is_named(content, words, fault, settings):
    if content:
        Path("model.mlir").write_bytes(content)
    with pytest.raises(TriageError, match=fault):
        read_given(Path("model.mlir"), words, settings)


def test_options_that_do_not_fit_are_named(command):
    assert "put -- before the compiler's flags" in command("run", "model.mlir", CPU).fault
    assert "flags go with a .mlir" in command("run", "issue.md", "--", CPU).fault
    assert "--no-compile reads an issue" in command("run", "model.mlir", "--no-compile").fault
    assert "is the file that is read" in command("reduce", "model.mlir", "-o", "model.mlir").fault
