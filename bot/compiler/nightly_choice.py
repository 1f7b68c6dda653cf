"""Narrowing what `nightly` may mean, for a job whose verdict is published."""

from dataclasses import dataclass

from bot.compiler.release import Release


@dataclass(frozen=True)
class NightlyChoice:
    """By default nothing is ruled out, and `nightly` is the newest one that works."""

    preferred: tuple[Release, ...] = ()  # tried first, in this order; the rest applies only to what stands in
    nightlies_before: Release | None = None
    not_before: Release | None = None
    ruled_out: frozenset[Release] = frozenset()

    def allows(self, release: Release) -> bool:
        """Whether it may stand in where no preferred build works."""
        if release in self.ruled_out or (self.not_before and release < self.not_before):
            return False
        return not (release.is_nightly and self.nightlies_before and release >= self.nightlies_before)
