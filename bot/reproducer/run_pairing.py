"""Which of an issue's run commands belong to a compile, and what is said of the two together."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.compiler.flags import split_flag
from bot.diagnosis.backends import backend_named
from bot.report.command import Command
from bot.report.report import Report
from bot.report.run_commands import RunCommand, said_around, said_of_results
from bot.report.topic import Topic
from bot.report.variations import ANY_GPU, BACKEND_WORD, Variation
from bot.report.wording import Claim
from bot.reproducer.checks import checking_functions
from bot.reproducer.functions import functions_in, text_of
from bot.reproducer.pair import Pair
from bot.reproducer.references import outputs_of
from bot.reproducer.reproducer import Reproducer
from bot.reproducer.variations import is_spoken_of

MAX_RUNS = 18  # of one module: more than a triage runs, so that any left over are a loose end

_PART = re.compile(r", | and (?=\S{1,40} \S)| while | yet |[();]| - ")
_NO_MODULE = (
    "--compile-to",
    "--compile-mode",
    "--output-format=vm-c",
    "--output-format=vm-asm",
    "--iree-llvmcpu-static",
)


def runs_for(pair: Pair, reproducer: Reproducer, report: Report) -> list[RunCommand]:
    if reproducer.tool != "iree-compile" or any(flag.startswith(_NO_MODULE) for flag in reproducer.flags):
        return []
    running = report.running
    commands = [run for run in running.commands if report.topic is not Topic.SPEED or "benchmark" not in run.tool]
    own = [run for run in commands if _is_of(run, pair.command, report)] or commands
    if checking := checking_functions(reproducer.input):
        return _tests(checking, own, pair, report)
    if not own and not (running.faults or running.has_wrong_results):
        return []
    functions = functions_in(text_of(reproducer.input))
    if not commands and len(functions) == 1 and not functions[0].arguments:  # there is only one way to run it
        return [RunCommand("iree-run-module", (), pair.input.passage, pair.input.position)]
    # A run of another function is of another input, unless it is this one's own and the name is the fault.
    names = {"", *(function.name for function in functions)}
    fitting = [run for run in own if not functions or run.function in names or _is_only_one(run, pair, report)]
    fitting = [run for run in fitting if run.tool != "iree-check-module"]
    return list({(run.flags, run.claim): run for run in fitting}.values())[:MAX_RUNS]


def said_of(pair: Pair, run: RunCommand, report: Report) -> Claim:
    """What the issue says of the results of this input, compiled and run in this way."""
    is_as_written = any(pair.command.flags == command.flags for command in report.commands) or not pair.changes
    said = [said_around(pair.input.passage)] if len(report.snippets) > 1 and not pair.input.is_linked else []
    if is_as_written and (_is_of(run, pair.command, report) or not pair.command.passage.place):
        outputs = {output.claim for output in outputs_of(run, report.running)}
        said += [run.claim, outputs.pop() if len(outputs) == 1 else Claim.NOTHING]
    if is_as_written and len(report.commands) > 1 and _is_alone(pair.command, report):
        said.append(said_around(pair.command.passage))
    said += [_said_in(one) for one in report.variations if is_spoken_of(pair.command.flags, one)]
    return next((claim for claim in said if claim is not Claim.NOTHING), Claim.NOTHING)


def _is_of(run: RunCommand, command: Command, report: Report) -> bool:
    compiles = [one for one in report.commands if one.tool == "iree-compile"]
    if run.tool != "iree-run-mlir":
        compiles = [one for one in compiles if one.output_name == run.module != ""] or compiles
    # Compiles to one name with no run between them are alternatives, and share the run that follows.
    earlier = [other.position for other in report.running.commands if other.position < run.position]
    above = [one for one in compiles if one.position <= run.position]
    fresh = [one for one in above if not earlier or one.position > earlier[-1]]
    return any(one.position == command.position for one in fresh or above[-1:] or compiles)


def _is_only_one(run: RunCommand, pair: Pair, report: Report) -> bool:
    return len(report.snippets) <= 1 and run.module == pair.command.output_name != ""


def _is_alone(command: Command, report: Report) -> bool:
    return command.passage.is_code and sum(one.passage is command.passage for one in report.commands) == 1


def _tests(functions: Sequence[str], runs: Sequence[RunCommand], pair: Pair, report: Report) -> list[RunCommand]:
    """A run for each function that has checks: for those that the log shows failing, if it shows any."""
    run = runs[0] if runs else RunCommand("iree-check-module", (), pair.input.passage, pair.input.position)
    failing = {output.function for output in report.running.outputs if output.is_a_mismatch} | {run.function}
    chosen = [name for name in functions if name in failing] or functions
    flags = tuple(flag for flag in run.flags if split_flag(flag)[0] != "function")
    flagged = [(*flags, f"--function={name}") for name in chosen[:MAX_RUNS]]
    return [replace(run, tool="iree-check-module", flags=flags) for flags in flagged]


def _said_in(variation: Variation) -> Claim:
    def names_it(part: str) -> bool:
        if variation.flags:
            return any(flag.rpartition("=")[2] in part for flag in variation.flags)
        named = {backend_named(word) for word in BACKEND_WORD.findall(part)}
        return variation.backend in named or (variation.backend == ANY_GPU and "gpu" in part.lower())

    parts = _PART.split(variation.clause.text)
    own = next((index for index, part in enumerate(parts) if names_it(part)), 0)
    said = (said_of_results(re.sub(r"--\S+", "", part)) for part in (*parts[own : own + 2], *parts[:own][::-1]))
    return next((claim for claim in said if claim is not Claim.NOTHING), Claim.NOTHING)
