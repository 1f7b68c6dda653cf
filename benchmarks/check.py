"""Whether the bot reproduces what `iree-triage check` writes, and whether anything private is left in it.

Run as `python -m benchmarks.check [CASES] [--only NAME]`. It takes each case whose answer is `reproduced` and whose
compile fails, plants secrets in its input, and runs `check` with this environment's iree-compile on PATH.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bot.followups.reduction.variants import CUSTOM, reprint
from bot.model.run import Invocation
from bot.settings import load_settings
from bot.store.database import open_database
from tests.support.cases import CASES, TARGET, Case
from tests.support.planting import FILE, FOLDER, leaked_in, with_secrets


def failing_compile(case: Case) -> Invocation | None:
    """The compile of the case's whole input on the newest build, with the input as text."""
    settings = load_settings()
    with case.workbench(settings, open_database(settings)) as bench:
        triage = case.triage(bench)
        current = triage.current
        if triage.status != "reproduced" or triage.fails_when_run or current.run.timed_out:
            return None
        command = current.invocation
        if command.input.is_bytecode:
            (printed,) = reprint(bench.compilers.with_bindings(current.build), command.input, CUSTOM).variants
            return Invocation(command.tool, command.flags, printed.input, command.extras)
        return command


def iree_triage(*arguments: object) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, "-m", "bot", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def fault_of(command: Invocation, folder: Path, keep: Path | None) -> str | None:
    """What is wrong with the report for this compile, if anything is."""
    model, report = folder / FOLDER / FILE, folder / "report.md"
    model.parent.mkdir(parents=True)
    model.write_text(with_secrets(command.input.content.decode()))
    for file in command.extras:
        model.with_name(file.safe_name).write_bytes(file.content)
    flags = ("--", command.tool, *command.flags)

    original = json.loads(iree_triage("run", model, "--compiler", TARGET, "--json", *flags).stdout)
    checked = iree_triage("check", model, "--compiler", TARGET, "-o", report, *flags)
    if not report.exists():
        return f"no report: {checked.stdout.strip()} {checked.stderr.strip()}"
    if keep:
        keep.write_text(f"{report.read_text()}\n<!--\n{checked.stdout}-->\n")
    if leaked := leaked_in(report.read_text()):
        return f"the report holds {leaked}"
    again = json.loads(iree_triage("run", report, "--compiler", TARGET, "--json").stdout)
    if (again["status"], again["fingerprint"]) != ("reproduced", original["fingerprint"]):
        return f"{again['status']} with {again['fingerprint']}, and not {original['fingerprint']}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, default=CASES)
    parser.add_argument("--only", action="append", metavar="NAME", help="only this case; may be repeated")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a folder for the reports")
    options, faults = parser.parse_args(), []
    for path in sorted(options.cases.glob("*/expected.json")):
        name = path.parent.name
        if json.loads(path.read_text())["status"] != "reproduced" or (options.only and name not in options.only):
            continue
        if (command := failing_compile(Case(path.parent))) is None:
            continue
        with tempfile.TemporaryDirectory() as folder:
            faults.append(fault_of(command, Path(folder), options.keep and options.keep / f"{name}.md"))
        print(f"{name}: {faults[-1] or 'ok'}", flush=True)
    print(f"{faults.count(None)} of {len(faults)} reports reproduce with the same fingerprint, and hold no secret")
    return any(faults)


if __name__ == "__main__":
    sys.exit(main())
