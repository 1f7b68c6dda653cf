"""The memory limit is for all of a compile's processes together."""

import sys
from pathlib import Path

import pytest

from bot.sandbox import isolation
from bot.sandbox.sandbox import Sandbox

LIMIT = "the memory limit of 200 MB"
PYTHON = Path(sys.executable).resolve()

# Each of four processes stays far below the limit. The first ends only if nothing stops it.
FOUR_PROCESSES = """
import contextlib, mmap, os, time
{before}
for _ in range(4):
    if not os.fork():
        {in_each}
        time.sleep(30)
        os._exit(0)
time.sleep({seconds})
"""
HOLD = "held = b'x' * (80 << 20)"


@pytest.fixture(params=["landlock", "bubblewrap", "off"])
def sandbox(request, settings):
    if request.param != "off" and not getattr(isolation, f"has_{request.param}")():
        pytest.skip(f"{request.param} does not work here")
    return Sandbox(settings.model_copy(update={"triage_sandbox": request.param, "triage_memory_mb": 200}))


def python(sandbox, script):
    with sandbox.scratch() as scratch:
        ended = sandbox.run(
            [str(PYTHON), "-I", "-S", "-c", script], scratch, [PYTHON.parent, Path(sys.base_prefix, "lib")], 60
        )
        return ended, scratch.output.read_text()


@pytest.mark.parametrize(
    "in_each",
    [
        HOLD,
        "held = mmap.mmap(-1, 80 << 20); [held.write(bytes(1 << 20)) for _ in range(80)]",
        f"with contextlib.suppress(OSError): os.setsid()\n        os.fork() and os._exit(0); {HOLD}",
    ],
    ids=["private", "shared-mapping", "orphans-in-new-sessions"],
)
def test_processes_that_pass_the_limit_together_are_stopped(in_each, sandbox):
    ended, _ = python(sandbox, FOUR_PROCESSES.format(before="", in_each=in_each, seconds=15))
    assert ended.limit == LIMIT


def test_memory_that_processes_share_counts_once(sandbox):
    ended, output = python(sandbox, FOUR_PROCESSES.format(before=HOLD, in_each="pass", seconds=1))
    assert (ended.code, ended.limit, output) == (0, "", "")


def test_no_memory_can_be_held_outside_a_process(sandbox):
    if sandbox.kind == "off" or not isolation.has_landlock():
        pytest.skip("needs a sandbox with libseccomp")
    _, output = python(sandbox, "import ctypes; print(ctypes.CDLL(None).memfd_create(b'held', 0))")
    assert output == "-1\n"
