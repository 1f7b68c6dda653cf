"""What the corrections share: who outranks whom, and the verdict that is reached afresh."""

from collections.abc import Callable
from dataclasses import replace

from bot.comment import wording
from bot.comment.markdown import render
from bot.github.commands import Command, Refused, Reply
from bot.github.confirming import with_state
from bot.github.publish import publish, report_link
from bot.github.state import IssueState
from bot.github.visit import Visit
from bot.model.triage import Triage
from bot.report.issue import Aspect, Correction, correction_of
from bot.triage.pipeline import triage_issue

# Reads the arguments as the values to store. It raises UsageError.
Reader = Callable[[Visit, str], list[str]]
# Raises TriageError where the correction cannot be followed, which is then not stored.
Vetting = Callable[[Visit, str], None]


def correcting(aspect: Aspect, usage: dict[str, str], read: Reader, vet: Vetting = lambda *_: None) -> Command:
    def check(visit: Visit, arguments: str) -> None:
        read(visit, arguments)
        standing = correction_of(aspect, visit.thread.corrections)
        if standing and standing.by_maintainer and not visit.sender_is_maintainer:
            raise Refused(f"A maintainer has corrected the {aspect}, and only a maintainer can change that.")

    def correct(visit: Visit, arguments: str) -> Reply:
        task, state = visit.task, visit.state
        by_maintainer = visit.sender_is_maintainer
        for value in read(visit, arguments):
            vet(visit, value)
            new = Correction(aspect, value, task.sender, by_maintainer, int(task.created_at), task.reply_key)
            state = state.corrected(new)
        triage = triage_afresh(visit, state)
        refused = triage.case.reproducer.refused if triage.case and aspect is Aspect.COMMAND else ()
        values = {"aspect": aspect, "triage": triage, "refused": refused, "link": report_link(visit)}
        return Reply(
            render("replies/corrected.md", summary=wording.summary(triage, visit.state.findings_for(triage)), **values)
        )

    return Command(usage, correct, for_author=aspect.changes_the_run, check=check)


def triage_afresh(visit: Visit, state: IssueState) -> Triage:
    """Triage under the corrections and the confirmation of `state`, which are stored with the verdict or not at all."""
    thread = with_state(visit.thread, state)
    if correction_of(Aspect.COMMAND, state.corrections) != correction_of(Aspect.COMMAND, visit.thread.corrections):
        state = replace(state, experiments=())  # they were made with another command
    with visit.workbench() as bench:
        triage = triage_issue(thread.issue, bench, state.standing_request)
    visit.live.stage(state)
    visit.live.index(triage)
    publish(visit, triage, state.standing_request, asked=True)
    return triage
