"""What a maintainer does next with a failure: cut out the failing dispatch, and look for a way around it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from bot.builds.compiler import Compiler
from bot.builds.compilers import Compilers
from bot.builds.flag_translation import is_essential
from bot.builds.flags import is_a, screen
from bot.diagnosis.comparison import judge
from bot.diagnosis.component import argument_of
from bot.diagnosis.failure import Failure
from bot.diagnosis.phrases import backend_in
from bot.diagnosis.runtime_log import TRACE, Traced, read_trace
from bot.diagnosis.sameness import Likeness, likeness
from bot.diagnosis.signatures import find_signature
from bot.flag import Flag, Flags
from bot.followups.findings import Dispatch, Divergence, Investigation, Workaround
from bot.model.attempt import Attempt
from bot.model.files import File
from bot.model.run import Invocation
from bot.model.triage import Triage
from bot.repository_config import RepositoryConfig
from bot.resources import read_toml
from bot.settings import MB
from bot.side_by_side import COMPILES_AT_ONCE, side_by_side
from bot.triage.planning.completion import (
    DUMP_DISPATCHES,
    ZERO_FILL,
    holds_its_target,
    is_executable,
    names_a_target,
    other_backend_flags,
    retargeted,
)
from bot.triage.runner import Runner
from bot.triage.workbench import Workbench

MAX_IR = 40_000  # characters shown of a dispatch or a dump
MAX_PRINTED = 16 * MB
MAX_DISPATCHES_TRIED = 12
MAX_FLAGS_DROPPED = 5  # one at a time
MAX_FLAGS_PUT_BACK = 20  # after all were dropped
MAX_OF_A_KIND = 4  # of the commands tried for a wrong result

_OTHER_BACKENDS = ("llvm-cpu", "vulkan-spirv", "cuda", "rocm", "vmvx")
_DISPATCH_NUMBER = re.compile(rb"dispatch_(\d+)")
_END_OF_A_DUMP = re.compile(
    r"""^(?:
        \S.*(?:error|warning|remark):[ ]
        | Please[ ]report | Stack[ ]dump | LLVM[ ]ERROR
        | //[ ]-+//[ ]IR[ ]Dump
    )""",
    re.MULTILINE | re.VERBOSE,
)

# A way around the failure, and all the flags of the command that takes it.
Alternative = tuple[Workaround, tuple[str, ...]]


def investigate(triage: Triage, bench: Workbench) -> Investigation:
    """Narrow down the failure on the build under test, and look for commands that avoid it."""
    current = triage.current
    if not triage.wants_investigation or current is None or triage.failure is None:
        return Investigation()
    if triage.fails_when_run:
        return _investigate_wrong_result(triage, current, bench)
    return _investigate_compile(triage, current, triage.failure, bench)


def _investigate_compile(triage: Triage, current: Attempt, failure: Failure, bench: Workbench) -> Investigation:
    compiler, whole = bench.compilers.get(current.build), current.invocation
    is_in_codegen = triage.component is not None and triage.component.name.startswith("codegen")
    failing_pass = argument_of(failure.passes[0]) if failure.passes else ""

    dispatch, ir_before = None, ""
    if is_in_codegen:
        alone = whole if is_executable(whole.input) else _failing_dispatch(whole, failure, compiler, bench)
        if alone and alone is not whole:
            dispatch = Dispatch(alone.input.safe_name, _shown(alone.input.content), alone.argv)
        if alone and failing_pass:
            ir_before = _ir_before(failing_pass, alone, compiler)

    as_compiled = replace(current.reproducer, input=whole.input, written_for=None, prelude=())

    def compiles(flags: tuple[str, ...]) -> bool:
        attempt = Runner(bench).attempt(replace(as_compiled, flags=flags), current.build)
        return attempt.passed_in_full and not attempt.dropped

    def those_that_compile(alternatives: Iterable[Alternative]) -> list[Workaround]:
        with side_by_side(COMPILES_AT_ONCE) as pool:
            tried = [(way, pool.submit(compiles, flags)) for way, flags in alternatives]
            return [way for way, compiled in tried if compiled.result()]

    workarounds = those_that_compile(_without_optional_flags(whole.flags, whole.tool))
    workarounds = workarounds or _several_dropped(whole, compiles)
    workarounds += those_that_compile(_with_known_switches(whole, failure, bench.config))
    clues = those_that_compile(_on_other_backends(whole)) if is_in_codegen else []
    return Investigation(dispatch, failing_pass, ir_before, tuple(workarounds), clues=tuple(clues))


def _failing_dispatch(whole: Invocation, failure: Failure, compiler: Compiler, bench: Workbench) -> Invocation | None:
    """The compile of the first dispatch that gives the same failure alone."""
    with compiler.execute(whole.tool, [*whole.argv[1:], DUMP_DISPATCHES], [*whole.extras, whole.input]) as done:
        # The wrapper errors print the failing executable, and with it its name.
        named = set(_DISPATCH_NUMBER.findall(done.printed(MAX_PRINTED)))
        dispatches = done.written("dispatches/*.mlir")
    dispatches.sort(key=lambda file: named.isdisjoint(_DISPATCH_NUMBER.findall(file.name.encode())))

    kept = [flag for flag in whole.flags if not flag.startswith(("--compile-", "--output-"))]
    flags = (*kept, "--compile-mode=hal-executable")
    for dispatch in dispatches[:MAX_DISPATCHES_TRIED]:
        alone = Invocation(whole.tool, flags, File(dispatch.safe_name, dispatch.content), whole.extras)
        run = bench.run(compiler, alone)
        if run.failure and likeness(failure, run.failure) is Likeness.SAME:
            return alone
    return None


def _ir_before(failing_pass: str, invocation: Invocation, compiler: Compiler) -> str:
    arguments = [*invocation.argv[1:], f"--mlir-print-ir-before={failing_pass}", "--mlir-disable-threading"]
    with compiler.execute(invocation.tool, arguments, [*invocation.extras, invocation.input]) as done:
        printed = done.printed(MAX_PRINTED).decode(errors="replace")
    # A pass may run several times, and it is the last run that failed.
    _, found, last_dump = printed.rpartition("// -----// IR Dump Before")
    if not found:
        return ""
    ir = last_dump.partition("\n")[2]
    if end := _END_OF_A_DUMP.search(ir, 0, 2 * MAX_IR):
        ir = ir[: end.start()]
    return _shown(ir.strip().encode())


def _optional_flags(flags: tuple[str, ...], tool: str) -> list[str]:
    """The flags without which the same input is still compiled for the same hardware, the likeliest culprits first."""
    if tool == "iree-opt":
        return [flag for flag in flags if not is_essential(flag, tool)]
    optional = [flag for flag in flags if not flag.startswith((ZERO_FILL, "--iree-input-type"))]
    optional = [flag for flag in optional if flag not in _hardware_flags(flags)]
    # Those that steer the pipeline, such as a tuning spec, come first.
    return sorted(dict.fromkeys(optional), key=lambda flag: not is_essential(flag, tool))


def _hardware_flags(flags: tuple[str, ...]) -> set[str]:
    return {flag for flag in Flags(flags) if is_a("hardware", flag.name)}


def _without_optional_flags(flags: tuple[str, ...], tool: str) -> list[Alternative]:
    return [_without([flag], flags) for flag in _optional_flags(flags, tool)[:MAX_FLAGS_DROPPED]]


def _several_dropped(whole: Invocation, compiles: Callable[[tuple[str, ...]], bool]) -> list[Workaround]:
    """As few optional flags as have to go together, if it compiles without them all."""
    dropped = _optional_flags(whole.flags, whole.tool)
    if len(dropped) < 2 or not compiles(_without(dropped, whole.flags)[1]):
        return []
    for flag in dropped[:MAX_FLAGS_PUT_BACK]:
        fewer = [other for other in dropped if other != flag]
        if compiles(_without(fewer, whole.flags)[1]):
            dropped = fewer
    return [Workaround("without", tuple(dropped))] if dropped else []


def _with_known_switches(whole: Invocation, failure: Failure, config: RepositoryConfig) -> Iterator[Alternative]:
    signature = find_signature(failure, config.signatures)
    for switch in screen(signature.switches if signature else ()).flags:
        if switch not in whole.flags:
            yield Workaround("with", (switch,)), Flags(whole.flags).overridden_by([switch])


def _on_other_backends(whole: Invocation) -> Iterator[Alternative]:
    has_a_fixed_target = b"#hal.executable.target" in whole.input.content or is_executable(whole.input)
    if not names_a_target(whole.flags) or has_a_fixed_target:
        return
    for backend in _OTHER_BACKENDS:
        flags = retargeted(whole.flags, backend)
        if backend == "rocm":
            flags += (f"--iree-rocm-target={read_toml('flags.toml')['default_rocm_target']}",)
        if backend != backend_in(whole.flags):
            yield _instead("backend", flags, whole.flags)


def _without(dropped: Sequence[str], flags: tuple[str, ...]) -> Alternative:
    return Workaround("without", tuple(dropped)), tuple(flag for flag in flags if flag not in dropped)


def _instead(kind: str, flags: tuple[str, ...], failing: tuple[str, ...]) -> Alternative:
    return Workaround(kind, tuple(flag for flag in flags if flag not in failing)), flags


def _shown(ir: bytes) -> str:
    text = ir[:MAX_IR].decode(errors="replace")
    return f"{text}\n// [cut]" if len(ir) > MAX_IR else text


def _investigate_wrong_result(triage: Triage, current: Attempt, bench: Workbench) -> Investigation:
    """Find commands that give the right result, and the first dispatch whose output is not theirs.

    All on one build: another release splits the function into other dispatches.
    """
    runner, reproducer = Runner(bench, triage.reported), replace(current.reproducer, input=current.input, prelude=())

    def attempt_with(*flags: str) -> Attempt:
        call = reproducer.call
        if call and backend_in(flags) != backend_in(reproducer.flags):
            call = call.on_the_cpu
        return runner.attempt(replace(reproducer, flags=flags, call=call), current.build)

    def ran_as_asked(attempt: Attempt) -> bool:
        return attempt.was_made and set(attempt.dropped) <= set(current.dropped)

    def is_right(attempt: Attempt) -> bool:
        return ran_as_asked(attempt) and attempt.passed_in_full and attempt.is_judged

    right = [(way, flags) for way, flags in _other_commands(triage, current) if is_right(attempt_with(*flags))]
    hardware = _hardware_flags(reproducer.flags)
    found = Investigation(
        workarounds=tuple(replace(way, was_run=True) for way, flags in right if _hardware_flags(flags) == hardware),
        clues=tuple(replace(way, was_run=True) for way, flags in right if _hardware_flags(flags) != hardware),
    )
    if not right:
        return found
    wrong = attempt_with(*reproducer.flags, TRACE)
    if not ran_as_asked(wrong) or wrong.run.ending != "wrong":
        return found  # tracing changes how buffers are laid out and fused, and that can hide the fault

    for way, flags in right:
        good = attempt_with(*flags, TRACE)
        if is_right(good) and (first := _first_difference(read_trace(wrong.run.log), read_trace(good.run.log))):
            name, difference = first
            source = _source_of_dispatch(name, wrong, bench.compilers)
            return replace(found, divergence=Divergence(name.rpartition("::")[2], difference, way, source))
    return found


def _other_commands(triage: Triage, current: Attempt) -> Iterator[Alternative]:
    """Commands that may give the right result. The nearest come first, as their dispatches are likeliest to match."""
    own = current.reproducer
    others = [case.reproducer for case in triage.other_cases if case.reproducer.is_said_right]
    if own.gpu:  # another command's flags need a consent of their own to run there
        backend = backend_in(own.flags)
        others = [
            other for other in others if backend_in(other.flags) != backend or (other.gpu and other.gpu.has_consent)
        ]
    said_right = [other.flags for other in others if other.input == own.input and set(other.flags) - set(own.flags)]
    for flags in list(dict.fromkeys(said_right))[:MAX_OF_A_KIND]:
        yield _instead("with", flags, own.flags)

    optional = [flag for flag in _optional_flags(own.flags, own.tool) if "input-" not in Flag(flag).name]
    for flag in optional[:MAX_OF_A_KIND]:
        yield _without([flag], own.flags)

    flags = other_backend_flags(own.flags)
    was_tried = any(backend_in(flags) == backend_in(other) for other in said_right)
    if not was_tried and not holds_its_target(current.input):
        yield _instead("backend", flags, own.flags)


def _first_difference(wrong: Sequence[Traced], good: Sequence[Traced]) -> tuple[str, str] | None:
    """The first dispatch whose outputs differ, and how. Nothing is known past one that the traces do not share."""
    for ours, theirs in zip(wrong, good, strict=False):
        if ours.name != theirs.name or _output_types(ours) != _output_types(theirs):
            return None
        judgement = judge(ours.outputs, theirs.outputs)
        if judgement.wrong:
            return ours.name, judgement.wrong.error
        if not judgement.is_whole:
            return None
    return None


def _output_types(dispatch: Traced) -> list[str | None]:
    return [output.kind if output else None for output in dispatch.outputs]


def _source_of_dispatch(name: str, wrong: Attempt, compilers: Compilers) -> str:
    """The IR of a traced dispatch. Empty if it is too long to show."""
    whole, executable = wrong.invocation, name.partition("::")[0]
    arguments = [*whole.argv[1:], DUMP_DISPATCHES]
    with compilers.get(wrong.build).execute(whole.tool, arguments, [*whole.extras, whole.input]) as done:
        own = [file for file in done.written("dispatches/*.mlir") if file.name.endswith(f"_{executable}.mlir")]
    return own[0].content.decode(errors="replace") if own and len(own[0].content) <= MAX_IR else ""
