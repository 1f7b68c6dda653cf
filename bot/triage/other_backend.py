"""The same call on a CPU back end other than the reporter's."""

from collections.abc import Sequence
from dataclasses import replace

from bot.builds.flags import join_flag
from bot.diagnosis.phrases import backend_in
from bot.execution.run_module import ModuleRun
from bot.model.reproducer import Reference
from bot.triage.attempt import Attempt
from bot.triage.completion import CPU, holds_its_target, retargeted
from bot.triage.trial import Trial


def on_other_backend(trial: Trial, target: Attempt) -> Attempt | None:
    """In place of a machine that the bot lacks, or else with the target's results as the reference."""
    call = trial.reproducer.call
    if call is None or holds_its_target(target.invocation.input):
        return None
    if isinstance(target.run, ModuleRun):
        call = replace(call, reference=Reference("the reporter's back end", target.run.results), outputs=())
    flags = other_backend_flags(trial.reproducer.flags, call.needs_another_machine)
    call = replace(call, flags=call.on_the_cpu, obstacle=None, ask=None, is_said_right=True)
    return trial.aside(flags=flags, call=call).on(target.release, [target])


def other_backend_flags(flags: Sequence[str], stands_in: bool = False) -> tuple[str, ...]:
    backend = "vmvx" if backend_in(flags) == "llvm-cpu" and not stands_in else "llvm-cpu"
    return *retargeted(flags, backend), *[join_flag(CPU, "generic")] * (backend == "llvm-cpu")
