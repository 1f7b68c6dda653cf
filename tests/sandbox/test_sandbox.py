"""Each attack is aimed at a file, socket or process that the test itself made."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bot.errors import TriageError
from bot.sandbox import isolation
from bot.sandbox.drivers import DRIVERS
from bot.sandbox.sandbox import Sandbox
from bot.triage.workbench import Workbench
from tests.support.compiling import CPU, GOOD_IR, compiled, report, triaged

SECRET = "not-for-the-public"


@pytest.fixture(params=["landlock", "bubblewrap"])
def confined(request, settings):
    if not getattr(isolation, f"has_{request.param}")():
        pytest.skip(f"{request.param} does not work here")
    return settings.model_copy(update={"triage_sandbox": request.param})


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "secret.txt"
    path.write_text(f"--{SECRET}\n")
    return path


def shell(settings, script, seconds=20, **limits):
    sandbox = Sandbox(settings.model_copy(update=limits))
    with sandbox.scratch() as scratch:
        return sandbox.run(["/bin/bash", "-c", script], scratch, [], seconds), scratch.output.read_text(
            errors="replace"
        )


def running(marker):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path] * (marker.encode() in path.read_bytes())
        except OSError:
            continue
    return found


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_a_location_cannot_make_the_compiler_print_a_file(confined, engine, secret):
    ir = f'func.func @f(%x: f32) -> i32 {{\n  return %x : f32 loc("{secret}":1:1)\n}}'
    with Workbench(confined, engine) as bench:
        assert SECRET not in compiled(bench, ir).log
        assert compiled(bench, GOOD_IR).is_ok
    with Workbench(confined.model_copy(update={"triage_sandbox": "off"}), engine) as bench:
        assert SECRET in compiled(bench, ir, name="unconfined.mlir").log


def test_flags_and_shell_syntax_in_an_issue_reach_nothing(settings, engine, secret, tmp_path):
    touched, program = tmp_path / "touched", tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {touched}\n")
    program.chmod(0o755)
    flags = [
        *CPU,
        f"@{secret}",
        f"--iree-hal-preprocess-executables-with={program}",
        f"--iree-llvmcpu-embedded-linker-path={program}",
        f"--iree-load-plugin={program}",
        f"--iree-codegen-transform-dialect-library={secret}",
        f"--iree-hal-dump-executable-sources-to={touched}",
        f"'--iree-llvmcpu-target-abi=x;{program}'",
        f"$({program}) `{program}`; {program}",
    ]
    # With no sandbox, so that the screening of flags is seen to hold by itself.
    with Workbench(settings.model_copy(update={"triage_sandbox": "off"}), engine) as bench:
        triage = triaged(
            bench, report(GOOD_IR, flags, error="failed to legalize operation 'arith.addf'", version="3.14.0")
        )
    assert [run.argv[2:-2] for run in triage.runs] == [CPU, (*CPU, "--iree-hal-dump-executable-sources-to=dump")]
    assert triage.status == "inconclusive"
    assert not touched.exists()


def test_only_its_own_folder_can_be_read_or_written(confined, secret, tmp_path):
    script = f"echo mine > own; cat own {secret}; echo x > {tmp_path}/new; echo x > ../output; chmod 777 {secret}"
    mode = secret.stat().st_mode
    _, output = shell(confined, script)
    assert "mine" in output
    assert SECRET not in output
    assert not (tmp_path / "new").exists()
    assert secret.stat().st_mode == mode


def test_there_is_no_network(confined):
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"echo hello > /dev/tcp/127.0.0.1/{server.getsockname()[1]}"
        assert shell(confined, script)[0].code != 0
        assert shell(confined, script, triage_sandbox="off")[0].code == 0


@pytest.mark.parametrize("driver", DRIVERS)
def test_a_gpus_driver_opens_no_other_file_and_no_network(confined, secret, driver):
    sandbox = Sandbox(confined)
    with socket.create_server(("127.0.0.1", 0)) as server, sandbox.scratch() as scratch:
        port = server.getsockname()[1]
        reach = f"cat {secret}; echo x > /proc/self/task/$$/root{secret}; echo x > /dev/tcp/127.0.0.1/{port}"
        script = f"read line < /proc/self/status && echo $line; {reach}"
        ended = sandbox.run(["/bin/bash", "-c", script], scratch, [], foreign=True, driver=DRIVERS[driver])
        output = scratch.output.read_text()

    assert ended.code and SECRET not in output and SECRET in secret.read_text()
    assert ("Name: bash" in output) == (DRIVERS[driver].inspects_itself or sandbox.kind == "bubblewrap")


def test_the_bots_secrets_are_out_of_reach(confined, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", SECRET)
    with subprocess.Popen(["sleep", "30"]) as neighbour:
        _, output = shell(confined, f"env; cat /proc/{neighbour.pid}/environ; kill -9 {neighbour.pid}")
        survived = neighbour.poll() is None
        neighbour.kill()
    assert "PATH=" in output
    assert SECRET not in output
    assert survived


@pytest.mark.parametrize(
    ("script", "limits", "named"),
    [
        ("sleep 30", {"seconds": 0.3}, "the time limit of 0.3 s"),
        (
            "while :; do head -c 100000 /dev/urandom; sleep 0.01; done",
            {"triage_output_mb": 1},
            "the output limit of 1 MB",
        ),
        ("head -c 5000000 /dev/urandom > big", {"triage_disk_mb": 2}, "the disk limit of 2 MB"),
        (
            "for i in 1 2 3 4 5; do head -c 900000 /dev/urandom > $i; done; sleep 30",
            {"triage_disk_mb": 2},
            "the disk limit of 2 MB",
        ),
        ("for i in $(seq 20); do sleep 30 & done; wait", {"triage_processes": 8}, "the limit of 8 processes"),
    ],
)
def test_a_limit_stops_it_and_is_named(confined, script, limits, named):
    assert shell(confined, script, **limits)[0].limit == named


def test_the_memory_limit_gives_a_verdict_that_names_it(settings, engine, bench):
    compiled(bench, GOOD_IR)  # so that the compiler's health is already known
    size = "tensor<200000000xi32>"
    ir = f"func.func @f() -> {size} {{\n  %c = arith.constant dense<1> : {size}\n  %i = arith.constant 0 : index\n  %k = arith.constant 2 : i32\n  %0 = flow.tensor.store %k, %c[%i] : {size}\n  return %0 : {size}\n}}\n"
    with Workbench(settings.model_copy(update={"triage_memory_mb": 400}), engine) as small:
        triage = triaged(small, report(ir))
    assert (triage.status, triage.runs[0].ending) == ("inconclusive", "limit")
    assert "memory limit of 400 MB" in str(triage.case.reason)


def test_nothing_outlives_the_run(confined):
    marker = f"29.{os.getpid()}"
    shell(confined, f"setsid sleep {marker} & sleep {marker} & sleep 0.2")
    assert eventually(lambda: not running(marker))


def test_nothing_outlives_a_killed_worker(confined):
    digits = os.getpid()
    worker = (
        "from bot.sandbox.sandbox import Sandbox, Settings\n"
        f"sandbox, marker = Sandbox(Settings(triage_sandbox='{confined.triage_sandbox}')), '28.' + '{digits}'\n"
        "with sandbox.scratch() as scratch:\n"
        "    sandbox.run(['/bin/bash', '-c', f'sleep {marker} & sleep {marker}; :'], scratch, [])"
    )
    with subprocess.Popen([sys.executable, "-c", worker]) as process:
        assert eventually(lambda: len(running(f"sleep\x0028.{digits}")) == 2)
        process.send_signal(signal.SIGKILL)
    assert eventually(lambda: not running(f"28.{digits}"))


def test_without_a_sandbox_only_trusted_input_runs(settings, monkeypatch, caplog):
    monkeypatch.setattr(isolation, "has_landlock", lambda: False)
    monkeypatch.setattr(isolation, "has_bubblewrap", lambda: False)
    with pytest.raises(TriageError, match="TRIAGE_SANDBOX=off"):
        _ = Sandbox(settings).kind
    assert Sandbox(settings, trusted=True).kind == "off"
    assert "limits alone" in caplog.text


def test_a_python_without_pidfd_open_sees_a_process_end_and_stops_one_that_does_not(settings, monkeypatch):
    monkeypatch.delattr(os, "pidfd_open", raising=False)  # as conda-forge builds it
    assert shell(settings, "exit 3")[0].code == 3
    assert shell(settings, "sleep 60", seconds=0.1)[0].timed_out


def test_bubblewrap_is_tried_on_a_kernel_without_landlock_whatever_its_name():
    if not (isolation.has_bubblewrap() and isolation.has_landlock()):
        pytest.skip("needs bubblewrap, and libseccomp to take Landlock away")
    script = (
        "import errno, platform, pyseccomp\n"
        "platform.release = lambda: '6.1.112+'\n"
        "rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)\n"
        "rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)\n"
        "rules.load()\n"
        "from bot.sandbox.sandbox import Sandbox, Settings\n"
        "print(Sandbox(Settings()).kind)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "bubblewrap\n"


def test_words_about_a_full_disk_are_not_believed_where_there_is_room(settings):
    ended, output = shell(settings, "echo No space left on device; exit 1", triage_disk_mb=1)
    assert (ended.code, output) == (1, "No space left on device\n")
