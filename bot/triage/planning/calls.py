"""Gives each compile the runs that the issue makes of its module, each with its right answer."""

import platform
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.diagnosis.phrases import backend_in, backend_named
from bot.diagnosis.runtime_log import read_type
from bot.execution.described_call import described_inputs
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
from bot.execution.run_flags import ScreenedRun, file_in, screen_run, supplied_as
from bot.flag import Flags
from bot.model.build import parse_release
from bot.model.files import safe_name
from bot.model.reproducer import Call, GoodCommand, Provenance, Reference, Reproducer, Role
from bot.note import Note, listing, note
from bot.report.compile_commands import CompileCommand
from bot.report.prose import Claim, base_name
from bot.report.report import Report
from bot.report.reported_failures import Topic
from bot.report.run_commands import RunCommand, claim_about_results, claim_around_results, read_run_flags
from bot.report.run_report import Running
from bot.report.shell_expansion import MAX_WORDS
from bot.report.shell_words import read_command
from bot.report.text import decode
from bot.report.variations import ANY_GPU, BACKEND_WORD, Variation
from bot.triage.materials.inputs import Materials
from bot.triage.planning.command_choices import block_of_flags
from bot.triage.planning.completion import TRIPLE
from bot.triage.planning.gpu_calls import on_a_gpu
from bot.triage.planning.pairing import is_spoken_of

MAX_RUNS = 18  # of one module: more than a triage runs, so that any left over are a loose end
MAX_FLAG_FILE_BYTES = 100_000
MAX_FLAG_FILE_LINES = MAX_WORDS

CPU_BACKENDS = ("llvm-cpu", "vmvx")

# With any of these, the compiler writes something other than a module that the runtime can load.
_NO_MODULE = (
    "--compile-to",
    "--compile-mode",
    "--output-format=vm-c",
    "--output-format=vm-asm",
    "--iree-llvmcpu-static",
)
_BETWEEN_PARTS = re.compile(r", | and (?=\S{1,40} \S)| while | yet |[();]| - ")
_GPU_IN_THE_IR = re.compile(
    rb"""
    \#hal\.(?:device|executable)\.(?:target|alias)<"
    (?P<device> hip|rocm|cuda|vulkan|metal|amdgpu|webgpu )
    """,
    re.VERBOSE,
)


class _PlannedRun(NamedTuple):
    """A command that runs a reproducer's module, and what the issue says of its results."""

    reproducer: Reproducer
    command: RunCommand
    claim: Claim


def with_calls(reproducers: Sequence[Reproducer], materials: Materials) -> Iterator[Reproducer]:
    """Each reproducer with its call. One whose module is run in several ways becomes one for each."""
    report, running = materials.report, materials.report.running
    planned = [
        _PlannedRun(reproducer, command, _said_of(reproducer.provenance, command, report))
        for reproducer in reproducers
        for command in _commands_that_run(reproducer, report)
    ]
    inputs_are_equivalent = bool(planned) and any(clause.asserts("equivalent") for clause in running.clauses)
    is_only_about_running = bool(running.faults or running.has_wrong_results) and not report.failures

    if not planned and report.reports_wrong_results:
        reproducers = _with_one_blamed(reproducers)

    for reproducer in reproducers:
        own = [run for run in planned if run.reproducer is reproducer]
        if not own:
            yield reproducer
        for run in own:
            alike = [other for other in planned if _should_agree(run, other, inputs_are_equivalent)]
            with_call = replace(reproducer, call=_call_for(run, alike, materials))
            if run.command.is_described:
                change = listing("Took {} from the issue's text, which has no command for the run.", run.command.flags)
                with_call = replace(with_call, changes=(*with_call.changes, change))
            if with_call.is_said_right:
                with_call = replace(with_call, provenance=replace(reproducer.provenance, said_to_fail=()))
            yield _with_the_role_of_its_run(with_call) if is_only_about_running else with_call


def _with_one_blamed(reproducers: Sequence[Reproducer]) -> Sequence[Reproducer]:
    """People say that the input of a wrong result compiles. If none is blamed, the likeliest of theirs is."""
    if not reproducers or reproducers[0].role not in (Role.SHOWN, Role.SAID_TO_WORK):
        return reproducers
    return [reproducers[0].with_role(Role.SAID_TO_FAIL, None), *reproducers[1:]]


def _should_agree(run: _PlannedRun, other: _PlannedRun, inputs_are_equivalent: bool) -> bool:
    """Whether two runs should give the same results. Another input that works need not compute the same thing."""
    if not other.reproducer.role.is_in_the_issue or other.command.values("input") != run.command.values("input"):
        return False
    if other.reproducer.input == run.reproducer.input:
        return other.command.calls_as(run.command)
    return inputs_are_equivalent


def _with_the_role_of_its_run(reproducer: Reproducer) -> Reproducer:
    """In a report about running, the role follows what is said of the run. That a command compiles is no word on it."""
    provenance = reproducer.provenance
    if reproducer.is_said_right:
        doubt = note("the issue shows this run as one that works")
        return reproducer.with_role(max(reproducer.role, Role.SAID_TO_WORK), doubt)
    if reproducer.role is Role.SAID_TO_WORK and Claim.WORKS in (provenance.input.claim, provenance.command.claim):
        return reproducer.with_role(Role.SAID_TO_FAIL, None)
    return reproducer


# Which commands run a reproducer's module


def _commands_that_run(reproducer: Reproducer, report: Report) -> list[RunCommand]:
    if reproducer.tool != "iree-compile" or any(flag.startswith(_NO_MODULE) for flag in reproducer.flags):
        return []
    running, input, compile = report.running, reproducer.provenance.input, reproducer.provenance.command
    commands = [run for run in running.commands if report.topic is not Topic.SPEED or "benchmark" not in run.tool]
    own = [run for run in commands if _runs_the_module_of(run, compile, report)] or commands
    if checking := checking_functions(reproducer.input):
        test = own[0] if own else RunCommand("iree-check-module", (), input.passage, input.position)
        return _one_for_each_check(test, checking, running)
    if not own and not (running.faults or running.has_wrong_results):
        return []

    functions = functions_in(text_of(reproducer.input))
    if not commands and len(functions) == 1 and not functions[0].arguments:  # there is only one way to run it
        return [RunCommand("iree-run-module", (), input.passage, input.position)]
    if not commands and len(functions) == 1 and (inputs := described_inputs(functions[0], running)):
        return [RunCommand("iree-run-module", inputs, input.passage, input.position, is_described=True)]

    names = {"", *(function.name for function in functions)}
    distinct = {}
    for run in own:
        # A run of another function is of another input, unless it is this one's own and the name is the fault.
        can_only_be_this_ones = len(report.snippets) <= 1 and run.module == compile.output_name != ""
        if run.tool != "iree-check-module" and (not functions or run.function in names or can_only_be_this_ones):
            distinct[run.flags, run.claim] = run
    return list(distinct.values())[:MAX_RUNS]


def _runs_the_module_of(run: RunCommand, compile: CompileCommand, report: Report) -> bool:
    """Whether a run belongs to a compile, by the module's name and by their order in the issue."""
    compiles = [command for command in report.commands if command.tool == "iree-compile"]
    if run.tool != "iree-run-mlir":
        compiles = [command for command in compiles if command.output_name == run.module != ""] or compiles
    # Compiles to one name with no run between them are alternatives, and share the run that follows.
    earlier_runs = [other.position for other in report.running.commands if other.position < run.position]
    above = [command for command in compiles if command.position <= run.position]
    since_the_last_run = [command for command in above if not earlier_runs or command.position > earlier_runs[-1]]
    return any(command.position == compile.position for command in since_the_last_run or above[-1:] or compiles)


def _one_for_each_check(test: RunCommand, functions: Sequence[str], running: Running) -> list[RunCommand]:
    """A run for each function that has checks: for those that the log shows failing, if it shows any."""
    failing = running.failed_tests | {test.function}
    chosen = [name for name in functions if name in failing] or functions
    flags = Flags(test.flags).without("function")
    return [replace(test, tool="iree-check-module", flags=(*flags, f"--function={name}")) for name in chosen[:MAX_RUNS]]


# What the issue says of a run's results


def _said_of(pair: Provenance, run: RunCommand, report: Report) -> Claim:
    """What the issue says of the results of this input, compiled and run in this way. The nearest word counts."""
    compile = pair.command
    is_as_written = not pair.changes or any(compile.flags == command.flags for command in report.commands)
    claims = []
    if len(report.snippets) > 1 and not pair.input.is_linked:
        claims.append(claim_around_results(pair.input.passage))
    if is_as_written and (_runs_the_module_of(run, compile, report) or not pair.has_a_command):
        claims.append(run.claim)
        of_its_outputs = {output.claim for output in outputs_of(run, report.running)}
        if len(of_its_outputs) == 1:
            claims += of_its_outputs
    if is_as_written and len(report.commands) > 1 and _is_alone_in_its_block(compile, report):
        claims.append(claim_around_results(compile.passage))
    claims += [_said_in(variation) for variation in report.variations if is_spoken_of(compile.flags, variation)]
    return _first_said(claims)


def _first_said(claims: Sequence[Claim]) -> Claim:
    return next((claim for claim in claims if claim is not Claim.NOTHING), Claim.NOTHING)


def _is_alone_in_its_block(command: CompileCommand, report: Report) -> bool:
    return command.passage.is_code and sum(other.passage is command.passage for other in report.commands) == 1


def _said_in(variation: Variation) -> Claim:
    """What a sentence says of the results with the back end or flag that it names, such as "vmvx is right"."""
    parts = _BETWEEN_PARTS.split(variation.clause.text)
    own = next((index for index, part in enumerate(parts) if _names(part, variation)), 0)
    nearest_first = [*parts[own : own + 2], *reversed(parts[:own])]
    return _first_said([claim_about_results(re.sub(r"--\S+", "", part)) for part in nearest_first])


def _names(text: str, variation: Variation) -> bool:
    if variation.flags:
        return any(flag.rpartition("=")[2] in text for flag in variation.flags)
    named = {backend_named(word) for word in BACKEND_WORD.findall(text)}
    return variation.backend in named or (variation.backend == ANY_GPU and "gpu" in text.lower())


# From a command to a call


def _call_for(run: _PlannedRun, alike: Sequence[_PlannedRun], materials: Materials) -> Call:
    """The run made safe, with its right answer or with what keeps it from being made. `alike` should agree with it."""
    reproducer, command, running = run.reproducer, run.command, materials.report.running
    is_said_right = run.claim is Claim.WORKS
    screened = screen_run(_with_flag_files(command, materials), materials.files)
    if _misnames_the_function(command, reproducer, running):
        screened.flags = list(Flags(screened.flags).without("function"))
    call = Call(
        flags=tuple(screened.flags),
        files=tuple(screened.files.values()),
        outputs=tuple(screened.outputs),
        reference=_reference_in_the_issue(command, alike, materials),
        shown=() if is_said_right else by_result(shown_by(command, running)),
        mistake=_mistake_in_the_files(screened),
        is_said_right=is_said_right,
    )

    pair = reproducer.provenance
    if backend_in(reproducer.flags) in CPU_BACKENDS and pair.changes and backend_in(pair.command.flags):
        call = call.on_the_cpu  # a sentence changed the back end
    if machine := _other_machine(reproducer, call):
        call = on_a_gpu(call, reproducer, machine, screened.gpu_options, materials.report) or call
    lacks_a_reference = call.reference is None and running.has_wrong_results
    missing_references = unsupplied_references(command, materials.files) if lacks_a_reference else []
    call = _with_obstacle(call, reproducer, screened, missing_references)
    if not call.obstacle and (name := _name_of_several_files(command, materials)):
        obstacle = note("Several of its files are named {}, and the bot cannot tell them apart.", name)
        call = replace(call, obstacle=obstacle, ask=note("The files of the run, each with a name of its own."))
    if not call.needs_another_machine and not screened.refused:
        call = _with_what_was_not_read(call, command, reproducer)
    if lacks_a_reference and not is_said_right:
        call = replace(call, reference=_reference_by_a_good_command(reproducer, call, alike, materials))
    return call


def _with_obstacle(call: Call, reproducer: Reproducer, screened: ScreenedRun, missing_references: list[str]) -> Call:
    if not call.gpu and (machine := _other_machine(reproducer, call)):
        obstacle = note("It needs {}, where the bot cannot run it.", machine)
        return replace(call, obstacle=obstacle, needs_another_machine=not (screened.refused or screened.missing))
    if screened.refused:
        obstacle = listing("The bot does not pass {} to the runtime.", screened.refused)
        return replace(call, obstacle=obstacle, is_refused=True)
    if missing := screened.missing + missing_references:
        ask = listing("What the run needs: {}, attached as a zip.", missing)
        return replace(call, obstacle=listing("The issue does not supply {}.", missing), ask=ask, lacks_files=True)
    return call


def _name_of_several_files(command: RunCommand, materials: Materials) -> str | None:
    """A name by which the run means two files, or which two of the issue's files have. The bot keeps no folders."""
    named = filter(None, map(file_in, (*command.values("input"), *command.values("expected_output"))))
    names = [safe_name(path) for path in {posixpath.normpath(path) for _, path in named}]
    return min((name for name in names if names.count(name) > 1 or name in materials.shared_names), default=None)


def _with_what_was_not_read(call: Call, command: RunCommand, reproducer: Reproducer) -> Call:
    """The call with an obstacle, if it lacks inputs that may be in a part of its command that has no known words."""
    if not (command.unread or command.is_cut or command.has_a_gap):
        return call
    function, given = called(reproducer.input, call.function), call.values("input")
    if len(given) >= (len(function.arguments) if function else 1) or any(value.startswith("*") for value in given):
        return call
    if command.is_cut:
        obstacle = note(f"Its command was not read whole: the limit is {MAX_WORDS} words.")
    elif command.unread:
        unread = [" ".join(part.split())[:200] for part in command.unread]
        obstacle = listing("The bot starts no shell, so {} in its command was not read.", unread)
    elif call.obstacle:
        return call
    else:
        ask = note("The {} flags of the run, written out.", "--input")
        return replace(call, obstacle=note("Its command has a variable or a gap where inputs may stand."), ask=ask)
    return replace(call, obstacle=obstacle, ask=None, is_refused=True)


def _reference_in_the_issue(
    command: RunCommand, alike: Sequence[_PlannedRun], materials: Materials
) -> Reference | None:
    if command.tool == "iree-check-module":
        return Reference("the check operations", is_checks=True)
    if reference := given_by_flags(command, materials.files):
        return reference
    commands = [command, *(other.command for other in alike if other.command is not command)]
    return next(given_elsewhere(command, commands, materials.report.running, materials.files), None)


def _reference_by_a_good_command(
    reproducer: Reproducer, call: Call, alike: Sequence[_PlannedRun], materials: Materials
) -> Reference | None:
    """A run that the issue calls right and the bot can make: with other flags, or else on an older release."""
    for other in alike:
        if other.claim is Claim.WORKS and backend_in(other.reproducer.flags) in CPU_BACKENDS:
            its_call = Call(tuple(screen_run(other.command.flags, materials.files).flags))
            good = GoodCommand(other.reproducer.flags, other.reproducer.input, its_call.flags_for_the_cpu)
            return Reference("the command that the issue calls right", good=good)
    if release := parse_release(materials.report.versions.good):
        good = GoodCommand(reproducer.flags, reproducer.input, call.flags, (release,))
        return Reference(f"{release}, which the issue calls right", good=good)
    return None


def _misnames_the_function(run: RunCommand, reproducer: Reproducer, running: Running) -> bool:
    """Whether the input's only function was renamed when it was pasted, as the output of a call to it shows."""
    only = called(reproducer.input, "") if run.function else None
    was_called = any(output.function == run.function for output in running.outputs)
    return only is not None and was_called and only.name.removesuffix("$async") != run.function


def _with_flag_files(run: RunCommand, materials: Materials) -> list[str]:
    """The run's flags, with those of each --flagfile in its place. The runtime would read it from this machine."""
    flags: list[str] = []
    for flag in Flags(run.flags):
        text = _flag_file(flag.value, materials) if flag.name == "flagfile" and flag.value else None
        if text is None:
            flags.append(flag)
            continue
        lines = text[:MAX_FLAG_FILE_BYTES].splitlines()[:MAX_FLAG_FILE_LINES]
        flags += read_run_flags([word for line in lines for word in read_command(f"tool {line}", {}).words[1:]])
    return flags


def _flag_file(path: str, materials: Materials) -> str | None:
    """The text of a file of flags that is attached, or that the reporter or a maintainer pastes."""
    if file := supplied_as(path, materials.files):
        return decode(file.content[:MAX_FLAG_FILE_BYTES])
    pasted = block_of_flags(base_name(path), materials.report.without_strangers)
    return "\n".join(re.findall(r"(?m)^ {0,8}--.*", pasted.text)) if pasted else None


def _other_machine(reproducer: Reproducer, call: Call) -> str | None:
    """The device or the architecture that the module needs, if that is not this machine's CPU."""
    devices = call.values("device")
    for device in devices:
        if device and not device.startswith("local"):
            return device.partition(":")[0]

    backend = backend_in(reproducer.flags)
    if backend and backend not in CPU_BACKENDS and not devices:
        return backend
    selected = " ".join([backend, *(flag for flag in reproducer.flags if "-backends=" in flag)])
    if backend and not any(cpu in selected for cpu in CPU_BACKENDS):
        return backend
    if in_the_ir := _GPU_IN_THE_IR.search(reproducer.input.content):
        return in_the_ir["device"].decode()

    architecture = (Flags(reproducer.flags).value(TRIPLE) or "").partition("-")[0].replace("arm64", "aarch64")
    return architecture if architecture not in ("", platform.machine()) else None


def _mistake_in_the_files(screened: ScreenedRun) -> Note | None:
    """Says so if an --input names a file that the runtime would silently misread."""
    for value in Flags(screened.flags).values("input"):
        named = file_in(value)
        if named is None:
            continue
        prefix, name = named
        content, declared = screened.files[name].content, read_type(prefix.partition("=")[0])
        if declared and content.startswith(MAGIC):
            return note("With a type before it, {} is read as raw data, header and all.", name)
        if declared and len(content) != declared.bytes_needed and prefix.endswith("@"):
            return note(f"{{}} has {len(content)} bytes, and {{}} takes {declared.bytes_needed}.", name, declared.kind)
        if b"'fortran_order': True" in content[:200]:
            return note("{} is in Fortran order, which the runtime does not read.", name)
    return None
