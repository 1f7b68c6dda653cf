"""How many reproduced issues get a lit test that fails as they do, how many of those run one pass, and their length.

Run as `python -m benchmarks.lit_tests [FOLDER]`, on a folder of cases; by default tests/cases. Each test is judged by
its text alone: its RUN line is run for the fingerprint, and then the file is given to the real lit.
"""

import argparse
import re
import shlex
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from bot.builds.compiling import run_compiler
from bot.diagnosis.fingerprint import fingerprint
from bot.errors import TriageError
from bot.followups.regression_test import bisection_for_test, write_test
from bot.model.files import File
from bot.model.run import Invocation
from bot.model.status import Status
from bot.settings import Settings
from bot.store.database import open_database
from tests.support.cases import CASES, Case
from tests.support.lit import run_lit

SAME_FAILURE, THROUGH_ONE_PASS = 0.9, 0.7


@dataclass(frozen=True)
class Row:
    tool: str = ""
    fails_alike: bool = False
    lines: int = 0
    seconds: float = 0
    tells_builds_apart: bool | None = None  # None where no older build compiles the input
    remark: str = ""


def run_line(text: str) -> Invocation:
    line = " ".join(re.findall(r"^// RUN:(.*?)\\?$", text, re.MULTILINE)).partition(" %s ")[0]
    tool, *flags = shlex.split(line.replace("%S/", "").replace("%%", "%"))
    return Invocation(tool, tuple(flags), File("test.mlir", text.encode()))


def measure(case: Case, settings: Settings, options: argparse.Namespace) -> Row | None:
    with case.workbench(settings, open_database(settings)) as bench:
        triage = case.triage(bench)
        target = triage.current if triage.status is Status.REPRODUCED else None
        if not (target and target.run.failure and target.invocation.tool == "iree-compile"):
            return None
        bisection, started = None if options.no_bisect else bisection_for_test(triage, bench), time.monotonic()
        try:
            test = write_test(triage, bench, bisection)
        except TriageError as error:
            return Row(remark=str(error))
        seconds, compiler = time.monotonic() - started, bench.compilers.get(target.build)
        if options.keep:
            (options.keep / f"{case.folder.name}.mlir").write_text(test.text)
        invocation, extras = run_line(test.text), target.invocation.extras
        limit = bench.settings.triage_hang_seconds if target.run.timed_out else None
        run = run_compiler(compiler, Invocation(invocation.tool, invocation.flags, invocation.input, extras), limit)
        alike = run.failure is not None and fingerprint(run.failure) == triage.fingerprint
        alike = alike and (run.timed_out or not run_lit(test.text, compiler, extras).passed)
        apart = None
        if bisection and bisection.first_bad:
            good, bad = (bench.compilers.get(bench.compilers.named(v)) for v in (bisection.before, bisection.first_bad))
            apart = run_lit(test.text, good, extras).passed and not run_lit(test.text, bad, extras).passed
        return Row(invocation.tool, alike, test.text.count("\n"), seconds, apart, test.why_whole or test.folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=CASES)
    parser.add_argument("-k", default="", help="only the cases whose names match this pattern")
    parser.add_argument("--no-bisect", action="store_true", help="as the bot does unasked")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the tests there")
    options, settings, rows = parser.parse_args(), Settings(triage_nightly_index="off"), []
    print("| Case | Tool | Same fingerprint | Lines | Seconds | Tells good from bad | |\n" + "|---" * 7 + "|")
    for case in (Case(path.parent) for path in sorted(options.folder.glob("*/expected.json"))):
        is_wanted = case.expected["status"] == "reproduced" and re.search(options.k, case.folder.name)
        if row := is_wanted and measure(case, settings, options):
            rows.append(row)
            apart = "" if row.tells_builds_apart is None else row.tells_builds_apart
            cells = (case.folder.name, row.tool, row.fails_alike, row.lines, f"{row.seconds:.0f}", apart, row.remark)
            print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    alike = [row for row in rows if row.fails_alike]
    if not alike:
        sys.exit("no case got a test")
    alone = sum(row.tool == "iree-opt" for row in alike)
    regressions = [row.tells_builds_apart for row in rows if row.tells_builds_apart is not None]
    print(f"\nOf {len(rows)} cases, {len(alike)} get a test with the same fingerprint, {alone} through iree-opt.")
    lines, seconds = [row.lines for row in alike], [row.seconds for row in alike]
    print(f"Median {statistics.median(lines):g} lines, at most {max(lines)}.")
    print(f"Median {statistics.median(seconds):.0f} s, at most {max(seconds):.0f} s.")
    print(
        f"Of {len(regressions)} regressions, {sum(regressions)} pass on the last good build and fail on the first bad."
    )
    return len(alike) < SAME_FAILURE * len(rows) or alone < THROUGH_ONE_PASS * len(rows) or not all(regressions)


if __name__ == "__main__":
    sys.exit(main())
