"""What to ask of the reporter: just what is missing, and how to get it."""

import re
from collections.abc import Iterator, Sequence

from bot.diagnosis.phrases import backend_in
from bot.model.reproducer import Standing, reported_release
from bot.model.status import Status
from bot.note import Note, note
from bot.report.compile_commands import PIPE
from bot.report.prose import Claim
from bot.report.report import Report
from bot.report.variations import ANY_GPU
from bot.triage.case import Case
from bot.triage.inputs import Materials
from bot.verdict.decide import Verdict
from bot.verdict.evidence import Result
from bot.verdict.ruling import Ruling

ASK_FOR_COMMAND = note("The flags that the compiler was given, or at least the back end.")

# The sign that a script builds the model, and how such a script can save its IR.
_BUILDS_A_MODEL = {
    r"aot\.export\(|iree\.turbine|shark_turbine": 'exported.save_mlir("input.mlir")',
    r"\bjax\.(?:jit|export)|(?:from|import) jax|PJRT": "print(jax.jit(f).lower(*args).as_text())",
    r"torch_mlir": "print(module)",
    r"\bimport (?:torch|tensorflow|keras)\b|compile_(?:str|module|saved_model)\(": "IREE_SAVE_TEMPS=temps",
}
# The sign of a model's format, and the command that makes IR of it without the weights.
_IMPORTS_A_MODEL = {
    r"\.onnx\b(?!\.\w{1,9}_)|iree-import-onnx": "iree-import-onnx model.onnx --externalize-params -o input.mlir",
    r"\.tflite\b|iree-import-tflite": "iree-import-tflite model.tflite -o input.mlir",
    r"iree-import-tf\b|saved_model": "iree-import-tf saved_model/ -o input.mlir",
}
_DUMP_DISPATCHES = "--iree-hal-dump-executable-sources-to=dispatches"


def asks_for(verdict: Verdict, materials: Materials, cases: Sequence[Case]) -> Iterator[Note]:
    if verdict.loose_ends:
        yield from (loose_end.ask for loose_end in verdict.loose_ends if loose_end.ask)
    elif verdict.status is Status.NEEDS_REPRODUCER and (lacks := verdict.cases and verdict.cases[0].target.lacks):
        yield lacks
    elif verdict.status is Status.NEEDS_REPRODUCER and cases and cases[0].witness:
        yield note("The input that gives the reported error, or a small one that gives that very error.")
    elif verdict.status is Status.NEEDS_REPRODUCER:
        shows_ir = any(_is_unread(ruling) for ruling in verdict.set_aside)
        yield from asks_for_reproducer(materials, cases, shows_ir)
    elif verdict.status is Status.NOT_REPRODUCED:
        yield from [ASK_FOR_COMMAND] * (cases[0].reproducer.guessed_target and not _names_a_target(materials.report))
        yield from asks_for_comparison(materials.report)
    elif verdict.status is Status.OUTDATED_REPRODUCER:
        yield note("A reproducer made with a current release, if the problem is still there.")


def asks_for_reproducer(materials: Materials, cases: Sequence[Case], shows_ir: bool = False) -> Iterator[Note]:
    report = materials.report
    unfetched = [one for one in materials.unfetched if one.link.passage.by_reporter and one.link.may_be_an_input]
    names = (c.input_name for c in report.commands if c.input_name not in ("", PIPE) and c.passage.by_reporter)
    name = next(names, None)
    wanted = note("{}", name) if name else note("the MLIR that the compiler was given")
    if any(case.status is Status.NEEDS_REPRODUCER for case in cases):
        yield Note(f"The whole of {wanted.wording}, attached as a zip.", wanted.quoted)
    elif unfetched:
        for entry in unfetched[:3]:
            yield note(f"The input: {{}} could not be read, as {entry.reason}. Please attach it as a zip.", entry.name)
    elif recipe := _first_mentioned(report, _BUILDS_A_MODEL):
        yield note("The IR that your script makes, as scripts from issues are not run. {} gives it.", recipe)
    else:
        how = _how_to_get_it(report)
        lead = "The original input, as the compiler cannot read the IR in the issue" if shows_ir else "The input"
        wording = f"{lead}: {wanted.wording}, pasted in a code block or attached as a zip.{how.wording}"
        yield Note(wording, (*wanted.quoted, *how.quoted))
    if not _names_a_target(report) and not any(_unread_archive(entry.link.name) for entry in unfetched):
        yield ASK_FOR_COMMAND
    yield from asks_for_comparison(report)


def _is_unread(ruling: Ruling) -> bool:
    return ruling.target.result is Result.UNREAD and ruling.candidate.standing is not Standing.MADE_UP


def _how_to_get_it(report: Report) -> Note:
    in_a_dispatch = any("executable" in wrapper for failure in report.failures for wrapper in failure.wrappers)
    if in_a_dispatch:
        return note(" If it is large or private, the failing file of those that {} writes will do.", _DUMP_DISPATCHES)
    recipe = _first_mentioned(report, _IMPORTS_A_MODEL)
    return note(" {} writes it.", recipe) if recipe else note("")


def _names_a_target(report: Report) -> bool:
    named = (one.backend or backend_in(one.flags) for one in report.variations if one.claim is not Claim.WORKS)
    return bool(
        any(command.tool != "iree-import-onnx" and command.flags for command in report.commands)
        or report.loose_flags
        or any(failure.backend for failure in report.failures)
        or set(named) - {"", ANY_GPU}
    )


def asks_for_comparison(report: Report) -> Iterator[Note]:
    if not report.failures and not (report.running.faults or report.running.has_wrong_results):
        yield note("The compiler's error, as text.")
    if not reported_release(report) and not report.versions.commit:
        yield note("The output of {}.", "iree-compile --version")


def _unread_archive(name: str) -> bool:
    return name.endswith((".zip", ".gz", ".tgz"))


def _first_mentioned(report: Report, recipes: dict[str, str]) -> str | None:
    texts = [passage.text for passage in report.passages if passage.by_reporter]
    return next((how for sign, how in recipes.items() if any(re.search(sign, text) for text in texts)), None)
