"""How many dispatches that old releases dump compile on the newest once ported, and still compute the same.

Run as `python -m benchmarks.porting`. Each release dumps the dispatches of its own random programs, for each back end,
half of them as sources and half with their configuration. A dispatch counts if its own release compiles it.

On the CPU, the old release also runs the whole program and prints what goes into each dispatch and what comes out.
The ported dispatch is then run on the newest release with those inputs, and must give those outputs.
"""

import argparse
import itertools
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.programs import SCALAR, Program, random_program
from bot.builds.flag_translation import translate
from bot.diagnosis.comparison import agree
from bot.diagnosis.runtime_log import TRACE, Tensor, read_tensor
from bot.mlir.generic import shape_of
from bot.mlir.lexer import function_headers, item_spans
from bot.model.attempt import Attempt
from bot.model.build import Release
from bot.model.files import File
from bot.model.reproducer import Input, Provenance, Reproducer
from bot.model.run import Invocation, ModuleInvocation, Run
from bot.settings import Settings
from bot.store.database import open_database
from bot.triage.runner import Runner
from bot.triage.workbench import Workbench

NEWEST = Release("3.14.0")
RELEASES = ["20240410.859", "20240828.999", "3.2.0", "3.6.0", "3.11.0"]
BACKENDS = {
    "cpu": ["--iree-hal-target-backends=llvm-cpu", "--iree-llvmcpu-target-cpu=x86-64-v3"],
    "rocm": ["--iree-hal-target-backends=rocm", "--iree-rocm-target=gfx942"],
    "cuda": ["--iree-hal-target-backends=cuda", "--iree-cuda-target=sm_80"],
    "vulkan": ["--iree-hal-target-backends=vulkan-spirv"],
}
TARGET = 0.9
COLUMNS = ["dispatches", "as it is", "checked", "renamed", "fails", "run", "same", "left out"]

_TRACED = re.compile(r"^=== [\w$.-]+::(?P<name>\S+) (?P<side>inputs|outputs) ===\n(?P<values>(?:.+\n)*)", re.MULTILINE)


@dataclass(frozen=True)
class Call:
    """What went into one dispatch when its program ran, and what came out."""

    inputs: list[Tensor]
    outputs: list[Tensor]


def invocation_of(program: Program, release: Release, flags: list[str], bench: Workbench) -> Invocation:
    spelled = translate(flags, release, bench.compilers.get(release).flags()).flags
    return Invocation("iree-compile", spelled, File("program.mlir", program.text.encode()))


def dispatches_of(program: Program, release: Release, backend: str, stage: str, bench: Workbench) -> list[File]:
    dumping = [f"--iree-hal-dump-executable-{stage}-to=.", "--compile-to=executable-configurations"]
    invocation = invocation_of(program, release, [*BACKENDS[backend], *dumping], bench)
    with bench.compilers.get(release).execute(invocation.tool, invocation.argv[1:], [invocation.input]) as done:
        return done.written("*dispatch*.mlir")


def ported(dispatch: File, release: Release, bench: Workbench) -> Attempt | None:
    """The dispatch's attempt on the newest release, or None if its own does not compile it."""
    reproducer = Reproducer("iree-compile", ("--compile-mode=hal-executable",), dispatch, Provenance(Input(dispatch)))
    original = Runner(bench).attempt(reproducer, release)
    if not original.passed:
        return None
    attempt = Runner(bench).attempt(reproducer, NEWEST, [original])
    return attempt.failed_port or attempt


def how_it_compiles(attempt: Attempt) -> str:
    if not attempt.passed or (attempt.port and attempt.port.check and not attempt.port.counts):
        return "fails"
    if attempt.port is None:
        return "as it is"
    return "checked" if attempt.port.check else "renamed"


def run(invocation: Invocation, release: Release, inputs: list[str], bench: Workbench) -> Run:
    flags = ("--device=local-sync", *(f"--input={value}" for value in inputs))
    return bench.modules.run(bench.compilers.get(release), ModuleInvocation(invocation, flags))


def traced_calls(program: Program, release: Release, bench: Workbench) -> dict[str, Call]:
    """The first call of each dispatch, by its function's name."""
    invocation = invocation_of(program, release, [*BACKENDS["cpu"], TRACE], bench)
    if not bench.run(bench.compilers.get(release), invocation, keep=True).is_ok:
        return {}
    sides: dict[tuple[str, str], list[Tensor]] = {}
    for found in _TRACED.finditer(run(invocation, release, program.inputs, bench).log):
        tensors = [tensor for line in found["values"].splitlines() if (tensor := read_tensor(line))]
        sides.setdefault((found["name"], found["side"]), tensors)
    return {name: Call(sides.get((name, "inputs"), []), sides.get((name, "outputs"), [])) for name, _ in sides}


def argument_types(function: str) -> list[str]:
    """The types of a function's arguments, whether it is in custom or in generic form."""
    header, generic = next(function_headers(function), None), "function_type = ("
    start = header.end if header else function.index(generic) + len(generic)
    return [function[span.start : span.stop].split(": ")[-1].strip() for span in item_spans(function, start) if span]


def fits(tensor: Tensor, type: str) -> bool:
    shape, sizes = shape_of(type), tensor.shape or ()
    if len(shape) != len(sizes) or not type.endswith(f"{tensor.type}>"):
        return False
    return all(given in ("?", str(size)) for given, size in zip(shape, sizes, strict=True))


def ways_to_call(attempt: Attempt, call: Call, rows: int) -> Iterator[list[str]]:
    """Arguments for the lifted function. A trace shows no push constants, so each known size is tried."""
    left, choices = list(call.inputs), []
    sizes = dict.fromkeys([rows, *(size for tensor in call.outputs for size in tensor.shape or ())])
    for type in argument_types(attempt.input.content.decode()):
        if not type.startswith("tensor"):
            choices.append([f"{SCALAR}.0"] if type == "f32" else [str(size) for size in sizes])
        elif tensor := next((tensor for tensor in left if fits(tensor, type)), None):
            left.remove(tensor)
            choices.append([str(tensor)])
        else:
            return
    yield from map(list, itertools.islice(itertools.product(*choices), 25))


def gives_the_same(attempt: Attempt, call: Call, rows: int, bench: Workbench) -> bool:
    for inputs in ways_to_call(attempt, call, rows):
        results = run(attempt.invocation, NEWEST, inputs, bench).results
        if (
            call.outputs
            and len(results) == len(call.outputs)
            and all(
                any(result and agree(result, output, is_rounded=True) for result in results) for output in call.outputs
            )
        ):
            return True
    return False


def measure(release: Release, backend: str, count: int, seed: str, bench: Workbench, kept: Path | None) -> Counter[str]:
    tally: Counter[str] = Counter()
    for number in range(count):
        program = random_program(f"{seed} {release} {backend} {number}")
        calls = traced_calls(program, release, bench) if backend == "cpu" else {}
        for dispatch in dispatches_of(program, release, backend, ("sources", "configurations")[number % 2], bench):
            attempt = ported(dispatch, release, bench)
            if attempt is None:
                tally["left out"] += 1
                continue
            outcome = how_it_compiles(attempt)
            tally.update(["dispatches", outcome])
            if backend == "cpu" and outcome in ("checked", "renamed"):
                call = next((call for name, call in calls.items() if f"@{name}(".encode() in dispatch.content), None)
                outcome = "same" if call and gives_the_same(attempt, call, program.rows, bench) else "other values"
                tally.update(["run", outcome])
            if outcome in ("fails", "other values"):
                name = f"{release}-{backend}-{number}-{dispatch.name}"
                print(f"  {outcome}: {name} ({', '.join(program.steps)}) {attempt.detail[:150]}", file=sys.stderr)
                if kept:
                    (kept / name).write_bytes(dispatch.content + b"// -----\n" + attempt.input.content)
    return tally


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--programs", type=int, default=8, help="for each release and back end")
    parser.add_argument("--releases", nargs="+", default=RELEASES)
    parser.add_argument("--backends", nargs="+", default=list(BACKENDS), choices=list(BACKENDS))
    parser.add_argument("--keep", type=Path, help="a folder for the dispatches that are missed")
    options = parser.parse_args()

    print_row("Release", "Back end", *COLUMNS)
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(triage_data_dir=Path(folder), database_url=None, triage_nightly_index="off")
        with Workbench(settings, open_database(settings), trusted=True) as bench:
            for version, backend in itertools.product(options.releases, options.backends):
                tally = measure(Release(version), backend, options.programs, options.seed, bench, options.keep)
                print_row(version, backend, *(tally[name] for name in COLUMNS))
                total += tally
    print_row("All", "", *(total[name] for name in COLUMNS))
    compiling, same = 1 - total["fails"] / total["dispatches"], total["same"] / total["run"] if total["run"] else 1
    print(f"{compiling:.1%} compile, and {same:.1%} of those run give the same values; the target is {TARGET:.0%}")
    return 0 if min(compiling, same) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
