"""Who should act on an issue next, and how."""

import time

from bot.comment.markdown import code, sentence
from bot.comment.wording import why_it_is_no_regression
from bot.followups.findings import Findings
from bot.model.attempt import Obstacle
from bot.model.gpu import Gpu, GpuLack
from bot.model.record import NextStep, Who
from bot.model.status import Status
from bot.model.triage import Triage
from bot.report.issue import waits_for_the_reporter

MAX_ASKS = 8
MAX_COMMAND = 300


ASK_THE_REPORTER = NextStep(
    Who.REPORTER,
    "If that covers your report, close the issue or comment `/triage confirm`. "
    "If something still fails, please post its input.",
)
CLOSE = NextStep(Who.MAINTAINER, "This can be closed, by the reporter or a maintainer.")
_CONFIRM = "A maintainer can close the issue or comment `/triage confirm`, if what was tested covers the report."

# What an issue in each queue calls for, where nothing more is known of it.
USUAL_STEPS = {
    Status.FIXED: CLOSE,
    Status.REPRODUCED: NextStep(Who.MAINTAINER, "Hand it to the component's owners."),
    Status.DIFFERENT_FAILURE: NextStep(Who.MAINTAINER, "Decide whether this is still the reported bug."),
    Status.INCONCLUSIVE: NextStep(Who.MAINTAINER, "A maintainer has to judge it."),
    Status.REPRODUCER_FIXED: NextStep(Who.REPORTER, "If it is fixed for you, close the issue."),
    Status.NEEDS_REPRODUCER: NextStep(Who.REPORTER, "Add an input and a command that show the failure."),
    Status.OUTDATED_REPRODUCER: NextStep(Who.REPORTER, "Add an input and a command that fail on a current release."),
    Status.NOT_REPRODUCED: NextStep(
        Who.REPORTER, "If it still fails for you, say how your run differs from the bot's."
    ),
    Status.NOT_APPLICABLE: NextStep(None, "If IREE does fail, add its error and the input."),
}


def next_step(triage: Triage, findings: Findings) -> NextStep:
    if triage.asks:
        asks = map(sentence, triage.asks[:MAX_ASKS])
        return NextStep(Who.REPORTER, " ".join((request_for_asks(triage), *asks)))
    if triage.needed_gpu:
        return _towards_a_gpu(triage, triage.needed_gpu)
    if triage.loose_ends:
        return NextStep(
            Who.MAINTAINER, "A maintainer can check what was not tested. The issue may be fixed if that passes too."
        )
    if triage.is_proven:
        return _after_a_proof(triage)
    if triage.is_failing and triage.case and triage.case.current and triage.case.current.run.rejected_input:
        return NextStep(
            Who.MAINTAINER, "A maintainer can decide whether the IR is invalid, or the compiler is wrong to reject it."
        )
    if triage.is_failing:
        return NextStep(
            Who.MAINTAINER, f"{_after_a_failure(triage, findings)} {_commands_on_offer(triage, findings)}".strip()
        )
    match triage.status:
        case Status.NOT_APPLICABLE:
            return NextStep(None, _without_a_verdict(triage))
        case Status.NOT_REPRODUCED:
            return USUAL_STEPS[Status.NOT_REPRODUCED]
        case Status.OUTDATED_REPRODUCER | Status.NEEDS_REPRODUCER:
            return USUAL_STEPS[Status.OUTDATED_REPRODUCER]
        case _:
            return NextStep(Who.MAINTAINER, _after_no_answer(triage))


def towards_confirming(asked_at: int, is_answered: bool) -> NextStep:
    """The step for a fixed reproducer: the reporter's turn, until they reply or two weeks have passed."""
    if waits_for_the_reporter(asked_at, is_answered, time.time()):
        return ASK_THE_REPORTER
    why = "The reporter has replied." if is_answered else "The reporter has not replied in two weeks."
    return NextStep(Who.MAINTAINER, f"{why} {_CONFIRM}")


def request_for_asks(triage: Triage) -> str:
    """The words that introduce what the reporter is asked to supply."""
    if triage.loose_ends:
        return "To test the rest, please add:"
    if triage.status is Status.NEEDS_REPRODUCER:
        return "Thanks for the report. The bot will test it by itself once you add:"
    return "It would help to have:"


def _towards_a_gpu(triage: Triage, gpu: Gpu) -> NextStep:
    lacks = {attempt.gpu_lack for attempt in triage.without_their_gpu}
    if GpuLack.CONSENT in lacks:
        return NextStep(Who.MAINTAINER, "A maintainer who has read the input can comment `/retest` to run it there.")
    if GpuLack.TURN in lacks:
        return NextStep(None, "This comment is updated when the run ends.")
    issue = triage.issue
    name = f"{issue.repository}#{issue.number}" if issue.repository and issue.number else "ISSUE"
    command = code(f"TRIAGE_DEVICES={gpu.driver} iree-triage run {name}", MAX_COMMAND)
    which = "that GPU" if lacks else "the reporter's GPU"
    return NextStep(Who.MAINTAINER, f"A maintainer who has {which} and the bot's command line can run {command}.")


def _without_a_verdict(triage: Triage) -> str:
    if not triage.notes:
        return USUAL_STEPS[Status.NOT_APPLICABLE].text
    if triage.other_cases and triage.other_cases[0].attempt.mistake:
        return "The reporter can correct the command in the issue, and the bot will test it again."
    return "If a difference this small matters, the reporter can say why, for a maintainer to judge."


def _after_no_answer(triage: Triage) -> str:
    """What it would take to settle an inconclusive issue."""
    if triage.build is None:
        return "Comment `/retest` to have it compiled."
    attempt = triage.case.attempt if triage.case else None
    if attempt and attempt.obstacle in (Obstacle.NOT_INSTALLED, Obstacle.OUR_FAULT):
        return "The fault is on the bot's side. Comment `/retest` to try again."
    if attempt and attempt.obstacle is Obstacle.HIT_A_LIMIT:
        return "This needs more than the bot's limits allow. A maintainer can run it on their own machine."
    if attempt and attempt.reproducer.needs_another_machine:
        return "A maintainer can run it on the kind of machine that it needs."
    if attempt and attempt.reproducer.refused:
        flags = code(" ".join(attempt.reproducer.refused), MAX_COMMAND)
        return f"The bot does not use {flags}, for safety. A maintainer can run the whole command on their own machine."
    return "The bot's runs do not settle this, so a maintainer has to judge it."


def _after_a_proof(triage: Triage) -> NextStep:
    if triage.issue.state != "open":
        return NextStep(None, "The issue is closed. If something still fails, reopen it and post its input.")
    if triage.status is Status.FIXED:
        return CLOSE
    question = triage.question
    return towards_confirming(question.asked_at, question.is_answered) if question else ASK_THE_REPORTER


def _after_a_failure(triage: Triage, findings: Findings) -> str:
    if triage.status is Status.DIFFERENT_FAILURE:
        return "A maintainer can decide whether this is still the reported bug."
    if any(other.relation == "duplicate" and other.state == "open" for other in triage.related):
        return "Close this as a duplicate, if it is one."
    if why_it_is_no_regression(triage, findings):
        return "A maintainer can say whether this input is meant to compile."
    if triage.unread:
        return "This is ready for a maintainer, as it fails without what was not read."
    return "This is ready for a maintainer. Nothing is needed from the reporter."


def _commands_on_offer(triage: Triage, findings: Findings) -> str:
    offers = []
    if not findings.bisects(triage):
        offers.append("`/bisect` finds when it began")
    if not findings.reduction and not triage.fails_when_run:
        offers.append("`/reduce` shrinks the input")
    if not findings.regression_test and not triage.fails_when_run:
        offers.append("`/test` writes a regression test")
    if len(offers) > 1:
        return f"A maintainer's {', '.join(offers[:-1])}, and {offers[-1]}."
    return f"A maintainer's {offers[0]}." if offers else ""
