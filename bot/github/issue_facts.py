"""Noting what people have done to an issue that changes no verdict: a queue's label, a stop, an assignee."""

from dataclasses import replace

from bot.comment.queues import labelled_queues
from bot.github.publish import publish_state
from bot.github.tasks import is_bot
from bot.github.thread import Thread, login_of
from bot.github.visit import Visit
from bot.github_api.repository import Repository
from bot.model.status import Status
from bot.repository_config import RepositoryConfig


def note_what_people_did(visit: Visit, status_before: Status | None) -> None:
    """Store it, and let the comment's next step follow the queue. `status_before` is from before the task."""
    live, state, row = visit.live, visit.state, visit.live.row
    if not (row or live.has_verdict):
        return
    is_surveyed = row is not None and not row.posted
    known = Status(row.chosen_queue) if row and is_surveyed and row.chosen_queue else state.chosen_queue
    own = status_before, state.record.status
    queue = chosen_queue(visit.thread, visit.repository, visit.config, own, known)
    if queue is not known and not is_surveyed:
        if visit.may_speak_unasked:
            publish_state(visit, replace(state, chosen_queue=queue))
        else:
            live.update(replace(state, chosen_queue=queue))
    live.sync_what_people_did(queue)


def chosen_queue(
    thread: Thread,
    repository: Repository,
    config: RepositoryConfig,
    own: tuple[Status | None, ...],
    known: Status | None,
) -> Status | None:
    """The queue whose label a person put on last. GitHub is asked only about one that is neither `own` nor `known`."""
    labelled = labelled_queues(thread.issue.labels, config)
    if set(labelled) <= {*own, known}:
        return known if known in labelled else None

    by_people: list[Status] = []
    for event in repository.label_events(thread.record["number"]):
        for queue in labelled_queues([event["label"]["name"]], config):
            by_people = [other for other in by_people if other is not queue]
            actor = event.get("actor")
            if event["event"] == "labeled" and not is_bot(actor) and login_of(actor) != thread.login:
                by_people.append(queue)
    return next((queue for queue in reversed(by_people) if queue in labelled), None)
