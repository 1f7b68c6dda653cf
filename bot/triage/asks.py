"""What to ask of the reporter: just what is missing, and how to get it."""

import re
from collections.abc import Iterator, Sequence

from bot.note import Note, note
from bot.report.report import Report
from bot.reproducer.inputs import Materials
from bot.reproducer.reproducer import reported_release
from bot.status import Status
from bot.triage.case import Case
from bot.verdict.decide import Verdict

ASK_FOR_COMMAND = note("The flags that the compiler was given, or at least the back end.")

# The sign that a script builds the model, and how such a script can save its IR.
_BUILDS_A_MODEL = {
    r"aot\.export\(|iree\.turbine|shark_turbine": 'exported.save_mlir("input.mlir")',
    r"\bjax\.(?:jit|export)|(?:from|import) jax|PJRT": "print(jax.jit(f).lower(*args).as_text())",
    r"torch_mlir": "print(module)",
    r"\bimport (?:torch|tensorflow|keras)\b|compile_(?:str|module|saved_model)\(": "IREE_SAVE_TEMPS=temps",
}


def asks_for(verdict: Verdict, materials: Materials, cases: Sequence[Case]) -> Iterator[Note]:
    if verdict.loose_ends:
        yield from (loose_end.ask for loose_end in verdict.loose_ends if loose_end.ask)
    elif verdict.status is Status.NEEDS_REPRODUCER and cases and cases[0].witness:
        yield note("The input that gives the reported error, or a small one that gives that very error.")
    elif verdict.status is Status.NEEDS_REPRODUCER:
        yield from asks_for_reproducer(materials, cases)
    elif verdict.status is Status.NOT_REPRODUCED:
        yield from [ASK_FOR_COMMAND] * cases[0].reproducer.guessed_target
        yield from asks_for_comparison(materials.report)
    elif verdict.status is Status.OUTDATED_REPRODUCER:
        yield note("A reproducer made with a current release, if the problem is still there.")


def asks_for_reproducer(materials: Materials, cases: Sequence[Case]) -> Iterator[Note]:
    report = materials.report
    unfetched = [entry for entry in materials.unfetched if entry.link.passage.by_reporter]
    recipe = next((how for sign, how in _BUILDS_A_MODEL.items() if _mentions(report, sign)), None)
    name = next((c.input_name for c in report.commands if c.input_name and c.passage.by_reporter), None)
    wanted = note("{}", name) if name else note("the MLIR that the compiler was given")
    if any(case.status is Status.NEEDS_REPRODUCER for case in cases):
        yield Note(f"The whole of {wanted.wording}, attached as a zip.", wanted.quoted)
    elif recipe:
        yield note(
            "The IR that your script makes, as scripts from issues are not run. {} gives it.",
            recipe,
        )
    else:
        yield Note(f"The input: {wanted.wording}, pasted in a code block or attached as a zip.", wanted.quoted)
    for entry in unfetched[:3]:
        yield note(f"A copy of {{}}, if it is needed: {entry.reason}.", entry.link.name or entry.link.url)
    if (
        not report.commands
        and not report.loose_flags
        and not any(_unread_archive(entry.link.name) for entry in unfetched)
    ):
        yield ASK_FOR_COMMAND
    yield from asks_for_comparison(report)


def asks_for_comparison(report: Report) -> Iterator[Note]:
    if not report.failures:
        yield note("The compiler's error, as text.")
    if not reported_release(report) and not report.versions.commit:
        yield note("The output of {}.", "iree-compile --version")


def _unread_archive(name: str) -> bool:
    return name.endswith((".zip", ".gz", ".tgz"))


def _mentions(report: Report, pattern: str) -> bool:
    return any(re.search(pattern, passage.text) for passage in report.passages if passage.by_reporter)
