"""Finds a rewrite of an input that one build can read, and that still behaves as the original does.

A rewrite is checked on a build that reads the original. One that this build cannot read, such as a rename, counts
only where it gives the failure that is looked for. So it can show a bug, and never a fix.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from bot.diagnosis.failure import Failure
from bot.diagnosis.sameness import Likeness, Match, fails_in_the_same_way, match
from bot.model.attempt import Attempt, Port
from bot.model.build import Build
from bot.model.reproducer import Reproducer
from bot.triage.porting.reader import Reader
from bot.triage.porting.renames import fixes_for
from bot.triage.porting.rewrites import Rewritten, forms_of, shapes_of
from bot.triage.workbench import Workbench

MAX_READERS = 2  # builds that are asked to rewrite one input
MAX_RENAMES = 8  # in one input


@dataclass(frozen=True)
class Porter:
    """Ports the input of a reproducer for a build that cannot read it."""

    reproducer: Reproducer  # its input is IR, and no longer a model
    build: Build
    others: Sequence[Attempt]  # on other builds, which may be able to read it
    sought: Sequence[Failure]
    bench: Workbench
    attempt: Callable[[Reproducer, Build], Attempt]  # makes one, and ports nothing

    def best(self) -> Attempt | None:
        """The attempt with the first port that counts, or else with the first that the build reads.

        A port that passes gives way to a later one that still has the failure: a plain function may pass only
        because this build cuts it into other dispatches.
        """
        attempts: list[Attempt] = []
        for attempt in self._read_ports():
            if _counts(attempt) and attempt.likeness(self.sought) is Likeness.SAME:
                return attempt
            if _counts(attempt) and not attempt.passed and not any(map(_counts, attempts)):
                return attempt
            attempts.append(attempt)
        return max(attempts, key=_counts, default=None)

    def _read_ports(self) -> Iterator[Attempt]:
        """An attempt for each port that the build reads: first those that a reader makes, and then with renames."""
        given = Rewritten(self.reproducer)
        unread: list[tuple[list[Rewritten], Attempt | None]] = []
        for original in self._on_the_readers():
            reader = Reader(self.bench.compilers.get(original.build), self.bench)
            for shape in shapes_of(given, reader):
                forms = []
                for form in forms_of(shape, reader):
                    attempt = self.attempt(form.reproducer, self.build)
                    if attempt.read_the_input:
                        yield self._checked(attempt, form, original)
                        break
                    forms.append(form)
                else:
                    unread.append((forms, original))

        for forms, on_the_reader in unread or [([given], None)]:
            if renamed := next(filter(None, map(self._renamed, forms)), None):
                yield self._checked_if_possible(renamed, on_the_reader)

    def _on_the_readers(self) -> Iterator[Attempt]:
        """The original's attempts on the builds that show the failure best, the nearest to this build first."""
        readers = [other for other in self.others if _may_port(other, self.reproducer)]
        best = max(map(self._how_well_it_shows, readers), default=None)
        builds = {other.build: other for other in readers if self._how_well_it_shows(other) == best}
        older = sorted((build for build in builds if build < self.build), reverse=True)
        newer = sorted(build for build in builds if build > self.build)
        for build in [*older, *newer][:MAX_READERS]:
            original = self._as_on(builds[build], self.reproducer)
            if original.passed or original.failed:
                yield original

    def _how_well_it_shows(self, attempt: Attempt) -> tuple[Match, Likeness, bool]:
        seen = attempt.comparable_failure
        matches = [match(failure, seen) for failure in self.sought] if seen else []
        return max(matches, default=Match.NONE), attempt.likeness(self.sought), attempt.failed

    def _as_on(self, other: Attempt, reproducer: Reproducer) -> Attempt:
        """A reproducer on another attempt's build. Its module is run only if that one's was to be."""
        if other.reproducer.call is None:
            reproducer = replace(reproducer, call=None)
        return self.attempt(reproducer, other.build)

    def _checked(self, attempt: Attempt, rewritten: Rewritten, original: Attempt) -> Attempt:
        """The attempt with its port, which counts if it does what the original does and passes where that passes."""
        check = self._as_on(original, rewritten.reproducer)
        if not _behaves_alike(original, check):
            return replace(attempt, port=Port(rewritten.how, check, counts=False))
        passing = [other for other in self.others if other.passed and _may_port(other, self.reproducer)]
        if original.failed and passing:
            on_the_last_good = self._as_on(max(passing, key=lambda other: other.build), rewritten.reproducer)
            if on_the_last_good.failed:
                return replace(attempt, port=Port(rewritten.how, on_the_last_good, counts=False))
        return replace(attempt, port=Port(rewritten.how, check, counts=True))

    def _renamed(self, rewritten: Rewritten) -> Rewritten | None:
        """The input with each name changed that the build objects to, one after another. None if that is not enough."""
        tried = {rewritten.input.digest}
        attempt = self.attempt(rewritten.reproducer, self.build)
        for _ in range(MAX_RENAMES):
            fixes = ((input, how) for input, how in fixes_for(rewritten.input, attempt) if input.digest not in tried)
            if (fix := next(fixes, None)) is None:
                return None
            rewritten = rewritten.then(*fix)
            tried.add(rewritten.input.digest)
            attempt = self.attempt(rewritten.reproducer, self.build)
            if attempt.read_the_input:
                return rewritten
        return None

    def _checked_if_possible(self, renamed: Rewritten, original: Attempt | None) -> Attempt:
        attempt = self.attempt(renamed.reproducer, self.build)
        if original and self._as_on(original, renamed.reproducer).read_the_input:
            return self._checked(attempt, renamed, original)
        # A search may have seen this very text give the failure on another build.
        for other in self.others:
            if other.reproducer.input == renamed.input and other.likeness(self.sought) is Likeness.SAME:
                return replace(attempt, port=Port(renamed.how, other, counts=True))
        sought = self.sought or ([original.failure] if original and original.failure else [])
        return replace(attempt, port=Port(renamed.how, None, counts=attempt.likeness(sought) is Likeness.SAME))


def _counts(attempt: Attempt) -> bool:
    return attempt.port is not None and attempt.port.counts


def _may_port(other: Attempt, reproducer: Reproducer) -> bool:
    """Whether another attempt's build reads the reproducer's input, and is trusted to rewrite it."""
    if other.build.is_foreign or not (other.passed or other.failed):
        return False
    return other.port is None or other.reproducer.input == reproducer.input


def _behaves_alike(original: Attempt, rewritten: Attempt) -> bool:
    """Whether two attempts on one build both pass, or both give one failure."""
    if rewritten.step is not original.step:
        return False
    if original.failure is None or rewritten.failure is None:
        return original.passed and rewritten.passed
    is_the_very_error = match(original.failure, rewritten.failure) is Match.EXACT
    return is_the_very_error or fails_in_the_same_way(original.failure, rewritten.failure)
