"""Telling a script from other Python, and reading how the issue runs it."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.builds.frameworks import frameworks_for
from bot.report.compile_commands import PIPE
from bot.report.passages import Passage
from bot.report.python_scripts import MAX_SOURCE, PythonCommand, find_scripts
from bot.report.report import read_report
from tests.support.scripts import python, script_report, shell

JAX = "import jax\nprint(jax.jit(abs).lower(1.0).as_text())\n"
TRACE = 'Traceback (most recent call last):\n  File "a.py", line 2, in <module>\nValueError: no'


def scripts_in(*blocks, **options):
    return read_report(script_report(*blocks, **options)).scripts


@pytest.mark.parametrize(
    "block",
    [
        python(JAX),
        python(JAX).replace("\n", "\r\n"),
        python(JAX).replace("\n", "\n    "),
        python("!pip install jax", JAX),
        python("$ cat gen.py", JAX, "$ python gen.py", "module {"),
        python(JAX, TRACE),
        python(*(f">>> {line}" for line in JAX.splitlines()), "module @jit_abs {"),
        shell("pip install jax", "cat > gen.py <<'EOF'", JAX + "EOF", "python gen.py"),
        shell(f'python3 -c "\n{JAX}"'),
        python("import jax") + "\n\nAnd then:\n\n" + python(JAX.partition("\n")[2]),
    ],
)
def test_a_script_is_found_however_it_was_pasted(block):
    [script] = scripts_in(block)

    assert script.source.text.split() == JAX.split()


@pytest.mark.parametrize(
    "block",
    [
        python("import torch\nclass Net(torch.nn.Module):\n    def forward(self, x):\n        return x.tan()"),
        python('exported = aot.export(model, x)\nexported.compile(save_to="a.vmfb")'),
        python("import jax\ndef f(x):\n    <your model here>\njax.jit(f).lower(1.0)"),
        python("import re\nre.compile('a')"),
        python(TRACE),
        shell("python export.py"),
        python("import torch\nclass Net(torch.nn.Module):\n    pass") + "\n" + shell("python export.py"),
    ],
)
def test_other_python_is_no_script(block):
    assert not scripts_in(block)


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("python gen.py > ir/model.mlir", PythonCommand("gen.py", stdout="model.mlir")),
        ("$ python3.11 -u src/gen.py --size 8 && ls", PythonCommand("gen.py", ("--size", "8"))),
        ("JAX_ENABLE_X64=1 python gen.py | iree-compile -", PythonCommand("gen.py", (), ("JAX_ENABLE_X64=1",), PIPE)),
    ],
)
def test_the_shell_line_that_runs_it_is_read(line, command):
    [script] = scripts_in(python(JAX), shell(line))

    assert (script.name, script.command) == ("gen.py", command)


@pytest.mark.parametrize("file", ["gen.py", "gen.py.txt", "gen.txt"])
def test_an_attachment_is_a_script_under_any_name_that_github_takes(file):
    [script] = find_scripts([Passage(JAX, True, "the issue", file=file)])

    assert script.name == "gen.py"


def test_the_only_block_of_python_is_the_script_that_a_shell_line_runs():
    [script] = scripts_in(python("import sys\nsys.stdout.write(sys.argv[1] * 9)"), shell("python gen.py a"))

    assert script.name == "gen.py"


def test_ir_in_a_scripts_strings_stays_where_it_is():
    code = 'print("func.func @main(%x: f32) -> f32 {")\nprint("  return %x : f32")\nprint("}")\n'

    assert [script.text for script in scripts_in(python(code))] == [code]


def test_a_stranger_supplies_neither_a_module_nor_arguments():
    theirs = "`model.py`:\n" + python("import os\nf = abs") + "\n" + shell("python gen.py --evil")

    [script] = scripts_in("`gen.py`:", python("from model import f", JAX), comments=[("stranger", theirs)])

    assert not script.helpers and not script.command.arguments


@pytest.mark.parametrize(
    ("code", "names"),
    [
        (JAX, {"jax", "numpy"}),
        ("from iree.turbine import aot\naot.export(1)", {"iree-turbine", "torch", "numpy"}),
        ("import torch\ntorch.onnx.export(1)", {"onnx", "torch", "numpy"}),
        ("import os\nos.system('iree-import-onnx a.onnx | iree-compile -')", {"onnx", "numpy"}),
        ("import transformers, iree.compiler\niree.compiler.compile_file('a')", set()),
    ],
)
def test_a_script_gets_only_the_frameworks_that_it_uses(code, names):
    [script] = scripts_in(python(code))

    assert {framework.name for framework in frameworks_for(script.modules)} == names


PIECES = (
    *JAX.splitlines(),
    "\n",
    "    ",
    ">>> ",
    "<<EOF",
    "EOF",
    "python -c '",
    "python a.py ",
    "(",
    '"',
    "\0",
    "\\",
    "| iree-",
)


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), max_size=3))
def test_whatever_is_taken_for_a_script_compiles(texts):
    for script in find_scripts([Passage(text, True, "the issue") for text in texts]):
        compile(script.source.text, script.name, "exec")


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece", ["(", "a.", "1+", "x <<A\n", "python -c ' ", "python a.py |", "A=1 python ", "import a\n", "\n "]
)
def test_hostile_text_is_read_quickly(piece):
    passage = Passage(f"import jax\n{piece * (MAX_SOURCE // len(piece) - 20)}", True, "the issue")
    started = time.process_time()

    find_scripts([Passage(JAX, True, "the issue"), *[passage] * 20])

    assert time.process_time() - started < 5
