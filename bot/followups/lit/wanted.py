"""Which issues can have a regression test, and which get one unasked."""

from bot.followups.findings import Findings
from bot.reduction import NO_REFERENCE
from bot.status import Status
from bot.triage.attempt import Attempt
from bot.triage.result import Triage

_TOOLS = ("iree-compile", "iree-opt")


def failing_compile(triage: Triage) -> Attempt | None:
    """The target's, or for a fixed issue the control's."""
    if not (case := triage.case) or triage.fails_when_run:
        return None
    attempt = case.target if triage.is_failing else case.witness if triage.is_proven else None
    return attempt if attempt and attempt.run.failure and attempt.invocation.tool in _TOOLS else None


def why_not_testable(triage: Triage) -> str:
    if triage.fails_when_run and (triage.is_failing or triage.is_proven):
        return f"No test was written, as {NO_REFERENCE}"
    return f"There is nothing to test: the verdict is {triage.status}, with no failing compile."


def wants_test(triage: Triage, findings: Findings) -> bool:
    """A test is written again once a bisection has found builds that can prove it right."""
    test, attempt = findings.regression_test, failing_compile(triage)
    if not attempt or attempt.run.timed_out:
        return False
    if test is None:
        return triage.status is Status.REPRODUCED
    ends = findings.bisection.ends if findings.bisection and findings.bisects(triage) else ()
    return not {step.version for step in test.steps}.issuperset(ends)
