"""What follows from an issue's scripts besides their IR: what was not tested, and what to ask of the reporter."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.model.reproducer import Call, Reproducer
from bot.model.triage import Triage
from bot.note import Note, note
from bot.triage.materials.inputs import Materials
from bot.verdict.evidence import LooseEnd

# The sign that Python builds the model, and the line with which it saves its IR.
_SAVES_ITS_IR = {
    r"aot\.export\(|iree\.turbine|shark_turbine": 'exported.save_mlir("input.mlir")',
    r"\bjax\.(?:jit|export)|(?:from|import) jax|PJRT": (
        'open("input.mlir", "w").write(jax.jit(f).lower(*args).as_text())'
    ),
    r"torch_mlir": 'open("input.mlir", "w").write(str(module))',
    r"\btorch\.onnx\.export\(": 'torch.onnx.export(model, args, "input.onnx")',
    r"(?m)^ *(?:from|import) onnx\b": 'onnx.save(model, "input.onnx")',
    r"\bimport (?:tensorflow|keras)\b|compile_(?:str|module|saved_model)\(": "IREE_SAVE_TEMPS=temps python script.py",
    r"\bimport torch\b": 'iree.turbine.aot.export(model, *args).save_mlir("input.mlir")',
}
_RUN_BY_THE_SCRIPT = Call(
    obstacle=note("The script runs it in Python, and the bot takes no results from a script."),
    ask=note(
        "The same run as an {} command, with the script's values as {} and {}.",
        *("iree-run-module", "--input", "--expected_output"),
    ),
)


def ask_for_the_ir(text: str) -> Note | None:
    """The request for the IR of a model that this text builds in Python. None if it builds none."""
    for sign, line in _SAVES_ITS_IR.items():
        if re.search(sign, text):
            return note("The IR that your script makes, attached as a zip. This line saves it: {}", line)
    return None


def unfinished_scripts(materials: Materials) -> Iterator[LooseEnd]:
    """The scripts that should have given an input, and could not be run to that point."""
    for run in materials.scripts:
        if run.problem and run.is_needed:
            yield LooseEnd(run.problem, None if run.hit_a_limit else ask_for_the_ir(run.script.text))


def scripts_held_back(materials: Materials) -> Iterator[Note]:
    """Why a script may not have come as far as the compile that fails, through no fault of the reporter's."""
    for run in materials.scripts:
        if run.problem and run.is_needed and run.hit_a_limit:
            yield run.problem
        elif run.stopped_early and materials.report.failures:
            yield run.stopped_early


def notes_on_scripts(triage: Triage, materials: Materials) -> Iterator[Note]:
    """Why each script gave no input, unless a loose end says so or the failure was seen without it."""
    for run in materials.scripts:
        if run.problem and run.problem not in triage.loose_ends and (run.is_needed or not triage.is_failing):
            yield run.problem


def with_the_scripts_run(reproducer: Reproducer, materials: Materials) -> Reproducer:
    """The reproducer with a call that cannot be made, if only its script runs the module."""
    is_run = any(run.script.runs_the_module and reproducer.input.digest in run.inputs for run in materials.scripts)
    return replace(reproducer, call=_RUN_BY_THE_SCRIPT) if is_run and reproducer.call is None else reproducer
