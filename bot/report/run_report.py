"""What an issue says about running the compiled module: how, with what results, and what goes wrong."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.runtime_log import Stated, read_signal, read_status
from bot.report.compile_commands import RUNNER, TOOL, Session
from bot.report.limits import MAX_OF_A_KIND
from bot.report.passages import Passage
from bot.report.prose import MAX_PROSE, Claim, Clause, the_reporters, words
from bot.report.run_commands import RunCommand, find_loose_run, find_run_commands
from bot.report.run_outputs import Output, find_outputs, find_stated
from bot.report.topic import Topic, other_fault, runtime_faults, wrong_results

_IN_THE_RUNTIME = re.compile(r"EXEC @|\biree_(?:hal|vm|task|runtime|tooling)_\w|iree-(?:run|check|benchmark)-module")
_IN_THE_COMPILER = re.compile(r"mlir::|llvm::|libIREECompiler|crash backtrace")
_BREAK = re.compile(rf"(?m)^(?=.{{0,400}}?(?:{RUNNER.pattern}|iree-(?:compile|opt) ))")


@dataclass(frozen=True)
class Running:
    passages: Sequence[Passage]
    clauses: Sequence[Clause]
    topic: Topic

    @cached_property
    def commands(self) -> list[RunCommand]:
        """Only the reporter and the maintainers say how to run a module, and what it should give."""
        if not any(RUNNER.search(one.text) or "--input=" in one.text or "_RUN_" in one.text for one in self.passages):
            return []
        session = Session()
        found = (command for order, one in self._numbered for command in find_run_commands(one, order, session))
        loose = (find_loose_run(one, order) for order, one in self._numbered if not TOOL.search(one.text[:MAX_PROSE]))
        return list(islice(found, MAX_OF_A_KIND)) or list(islice(filter(None, loose), 1))

    @cached_property
    def outputs(self) -> list[Output]:
        return list(islice((out for order, one in self._numbered for out in find_outputs(one, order)), MAX_OF_A_KIND))

    @cached_property
    def stated(self) -> list[Stated]:
        found = (said for order, one in self._numbered if not one.file for said in find_stated(one, order))
        return list(islice(found, 4 * MAX_OF_A_KIND))

    @cached_property
    def faults(self) -> list[Failure]:
        """The errors, crashes and hangs of the module: those that are pasted, then those that are only told."""
        pasted = self._pasted_faults
        kinds = {fault.kind for fault in pasted}
        told = dict.fromkeys(filter(None, map(_kind_told, self._about_faults)))
        # People call any fault an error or a crash, so only a signal or a hang is news beside a log.
        is_vague = not pasted and not told and not self.has_wrong_results and bool(self._about_faults)
        new_kinds = [Kind.ERROR] if is_vague else [kind for kind in told if kind not in kinds]
        return pasted + [Failure(kind, "", step=Step.RUN, is_told=True) for kind in new_kinds]

    @cached_property
    def has_wrong_results(self) -> bool:
        own = [output for output in self.outputs if output.passage.by_reporter]
        if any(output.is_a_mismatch for output in own) or other_fault(self.passages) is Topic.NUMERICS:
            return True
        if self.topic is Topic.NUMERICS or wrong_results(self.clauses):
            return True
        if self.topic not in (Topic.UNCLEAR, Topic.RUNTIME) or not self.commands:
            return False
        # Beside a run and no log of a fault, a title need not say that it is the results that are wrong.
        if not self._pasted_faults and any(one.order < 0 and one.asserts("is_wrong") for one in self.clauses):
            return True
        # With no word for it, people set what they get beside what they should.
        is_shown = any(one.claim is not Claim.WORKS for one in own) or any(not one.is_right for one in self.stated)
        is_known = any(one.claim is Claim.WORKS for one in own) or any(one.is_right for one in self.stated)
        return any(one.claim is Claim.FAILS for one in own) or (is_shown and is_known)

    @cached_property
    def _pasted_faults(self) -> list[Failure]:
        own = (one for one in self.passages if one.by_reporter)
        return list(dict.fromkeys(islice((fault for one in own for fault in self._pasted(one)), MAX_OF_A_KIND)))

    @cached_property
    def _about_faults(self) -> list[Clause]:
        told = runtime_faults(self.clauses)
        if self.topic is Topic.RUNTIME:  # then the title need not say again that it is about running
            told += [one for one in the_reporters(self.clauses) if one.order < 0 and one.asserts("goes_wrong")]
        return told

    @property
    def _numbered(self) -> Iterator[tuple[int, Passage]]:
        return ((order, one) for order, one in enumerate(self.passages) if one.is_trusted)

    def _pasted(self, passage: Passage) -> Iterator[Failure]:
        text = passage.text if len(passage.text) <= MAX_PROSE else passage.text[-MAX_PROSE:]
        for part in _BREAK.split(text, maxsplit=MAX_OF_A_KIND)[:: _BREAK.groups + 1]:
            is_of_a_run = _IN_THE_RUNTIME.search(part) or (self.topic is Topic.RUNTIME and "iree-compile " not in part)
            if status := read_status(part):
                yield replace(status, quoted=not passage.is_code)
            elif is_of_a_run and not _IN_THE_COMPILER.search(part) and (passage.is_code or "EXEC @" in part):
                yield from filter(None, [read_signal(part)])


def _kind_told(clause: Clause) -> Kind | None:
    if clause.asserts("a_hang") or clause.asserts("stalls"):
        return Kind.HANG
    return Kind.CRASH if clause.asserts("a_signal") and not words("out_of_memory").search(clause.wording) else None
