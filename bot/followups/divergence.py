"""Narrows a wrong result: other commands that give the right one, and the first dispatch that differs from theirs."""

from collections.abc import Iterator, Sequence

from bot.compiler.compilers import Compilers
from bot.compiler.flags import split_flag
from bot.compiler.run import Outcome
from bot.compiler.translation import is_essential
from bot.diagnosis.backends import backend_in
from bot.diagnosis.trace import TRACE, Traced, read_trace
from bot.followups.findings import Divergence, Investigation, Workaround
from bot.reproducer.completion import holds_its_target
from bot.triage.attempt import Attempt
from bot.triage.other_backend import other_backend_flags
from bot.triage.result import Triage
from bot.triage.trial import Trial
from bot.triage.workbench import Workbench
from bot.verdict.results import judge

MAX_OF_A_KIND = 4
MAX_IR = 40_000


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
