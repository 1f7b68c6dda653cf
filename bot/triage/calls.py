"""Gives each compile the runs that the issue makes of its module."""

import platform
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.builds.flags import split_flag, value_of
from bot.diagnosis.phrases import backend_in, backend_named
from bot.diagnosis.runtime_log import read_type
from bot.execution.entry_points import called, checking_functions, functions_in, text_of
from bot.execution.references import (
    MAGIC,
    by_result,
    given_by_flags,
    given_elsewhere,
    outputs_of,
    shown_by,
    unsupplied_references,
)
from bot.execution.run_flags import file_in, screen_run, supplied_as
from bot.model.build import parse_release
from bot.model.files import File
from bot.model.reproducer import Call, GoodCommand, Reference, Reproducer, Standing
from bot.note import Note, listing, note
from bot.report.compile_commands import Command
from bot.report.prose import Claim
from bot.report.report import Report
from bot.report.run_commands import RunCommand, read_run_flags, said_around, said_of_results
from bot.report.run_report import Running
from bot.report.shell_words import read_command
from bot.report.text import decode
from bot.report.topic import Topic
from bot.report.variations import ANY_GPU, BACKEND_WORD, Variation
from bot.triage.completion import TRIPLE
from bot.triage.inputs import Materials
from bot.triage.standings import Pair, is_spoken_of

MAX_RUNS = 18  # of one module: more than a triage runs, so that any left over are a loose end

_PART = re.compile(r", | and (?=\S{1,40} \S)| while | yet |[();]| - ")
_NO_MODULE = (
    "--compile-to",
    "--compile-mode",
    "--output-format=vm-c",
    "--output-format=vm-asm",
    "--iree-llvmcpu-static",
)

CPU_BACKENDS = ("llvm-cpu", "vmvx")

_IN_THE_IR = re.compile(rb'#hal\.(?:device|executable)\.(?:target|alias)<"(hip|rocm|cuda|vulkan|metal|amdgpu|webgpu)')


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


def with_calls(made: Sequence[tuple[Pair, Reproducer]], materials: Materials) -> Iterator[tuple[Pair, Reproducer]]:
    """A reproducer that is run in several ways becomes one for each."""
    running = materials.report.running
    runs = [(pair, reproducer, runs_for(pair, reproducer, materials.report)) for pair, reproducer in made]
    said = [(one, run, said_of(pair, run, materials.report)) for pair, one, own in runs for run in own]
    # Another input that works need not compute the same thing.
    are_equivalent = any(clause.asserts("equivalent") for clause in running.clauses if said)
    is_all_about_running = bool(running.faults or running.has_wrong_results) and not materials.report.failures
    for pair, reproducer, own in runs:
        for run in own:
            is_right = said_of(pair, run, materials.report) is Claim.WORKS
            alike = [
                (one, other, claim)
                for one, other, claim in said
                if one.standing < Standing.GUESSED
                and (other.calls_as(run) if one.input == reproducer.input else are_equivalent)
                and other.values("input") == run.values("input")
            ]
            good = [(one, other) for one, other, claim in alike if claim is Claim.WORKS]
            call = _call(
                pair, reproducer, run, [other for _, other, _ in alike if other is not run], materials, is_right
            )
            if not call.reference and not is_right and running.has_wrong_results:
                call = replace(call, reference=_from_a_good_command(reproducer, call, good, materials))
            one = replace(reproducer, call=call)
            yield pair, _with_standing(one, pair, is_right) if is_all_about_running else one
        if not own:
            yield pair, reproducer


def _with_standing(reproducer: Reproducer, pair: Pair, is_right: bool) -> Reproducer:
    """That a command compiles is no word on whether its module works."""
    if is_right:
        doubt = note("the issue shows this run as one that works")
        return replace(reproducer, standing=max(reproducer.standing, Standing.WORKING), doubt=doubt, said_to_fail=())
    if reproducer.standing is Standing.WORKING and Claim.WORKS in (pair.input.claim, pair.command.claim):
        return replace(reproducer, standing=Standing.PRESENTED, doubt=None)
    return reproducer


def _call(
    pair: Pair,
    reproducer: Reproducer,
    run: RunCommand,
    alike: Sequence[RunCommand],
    materials: Materials,
    is_right: bool,
) -> Call:
    running, files = materials.report.running, materials.files
    screened = screen_run(_with_flag_files(run, materials), files)
    if _misnames_the_function(run, reproducer, running):
        screened.flags = [flag for flag in screened.flags if not flag.startswith("--function=")]
    reference = given_by_flags(run, files) or next(given_elsewhere(run, [run, *alike], running, files), None)
    if run.tool == "iree-check-module":
        reference = Reference("the check operations", is_checks=True)
    call = Call(
        tuple(screened.flags),
        tuple(screened.files.values()),
        tuple(screened.outputs),
        reference,
        () if is_right else by_result(shown_by(run, running)),
        mistake=next(_mistakes(screened.flags, screened.files), None),
        is_said_right=is_right,
    )
    if backend_in(reproducer.flags) in CPU_BACKENDS and pair.changes and backend_in(pair.command.flags):
        call = replace(call, flags=call.on_the_cpu)  # a sentence changed the back end
    missing = screened.missing + unsupplied_references(run, files) * (not reference and running.has_wrong_results)
    if machine := _other_machine(reproducer, call):
        obstacle = note("It needs {}, and the bot runs modules only on its own CPU.", machine)
        return replace(call, obstacle=obstacle, needs_another_machine=not (screened.refused or screened.missing))
    if screened.refused:
        obstacle = listing("The bot does not pass {} to the runtime.", screened.refused)
        return replace(call, obstacle=obstacle, is_refused=True)
    if missing:
        ask = listing("What the run needs: {}, attached as a zip.", missing)
        return replace(call, obstacle=listing("The issue does not supply {}.", missing), ask=ask)
    return call


def _misnames_the_function(run: RunCommand, reproducer: Reproducer, running: Running) -> bool:
    """People rename a function when they paste it. Their output shows that the call found it."""
    only = called(reproducer.input, "") if run.function else None
    is_called = any(output.function == run.function for output in running.outputs)
    return only is not None and is_called and only.name.removesuffix("$async") != run.function


def _with_flag_files(run: RunCommand, materials: Materials) -> list[str]:
    """A --flagfile is read from the issue, and never passed on."""
    flags: list[str] = []
    for flag in run.flags:
        file = supplied_as(flag.partition("=")[2], materials.files) if flag.startswith("--flagfile=") else None
        lines = decode(file.content[:100_000]).splitlines() if file else []
        given = (word for line in lines[:200] for word in read_command(f"tool {line}", {}).words[1:])
        flags += read_run_flags(list(given)) if file else [flag]
    return flags


def _other_machine(reproducer: Reproducer, call: Call) -> str:
    if device := next((device for device in call.values("device") if not device.startswith("local")), ""):
        return device.partition(":")[0]
    if (backend := backend_in(reproducer.flags)) and backend not in CPU_BACKENDS and not call.values("device"):
        return backend
    selected = " ".join(flag for flag in reproducer.flags if "-backends=" in flag)
    if backend and not any(cpu in f"{backend} {selected}" for cpu in CPU_BACKENDS):
        return backend
    if in_the_ir := _IN_THE_IR.search(reproducer.input.content):
        return in_the_ir[1].decode()
    architecture = (value_of(reproducer.flags, TRIPLE) or "").partition("-")[0].replace("arm64", "aarch64")
    return architecture * (architecture != platform.machine())


def _mistakes(flags: Sequence[str], files: dict[str, File]) -> Iterator[Note]:
    for named in (file_in(flag.partition("=")[2]) for flag in flags if flag.startswith("--input=")):
        content, typed = (files[named[1]].content, read_type(named[0].partition("=")[0])) if named else (b"", None)
        if named and typed and content.startswith(MAGIC):
            yield note("With a type before it, {} is read as raw data, header and all.", named[1])
        elif named and typed and len(content) != typed.bytes_needed and named[0].endswith("@"):
            yield note(f"{{}} has {len(content)} bytes, and {{}} takes {typed.bytes_needed}.", named[1], typed.kind)
        elif named and b"'fortran_order': True" in content[:200]:
            yield note("{} is in Fortran order, which the runtime does not read.", named[1])


def _from_a_good_command(
    reproducer: Reproducer,
    call: Call,
    good: Sequence[tuple[Reproducer, RunCommand]],
    materials: Materials,
) -> Reference | None:
    for other, its_run in good:
        flags = Call(tuple(screen_run(its_run.flags, materials.files).flags)).on_the_cpu
        if backend_in(other.flags) in CPU_BACKENDS:
            return Reference(
                "the command that the issue calls right", good=GoodCommand(other.flags, other.input, flags)
            )
    if release := parse_release(materials.report.versions.good):
        earlier = GoodCommand(reproducer.flags, reproducer.input, call.flags, (release,))
        return Reference(f"{release}, which the issue calls right", good=earlier)
    return None
