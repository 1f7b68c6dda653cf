"""Timing a process, and printing the figures."""

import os
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from bot.builds.compilers import Compilers
from bot.settings import MB, Settings

IREE_TRIAGE = Path(sys.executable).with_name("iree-triage")


@dataclass(frozen=True)
class Cost:
    """What a process took, and what it printed."""

    seconds: float
    processor: float  # with all that it started
    megabytes: float = 0  # its own peak, without what it started
    own_processor: float = 0  # without what it started, to within the 0.05 s between two looks
    output: str = ""
    errors: str = ""
    code: int = 0


def timed(command, cwd=None, **environment):
    before, started, own = _processor_time(), time.perf_counter(), {"peak": 0, "processor": 0}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "errors": "replace"}
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    with subprocess.Popen(list(map(str, command)), cwd=cwd, env=environment, **pipes) as process:
        threading.Thread(target=_watch, args=(process, own), daemon=True).start()
        output, errors = process.communicate()
    seconds = time.perf_counter() - started
    processor = _processor_time() - before
    return Cost(seconds, processor, own["peak"] / MB, own["processor"], output, errors, process.returncode)


def bot(*arguments, data, program=IREE_TRIAGE, **environment):
    """One command of ours, which must succeed."""
    cost = timed([program, *arguments], **environment | {"TRIAGE_DATA_DIR": data})
    assert cost.code == 0, cost.errors
    return cost


def first_time(folder, *arguments, **environment):
    """A command with an empty database and installed compilers, and the folder of that database."""
    data = Path(tempfile.mkdtemp(dir=folder))
    cost = bot(*arguments, data=data, **environment)
    if "Installing" in cost.errors:
        data = Path(tempfile.mkdtemp(dir=folder))
        cost = bot(*arguments, data=data, **environment)
    return cost, data


def bare_compile(version, *arguments, cwd, tool="iree-compile"):
    """A release's compiler with nothing around it, not even its wheel's Python launcher."""
    with Compilers(Settings()) as compilers:
        compiler = compilers.get(compilers.named(version))
        with compiler.held():
            return timed([compiler.programs / tool, *arguments], cwd, LLVM_DISABLE_SYMBOLIZATION=1)


def one_after_another(costs):
    costs = list(costs)
    return Cost(sum(cost.seconds for cost in costs), sum(cost.processor for cost in costs))


def median(costs):
    figures = ((cost.seconds, cost.processor, cost.megabytes) for cost in costs)
    return Cost(*map(statistics.median, zip(*figures, strict=True)))


def results_in(data):
    """How many results of the compiler's are stored in a data folder."""
    with closing(sqlite3.connect(data / "triage.sqlite")) as connection:
        return connection.execute("SELECT count(*) FROM results").fetchone()[0]


def heading(*columns):
    print()
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def beside(ours, theirs):
    """Three cells: our seconds, theirs, and the ratio."""
    return f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}"


def growth(small, large):
    """A cell that says how many times the time and the memory have grown."""
    return f"{large.seconds / small.seconds:.1f}, {large.megabytes / small.megabytes:.1f}"


def _processor_time():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _watch(process, own):
    """Keep `own` up to date with the peak memory and the processor time of the process itself."""
    while process.returncode is None:
        with suppress(OSError, psutil.Error):
            status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peaks = [int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM")]
            own["peak"] = max([own["peak"], *peaks])
            own["processor"] = sum(psutil.Process(process.pid).cpu_times()[:2])
        time.sleep(0.05)
