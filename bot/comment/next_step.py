"""What the reader should do, where the bot has nothing to ask of the reporter."""

from bot.followups.findings import Findings
from bot.status import Status
from bot.triage.result import Triage


def next_step(triage: Triage, findings: Findings) -> str:
    match triage.status:
        case _ if triage.loose_ends:
            return "Keep this open until what remains has been checked."
        case Status.FIXED:
            return "This can be closed. If it still fails for you, say so here."
        case Status.REPRODUCED if any(one.relation == "duplicate" and one.state == "open" for one in triage.related):
            return "Close this as a duplicate, if it is one."
        case Status.REPRODUCED:
            return f"This is ready for a fix.{_tools(triage, findings)}"
        case Status.DIFFERENT_FAILURE:
            return f"Decide whether this is still the reported bug.{_tools(triage, findings)}"
        case Status.NOT_REPRODUCED:
            return "If it still fails for you, add the input, command and version with which it does."
        case Status.OUTDATED_REPRODUCER | Status.NEEDS_REPRODUCER:
            return "Add an input and a command that fail on a current release."
        case _:
            return "Someone has to run this by hand, or `/retest` once the obstacle is gone."


def _tools(triage: Triage, findings: Findings) -> str:
    offers = {
        "`/bisect` finds when it began": not findings.bisects(triage),
        "`/reduce` shrinks the input": not findings.reduction and not triage.fails_when_run,
        "`/test` writes a regression test": not findings.regression_test and not triage.fails_when_run,
    }
    left = [offer for offer, is_open in offers.items() if is_open]
    listed = filter(None, (", ".join(left[:-1]), *left[-1:]))
    return f" {', and '.join(listed)}." if left else ""
