"""An issue's labels. They follow the verdict, but never undo what a person did."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.github.thread import login_of
from bot.github.visit import Visit
from bot.model.status import Status
from bot.repository_config import RepositoryConfig


@dataclass(frozen=True)
class LabelChanges:
    """The labels to put on an issue and to take off it."""

    add: list[str]
    remove: list[str]
    owned: tuple[str, ...]  # the bot's afterwards, counting those that a person took off


def relabel(visit: Visit) -> None:
    """Keep the issue in one queue: the bot's label gives way to a person's, and comes back when that is taken off."""
    state = visit.state
    if not (visit.may_speak_unasked and (visit.thread.reports or state.labels) and state.record.labels):
        return
    if len(folded(visit.thread.issue.labels) & folded(queue_labels(visit.config))) != 1:
        visit.live.update(replace(state, labels=apply_labels(visit, state.record.labels)))


def queue_labels(config: RepositoryConfig) -> list[str]:
    return [name for status in Status if (name := config.queue_label(status))]


def is_a_queue_label(name: str, config: RepositoryConfig) -> bool:
    return name.casefold() in folded(queue_labels(config))


def plan_labels(
    wanted: Sequence[str], present: Sequence[str], by_bot: Mapping[str, bool], queues: Collection[str]
) -> LabelChanges:
    """What to change. `by_bot` says, for each label that was ever put on or taken off, whether the bot did so last."""
    by_people = folded(present) - {name for name, is_ours in by_bot.items() if is_ours}
    if by_people & folded(queues):
        # An issue is in one queue at a time, and a person has chosen it.
        wanted = [name for name in wanted if name not in queues]
    return LabelChanges(
        add=[name for name in wanted if name.casefold() not in folded(present) and by_bot.get(name.casefold(), True)],
        remove=[name for name in present if name.casefold() not in by_people | folded(wanted)],
        owned=tuple(name for name in wanted if name.casefold() not in by_people),
    )


def apply_labels(visit: Visit, wanted: Sequence[str]) -> tuple[str, ...]:
    """Bring the issue's labels in line with those wanted. Returns the labels that are now the bot's."""
    repository, number, config = visit.repository, visit.task.number, visit.config
    relevant = folded([*config.managed_labels, *visit.live.store.labels_on_record(visit.state), *wanted])
    present = [name for name in visit.thread.issue.labels if name.casefold() in relevant]
    if folded(present) == folded(wanted) == folded(visit.state.labels):
        return visit.state.labels

    queues = queue_labels(config)
    changes = plan_labels(wanted, present, _last_changed_by_bot(visit, present, queues), queues)
    for name in changes.remove:
        repository.remove_label(number, name)
    styles = config.label_styles()
    for name in changes.add:
        if name in styles:
            repository.define_label(name, *styles[name])
    if changes.add:
        repository.add_labels(number, changes.add)
    return () if visit.bot.settings.triage_dry_run else changes.owned


def _last_changed_by_bot(visit: Visit, present: Sequence[str], queues: Sequence[str]) -> dict[str, bool]:
    """For each label, whether the bot was the last to put it on or take it off.

    The issue's events say so. Where they are silent, what the bot remembers decides.
    """
    on_issue = folded(present)
    ever_set = folded([*queues, *visit.state.labels_ever_set])
    by_bot = {name: name in on_issue for name in folded(visit.state.labels)}
    for event in visit.repository.label_events(visit.task.number):
        name = event["label"]["name"].casefold()
        is_in_effect = (event["event"] == "labeled") == (name in on_issue)
        is_under_our_login = login_of(event.get("actor")) == visit.thread.login
        by_bot[name] = is_in_effect and is_under_our_login and visit.live.store.is_own_label_event(name, ever_set)
    return by_bot


def folded(names: Collection[str]) -> set[str]:
    """The names in lower case, which is how GitHub compares labels."""
    return {name.casefold() for name in names}
