"""Words that a command gets from substitutions, braces and loops."""

import subprocess
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.report.issue import Issue
from bot.report.report import read_report
from bot.report.shell_words import read_command

RUN = "iree-run-module --module=m.vmfb"
THREE = ["2xf32=0"] * 3
NUMBERED = ["@in1.npy", "@in2.npy", "@in3.npy"]


def read(script):
    return read_report(Issue("It crashes", f"```sh\n{script}\n```", "reporter"))


def run_in(script):
    [command] = read(script).running.commands
    return command


EXPANDED = [
    (f"{RUN} $(for n in $(seq 3); do echo --input=2xf32=0; done)", THREE),
    (f'{RUN} \\\n  $(for n in {{1..3}}; do echo -n "--input=@in$n.npy "; done)', NUMBERED),
    (f"{RUN} $(for ((i = 0; i < 3; i++)); do echo --input=2xf32=0; done)", THREE),
    (f"{RUN} $(\n  for n in $(seq 1 3); do\n    echo --input=@in${{n}}.npy\n  done\n)", NUMBERED),
    (f"{RUN} $(printf -- '--input=2xf32=0 %.0s' {{1..3}})", THREE),
    (f'{RUN} $(printf -- "--input=@in%d.npy\\n" $(seq 3))', NUMBERED),
    (f"{RUN} `yes -- --input=2xf32=0 | head -n 3` --function=f", THREE),
    (f"{RUN} --input=@in{{1..3}}.npy", NUMBERED),
    (f'{RUN} --input="3xf32=$(echo 1 2 3)"', ["3xf32=1 2 3"]),
    (f"N=3\nINPUTS=$(for n in $(seq $N); do echo --input=2xf32=0; done)\n{RUN} $INPUTS", THREE),
    (f'args=()\nfor n in 1 2 3; do\n  args+=(--input=@in$n.npy)\ndone\n{RUN} "${{args[@]}}"', NUMBERED),
    (f'A=""\nfor n in $(seq 3); do A="$A --input=2xf32=0"; done\n{RUN} $A', THREE),
    (f'for n in 1 2; do\n  true\ndone\nA=(--input=1)\nA+=(--input=2)\n{RUN} "${{A[@]}}"', ["1", "2"]),
]


@pytest.mark.parametrize(("script", "inputs"), EXPANDED)
def test_what_only_prints_words_is_expanded_as_bash_does(script, inputs):
    command = run_in(script)
    assert (command.values("input"), command.unread) == (inputs, ())

    printing = script.replace("iree-run-module", "printf '%s\\n'")
    by_bash = subprocess.run(["bash", "-c", printing], capture_output=True, text=True, check=True).stdout.splitlines()
    assert list(command.flags) == by_bash


@pytest.mark.parametrize(
    "part",
    [
        "$(python3 make_inputs.py)",
        "$(for f in *.npy; do echo --input=@$f; done)",
        "$(seq 3 | sed s/^/--input=/)",
        "$(for n in $(seq 999999999); do echo --input=0; done)",
        "$(for n in $(seq $COUNT); do echo --input=0; done)",
        '--input="4xf32=$(./values)"',
    ],
)
def test_anything_else_is_named_as_unread(part):
    assert run_in(f"{RUN} {part}").unread == (part,)


def test_a_variable_that_was_not_read_is_named_where_it_is_used():
    assert run_in(f"A=$(./inputs)\n{RUN} $A").unread == ("$A",)
    assert run_in(f"for f in *.npy; do\n  A+=(--input=@$f)\ndone\n{RUN} ${{A[@]}}").unread == ("${A[@]}",)


def test_nothing_is_run(tmp_path):
    marker = tmp_path / "made"
    assert run_in(f"{RUN} $(touch {marker}) $(echo x > {marker})").unread
    assert not marker.exists()


def test_a_file_that_is_printed_is_a_file_of_flags():
    assert run_in(f"{RUN} $(cat inputs.txt)").values("flagfile") == ["inputs.txt"]
    assert read("iree-compile m.mlir $(cat ci/flags.txt)").commands[0].response_files == ("flags.txt",)


def test_a_compile_names_what_may_be_flags_but_not_its_input_or_a_folder():
    [command] = read("iree-compile $(dirname $0)/m.mlir $(./flags.py cpu) -o $(pwd)/m.vmfb").commands
    assert (command.input_name, command.unread) == ("m.mlir", ("$(./flags.py cpu)",))
    assert read("iree-compile $(ls -t | head -1) --iree-opt-level=O3").commands[0].unread == ()


def test_loops_in_loops_share_one_limit():
    loop = "$(for a in {1..999}; do for b in {1..999}; do for c in {1..999}; do echo; done; done; done)"
    started = time.process_time()
    commands = read(f"A={loop}\n" * 300 + f"{RUN} {loop}").running.commands
    assert commands[0].unread and time.process_time() - started < 2


PIECES = st.sampled_from(
    ["$(", ")", "`", "for n in ", "for ((i=0;i<3;i++))", "; do ", "; done", "echo ", "printf ", "%d", "%", "seq ", "3 ",
     "{1..3}", "{a,b}", "yes ", "| head -", "$n", '"', "'", "A+=(", "\n", "--input="]
)  # fmt: skip


@given(st.lists(PIECES, max_size=20).map("".join))
def test_any_mixture_can_be_read(text):
    assert len(read_command(f"tool {text}", {}).words) <= 400
    assert all(flag.startswith("--") for run in read(f"{text}\n{RUN} {text}").running.commands for flag in run.flags)
