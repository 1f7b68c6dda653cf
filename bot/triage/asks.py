"""What to ask of the reporter: just what is missing, and how to get it."""

import re
from collections.abc import Iterator

from bot.diagnosis.phrases import backend_in
from bot.model.attempt import Obstacle
from bot.model.reproducer import Reproducer, reported_release
from bot.model.status import Status
from bot.model.triage import Rule, Symptom, Triage
from bot.note import Note, note
from bot.report.compile_commands import PIPE
from bot.report.formats import ARCHIVES, SAVED_MODEL, TFLITE, VALUES
from bot.report.prose import Claim
from bot.report.report import Report
from bot.report.variations import ANY_GPU
from bot.repository_config import ADDRESS, Links
from bot.triage.materials.inputs import Materials
from bot.triage.materials.unread import IMPORT_WITHOUT_WEIGHTS, ask_for, missing_inputs
from bot.triage.planning.calls import CPU_BACKENDS
from bot.triage.planning.completion import DUMP_DISPATCHES
from bot.triage.scripts.remarks import ask_for_the_ir, scripts_held_back

MAX_LINKS_NAMED = 3

_ASK_FOR_THE_COMMAND = note("The flags that the compiler was given, or at least the back end.")

# The sign of a model's format, and the command that makes IR of it without the weights.
_IMPORTS_A_MODEL = {
    r"\.onnx\b(?!\.\w{1,9}_)|iree-import-onnx": IMPORT_WITHOUT_WEIGHTS.format("model.onnx"),
    r"\.tflite\b|iree-import-tflite": TFLITE.recipe.format("model.tflite"),
    r"iree-import-tf\b|saved_model": SAVED_MODEL.recipe,
}
_CHECK = "iree-triage check model.mlir -- FLAGS"


def asks_for(triage: Triage, materials: Materials) -> Iterator[Note]:
    """What the reporter could supply to get a better verdict than this one, which has no proof."""
    case, report = triage.case, materials.report
    if case and case.ask:
        yield from (other.ask for other in triage.cases if other.ask)
    elif triage.status is Status.OUTDATED_REPRODUCER:
        yield note("A reproducer made with a current release, if the problem is still there.")
    elif triage.status is Status.NOT_REPRODUCED:
        if case and case.reproducer.guessed_target and not _names_a_target(report):
            yield _ASK_FOR_THE_COMMAND
        yield from _error_and_version(report)
    elif triage.rule is Rule.HELD_BACK and any(scripts_held_back(materials)):
        yield from filter(None, [ask_for_the_ir(_text_of_the_reporter(report))])
    elif triage.status is Status.INCONCLUSIVE:
        if case and case.attempt.passed and _could_be_run(case.reproducer):
            yield from _a_way_to_run_it(triage, materials)
    elif triage.status is Status.NEEDS_REPRODUCER:
        if case and case.reproducer.missing_for_the_run:
            yield case.reproducer.missing_for_the_run
        elif case and case.failing_control:
            yield note("The input that gives the reported error, or a small one that gives that very error.")
        else:
            yield from _a_whole_reproducer(triage, materials)
            yield from _a_way_to_run_it(triage, materials)


def offer_of_check(triage: Triage, links: Links) -> Iterator[Note]:
    """Where the input of a failing compile is missing, the command that makes one which can be shared."""
    lacks_an_input = triage.status is Status.NEEDS_REPRODUCER and triage.symptom is Symptom.COMPILE
    if not lacks_an_input or (triage.case and triage.case.ask) or not links.install:
        return
    offer = note("Or the report that {} writes: a small input, without your weights and names.", _CHECK)
    if ADDRESS.fullmatch(links.install):
        yield offer.then(note(f"To install it, see {links.install}"))
    else:
        yield offer.then(note("To install it: {}", links.install))


def _a_whole_reproducer(triage: Triage, materials: Materials) -> Iterator[Note]:
    report = materials.report
    unread = missing_inputs(materials)
    if any(case.status is Status.NEEDS_REPRODUCER for case in triage.cases):
        yield _name_of_the_input(report).within("The whole of {}, attached as a zip.")
    elif unread:
        yield from map(ask_for, unread[:MAX_LINKS_NAMED])
    elif ask := ask_for_the_ir(_text_of_the_reporter(report)):
        yield ask
    else:
        yield _the_input(triage, report)

    # An archive that could not be read may hold the command too.
    if not _names_a_target(report) and not any(entry.link.name.endswith(ARCHIVES) for entry in unread):
        yield _ASK_FOR_THE_COMMAND
    yield from _error_and_version(report)


def _could_be_run(reproducer: Reproducer) -> bool:
    """Whether all that keeps its module from being run here is that the issue has no call for it."""
    is_for_a_cpu = reproducer.tool == "iree-compile" and backend_in(reproducer.flags) in CPU_BACKENDS
    return is_for_a_cpu and reproducer.call is None and not reproducer.provenance.printed


def _a_way_to_run_it(triage: Triage, materials: Materials) -> Iterator[Note]:
    """For a wrong result, the values that go in and should come out, unless the issue has them in any form."""
    running = materials.report.running
    names = (*materials.files, *(link.name for link in materials.report.links))
    has_arrays = any(name.removesuffix(".txt").endswith(VALUES) for name in names)
    if triage.symptom is not Symptom.WRONG_RESULT or running.runners_in_python or has_arrays:
        return
    if not (running.commands or running.described_inputs):
        yield note("The values that go in, as the {} flags of an {} command.", "--input", "iree-run-module")
    has_an_answer = (
        any(stated.is_right for stated in running.stated)
        or any(output.expected or output.claim is Claim.WORKS for output in running.outputs)
        or any(command.values("expected_output") or command.claim is Claim.WORKS for command in running.commands)
    )
    if not has_an_answer:
        yield note("The results that should come out.")


def _name_of_the_input(report: Report) -> Note:
    for command in report.commands:
        if command.passage.by_reporter and command.input_name not in ("", PIPE):
            return note("{}", command.input_name)
    return note("the MLIR that the compiler was given")


def _the_input(triage: Triage, report: Report) -> Note:
    """The request for an input where the issue has none that can be used, with a way to get one."""
    shows_invalid_ir = any(
        case.attempt.obstacle is Obstacle.REJECTED_INPUT and not case.reproducer.is_rebuilt
        for case in triage.other_cases
    )
    lead = "The original input, as the compiler cannot read the IR in the issue" if shows_invalid_ir else "The input"
    ask = _name_of_the_input(report).within(f"{lead}: {{}}, pasted in a code block or attached as a zip.")

    if any("executable" in wrapper for failure in report.failures for wrapper in failure.wrappers):
        wording = "If it is large or private, the failing file of those that {} writes will do."
        return ask.then(note(wording, DUMP_DISPATCHES))
    if recipe := _first_mentioned(report, _IMPORTS_A_MODEL):
        return ask.then(note("{} writes it.", recipe))
    return ask


def _error_and_version(report: Report) -> Iterator[Note]:
    """The requests for what a comparison with an older build needs."""
    if not (report.failures or report.running.faults or report.running.has_wrong_results):
        yield note("The compiler's error, as text.")
    if not reported_release(report) and not report.versions.commit:
        yield note("The output of {}.", "iree-compile --version")


def _names_a_target(report: Report) -> bool:
    """Whether the issue gives flags, or says in any other way which back end fails."""
    if report.loose_flags or any(failure.backend for failure in report.failures):
        return True
    if any(".compile(" in script.text for script in report.scripts):  # iree-turbine has a default
        return True
    if any(command.tool != "iree-import-onnx" and command.flags for command in report.commands):
        return True
    not_working = [variation for variation in report.variations if variation.claim is not Claim.WORKS]
    return any((variation.backend or backend_in(variation.flags)) not in ("", ANY_GPU) for variation in not_working)


def _first_mentioned(report: Report, recipes: dict[str, str]) -> str | None:
    """The recipe for the first of these signs that the reporter's text has."""
    text = _text_of_the_reporter(report)
    return next((recipe for sign, recipe in recipes.items() if re.search(sign, text)), None)


def _text_of_the_reporter(report: Report) -> str:
    return "\n".join(passage.text for passage in report.passages if passage.by_reporter)
