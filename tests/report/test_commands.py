import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.report.issue import Issue
from bot.report.report import read_report
from bot.triage.planning.command_choices import candidate_commands

TARGET, PIPELINE = "--iree-hal-target-backends=cuda", "--iree-preprocessing-pass-pipeline=builtin.module(a{b=1}, c)"
NAME, PASSES = PIPELINE.split("=", 1)
FORMS = {
    "plain": f"iree-compile m.mlir {TARGET} '{PIPELINE}' -o m.vmfb",
    "prompt and path": f'(venv) me@box:~/x$ ../bin/iree-compile {TARGET} {NAME}="{PASSES}" ~/in/m.mlir > m.vmfb',
    "continuations": f"$ iree-compile \\\n  m.mlir \\  \n> {TARGET} \\\n\n  '{PIPELINE}'",
    "continuations lost": f"iree-compile m.mlir \\ {TARGET} \\ '{PIPELINE}'",
    "a flag a line": f"iree-compile\n  {TARGET}\n  '{PIPELINE}'\n  m.mlir",
    "value after a space, one dash": f"iree-compile -iree-hal-target-backends cuda {NAME} '{PASSES}' m.mlir",
    "powershell": f'PS C:\\w> & "C:\\bin\\iree-compile.exe" .\\ir\\m.mlir `\n>> {TARGET} `\n>> "{PIPELINE}"',
    "cmd": f'set GPU=cuda\nC:\\w>iree-compile.exe ir\\m.mlir ^\nMore? --iree-hal-target-backends=%GPU% "{PIPELINE}" 2> e.txt',
    "variables": f'export B=cuda\nF="--iree-hal-target-backends=$B"\n$TOOLS/iree-compile ${{1:-m.mlir}} $F "{PIPELINE}" 2>&1 | tee x',
    "array": f"FLAGS=(\n  {TARGET}\n  # a remark\n  {NAME}='builtin.module(a{{b=1}}, c)'\n)\niree-compile m.mlir \"${{FLAGS[@]}}\"",
    "tool in a variable": f"${{IREE_COMPILE?}} m.mlir {TARGET} '{PIPELINE}'",
    "pipe": f"cat m.mlir | iree-compile - {TARGET} '{PIPELINE}' | head",
    "standard input": f"iree-compile - < m.mlir {TARGET} '{PIPELINE}'",
    "lit": f"// RUN: iree-compile m.mlir {TARGET} \\\n// RUN:   '{PIPELINE}' | FileCheck %s",
    "stack dump": f"0.\tProgram arguments: /v/iree-compile m.mlir {TARGET} {PIPELINE}",
    "ninja": f"FAILED: m.vmfb\ncd /b && /b/tools/iree-compile {TARGET} \"{PIPELINE}\" /s/m.mlir -o m.vmfb && touch ok",
    "ci log": f"2026-01-02T03:04:05.1234567Z \x1b[36m+ iree-compile m.mlir {TARGET} '{PIPELINE}'\x1b[0m",
    "smart punctuation": f"iree-compile m.mlir \u2014{TARGET[2:]} \u201c{PIPELINE}\u201d \u2013o m.vmfb",
    "python list": f"Command '['/v/iree-compile', 'm.mlir', '{TARGET}', '{PIPELINE}']' returned non-zero exit status 1",
    "python keywords": f"ARGS = ['{PIPELINE}']\ncompile_file('m.mlir', target_backends=['cuda'],\n  extra_args=ARGS)",
    "two steps": f"iree-compile m.mlir {TARGET} --compile-to=flow -o f.mlir\niree-compile f.mlir --compile-from=flow '{PIPELINE}'",
    "response file": f"iree-compile m.mlir @my.rsp\n```\nmy.rsp:\n```\n{TARGET}\n'{PIPELINE}'",
}  # fmt: skip


def commands(body):
    return candidate_commands(read_report(Issue("A title", body)))


@pytest.mark.parametrize("form", FORMS)
def test_one_command_in_every_form(form):
    command = commands(f"```\n{FORMS[form]}\n```")[-1]
    assert (command.tool, command.input_name, command.flags) == ("iree-compile", "m.mlir", (TARGET, PIPELINE))


def test_a_command_in_a_sentence():
    [command] = commands(f"When I run iree-compile on m.mlir with {TARGET}, it doesn't finish well. Why?")
    assert (command.input_name, command.flags) == ("m.mlir", (TARGET,))


def test_flags_named_only_in_prose_make_a_command():
    assert commands(f"I use `{TARGET}`, and also --iree-opt-level=O3.")[0].flags == (TARGET, "--iree-opt-level=O3")


def test_placeholders_are_not_taken_for_values():
    [command] = commands(
        "`iree-compile <your model.mlir> --iree-hal-target-backends=<backend> --iree-opt-level=$O -o <out>`"
    )
    assert (command.input_name, command.flags) == ("", ())
    assert command.unreadable == ("--iree-hal-target-backends=...", "--iree-opt-level=...")


def test_a_loop_gives_a_command_for_each_value():
    found = commands("```\nfor b in vmvx cuda; do\n  iree-compile m.mlir --iree-hal-target-backends=$b\ndone\n```")
    assert [command.flags[0].partition("=")[2] for command in found] == ["vmvx", "cuda"]


def test_variables_that_double_each_other_stay_small():
    script = "A=--iree-xxxxxxxxxx\n" + 'A="$A $A $A $A"\n' * 60 + "iree-compile m.mlir $A"
    assert sum(map(len, commands(f"```\n{script}\n```")[0].flags)) < 100_000


VALUES = st.text("abc019-_.,:+(){} =[]", min_size=1, max_size=20).map(lambda value: f"x{value}x")


@given(st.lists(VALUES, min_size=1, max_size=5), st.sampled_from([" ", " \\\n  "]))
def test_what_shlex_quotes_is_read_back(values, between):
    flags = tuple(f"--iree-flag-{n}={value}" for n, value in enumerate(values))
    line = between.join(map(shlex.quote, ("iree-compile", "m.mlir", *flags)))
    assert commands(f"```\n{line}\n```")[0].flags == flags


@pytest.mark.parametrize(
    "comment", ["# --iree-opt-level=O3 \\", "#--iree-opt-level=O3", "`# --iree-opt-level=O3` \\", "# the CPU \\"]
)
def test_a_comment_within_a_command_is_passed_over(comment):
    lines = ("iree-compile a.mlir \\", "--iree-hal-target-backends=llvm-cpu \\", comment, "--iree-opt-data-tiling \\")
    read = read_report(Issue("It fails", "```\n" + "\n  ".join((*lines, "-o a.vmfb")) + "\n```"))

    assert [command.flags for command in read.commands] == [
        ("--iree-hal-target-backends=llvm-cpu", "--iree-opt-data-tiling")
    ]
    assert not read.loose_flags
