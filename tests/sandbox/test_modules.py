"""A module is a stranger's native code. Each attack is aimed at a file or process that the test itself made."""

import platform
import subprocess

import numpy as np
import pytest

from bot.comment.render import render_comment
from bot.model.status import Status
from bot.sandbox import isolation
from bot.triage.materials.fetching import Folder
from bot.triage.workbench import Workbench
from tests.support.compiling import GOOD_IR, triaged
from tests.support.runs import run_report

SECRET = 271828

ENDLESS_IR = """\
func.func @spin(%n: i32) -> i32 {
  %r = scf.while (%i = %n) : (i32) -> i32 {
    %again = arith.cmpi eq, %i, %n : i32
    scf.condition(%again) %i : i32
  } do {
  ^bb0(%i: i32):
    %same = util.optimization_barrier %i : i32
    scf.yield %same : i32
  }
  return %r : i32
}
"""
ANY_SIZE_IR = GOOD_IR.replace("4xf32", "?xf32")


@pytest.fixture(params=["landlock", "bubblewrap"])
def bench(request, settings, engine, tmp_path):
    if not getattr(isolation, f"has_{request.param}")():
        pytest.skip(f"{request.param} does not work here")
    (tmp_path / "attached").mkdir()
    settings = settings.model_copy(update={"triage_sandbox": request.param, "triage_run_seconds": 2})
    with Workbench(settings, engine, links=Folder(tmp_path / "attached", settings)) as bench:
        yield bench


@pytest.fixture
def secret(tmp_path):
    np.save(tmp_path / "secret.npy", np.full(4, SECRET, np.float32))
    return tmp_path / "secret.npy"


def was_run(triage):
    return any(run.step == "run" for run in triage.runs)


@pytest.mark.slow
def test_an_endless_loop_is_stopped(bench):
    wrong = triaged(bench, run_report(ENDLESS_IR, ["--input=1", "--expected_output=1"]))
    hang = triaged(bench, run_report(ENDLESS_IR, ["--input=1"], "iree-run-module hangs"))

    assert wrong.status is Status.INCONCLUSIVE
    assert "The run was stopped at the time limit of 2 s" in render_comment(wrong)
    assert (hang.status, hang.symptom) == (Status.REPRODUCED, "runtime-hang")


def test_an_input_of_12_gb_is_refused(bench):
    triage = triaged(bench, run_report(ANY_SIZE_IR, ["--input=3000000000xf32=1", "--expected_output=3000000000xf32=2"]))

    assert triage.status is Status.INCONCLUSIVE
    assert "The run was stopped at the memory limit of 8192 MB" in render_comment(triage)


@pytest.mark.parametrize(
    "flag",
    [
        "--input=@{}",
        "--input=4xf32=@{}",
        "--input=+{}",
        "--input=*{}",
        "--input=@../../../..{}",
        "--parameters={}",
        "--flagfile={}",
    ],
)
def test_a_file_outside_is_asked_for_and_not_read(bench, secret, flag):
    triage = triaged(bench, run_report(GOOD_IR, [flag.format(secret), "--expected_output=4xf32=0"]))

    assert triage.status is Status.NEEDS_REPRODUCER and not was_run(triage)
    assert "The issue does not supply" in render_comment(triage)


def test_an_expected_output_is_not_read_from_outside_nor_an_output_written_there(bench, secret, tmp_path):
    read = triaged(bench, run_report(GOOD_IR, ["--input=4xf32=1", f"--expected_output=@{secret}"]))
    call = ["--input=4xf32=1", f"--output=@{tmp_path}/written.npy", f"--instrument_file={tmp_path}/written.bin"]
    written = triaged(bench, run_report(GOOD_IR, [*call, "--expected_output=4xf32=2"]))

    assert read.status is Status.NEEDS_REPRODUCER and str(SECRET) not in render_comment(read)
    assert was_run(written) and not list(tmp_path.glob("written*"))


@pytest.mark.parametrize("name", ["executable_plugin", "module", "task_topology_snapshot", "new_flag"])
def test_a_flag_that_loads_a_file_or_is_unknown_stops_the_run(bench, secret, name):
    call = [f"--{name}={secret}", "--module=out.vmfb", "--input=4xf32=1", "--expected_output=4xf32=2"]

    triage = triaged(bench, run_report(GOOD_IR, call))

    assert triage.status is Status.INCONCLUSIVE and not was_run(triage)
    assert "The bot does not pass" in render_comment(triage)


def system_calls(*calls):
    """A function that returns what each call does. A call is its number and two arguments, the first maybe a path."""
    lines = []
    for place, (number, first, second) in enumerate(calls):
        path = rf"lea 1f(%rip), %rdi; jmp 2f; 1: .asciz \"{first}\"; 2:"
        code = f"mov $${first}, %rdi;" if isinstance(first, int) else path
        code += f" mov $${second}, %rsi; xor %edx, %edx; mov $${number}, %eax; syscall"
        lines.append(f"""
  %r{place} = linalg.generic {{indexing_maps = [#same, #same], iterator_types = ["parallel"]}}
      ins(%x : tensor<1xi64>) outs(%x : tensor<1xi64>) {{
  ^bb0(%in: i64, %out: i64):
    %got = llvm.inline_asm has_side_effects "{code}",
        "=&{{rax}},r,~{{rdi}},~{{rsi}},~{{rdx}},~{{rcx}},~{{r11}},~{{memory}}" %in : (i64) -> i64
    linalg.yield %got : i64
  }} -> tensor<1xi64>""")
    names, types = ", ".join(f"%r{n}" for n in range(len(calls))), ", ".join(["tensor<1xi64>"] * len(calls))
    head = f"#same = affine_map<(i) -> (i)>\nfunc.func @calls(%x: tensor<1xi64>) -> ({types}) {{"
    return f"{head}{''.join(lines)}\n  return {names} : {types}\n}}\n"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the module is written in x86 assembly")
def test_a_modules_own_system_calls_reach_nothing(bench, secret, tmp_path):
    opens, kills, creates, unlinks, makes_a_socket = 2, 62, 85, 87, 41
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        ir = system_calls(
            (opens, "input.vmfb", 0),
            (opens, secret, 0),
            (creates, tmp_path / "made", 0o600),
            (unlinks, secret, 0),
            (kills, bystander.pid, 9),
            *[(makes_a_socket, 2, 1)] * (bench.compilers.sandbox.kind == "landlock"),  # bubblewrap's has no network
        )
        triage = triaged(bench, run_report(ir, ["--device=local-sync", "--input=1xi64=0", "--expected_output=1xi64=0"]))
        is_alive = bystander.poll() is None

    own_file, *others = (np.frombuffer(result.data, np.int64)[0] for result in triage.case.current.run.results)
    assert own_file > 0 and len(others) >= 4 and all(answer < 0 for answer in others)
    assert is_alive and secret.exists() and not (tmp_path / "made").exists()
