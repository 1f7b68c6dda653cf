"""The reducer beside line-based picire, on the same inputs and with the same test of "still fails alike".

Run as `python -m benchmarks.reduce`. Both start from an empty result cache, and get the same time for each input.
"""

import argparse
import importlib.metadata
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from bot.followups.reduction import variants
from bot.followups.reduction.oracle import Oracle
from bot.followups.reduction.reducer import reduce
from bot.model.files import File
from bot.model.triage import Request, Triage
from bot.settings import Settings
from bot.store.database import open_database
from bot.triage.pipeline import triage_issue
from bot.triage.workbench import Workbench
from tests.followups.reduction import reduction_inputs as inputs

COMPILER = "3.14.0"
TARGET = 0.1
INPUTS = {
    "illegal-operation": inputs.illegal_operation,
    "many-functions": inputs.many_functions,
    "onnx": inputs.onnx,
    "crash": inputs.crash,
    "several-together": inputs.several_together,
    "small": lambda: inputs.illegal_operation(10),
}


@dataclass(frozen=True)
class Result:
    operations: int
    size: int
    runs: int
    seconds: float
    is_complete: bool

    def __str__(self) -> str:
        stopped = "" if self.is_complete else ", stopped"
        return f"{self.operations} | {self.size} | {self.runs} | {self.seconds:.0f}{stopped}"


@contextmanager
def triaged(ir: str, seconds: float) -> Iterator[tuple[Triage, Workbench]]:
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(
            triage_data_dir=Path(folder), database_url=None, triage_reduce_seconds=seconds, triage_nightly_index="off"
        )
        with Workbench(settings, open_database(settings), trusted=True) as bench:
            yield triage_issue(inputs.issue_with(ir), bench, Request(COMPILER)), bench


def by_structure(triage: Triage, bench: Workbench) -> tuple[int, Result]:
    started = time.monotonic()
    ours = reduce(triage, bench)
    result = Result(
        ours.operations_after, len(ours.text), ours.compiler_runs, time.monotonic() - started, ours.is_complete
    )
    return ours.operations_before, result


def by_lines(triage: Triage, bench: Workbench) -> Result:
    # picire asks pkg_resources, which setuptools no longer has, for nothing but its own version.
    sys.modules.setdefault("pkg_resources", SimpleNamespace(get_distribution=importlib.metadata.distribution))
    import picire

    original = triage.current
    oracle, best = Oracle(original, bench), original.invocation.input
    lines = best.content.splitlines(keepends=True)

    def test(kept: list[int], name: tuple[str, ...]) -> picire.Outcome:
        nonlocal best
        if "assert" in name:  # picire checks again what it has seen fail, which is not held against it
            return picire.Outcome.FAIL
        if time.monotonic() - started > bench.settings.triage_reduce_seconds:
            raise TimeoutError
        candidate = File(best.name, b"".join(lines[number] for number in kept))
        if not oracle.failing_run(candidate, original.invocation.flags):
            return picire.Outcome.PASS
        best = candidate
        return picire.Outcome.FAIL

    started, is_complete = time.monotonic(), False
    with suppress(TimeoutError):
        picire.DD(test)(list(range(len(lines))))
        is_complete = True
    seconds = time.monotonic() - started
    (counted,) = variants.reprint(bench.compilers.with_bindings(original.build), best, variants.CUSTOM).variants
    return Result(counted.operations, len(best.content), oracle.runs, seconds, is_complete)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="for each reducer on each input")
    parser.add_argument("--input", action="append", choices=INPUTS, help="only this one; may be repeated")
    options, missed = parser.parse_args(), []
    print("| Input | Operations | Ours: left | bytes | runs | seconds | picire: left | bytes | runs | seconds | Runs |")
    print("|---" * 11 + "|")
    for name in options.input or INPUTS:
        with triaged(INPUTS[name](), options.seconds) as (triage, bench):
            operations, ours = by_structure(triage, bench)
        with triaged(INPUTS[name](), options.seconds) as (triage, bench):
            theirs = by_lines(triage, bench)
        print(f"| {name} | {operations} | {ours} | {theirs} | {ours.runs / theirs.runs:.3f} |", flush=True)
        if ours.operations > theirs.operations or ours.size > theirs.size or ours.runs > TARGET * theirs.runs:
            missed.append(name)
    print(f"\nNo larger, in at most {TARGET} of the runs: " + (f"missed on {', '.join(missed)}" if missed else "met"))
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
