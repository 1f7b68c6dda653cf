"""The sentences that say exactly what a proof shows, and what was tested for it."""

import platform

from bot.comment.markdown import code, listed
from bot.comment.runs import target_of
from bot.compiler.run import Outcome
from bot.triage.attempt import Attempt
from bot.triage.result import Triage

MAX_NAMED = 6


def measurement(triage: Triage) -> str:
    """Names the input and both builds. Empty without a proof."""
    case = triage.case
    if not (case and case.witness and case.target and (triage.is_proven or triage.loose_ends)):
        return ""
    passes = "runs" if case.target.module else "compiles"
    name = code(case.reproducer.input.safe_name)
    return f"{name} fails on {case.witness.release} and {passes} on {case.target.release}."


def tested(triage: Triage) -> str:
    """Which inputs passed, for which back ends, and how far they were taken."""
    tried = (*triage.cases, *triage.set_aside)
    passed = [case for case in tried if case.target and case.target.run.outcome is Outcome.OK]
    inputs = {case.reproducer.input.digest: code(case.reproducer.input.safe_name) for case in passed}
    names = list(dict.fromkeys(inputs.values()))
    if len(inputs) == 1:
        what = "this input only"
    elif len(names) == len(inputs) <= MAX_NAMED:
        what = f"{listed(names)} only"
    else:
        what = f"{len(inputs)} inputs only (see Runs)"
    targets = listed([code(target) for target in dict.fromkeys(map(target_of, passed))])
    host = f"{platform.system()} {platform.machine().replace('_', '-')}"
    attempts = [case.target for case in passed if case.target]
    return f"{what}, for {targets}, on {host}. {_how_far(attempts, len(inputs))}"


def _how_far(attempts: list[Attempt], inputs: int) -> str:
    it_was = "It was" if inputs == 1 else "They were"
    run = [attempt for attempt in attempts if attempt.module]
    if not run:
        return f"{it_was} compiled and not run."
    extent = "compiled and run"
    if len(run) < len(attempts):
        extent = f"compiled, and run for {len(run)} of {len(attempts)} commands"
    if all(attempt.is_judged for attempt in run):
        return f"{it_was} {extent}, with the expected results."
    if any(attempt.is_judged for attempt in run):
        return f"{it_was} {extent}. Not all results could be checked."
    return f"{it_was} {extent}. The results were not checked."
