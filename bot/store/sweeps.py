"""Sweeps: one for each compiler, with what it found for each issue."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Engine, Row, delete, select, update

from bot.model.build import Release
from bot.store.database import dialect_insert, upsert
from bot.store.marks import Marks
from bot.store.tables import sweep_checks, sweeps

KEPT_SWEEPS = 30
# In the place of `compared_with`: the status is unchanged, but something else waits for the sweep's release.
AWAITS_RELEASE = "awaits release"


class SweepState(StrEnum):
    """How far a sweep has got."""

    RUNNING = "running"
    HELD = "held"  # too many verdicts changed at once; nothing was written
    RELEASED = "released"  # the changes are being written: they were few, or a person said so
    DONE = "done"


@dataclass(frozen=True)
class Sweep:
    """The retesting of all watched issues on one build."""

    compiler: str
    state: SweepState
    started_at: datetime
    issues: int | None = None  # how many it set out to retest; earlier releases did not note that
    public_issues: int | None = None


@dataclass(frozen=True)
class SweepCheck:
    """What a sweep found for one issue."""

    compiler: str
    repository: str
    number: int
    before: str
    after: str  # equal to `before` unless a second run confirmed the change
    compared_with: str | None = None  # the build that gave `before`


@dataclass(frozen=True)
class Sweeps:
    """The stored sweeps, and which builds they accepted or held."""

    engine: Engine

    def begin(self, compiler: str) -> Sweep:
        """The compiler's sweep, which is a new one unless it was begun before."""
        row = {"compiler": compiler, "state": SweepState.RUNNING.value, "started_at": datetime.now(UTC)}
        with self.engine.begin() as connection:
            connection.execute(dialect_insert(connection, sweeps).values(row).on_conflict_do_nothing())
            found = connection.execute(select(sweeps).where(sweeps.c.compiler == compiler)).one()
        return _sweep(found)

    def latest(self) -> Sweep | None:
        with self.engine.connect() as connection:
            found = connection.execute(select(sweeps).order_by(sweeps.c.started_at.desc()).limit(1)).first()
        return _sweep(found) if found else None

    def by_build(self) -> list[Sweep]:
        """All sweeps, that of the newest build first, whenever they were made."""
        with self.engine.connect() as connection:
            found = map(_sweep, connection.execute(select(sweeps)))
            return sorted(found, key=lambda sweep: Release(sweep.compiler), reverse=True)

    def set_size(self, compiler: str, issues: int, public_issues: int) -> None:
        statement = update(sweeps).where(sweeps.c.compiler == compiler)
        with self.engine.begin() as connection:
            connection.execute(statement.values(issues=issues, public_issues=public_issues))

    def set_state(self, compiler: str, state: SweepState) -> None:
        with self.engine.begin() as connection:
            connection.execute(update(sweeps).where(sweeps.c.compiler == compiler).values(state=state.value))

    def in_state(self, *states: SweepState) -> set[str]:
        query = select(sweeps.c.compiler).where(sweeps.c.state.in_([state.value for state in states]))
        with self.engine.connect() as connection:
            return set(connection.scalars(query))

    def accepted(self) -> set[str]:
        """The last accepted compiler. Where an earlier release did the sweeps and noted none, all that it finished."""
        noted = Marks(self.engine).accepted_build().build()
        return {noted} if noted else self.in_state(SweepState.RELEASED, SweepState.DONE)

    def accepted_at(self) -> datetime | None:
        return Marks(self.engine).accepted_build().time()

    def note_accepted(self, compiler: str) -> None:
        Marks(self.engine).accepted_build().set(compiler)

    def held(self) -> set[str]:
        """The compilers whose sweep was held. One may have been accepted or overtaken since."""
        noted = Marks(self.engine).held_builds().get() or []
        return self.in_state(SweepState.HELD) | set(noted)

    def note_held(self, compilers: list[str]) -> None:
        Marks(self.engine).held_builds().set(compilers[-KEPT_SWEEPS:])

    def record(self, check: SweepCheck) -> None:
        with self.engine.begin() as connection:
            upsert(connection, sweep_checks, vars(check))

    def checks(self, compiler: str) -> list[SweepCheck]:
        query = select(sweep_checks).where(sweep_checks.c.compiler == compiler).order_by(*sweep_checks.primary_key)
        with self.engine.connect() as connection:
            return [SweepCheck(**row._asdict()) for row in connection.execute(query)]

    def prune(self) -> None:
        kept = select(sweeps.c.compiler).order_by(sweeps.c.started_at.desc()).limit(KEPT_SWEEPS)
        with self.engine.begin() as connection:
            connection.execute(delete(sweep_checks).where(sweep_checks.c.compiler.not_in(kept)))
            connection.execute(delete(sweeps).where(sweeps.c.compiler.not_in(kept)))


def _sweep(row: Row[Any]) -> Sweep:
    return Sweep(row.compiler, SweepState(row.state), row.started_at, row.issues, row.public_issues)
