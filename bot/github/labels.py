"""Bringing an issue's labels in line with its verdict, without undoing what a person did."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from bot.github.thread import login_of
from bot.github.visit import Visit
from bot.model.status import Status


@dataclass(frozen=True)
class LabelChanges:
    add: list[str]
    remove: list[str]
    owned: tuple[str, ...]  # the bot's afterwards, counting those that a person took off


def apply_labels(visit: Visit, wanted: Sequence[str]) -> tuple[str, ...]:
    """Returns the labels that are now the bot's."""
    repository, number, config = visit.repository, visit.task.number, visit.config
    remembered = visit.state.labels
    managed = _folded([*config.managed_labels, *remembered])
    if visit.bot.is_action:
        managed |= _folded(visit.state.labels_ever_set)  # the comment is written before the labels, so lacks the newest
    present = [name for name in visit.thread.issue.labels if name.casefold() in managed | _folded(wanted)]
    if _folded(present) == _folded(wanted) == _folded(remembered):
        return remembered

    # The issue's events say who touched each label last. Where they are silent, what the bot remembers decides.
    by_bot = {name.casefold(): name.casefold() in _folded(present) for name in remembered}
    queues = [name for status in Status if (name := config.queue_label(status))]
    ever_set = _folded([*queues, *visit.state.labels_ever_set])
    for event in repository.label_events(number):
        name = event["label"]["name"].casefold()
        in_effect = (event["event"] == "labeled") == (name in _folded(present))
        by_bot[name] = in_effect and login_of(event.get("actor")) == visit.thread.login
        by_bot[name] &= name in ever_set or not visit.bot.is_action
    plan = plan_labels(wanted, present, by_bot, queues)

    for name in plan.remove:
        repository.remove_label(number, name)
    styles = config.label_styles()
    for name in plan.add:
        if name in styles:
            repository.define_label(name, *styles[name])
    if plan.add:
        repository.add_labels(number, plan.add)
    return () if visit.bot.settings.triage_dry_run else plan.owned


def plan_labels(
    wanted: Sequence[str], present: Sequence[str], by_bot: Mapping[str, bool], queues: Collection[str]
) -> LabelChanges:
    """`by_bot` says, for each label that was ever put on or taken off, whether the bot did so last."""
    theirs = _folded(present) - {name for name, mine in by_bot.items() if mine}
    if theirs & _folded(queues):
        # An issue is in one queue at a time, and a person has chosen it.
        wanted = [name for name in wanted if name not in queues]
    return LabelChanges(
        add=[name for name in wanted if name.casefold() not in _folded(present) and by_bot.get(name.casefold(), True)],
        remove=[name for name in present if name.casefold() not in theirs | _folded(wanted)],
        owned=tuple(name for name in wanted if name.casefold() not in theirs),
    )


def _folded(names: Collection[str]) -> set[str]:
    """GitHub ignores case in a label's name."""
    return {name.casefold() for name in names}
