"""What a maintainer does next with a failure: cut out the failing dispatch, and look for a way around it."""

import re
from collections.abc import Iterator, Sequence

from bot.builds.compiler import Compiler
from bot.builds.compilers import Compilers
from bot.builds.compiling import Invocation, Outcome
from bot.builds.flag_translation import is_essential
from bot.builds.flags import join_flag, screen, split_flag
from bot.diagnosis.comparison import judge
from bot.diagnosis.component import argument_of
from bot.diagnosis.failure import Failure
from bot.diagnosis.phrases import backend_in
from bot.diagnosis.runtime_log import TRACE, Traced, read_trace
from bot.diagnosis.sameness import Likeness, likeness
from bot.diagnosis.signatures import find_signature
from bot.followups.findings import Dispatch, Divergence, Investigation, Workaround
from bot.model.files import File
from bot.repository_config import RepositoryConfig
from bot.resources import read_toml
from bot.settings import MB
from bot.triage.attempt import Attempt
from bot.triage.completion import ZERO_FILL, holds_its_target, is_executable, names_a_target, retargeted
from bot.triage.other_backend import other_backend_flags
from bot.triage.result import Triage
from bot.triage.trial import Trial
from bot.triage.workbench import Workbench

MAX_OF_A_KIND = 4
MAX_IR = 40_000

MAX_DISPATCHES_TRIED = 12
MAX_FLAGS_DROPPED = 5
MAX_PRINTED = 16 * MB

_DUMP_END = re.compile(
    r"^\S.*(?:error|warning|remark): |^Please report|^Stack dump|^LLVM ERROR|^// -+// IR Dump", re.MULTILINE
)


def narrow_wrong_result(triage: Triage, bench: Workbench) -> Investigation:
    """All on the target: another release splits the function into other dispatches."""
    case = triage.case
    assert case and case.target
    target = case.target
    trial = Trial(case.reproducer, triage.reported, bench).varied(input=target.input, prelude=())
    right = [(way, flags) for way, flags in _variations(triage, target) if _is_right(_with(flags, trial, target))]
    workarounds = tuple(way for way, _ in right)
    wrong = _with((*case.reproducer.flags, TRACE), trial, target) if right else None
    # Tracing changes how buffers are laid out and fused, and that can hide the fault.
    if wrong is None or wrong.run.outcome is not Outcome.WRONG:
        return Investigation(workarounds=workarounds)
    for way, flags in right:
        good = _with((*flags, TRACE), trial, target)
        if good is None or not _is_right(good):
            continue
        if found := _first_difference(read_trace(wrong.run.log), read_trace(good.run.log)):
            name, difference = found
            divergence = Divergence(name.rpartition("::")[2], difference, way, _source(name, wrong, bench.compilers))
            return Investigation(workarounds=workarounds, divergence=divergence)
    return Investigation(workarounds=workarounds)


def _variations(triage: Triage, target: Attempt) -> Iterator[tuple[Workaround, tuple[str, ...]]]:
    """The nearest to the failing command come first, as their dispatches are likeliest to be the same."""
    assert triage.case
    own = triage.case.reproducer
    others = (one.reproducer for one in triage.set_aside if one.reproducer.call and one.reproducer.call.is_said_right)
    said_right = [one.flags for one in others if one.input == own.input and set(one.flags) - set(own.flags)]
    for flags in list(dict.fromkeys(said_right))[:MAX_OF_A_KIND]:
        yield Workaround("with", tuple(flag for flag in flags if flag not in own.flags)), flags
    optional = [flag for flag in own.flags if not is_essential(flag, own.tool) and "input-" not in split_flag(flag)[0]]
    for flag in optional[:MAX_OF_A_KIND]:
        yield Workaround("without", (flag,)), tuple(other for other in own.flags if other != flag)
    flags = other_backend_flags(own.flags)
    is_new = all(backend_in(flags) != backend_in(other) for other in said_right)
    if is_new and not holds_its_target(target.input):
        yield Workaround("backend", tuple(flag for flag in flags if flag not in own.flags)), flags


def _with(flags: tuple[str, ...], trial: Trial, target: Attempt) -> Attempt | None:
    attempt = trial.varied(flags=flags).on(target.release)
    return attempt if attempt and set(attempt.dropped) <= set(target.dropped) else None


def _is_right(attempt: Attempt | None) -> bool:
    return attempt is not None and attempt.compiled and attempt.is_judged


def _first_difference(wrong: Sequence[Traced], good: Sequence[Traced]) -> tuple[str, str] | None:
    """The dispatch, and how. Nothing is known past a call that the two do not have alike."""
    for ours, theirs in zip(wrong, good, strict=False):
        kinds = [[output and output.kind for output in one.outputs] for one in (ours, theirs)]
        if ours.name != theirs.name or kinds[0] != kinds[1]:
            return None
        judgement = judge(ours.outputs, theirs.outputs)
        if judgement.wrong:
            return ours.name, judgement.wrong.error
        if not judgement.is_whole:
            return None
    return None


def _source(name: str, wrong: Attempt, compilers: Compilers) -> str:
    whole, executable = wrong.invocation, name.partition("::")[0]
    dumping = [*whole.argv[1:], "--iree-hal-dump-executable-sources-to=dispatches"]
    with compilers.get(wrong.release).execute(whole.tool, dumping, [*whole.extras, whole.input]) as done:
        own = [file for file in done.written("dispatches/*.mlir") if file.name.endswith(f"_{executable}.mlir")]
    return own[0].content.decode(errors="replace") if own and len(own[0].content) <= MAX_IR else ""


def investigate(triage: Triage, bench: Workbench) -> Investigation:
    case = triage.case
    if not (triage.wants_investigation and case and case.target and triage.failure):
        return Investigation()
    if triage.fails_when_run:
        return narrow_wrong_result(triage, bench)
    compiler, whole = bench.compilers.get(case.target.release), case.target.invocation
    in_codegen = triage.component is not None and triage.component.name.startswith("codegen")
    alone = (
        _failing_dispatch(whole, triage.failure, compiler, bench)
        if in_codegen and not is_executable(whole.input)
        else None
    )
    smallest = alone or (whole if in_codegen and is_executable(whole.input) else None)
    failing_pass = argument_of(triage.failure.passes[0]) if triage.failure.passes else ""
    trial = Trial(case.reproducer, (), bench).varied(input=whole.input, flags=whole.flags, written_for=None, prelude=())
    return Investigation(
        dispatch=Dispatch(alone.input.safe_name, _text(alone.input.content), alone.argv) if alone else None,
        failing_pass=failing_pass,
        ir_before=_ir_before(failing_pass, smallest, compiler) if smallest and failing_pass else "",
        workarounds=tuple(
            workaround
            for workaround, flags in _ways_around(whole, triage, bench.config, in_codegen)
            if (attempt := trial.varied(flags=flags).on(compiler.release)) and attempt.compiled and not attempt.dropped
        ),
    )


def _failing_dispatch(whole: Invocation, failure: Failure, compiler: Compiler, bench: Workbench) -> Invocation | None:
    dumping = [*whole.argv[1:], "--iree-hal-dump-executable-sources-to=dispatches"]
    with compiler.execute(whole.tool, dumping, [*whole.extras, whole.input]) as done:
        # The wrapper errors print the failing executable, and with it its name.
        named = set(re.findall(rb"dispatch_(\d+)", done.printed(MAX_PRINTED)))
        dispatches = done.written("dispatches/*.mlir")
    flags = (
        *(flag for flag in whole.flags if not flag.startswith(("--compile-", "--output-"))),
        "--compile-mode=hal-executable",
    )
    dispatches.sort(key=lambda file: not named & set(re.findall(rb"dispatch_(\d+)", file.name.encode())))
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
    _, found, dump = printed.rpartition("// -----// IR Dump Before")
    dump = dump.partition("\n")[2] if found else ""
    end = _DUMP_END.search(dump, 0, 2 * MAX_IR)
    return _text(dump[: end.start() if end else None].strip().encode())


def _ways_around(
    whole: Invocation, triage: Triage, config: RepositoryConfig, in_codegen: bool
) -> Iterator[tuple[Workaround, tuple[str, ...]]]:
    optional = [
        f for f in whole.flags if not is_essential(f, whole.tool) and not f.startswith((ZERO_FILL, "--iree-input-type"))
    ]
    for flag in optional[:MAX_FLAGS_DROPPED]:
        yield Workaround("without", (flag,)), tuple(other for other in whole.flags if other != flag)
    signature = find_signature(triage.failure, config.signatures) if triage.failure else None
    for switch in screen(signature.switches).flags if signature else ():
        others = (flag for flag in whole.flags if split_flag(flag)[0] != split_flag(switch)[0])
        if switch not in whole.flags:
            yield Workaround("with", (switch,)), (*others, switch)
    if (
        in_codegen
        and names_a_target(whole.flags)
        and b"#hal.executable.target" not in whole.input.content
        and not is_executable(whole.input)
    ):
        chip = join_flag("iree-rocm-target", read_toml("flags.toml")["default_rocm_target"])
        for backend in ("llvm-cpu", "vulkan-spirv", "cuda", "rocm", "vmvx"):
            flags = (*retargeted(whole.flags, backend), *([chip] if backend == "rocm" else []))
            if backend != backend_in(whole.flags):
                yield Workaround("backend", tuple(flag for flag in flags if flag not in whole.flags)), flags


def _text(content: bytes) -> str:
    return content[:MAX_IR].decode(errors="replace") + "\n// [cut]" * (len(content) > MAX_IR)
