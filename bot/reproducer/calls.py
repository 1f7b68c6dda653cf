"""Gives each compile the runs that the issue makes of its module."""

import platform
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.compiler.files import File
from bot.compiler.flags import value_of
from bot.compiler.release import parse_release
from bot.compiler.run_flags import file_in, screen_run, supplied_as
from bot.diagnosis.backends import backend_in
from bot.diagnosis.tensor import read_type
from bot.issue.text import decode
from bot.note import Note, listing, note
from bot.report.run_commands import RunCommand, read_run_flags
from bot.report.running import Running
from bot.report.shell import read_command
from bot.report.wording import Claim
from bot.reproducer.call import Call, GoodCommand, Reference
from bot.reproducer.completion import TRIPLE
from bot.reproducer.functions import called
from bot.reproducer.inputs import Materials
from bot.reproducer.npy import MAGIC
from bot.reproducer.pair import Pair
from bot.reproducer.references import by_result, given_by_flags, given_elsewhere, shown_by, unsupplied_references
from bot.reproducer.reproducer import Reproducer
from bot.reproducer.run_pairing import runs_for, said_of
from bot.reproducer.standing import Standing

CPU_BACKENDS = ("llvm-cpu", "vmvx")

_IN_THE_IR = re.compile(rb'#hal\.(?:device|executable)\.(?:target|alias)<"(hip|rocm|cuda|vulkan|metal|amdgpu|webgpu)')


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
