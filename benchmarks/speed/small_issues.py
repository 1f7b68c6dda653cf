"""`run` on small issues, where the bot's own work counts most, and on a large archive."""

import json
import os
import random
import re
import sys
import zipfile
from dataclasses import dataclass

from benchmarks.speed.measuring import (
    IREE_TRIAGE,
    bare_compile,
    beside,
    bot,
    first_time,
    growth,
    heading,
    median,
    one_after_another,
    results_in,
    row,
    timed,
)
from bot.settings import MB, Settings
from bot.store.database import open_database
from tests.support.cases import TARGET, all_cases
from tests.support.reports import CODEGEN, FAILING, FIXED

ROUNDS = 5
FOR_THE_CPU = "--iree-hal-target-backends=llvm-cpu"

# A failure in a front end, one in a dispatch, and one that is fixed, each with the releases that it takes to tell.
_KINDS = ((FAILING, (TARGET,)), (CODEGEN, (TARGET,)), (FIXED, (TARGET, "3.0.0")))


@dataclass(frozen=True)
class SmallIssue:
    title: str
    body: str
    versions: tuple[str, ...]

    def compile_by_hand(self, folder, versions=None):
        (folder / "model.mlir").write_text(self.body.split("```")[1].removeprefix("mlir"))
        arguments = "model.mlir", FOR_THE_CPU, "-o", "model.vmfb"
        return one_after_another(bare_compile(version, *arguments, cwd=folder) for version in versions or self.versions)


def generated(count):
    """Issues of each kind in turn. A function's name makes each input a new one."""
    kinds = (_KINDS[number % len(_KINDS)] for number in range(count))
    return [
        SmallIssue(title, re.sub(r"@\w+", f"@f{random.getrandbits(32)}", body), versions)
        for (title, body), versions in kinds
    ]


def measure(folder, options):
    heading("`run`", "Bot", "Beside", "Ratio", "Growth of time, memory")
    _new_issues(folder, options.issues)
    _cached(folder, options.against)
    _cases(folder)
    _archives(folder)


def _new_issues(folder, count):
    few, many = generated(count), generated(10 * count)
    rounds = [(_run(few, folder), _by_hand(few, folder)) for _ in range(ROUNDS)]
    small, by_hand = map(median, zip(*rounds, strict=True))
    row(f"{count} small issues, beside their bare compiles", *beside(small.seconds, by_hand.seconds), "")
    large, by_hand = _run(many, folder), _by_hand(many, folder)
    row(f"{len(many)} of them", *beside(large.seconds, by_hand.seconds), growth(small, large))
    row("The processor time of those", *beside(large.processor, by_hand.processor), "")


def _run(issues, folder):
    path = _as_json_lines(({"title": issue.title, "body": issue.body} for issue in issues), folder)
    cost, _ = first_time(folder, "run", path, "--compiler", TARGET, "--json")
    assert {json.loads(line)["status"] for line in cost.output.splitlines()} <= {"reproduced", "reproducer-fixed"}
    return cost


def _by_hand(issues, folder):
    return one_after_another(issue.compile_by_hand(folder) for issue in issues)


def _as_json_lines(records, folder):
    path = folder / "issues.jsonl"
    path.write_text("".join(json.dumps(record, default=str) + "\n" for record in records))
    return path


def _cached(folder, other_program):
    path = folder / "issue.md"
    path.write_text("\n".join(CODEGEN))
    programs = {"ours": IREE_TRIAGE, "other": other_program or IREE_TRIAGE}
    for what, arguments in ("One issue whose results are cached", ("run", path)), ("`--help`", ("--help",)):
        rounds = [
            [bot(*arguments, data=folder / name, program=program) for name, program in programs.items()]
            for _ in range(1 + 2 * ROUNDS)
        ]
        ours, theirs = map(median, zip(*rounds[1:], strict=True))
        if other_program:
            row(f"{what}, beside the other version", *beside(ours.seconds, theirs.seconds), "")
        else:
            row(what, f"{ours.seconds:.2f} s", "", "", "")


def _cases(folder):
    cases = _inline_cases()
    records = (vars(case.issue) | {"comments": list(map(vars, case.issue.comments))} for case in cases)
    path = _as_json_lines(records, folder)
    ours, data = first_time(folder, "run", path, "--compiler", TARGET, "--files", folder, "--json")
    runs = results_in(data)
    compiles = list(_leading_compiles(cases, data, folder))
    by_hand = one_after_another(compiles)
    what = f"{len(cases)} test cases with {runs} compiler runs, beside the {len(compiles)} that decide them"
    row(what, *beside(ours.seconds, by_hand.seconds), "")
    row("The processor time of those", *beside(ours.processor, by_hand.processor), "")
    started = ours.processor - ours.own_processor
    row("The same, beside all that the bot starts in the sandbox", *beside(ours.processor, started), "")


def _inline_cases():
    """Those that hold their input and need only compiles. A hang costs its time limit, and the others are hostile."""
    return [
        case
        for case in all_cases()
        if not (case.folder / "files").exists()
        and not case.folder.name.startswith(("hang-", "unfixed-", "words-"))
        and not case.expected.keys() & {"env", "symptom"}
        and case.expected["status"] not in ("not-applicable", "needs-reproducer")
    ]


def _leading_compiles(cases, data, folder):
    """The cost of each case's bare compile on the newest build and on one control. `data` has their results."""
    settings = Settings(triage_data_dir=data)
    engine = open_database(settings)
    for case in cases:
        with case.workbench(settings, engine) as bench:
            lead = case.triage(bench).case
        attempts = (lead.current, lead.failing_control or next(iter(lead.controls), None)) if lead else ()
        for attempt in filter(None, attempts):
            tool, name, *flags = attempt.invocation.argv
            (folder / name).write_bytes(attempt.invocation.input.content)
            yield bare_compile(attempt.build.version, name, *flags, cwd=folder, tool=tool)


def _archives(folder):
    (small, _), (large, by_hand) = (_archive(folder, megabytes) for megabytes in (20, 200))
    what = "A zip with 200 MB of IR, beside unzipping and compiling it"
    row(what, *beside(large.seconds, by_hand.seconds), growth(small, large))
    row(
        "The bot's peak memory for it, beside the IR",
        f"{large.megabytes:.0f} MB",
        "200 MB",
        f"{large.megabytes / 200:.2f}",
        "",
    )


def _archive(folder, megabytes):
    files, count = folder / str(megabytes), megabytes * MB // 8
    files.mkdir()
    kind = b"tensor<%dxi32>" % count
    with zipfile.ZipFile(files / "model.zip", "w", zipfile.ZIP_DEFLATED) as zipped, zipped.open("m.mlir", "w") as ir:
        ir.write(b'func.func @f(%%x: %s) -> %s {\n  %%w = arith.constant dense<"0x' % (kind, kind))
        for _ in range(megabytes):
            ir.write(os.urandom(2048).hex().encode() * 256)
        ir.write(b'"> : %s\n  %%0 = arith.addi %%x, %%w : %s\n  return %%0 : %s\n}\n' % (kind, kind, kind))
    link = "https://github.com/user-attachments/files/1/model.zip"
    (files / "issue.md").write_text(f"iree-compile crashes\n{link}\n`iree-compile m.mlir {FOR_THE_CPU}`\n")
    ours, _ = first_time(folder, "run", files / "issue.md", "--compiler", TARGET, "--files", files, "--json")
    assert json.loads(ours.output)["runs"][0]["outcome"] == "ok"
    unzipping = timed([sys.executable, "-m", "zipfile", "-e", "model.zip", "."], files)
    compiling = bare_compile(TARGET, "m.mlir", FOR_THE_CPU, "-o", "m.vmfb", cwd=files)
    return ours, one_after_another([unzipping, compiling])
