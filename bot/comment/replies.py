"""The short replies that tell of a new verdict. An edit of the comment notifies nobody."""

from bot.comment.markdown import render
from bot.comment.next_step import next_step
from bot.comment.wording import summary
from bot.followups.findings import Findings
from bot.model.record import Who
from bot.model.status import PROVEN, Status
from bot.model.triage import Triage


def changed_verdict(triage: Triage, findings: Findings, before: Status, link: str | None) -> str:
    """The reply on a verdict that was `before` until now. It repeats what is asked of the reporter."""
    step = next_step(triage, findings)
    return render(
        "replies/notice.md",
        summary=summary(triage, findings),
        before=before,
        returned=before in PROVEN and triage.status is Status.REPRODUCED,
        request=step.text if step.who is Who.REPORTER else "",
        link=link,
    )
