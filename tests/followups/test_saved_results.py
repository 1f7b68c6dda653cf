"""What `reduce` and `test` leave on disk, and what they show while they work."""

import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bot.cli import terminal
from tests.followups.reduction import reduction_inputs as inputs
from tests.support.compiling import NEWEST

HERE = Path(__file__).parent
PROGRAMS = Path(sys.executable).parent


@pytest.mark.slow
def test_the_printed_command_finds_its_tuning_spec_and_no_file_of_the_users_is_lost(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(HERE / "too_large_spec.mlir", "spec.mlir")
    Path("out").mkdir()
    Path("out/spec.mlir").write_text("another spec")
    flags = "--iree-hal-target-device=hip", "--iree-rocm-target=gfx942", "--iree-codegen-tuning-spec-path=spec.mlir"
    options = "--compiler", NEWEST, "--no-bisect", "-o", "out/small.mlir"

    ran = command("reduce", HERE / "matmul.mlir", *options, "--", *flags, TRIAGE_REDUCE_SECONDS="5")

    Path("spec.mlir").unlink()
    tool, *arguments = shlex.split(ran.stdout[ran.stdout.index("iree-compile ") :].replace("\\\n", ""))
    again = subprocess.run([PROGRAMS / tool, *arguments], capture_output=True, text=True, check=False)
    assert "bytes of shared memory" in again.stderr and "needs out/2_spec.mlir" in ran.stdout
    assert Path("out/spec.mlir").read_text() == "another spec"


@pytest.mark.slow
def test_a_terminal_shows_the_best_size_and_ctrl_c_keeps_that_result(tmp_path):
    (tmp_path / "model.mlir").write_text(inputs.several_together(36))
    arguments = ["reduce", "model.mlir", "--compiler", NEWEST, "--no-bisect", "-o", "small.mlir"]
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [PROGRAMS / "iree-triage", *arguments, "--", "--iree-hal-target-backends=vmvx"],
        cwd=tmp_path,
        env=os.environ | {"TRIAGE_DATA_DIR": str(tmp_path / "data"), "TERM": "xterm"},
        stdout=subprocess.PIPE,
        stderr=theirs,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background job ignores it
    ) as process:
        os.close(theirs)
        screen = b""
        while len(set(re.findall(rb"Best so far: (\d+) operations", screen))) < 2:
            screen += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        printed = process.communicate(timeout=60)[0]
    os.close(ours)

    assert process.returncode == 130 and "with the same error, when it was interrupted" in printed
    assert 0 < (tmp_path / "small.mlir").read_text().count("\n") < (tmp_path / "model.mlir").read_text().count("\n")


def test_a_pipe_gets_an_occasional_line_and_none_for_a_short_search(capsys, monkeypatch):
    with terminal.status("Starting") as show:
        show("Best so far: 9 operations")
    assert capsys.readouterr().err == ""

    monkeypatch.setattr(terminal, "SECONDS_BETWEEN_LINES", 0.01)
    with terminal.status("Starting") as show:
        show("Best so far: 7 operations")
        said = ""
        while "7 operations" not in said:
            time.sleep(0.01)
            said += capsys.readouterr().err
    assert re.search(r"(?m)^After \d+ s: Best so far: 7 operations$", said)
