"""What an issue says about running the compiled module: how, with what results, and what goes wrong."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.runtime_log import Stated, read_signal, read_status
from bot.report.compile_commands import RUNNER, TOOL, ShellState
from bot.report.passages import MAX_OF_A_KIND, Passage
from bot.report.prose import MAX_PROSE, Claim, Clause, the_reporters, words
from bot.report.run_commands import RunCommand, find_loose_run, find_run_commands
from bot.report.run_outputs import PastedOutput, find_outputs, find_stated
from bot.report.topic import Topic, clauses_about_runtime_faults, clauses_about_wrong_results, other_fault

_IN_THE_RUNTIME = re.compile(r"EXEC @|\biree_(?:hal|vm|task|runtime|tooling)_\w|iree-(?:run|check|benchmark)-module")
_IN_THE_COMPILER = re.compile(r"mlir::|llvm::|libIREECompiler|crash backtrace")
_BEFORE_A_COMMAND = re.compile(rf"(?m)^(?=.{{0,400}}?(?:{RUNNER.pattern}|iree-(?:compile|opt) ))")


@dataclass(frozen=True)
class Running:
    """The part of a report that is about running the module. Each property is read when it is first asked for."""

    passages: Sequence[Passage]
    clauses: Sequence[Clause]
    topic: Topic

    @cached_property
    def commands(self) -> list[RunCommand]:
        """The commands that run the module, or failing those, one made of the flags in a sentence."""
        texts = (passage.text for passage in self.passages)
        if not any(RUNNER.search(text) or "--input=" in text or "_RUN_" in text for text in texts):
            return []
        state = ShellState()
        found = (command for order, passage in self._trusted for command in find_run_commands(passage, order, state))
        if commands := list(islice(found, MAX_OF_A_KIND)):
            return commands
        for order, passage in self._trusted:
            if not TOOL.search(passage.text[:MAX_PROSE]) and (loose := find_loose_run(passage, order)):
                return [loose]
        return []

    @cached_property
    def outputs(self) -> list[PastedOutput]:
        """What runs are shown to print."""
        found = (output for order, passage in self._trusted for output in find_outputs(passage, order))
        return list(islice(found, MAX_OF_A_KIND))

    @cached_property
    def stated(self) -> list[Stated]:
        """The values that sentences give as right, or as what came out."""
        posts = ((order, passage) for order, passage in self._trusted if not passage.file)
        found = (stated for order, passage in posts for stated in find_stated(passage, order))
        return list(islice(found, 4 * MAX_OF_A_KIND))

    @cached_property
    def faults(self) -> list[Failure]:
        """The errors, crashes and hangs of the module: those that are pasted, then those that are only described."""
        pasted = self._pasted_faults
        # People call any fault an error or a crash, so only a signal or a hang is news beside a log.
        described = list(dict.fromkeys(filter(None, map(_described_kind, self._about_faults))))
        if self._about_faults and not pasted and not described and not self.has_wrong_results:
            described = [Kind.ERROR]
        shown = {fault.kind for fault in pasted}
        return pasted + [Failure(kind, "", step=Step.RUN, is_told=True) for kind in described if kind not in shown]

    @cached_property
    def has_wrong_results(self) -> bool:
        """Whether the reporter says or shows that the module's results are wrong."""
        own = [output for output in self.outputs if output.passage.by_reporter]
        if any(output.is_a_mismatch for output in own) or other_fault(self.passages) is Topic.NUMERICS:
            return True
        if self.topic is Topic.NUMERICS or clauses_about_wrong_results(self.clauses):
            return True
        if self.topic not in (Topic.UNCLEAR, Topic.RUNTIME) or not self.commands:
            return False
        # Beside a run and no log of a fault, a title need not say that it is the results that are wrong.
        title = (clause for clause in self.clauses if clause.is_in_the_title)
        if not self._pasted_faults and any(clause.asserts("is_wrong") for clause in title):
            return True
        # With no word for it, people set what they get beside what they should.
        claims = {output.claim for output in own}
        shows_the_outcome = Claim.NOTHING in claims or any(not stated.is_right for stated in self.stated)
        shows_the_answer = Claim.WORKS in claims or any(stated.is_right for stated in self.stated)
        return Claim.FAILS in claims or (shows_the_outcome and shows_the_answer)

    @cached_property
    def _pasted_faults(self) -> list[Failure]:
        found = (fault for passage in self.passages if passage.by_reporter for fault in self._faults_in(passage))
        return list(dict.fromkeys(islice(found, MAX_OF_A_KIND)))

    @cached_property
    def _about_faults(self) -> list[Clause]:
        found = clauses_about_runtime_faults(self.clauses)
        if self.topic is Topic.RUNTIME:  # then the title need not say again that it is about running
            title = (clause for clause in the_reporters(self.clauses) if clause.is_in_the_title)
            found += [clause for clause in title if clause.asserts("goes_wrong")]
        return found

    @property
    def _trusted(self) -> Iterator[tuple[int, Passage]]:
        """The numbered passages of the reporter and the maintainers. Only they say how to run a module."""
        return ((order, passage) for order, passage in enumerate(self.passages) if passage.is_trusted)

    def _faults_in(self, passage: Passage) -> Iterator[Failure]:
        pieces = _BEFORE_A_COMMAND.split(passage.text[-MAX_PROSE:], maxsplit=MAX_OF_A_KIND)
        for part in pieces[:: _BEFORE_A_COMMAND.groups + 1]:  # without the pattern's groups
            is_of_a_run = _IN_THE_RUNTIME.search(part) or (self.topic is Topic.RUNTIME and "iree-compile " not in part)
            if status := read_status(part):
                yield replace(status, quoted=not passage.is_code)
            elif is_of_a_run and not _IN_THE_COMPILER.search(part) and (passage.is_code or "EXEC @" in part):
                yield from filter(None, [read_signal(part)])


def _described_kind(clause: Clause) -> Kind | None:
    if clause.asserts("a_hang") or clause.asserts("stalls"):
        return Kind.HANG
    return Kind.CRASH if clause.asserts("a_signal") and not words("out_of_memory").search(clause.wording) else None
