"""The search: take each smaller input, and each shorter command, that still fails alike."""

import time
from dataclasses import dataclass, field

from bot.compiler.compiler import Compiler
from bot.compiler.translation import is_essential
from bot.reduction import editing
from bot.reduction.editing import CUSTOM, START, Candidate
from bot.reduction.oracle import Oracle

MAX_FALLBACKS = 3


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Failing:
    """An input and flags that were seen to fail alike."""

    candidate: Candidate
    flags: tuple[str, ...]
    line: int  # that the error points at; 0 if at none


def if_failing(oracle: Oracle, candidate: Candidate, flags: tuple[str, ...]) -> Failing | None:
    run = oracle.failing_run(candidate.input, flags)
    if run is None or run.failure is None:
        return None
    return Failing(candidate, flags, run.failure.line if run.failure.file == candidate.input.name else 0)


@dataclass
class Reducer:
    oracle: Oracle
    bindings: Compiler
    deadline: float
    best: Failing
    earlier: list[Failing] = field(default_factory=list)  # the last few that were best, newest first
    seen: set[str] = field(default_factory=set)  # digests of the inputs that were tried
    fault: str = ""  # what stopped the editor, other than the deadline
    is_wary: bool = False  # every edit gets a control, as one pass accepts far less than the whole compiler

    def reduce(self) -> bool:
        """Whether it came to an end in time."""
        try:
            self._shrink_input()
            self._drop_flags()
            self._make_readable()
        except OutOfTime:
            return False
        return True

    def _shrink_input(self) -> None:
        position = START
        while True:
            best = self.best
            batch = editing.propose(
                self.bindings, best.candidate, position, best.line, self.seen, self._time_left(), self.is_wary
            )
            for candidate in batch.candidates:
                self.seen.add(candidate.input.digest)
                if self._is_fair(candidate) and self._take(candidate, best.flags):
                    position = candidate.if_kept
                    break
                position = candidate.if_refused
            if batch.is_last and self.best is best:
                if batch.fault:
                    self._time_left()
                    self.fault = batch.fault
                return

    def _is_fair(self, candidate: Candidate) -> bool:
        """An edit must bring no fault of its own, which a general error would hide and which would outlive a fix."""
        self._time_left()
        controls = candidate.controls
        return not controls or self.oracle.fares_no_worse(controls[0], controls[-1], self.best.flags)

    def _drop_flags(self) -> None:
        tool = self.oracle.original.invocation.tool
        self._drop([flag for flag in dict.fromkeys(self.best.flags) if not is_essential(flag, tool)])

    def _drop(self, flags: list[str]) -> None:
        rest = tuple(flag for flag in self.best.flags if flag not in flags)
        if flags and not self._take(self.best.candidate, rest) and len(flags) > 1:
            self._drop(flags[: len(flags) // 2])
            self._drop(flags[len(flags) // 2 :])

    def _make_readable(self) -> None:
        """What kept the input from failing in custom form may be gone by now."""
        if self.best.candidate.form != CUSTOM:
            for candidate in editing.reprint(self.bindings, self.best.candidate.input, CUSTOM).candidates:
                self._take(candidate, self.best.flags)

    def _take(self, candidate: Candidate, flags: tuple[str, ...]) -> bool:
        self._time_left()
        if failing := if_failing(self.oracle, candidate, flags):
            self.best, self.earlier = failing, [self.best, *self.earlier][:MAX_FALLBACKS]
        return failing is not None

    def _time_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise OutOfTime
        return left
