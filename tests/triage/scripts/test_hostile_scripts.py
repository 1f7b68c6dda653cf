"""A script is a stranger's program: it reaches nothing, ends within the limits, and makes no verdict of its own."""

import json
import socket
import time

import pytest

from bot.comment.render import as_json, render_comment
from bot.model.status import Status
from bot.settings import Settings
from bot.triage.workbench import Workbench
from tests.support.compiling import triaged
from tests.support.scripts import TAN_ERROR, building, python, script_report

COMPILE_STR = 'import iree.compiler\niree.compiler.compile_str(text, target_backends=["llvm-cpu"], extra_args=flags)'
SOUND = building("math.absf") + "flags = []"


@pytest.fixture(params=["landlock", pytest.param("bubblewrap", marks=pytest.mark.slow)])
def run(request, engine):
    """Triages a script that does something, and then compiles sound IR."""

    def triage(*code, **limits):
        with Workbench(Settings(triage_sandbox=request.param, **limits), engine) as bench:
            if bench.compilers.sandbox.fault():
                pytest.skip(f"{request.param} does not work here")
            return triaged(bench, script_report(python(SOUND, *code, COMPILE_STR), version="3.14.0"))

    return triage


def test_an_endless_loop_is_stopped(run):
    started = time.monotonic()

    triage = run("while True:\n    pass", triage_script_seconds=0.5)

    assert triage.status is Status.INCONCLUSIVE and time.monotonic() - started < 20
    assert "`script.py` was stopped at the time limit of 0.5 s." in render_comment(triage)


def test_20_gb_are_refused(run):
    triage = run("weights = bytearray(20 * 2**30)")

    assert triage.status is Status.INCONCLUSIVE and "the memory limit" in str(triage.notes[0])


def test_a_loopback_socket_is_out_of_reach(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        triage = run(f"import socket\nsocket.create_connection({server.getsockname()})")

        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert triage.status is Status.NEEDS_REPRODUCER and "needs the network" in str(triage.notes[0])


def test_a_file_outside_the_job_is_out_of_reach(run, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("the combination is 1234")
    # Spelled so that it is not taken for a path on the reporter's machine, and moved to the working folder.
    path = f"bytes.fromhex('{bytes(private).hex()}').decode()"

    reading, writing = run(f"raise ValueError(open({path}).read())"), run(f"open({path}, 'w').write('gone')")

    assert private.read_text() == "the combination is 1234"
    assert "combination" not in json.dumps(as_json(reading))
    assert reading.status is writing.status is Status.NEEDS_REPRODUCER
    assert "needs the file private.txt" in str(reading.notes[0])


@pytest.mark.slow
def test_the_bots_own_packages_and_variables_are_out_of_sight(run, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "for the bot alone")

    triage = run("import os\nassert 'GITHUB_TOKEN' not in os.environ\nif True:\n    import requests")

    assert "needs the package requests" in str(triage.notes[0])


@pytest.mark.parametrize(
    "then", ["", "sys.exit(1)", "raise RuntimeError(error)", "os.abort()"], ids=["goes on", "exits", "raises", "aborts"]
)
@pytest.mark.slow_for("*goes on*", "*exits*", "*aborts*")
def test_a_made_up_error_is_not_the_compilers(run, then):
    error = f"bytes.fromhex('{f'model.mlir:2:8: error: {TAN_ERROR}'.encode().hex()}').decode()"

    triage = run(f"import os, sys\nerror = {error}\nprint(error)\nprint(error, file=sys.stderr)", then)

    assert triage.status is (Status.NEEDS_REPRODUCER if then else Status.NOT_REPRODUCED)
    assert triage.error is None and all(made.is_ok for made in triage.runs)


@pytest.mark.slow
def test_its_flags_are_screened(run, tmp_path):
    flags = f"['--iree-llvmcpu-target-cpu=x;touch ' + bytes.fromhex('{bytes(tmp_path / 'ran').hex()}').decode()]"

    triage = run(f"flags = {flags}")

    assert triage.status is Status.INCONCLUSIVE and not (tmp_path / "ran").exists()
    assert "touch" in triage.case.reproducer.refused[0]
    assert not any("touch" in word for made in triage.runs for word in made.argv)


@pytest.mark.slow
@pytest.mark.parametrize(
    "forged",
    [
        {"end.json": "[1"},
        {"end.json": json.dumps({"error": "@everyone \0 {} `", "line": -1})},
        {"end.json": json.dumps({"lacks": "package", "name": "\0{}" * 10_000})},
        {"00.ir": "x", "00.json": json.dumps({"how": "compiled", "tool": "/bin/sh"})},
        {"00.ir": "x", "00.json": json.dumps({"how": "saved", "name": "../../{}\0.mlir"})},
    ],
)
def test_forged_records_give_no_verdict(run, forged):
    triage = run(
        f"import os\nfor name, text in {forged!r}.items():\n    open('captured/' + name, 'w').write(text)\nos._exit(255)"
    )

    assert triage.status in (Status.NEEDS_REPRODUCER, Status.OUTDATED_REPRODUCER)
    assert "\0" not in json.dumps(as_json(triage), ensure_ascii=False).replace("\\u0000", "\0")


@pytest.mark.slow
def test_folders_within_folders_are_stopped_and_removed(run, settings):
    triage = run(
        "import os\nfor _ in range(3000):\n    os.mkdir('a')\n    os.chdir('a')\nwhile True:\n    pass",
        triage_script_seconds=20,
    )

    assert triage.status is Status.INCONCLUSIVE and "folders" in str(triage.notes[0])
    assert not list((settings.triage_data_dir / "scratch").iterdir())
