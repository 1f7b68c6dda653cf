"""The author may correct what is run, but not into a proof about another failure."""

from collections.abc import Iterator, Sequence

from bot.note import note
from bot.verdict.claims import LooseEnd, Uncorrected
from bot.verdict.evidence import Result
from bot.verdict.ruling import Ruling
from bot.verdict.sameness import Match, match


def swapped_by_the_author(proven: Sequence[Ruling], before: Uncorrected | None) -> Iterator[LooseEnd]:
    if before is None:
        return
    yield from before.loose_ends  # leaving out what was not settled does not settle it
    if unmended := next((run for run in before.targets if run.result in (Result.FAILED, Result.STOPPED)), None):
        wording = f"Without the author's correction it does not compile on {unmended.build}: {{}}"
        yield LooseEnd(note(wording, unmended.detail))
    known = [*before.failures, *(run.failure for run in before.controls if run.failed and run.failure)]
    mended = [ruling.proof.control.failure for ruling in proven if ruling.proof and ruling.proof.control.failure]
    if not any(match(reported, seen) is Match.EXACT for reported in known for seen in mended):
        what = note("It is mended as the author corrected it, but nothing ties that failure to the one first reported.")
        yield LooseEnd(what)
