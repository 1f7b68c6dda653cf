"""Says whether a rewritten input may stand for the original."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.diagnosis.failure import Failure
from bot.diagnosis.sameness import fails_in_the_same_way, has_the_same_fingerprint
from bot.model.attempt import Attempt
from bot.model.files import File
from bot.model.run import Run
from bot.triage.workbench import Workbench

# A variant gets the short limit meant for hangs if that is at least this many times what the original took.
SLACK = 10


@dataclass
class Oracle:
    """Compiles variants of an input, and says whether they fail as the original does."""

    original: Attempt
    bench: Workbench
    other_builds_agree: Callable[[Attempt], bool] = lambda _: True  # asked of each compile that fails alike
    runs: int = 0

    def failing_run(self, input: File, flags: tuple[str, ...], repeat: int = 0) -> Run | None:
        """The compile of this input with these flags, if it fails alike and other builds treat it as the original."""
        run = self._run(input, flags, repeat)
        if not fails_alike(self.original.run, run):
            return None
        attempt = self.original.with_compile(replace(self.original.invocation, input=input, flags=flags), run)
        return run if self.other_builds_agree(attempt) else None

    def fares_no_worse(self, before: File, after: File, flags: tuple[str, ...]) -> bool:
        """Whether the second input compiles, or fails as the first does."""
        if after == before or (failure := self._run(after, flags).failure) is None:
            return True
        earlier = self._run(before, flags).failure
        return earlier is not None and has_the_same_fingerprint(earlier, failure)

    def _run(self, input: File, flags: tuple[str, ...], repeat: int = 0) -> Run:
        original = self.original
        is_quick = original.run.seconds * SLACK < self.bench.settings.triage_hang_seconds
        invocation = replace(original.invocation, input=input, flags=flags)
        compiler = self.bench.compilers.get(original.build)
        self.runs += 1
        return self.bench.run(compiler, invocation, for_hang=original.run.timed_out or is_quick, repeat=repeat)


def fails_alike(original: Run, run: Run, are_alike: Callable[[Failure, Failure], bool] = fails_in_the_same_way) -> bool:
    """Whether a smaller input may stand for the original."""
    if original.failure is None or run.failure is None:
        return False
    if run.is_our_fault or run.rejected_input != original.rejected_input:
        return False
    return are_alike(original.failure, run.failure)
