"""Whether a changed input still fails as the original does."""

from dataclasses import dataclass, replace

from bot.compiler.files import File
from bot.compiler.run import Run
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.fingerprint import fingerprint
from bot.triage.attempt import Attempt
from bot.triage.workbench import Workbench

# A candidate gets the short limit meant for hangs if that is at least this many times what the original took.
SLACK = 10


@dataclass
class Oracle:
    original: Attempt
    bench: Workbench
    runs: int = 0

    def failing_run(self, input: File, flags: tuple[str, ...], repeat: int = 0) -> Run | None:
        """The compile of this input with these flags, if it fails alike."""
        run = self._run(input, flags, repeat)
        return run if fails_alike(self.original.run, run) else None

    def fares_no_worse(self, before: File, after: File, flags: tuple[str, ...]) -> bool:
        """Whether the second input compiles, or fails as the first does."""
        if after == before or (failure := self._run(after, flags).failure) is None:
            return True
        earlier = self._run(before, flags).failure
        return earlier is not None and fingerprint(earlier) == fingerprint(failure)

    def _run(self, input: File, flags: tuple[str, ...], repeat: int = 0) -> Run:
        original = self.original
        is_quick = original.run.seconds * SLACK < self.bench.settings.triage_hang_seconds
        invocation = replace(original.invocation, input=input, flags=flags)
        compiler = self.bench.compilers.get(original.release)
        self.runs += 1
        return self.bench.run(compiler, invocation, for_hang=original.run.timed_out or is_quick, repeat=repeat)


def fails_alike(original: Run, run: Run) -> bool:
    one, other = original.failure, run.failure
    if one is None or other is None or one.kind is not other.kind:
        return False
    if run.is_our_fault or run.rejected_input != original.rejected_input:
        return False
    if one.kind is Kind.HANG:
        # The innermost frames are wherever the abort happened to find it.
        return not (one.passes and other.passes) or _failing_pass(one) == _failing_pass(other)
    return fingerprint(one) == fingerprint(other) and _failing_pass(one) == _failing_pass(other)


def _failing_pass(failure: Failure) -> str:
    return failure.passes[0].name if failure.passes else ""
