"""Which build a published verdict rests on: the last that a sweep accepted, since a newer one may be broken."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import Engine

from bot.builds.catalog import NightlyChoice
from bot.model.build import Release, parse_release
from bot.model.record import IssueRecord
from bot.model.status import FAILING, PASSING
from bot.settings import Settings
from bot.store.sweeps import Sweeps, SweepState


def nightly_choice(
    settings: Settings, engine: Engine, record: IssueRecord, lasts: timedelta | None = None, is_retest: bool = False
) -> NightlyChoice:
    """Which builds `nightly` may mean for the issue that has this record.

    With `lasts`, an accepted build is let go once no sweep has accepted one for that long.
    """
    sweeps = Sweeps(engine)
    accepted, held = last_accepted(engine), held_builds(engine)
    if not (settings.triage_sweep or held):
        return NightlyChoice()
    accepted_at = sweeps.accepted_at()
    if lasts and not held and (not accepted_at or datetime.now(UTC) - accepted_at > lasts):
        if is_retest:
            return NightlyChoice()
        accepted = None

    # A sweep notes its build on each issue that it leaves unchanged, whether or not it is accepted in the end.
    doubted = {*held, *map(Release, sweeps.in_state(SweepState.RUNNING, SweepState.HELD))} - {accepted}
    own = parse_release(record.compiler or "")
    if own and (own in doubted or (held and own > held[0])):
        own = None
    known = [build for build in (accepted, own) if build]
    if settings.triage_nightly_index == "off":
        known = [build for build in known if not build.is_nightly]
    if accepted not in known:
        # A release only stood in for the nightly, and an issue should not be kept on it.
        preferred = tuple(build for build in known if build.is_nightly or held)
        return NightlyChoice(preferred, nightlies_before=min(held, default=None))

    # On a build older than its verdict's, every bug fixed since would seem to be back.
    oldest = None
    if record.status in (*FAILING, *PASSING):
        oldest = own if own in known else accepted
    return NightlyChoice(tuple(sorted(set(known), reverse=True)), accepted, oldest, frozenset(doubted))


def last_accepted(engine: Engine) -> Release | None:
    return max(map(Release, Sweeps(engine).accepted()), default=None)


def held_builds(engine: Engine) -> list[Release]:
    """The builds whose sweep is held and that no accepted build has overtaken, oldest first."""
    accepted = last_accepted(engine)
    return sorted(build for build in map(Release, Sweeps(engine).held()) if not accepted or build > accepted)


def accept(engine: Engine, compiler: str) -> None:
    """Let verdicts rest on this build from now on, unless a newer one is accepted already."""
    accepted = last_accepted(engine)
    if not accepted or Release(compiler) >= accepted:
        Sweeps(engine).note_accepted(compiler)


def hold(engine: Engine, compiler: str) -> None:
    """Keep verdicts off this build, and off later ones until one of them is accepted."""
    sweeps = Sweeps(engine)
    sweeps.set_state(compiler, SweepState.HELD)
    sweeps.note_held([build.version for build in held_builds(engine)])
