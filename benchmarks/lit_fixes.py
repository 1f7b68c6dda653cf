"""How many tests, written on a release that fails, go on to pass on the first release with the fix.

Run as `python -m benchmarks.lit_fixes [FOLDER]`, on a folder of cases; by default tests/cases. It takes the fixed cases
that fail in a pass. Each test is judged by the real lit alone, with a FileCheck.
"""

import argparse
import re
import sys
from pathlib import Path

from bot.errors import TriageError
from bot.followups.regression_test import failing_compile, write_test
from bot.model.build import Release
from bot.model.triage import Request
from bot.settings import Settings
from bot.store.database import open_database
from bot.triage.pipeline import triage_issue
from tests.support.cases import CASES, TARGET, Case
from tests.support.lit import run_lit

SHARE = 0.9


def measure(case: Case, settings: Settings, options: argparse.Namespace) -> tuple[bool, str] | None:
    """Whether the test tells the two releases apart, and a row for the table. None if no pass fails."""
    good = case.expected["first_good"]
    with case.workbench(settings, open_database(settings)) as bench:
        triage = triage_issue(case.issue, bench, Request(TARGET))
        if not (failing := failing_compile(triage)) or failing.run.rejected_input:
            return None
        if not options.from_newest:
            triage = triage_issue(case.issue, bench, Request(failing.build.version))
        try:
            test = write_test(triage, bench, may_search=not options.no_bisect)
        except TriageError as error:
            return False, f"{failing.build} | | {good} | | | {error}"
        if options.keep:
            (options.keep / f"{case.folder.name}.mlir").write_text(test.text)
        before, after = (
            run_lit(test.text, bench.compilers.get(Release(version)), failing.invocation.extras, options.filecheck)
            for version in (test.compiler, good)
        )
    results = f"{test.compiler} | {not before.passed} | {good} | {after.passed}"
    error = re.search(r"(?m)error: (.{0,100})", after.output)
    return after.passed and not before.passed, f"{results} | {test.argv[0]} | {error[1] if error else ''}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=CASES)
    parser.add_argument("-k", default="", help="only the cases whose names match this pattern")
    parser.add_argument("--no-bisect", action="store_true", help="as if no release had the fix yet")
    parser.add_argument("--from-newest", action="store_true", help="triage on the newest release, which has the fix")
    parser.add_argument("--filecheck", type=Path, help="LLVM's FileCheck, in place of the one from PyPI")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the tests there")
    options, settings, results = parser.parse_args(), Settings(triage_nightly_index="off"), []
    print("| Case | Written on | Fails there | First good | Passes there | Tool | Error |\n" + "|---" * 7 + "|")
    for case in (Case(path.parent) for path in sorted(options.folder.glob("*/expected.json"))):
        is_wanted = case.expected.get("first_good") and re.search(options.k, case.folder.name)
        if is_wanted and (measured := measure(case, settings, options)):
            results.append(measured[0])
            print(f"| {case.folder.name} | {measured[1]} |", flush=True)
    print(f"\nOf {len(results)} tests, {sum(results)} fail where they were written and pass on the first good release.")
    return not results or sum(results) < SHARE * len(results)


if __name__ == "__main__":
    sys.exit(main())
