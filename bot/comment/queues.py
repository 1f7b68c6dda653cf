"""An issue's queue, which is its status unless a maintainer's label chose another."""

from collections.abc import Iterable

from bot.comment.amending import with_next_step
from bot.comment.next_step import USUAL_STEPS
from bot.comment.parts import next_step_in
from bot.model.record import NextStep
from bot.model.status import Status
from bot.repository_config import RepositoryConfig

_MOVED = "A maintainer's label puts this in the queue"


def labelled_queues(labels: Iterable[str], config: RepositoryConfig) -> list[Status]:
    """The queues whose label is among these. GitHub compares labels without regard to case."""
    names = {label.casefold() for label in labels}
    return [queue for queue in Status if (label := config.queue_label(queue)) and label.casefold() in names]


def step_in_queue(step: NextStep, status: Status | None, queue: Status | None) -> NextStep:
    """The step of a verdict, or that of the queue in which a maintainer has put the issue against it."""
    if queue is None or queue is status:
        return step
    usual = USUAL_STEPS[queue]
    return NextStep(usual.who, f"{_MOVED} `{queue}`. {usual.text}")


def with_step_in_queue(comment: str, step: NextStep | None, status: Status | None, queue: Status | None) -> str:
    """The comment with the next step of a maintainer's queue, or with the verdict's again once their label is off."""
    is_moved = queue is not None and queue is not status
    if status is None or not (is_moved or next_step_in(comment).startswith(_MOVED)):
        return comment
    of_the_verdict = step if step and step.text else USUAL_STEPS[status]
    return with_next_step(comment, step_in_queue(of_the_verdict, status, queue).text)
