"""What to ask for, and what to say, when the build under test no longer reads an input."""

from collections.abc import Sequence

from bot.diagnosis.phrases import is_error_of_kind
from bot.model.attempt import Attempt, Setup
from bot.model.case import Case
from bot.model.reproducer import Basis, Reproducer
from bot.note import Note, note
from bot.verdict.evidence import Claims, Evidence


def ported_if_possible(
    reproducer: Reproducer, rejected: Attempt, controls: Sequence[Attempt], claims: Claims, evidence: Evidence
) -> Attempt:
    """The attempt on the build under test with a ported input, where some older build can port it."""
    older = on_older_builds(reproducer, rejected, controls, claims, evidence)
    if not any(attempt.passed or attempt.failed for attempt in older):
        return rejected
    ported = evidence.attempt(reproducer, evidence.build, Setup.PORTED)
    return ported if ported.was_made else rejected


def on_older_builds(
    reproducer: Reproducer, rejected: Attempt, controls: Sequence[Attempt], claims: Claims, evidence: Evidence
) -> list[Attempt]:
    """The attempts on the controls and, where none of them shows the failure, on the last release to read the input."""
    if not _a_later_release_may_show_it(reproducer, rejected, controls, claims):
        return list(controls)
    last = evidence.attempt(reproducer, evidence.build, Setup.LAST_READER)
    return [*controls, last] if last.read_the_input else list(controls)


def _a_later_release_may_show_it(
    reproducer: Reproducer, rejected: Attempt, controls: Sequence[Attempt], claims: Claims
) -> bool:
    """Whether no control shows the failure, though a whole input is said to. It may have begun after all of them."""
    if not claims.says_it_fails or not reproducer.role.is_the_reporters or not reproducer.provenance.input.is_whole:
        return False
    if is_error_of_kind(rejected.detail, "incomplete_input"):
        return False
    if reproducer.controls.basis is Basis.REPORTED and any(control.rejected_the_input for control in controls):
        return False
    if claims.failures:
        return not any(control.resembles(claims.failures) for control in controls)
    return not any(control.failed for control in controls)


def why_it_is_outdated(case: Case, evidence: Evidence) -> Note:
    """What the last release that reads the input does with it, and why no rewrite stands for it."""
    sentences = [f"{case.attempt.build} no longer accepts this IR."]
    last = evidence.attempt(case.reproducer, evidence.build, Setup.LAST_READER)
    if last.read_the_input:
        sentences.append(f"The last release that does is {last.build}, where it {_result(last, case)}.")

    ported = case.attempt.failed_port
    if ported is None or ported.port is None:
        sentences.append("The bot found no way to update it.")
    elif check := ported.port.check:
        sentences.append(f"The bot tried updating it, but the new version behaves differently even on {check.build}.")
    else:
        result = _result(ported, case)
        sentences.append(f"The bot's update of it {result}, but the update itself could be the reason.")
    return note(" ".join(sentences))


def _result(attempt: Attempt, case: Case) -> str:
    """What an attempt came to, as the predicate of a sentence about the input."""
    if attempt.is_ok:
        return "compiles"
    if attempt.resembles(case.reported):
        return "fails as reported"
    if not attempt.failed:
        return "gives no answer"
    return "fails in another way" if case.reported else "fails"
