"""What a maintainer does next with a failure: cut out the failing dispatch, and look for a way around it."""

import re
from collections.abc import Iterator

from bot.compiler.compiler import Compiler
from bot.compiler.files import File
from bot.compiler.flags import join_flag, split_flag
from bot.compiler.run import Invocation
from bot.compiler.screening import screen
from bot.compiler.translation import is_essential
from bot.diagnosis.backends import backend_in
from bot.diagnosis.component import argument_of
from bot.diagnosis.failure import Failure
from bot.diagnosis.likeness import Likeness, likeness
from bot.diagnosis.signatures import find_signature
from bot.followups.findings import Dispatch, Investigation, Workaround
from bot.repository_config import RepositoryConfig
from bot.reproducer.completion import ZERO_FILL, is_executable, names_a_target, retargeted
from bot.resources import read_toml
from bot.settings import MB
from bot.triage.result import Triage
from bot.triage.trial import Trial
from bot.triage.workbench import Workbench

MAX_DISPATCHES_TRIED = 12
MAX_FLAGS_DROPPED = 5
MAX_IR = 40_000
MAX_PRINTED = 16 * MB

_DUMP_END = re.compile(
    r"^\S.*(?:error|warning|remark): |^Please report|^Stack dump|^LLVM ERROR|^// -+// IR Dump", re.MULTILINE
)


def investigate(triage: Triage, bench: Workbench) -> Investigation:
    case = triage.case
    if not (triage.wants_investigation and case and case.target and triage.failure):
        return Investigation()
    if triage.fails_when_run:
        from bot.followups.divergence import narrow_wrong_result  # slow to import, and most issues need none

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
            for workaround, flags in _variations(whole, triage, bench.config, in_codegen)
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


def _variations(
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
