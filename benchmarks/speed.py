"""The bot's cost beside the least that the same work could take. Each ratio is measured side by side.

python -m benchmarks.speed [floor] [install] [retest] [archive] [reading]
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import partial
from pathlib import Path

from bot.builds.compilers import Compilers
from bot.model.build import Release
from bot.settings import MB, Settings
from bot.store.database import open_database
from bot.triage.workbench import Workbench
from tests.support.cases import TARGET, all_cases
from tests.support.compiling import CPU, triaged

ROUNDS = 3
UNINSTALLED = "3.13.0"
RELEASED = "9ed8295"
ROOT = Path(__file__).parents[1]
_READ = "from reading import *; seconds_to_read('a'); print(seconds_to_read(SHAPES[sys.argv[1]](10 * MB)))"


def timed(command, **options):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    return time.perf_counter() - start


def costs(command, **options):
    """Time on the clock, and on the processors for it and all that it started."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    return timed(command, **options), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def bot(*arguments):
    return [sys.executable, "-m", "bot", *map(str, arguments)]


def inline_cases():
    """Those that hold their input and need only compiles. A hang costs its time limit, and the others are hostile."""
    return [
        case
        for case in all_cases()
        if not (case.folder / "files").exists()
        and not case.folder.name.startswith(("hang-", "unfixed-", "words-"))
        and not case.expected.keys() & {"env", "symptom"}
        and case.expected["status"] not in ("not-applicable", "needs-reproducer")
    ]


def bare_compiles(cases, folder):
    """As plain commands: each case's compile on the target and on one control, and every run that the bot makes."""
    settings, commands, every = Settings(triage_data_dir=folder / "floor"), [], []
    engine = open_database(settings)
    for number, case in enumerate(cases):
        with case.workbench(settings, engine) as bench:
            sandbox = bench.compilers.sandbox
            sandbox.run = partial(_noted, sandbox.run, every, folder)
            lead = case.triage(bench).case
            for attempt in filter(
                None, (lead.current, lead.failing_control or next(iter(lead.controls), None)) if lead else ()
            ):
                work = folder / f"{number}-{attempt.build.version}"
                work.mkdir()
                (work / attempt.invocation.argv[1]).write_bytes(attempt.invocation.input.content)
                tool, *arguments = attempt.invocation.argv
                commands.append(([bench.compilers.get(attempt.build).programs / tool, *arguments], work))
    return commands, every


def _noted(run, commands, folder, argv, scratch, *rest):
    commands.append((argv, shutil.copytree(scratch.work, tempfile.mkdtemp(dir=folder), dirs_exist_ok=True)))
    return run(argv, scratch, *rest)


def _bare_costs(commands):
    each = [costs(command, cwd=work, env={"LLVM_DISABLE_SYMBOLIZATION": "1"}) for command, work in commands]
    return [sum(column) for column in zip(*each, strict=True)]


def floor(folder):
    cases, issues = inline_cases(), folder / "issues.jsonl"
    records = (vars(case.issue) | {"comments": [vars(comment) for comment in case.issue.comments]} for case in cases)
    issues.write_text("".join(json.dumps(record, default=str) + "\n" for record in records))
    bare_compiles(cases, Path(tempfile.mkdtemp(dir=folder)))  # installs the compilers, whose checks are runs too
    (least, every), rounds = bare_compiles(cases, folder), []
    for turn in range(ROUNDS):
        environment = os.environ | {"TRIAGE_DATA_DIR": str(folder / f"data{turn}")}
        command = bot("run", issues, "--compiler", TARGET, "--files", folder, "--json")
        rounds.append((*_bare_costs(least), *costs(command, env=environment, check=True), _bare_costs(every)[1]))
    least_clock, least_processor, clock, processor, every_processor = zip(*rounds, strict=True)
    show(f"`run` over {len(cases)} inline cases, against their {len(least)} bare compiles", clock, least_clock)
    show("Processor time of those", processor, least_processor)
    show(f"The same, against all {len(every)} runs that the rules ask for, bare", processor, every_processor)


def reading(folder):
    packed = subprocess.run(["git", "archive", RELEASED, "bot"], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=packed, check=True)

    # That release had no such package, and its report module has the same `Issue`.
    script = (ROOT / "benchmarks" / "reading.py").read_text().replace("bot.report.issue", "bot.report.report")
    (folder / "reading.py").write_text(script)

    def seconds(tree, shape):
        environment = os.environ | {"PYTHONPATH": f"{tree}:{folder}"}
        return float(subprocess.check_output([sys.executable, "-P", "-c", _READ, shape], env=environment))

    for shape in ("IR in a fence", "a log of errors", "a stack of frames"):
        ours, theirs = zip(*((seconds(ROOT, shape), seconds(folder, shape)) for _ in range(ROUNDS)), strict=True)
        show(f"Reading 10 MB of {shape}, against release {RELEASED}", ours, theirs)


def install(folder):
    ours, theirs = [], []
    uv = [sys.executable, "-m", "uv", "pip", "install", "--no-deps", "--no-cache", "--target", folder / "into"]
    # Each copy is deleted before the next is made: filling fresh memory with page cache costs more than either.
    for _ in range(2 * ROUNDS + 1):
        theirs.append(timed([*uv, f"iree-base-compiler=={UNINSTALLED}"], check=True))
        shutil.rmtree(folder / "into")
        start = time.perf_counter()
        with Compilers(Settings(triage_cache_dir=folder / "into", triage_data_dir=folder)) as compilers:
            compilers.get(Release(UNINSTALLED))
        ours.append(time.perf_counter() - start)
        shutil.rmtree(folder / "into")
    show("First use of a release, health check included, against `uv pip install`", ours, theirs)


def retest(folder):
    settings, cases, compiles = Settings(triage_data_dir=folder), inline_cases(), []
    engine = open_database(settings)
    for _ in range(2):
        started = []
        for case in cases:
            with Workbench(settings, engine) as bench:
                sandbox, real = bench.compilers.sandbox, bench.compilers.sandbox.run
                sandbox.run = lambda *given, real=real, started=started: started.append(given) or real(*given)
                triaged(bench, case.issue)
        compiles.append(len(started))
    print(f"| Compiler runs for those cases: a retest, against the first triage | {compiles[1]} | {compiles[0]} | |")


def archive(folder):
    (small, _), (large, peak) = (_archived_input(folder, megabytes) for megabytes in (20, 200))
    show("A 200 MB input in a zip, against 20 MB", [large], [small])
    print(
        f"| The bot's own peak memory for it, against the input | {peak / MB:.0f} MB | 200 MB | {peak / MB / 200:.2f} |"
    )


def _archived_input(folder, megabytes):
    files, count = folder / str(megabytes), megabytes * MB // 8
    files.mkdir()
    with zipfile.ZipFile(files / "model.zip", "w", zipfile.ZIP_DEFLATED) as zipped, zipped.open("m.mlir", "w") as ir:
        ir.write(
            b'func.func @f(%%x: tensor<%dxi32>) -> tensor<%dxi32> {\n  %%w = arith.constant dense<"0x' % (count, count)
        )
        for _ in range(megabytes):
            ir.write(os.urandom(2048).hex().encode() * 256)
        ir.write(b'"> : tensor<%dxi32>\n  %%0 = arith.addi %%x, %%w : tensor<%dxi32>\n' % (count, count))
        ir.write(b"  return %%0 : tensor<%dxi32>\n}\n" % count)
    link = "https://github.com/user-attachments/files/1/model.zip"
    (files / "issue.md").write_text(f"iree-compile crashes\n{link}\n`iree-compile m.mlir {' '.join(CPU)}`\n")
    command = bot("run", files / "issue.md", "--compiler", TARGET, "--files", files, "--json")
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(
        command, env=os.environ | {"TRIAGE_DATA_DIR": str(files / "data")}, stdout=subprocess.PIPE
    ) as process:
        while process.poll() is None:
            peak = max([peak, *_high_water_mark(process.pid)])
            time.sleep(0.02)
        assert json.load(process.stdout)["runs"][0]["outcome"] == "ok"
    return time.perf_counter() - start, peak


def _high_water_mark(pid):
    status = Path(f"/proc/{pid}/status").read_text().splitlines()
    return [int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM")]


def show(measure, ours, theirs):
    ours, theirs = statistics.median(ours), statistics.median(theirs)
    print(f"| {measure} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} |", flush=True)


def main(names):
    os.environ["TRIAGE_NIGHTLY_INDEX"] = "off"
    measures = {measure.__name__: measure for measure in (floor, install, retest, archive, reading)}
    print("| Measure | Bot | Baseline | Ratio |\n|---|---|---|---|")
    for name in names or measures:
        with tempfile.TemporaryDirectory() as folder:
            measures[name](Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
