"""The second half of `check`: a small input that can be shared, and all that the report says of it."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bot.check.anonymizing import Anonymous, anonymize
from bot.comment.reduction_wording import reduction_summary
from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.followups.deadline import Watcher
from bot.followups.findings import Bisection, Investigation
from bot.followups.investigation import investigate
from bot.followups.reduction.last_good import LastGood
from bot.followups.reduction.reducer import reduce
from bot.model.attempt import Attempt
from bot.model.files import File
from bot.model.run import Invocation
from bot.model.triage import Request, Triage
from bot.triage.given_file import GivenFile
from bot.triage.workbench import Workbench


@dataclass(frozen=True)
class Shareable:
    """An anonymous input, and what was measured with that very input. Nothing in it comes from the original's runs."""

    anonymous: Anonymous
    triage: Triage
    reduced: str  # a sentence on how far
    bisection: Bisection | None = None
    investigation: Investigation | None = None

    @property
    def attempt(self) -> Attempt:
        assert self.triage.current
        return self.triage.current


def prepare(failing: Attempt, bench: Workbench, watcher: Watcher) -> Shareable:
    """Reduce a failing compile, take out what is private, and look for when it broke and for a way around it."""
    small, good, reduced = _reduced(_triage_of(failing.invocation, failing, bench), bench, watcher)
    watcher.show("Taking out weights and names")
    anonymous = anonymize(small, bench, good.compiles)
    shareable = Shareable(anonymous, _triage_of(anonymous.command, failing, bench), reduced)
    if watcher.has_interrupted:
        return shareable

    with watcher.may_interrupt():
        watcher.show("Looking for a workaround")
        shareable = replace(shareable, investigation=investigate(shareable.triage, bench))
        watcher.show("Looking for the first release that fails")
        with suppress(TriageError):
            shareable = replace(shareable, bisection=bisect(shareable.triage, bench, may_reduce=False))
    return shareable


def _triage_of(command: Invocation, failing: Attempt, bench: Workbench) -> Triage:
    """The triage of a command that has been seen to fail on that attempt's build."""
    triage = GivenFile(command).triage(bench, Request(failing.build.version, compare=False))
    if not triage.is_failing:
        raise TriageError("no report was written, as the same compile does not fail twice")
    return triage


def _reduced(triage: Triage, bench: Workbench, watcher: Watcher) -> tuple[Attempt, LastGood, str]:
    """The smallest compile that fails alike, the build that must still pass it, and a sentence on the reduction."""
    original = triage.current
    assert original
    try:
        reduction = reduce(triage, bench, may_search=True, watcher=watcher)
    except TriageError as error:
        if original.invocation.input.is_bytecode:
            raise
        return original, LastGood(bench), str(error)
    command = replace(original.invocation, input=File(reduction.name, reduction.text.encode()), flags=reduction.flags)
    small = _triage_of(replace(command, extras=command.named_extras), original, bench).current
    assert small
    good = LastGood(bench, bench.compilers.named(reduction.passes_on) if reduction.passes_on else None)
    return small, good, reduction_summary(reduction)
