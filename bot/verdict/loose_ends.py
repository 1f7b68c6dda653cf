"""What the issue shows and no run covered. Each of these blocks a proof; what is only told in words does not."""

from collections.abc import Iterator, Sequence

from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.sameness import gives, match, pins_down
from bot.model.reproducer import Standing
from bot.model.status import Status
from bot.note import Note, note
from bot.verdict.claims import Claims, LooseEnd
from bot.verdict.evidence import Need, Observation, Result, Runs
from bot.verdict.ruling import Ruling

_THE_INPUT = note("The input that gives it, with its command.")


def find_loose_ends(rulings: Sequence[Ruling], claims: Claims, runs: Runs) -> list[LooseEnd]:
    """`rulings` has one with a proof among them."""
    proven = [ruling for ruling in rulings if ruling.proof]
    found = [
        *_unfinished(rulings),
        *_unseen(proven, claims, runs),
        *_never_run(rulings, claims),
        *_untied(proven, claims),
        *_without_its_flags(proven),
        *claims.out_of_reach,
    ]
    return list(dict.fromkeys(found))


def unseen_failures(observations: Sequence[Observation], failures: Sequence[Failure]) -> list[Failure]:
    """Those of the reported failures that no run gave."""
    seen = [run.failure for run in observations if run.failure]
    unseen = [reported for reported in failures if not any(match(reported, failure) for failure in seen)]
    # One log may list several errors, each a bug of its own.
    later = (error for one in failures if one not in unseen for error in one.later_errors)
    return unseen + [Failure(Kind.ERROR, error) for error in later if not any(gives(one, error) for one in seen)]


def _unfinished(rulings: Sequence[Ruling]) -> Iterator[LooseEnd]:
    """The reporter's inputs and commands that were not run to an end."""
    finished = {ruling.candidate.input for ruling in rulings if ruling.target.passed}
    for ruling in rulings:
        candidate, target = ruling.candidate, ruling.target
        if ruling.proof or ruling.status is Status.NOT_REPRODUCED:
            continue
        if target.result is Result.OVER_THE_LIMIT and candidate.is_trusted and candidate.standing <= Standing.ASIDE:
            yield LooseEnd(note(f"{{}} was not run: {target.detail}.", candidate.name))
            continue
        # Words in passing may make a command that no compiler takes, and that leaves nothing open.
        is_open = candidate.input not in finished or target.result in (Result.STOPPED, Result.UNTRIED, Result.FAILED)
        if (
            candidate.standing is Standing.PRESENTED
            or (candidate.standing is Standing.SHOWN and is_open)
            or (candidate.standing.is_the_reporters and target.failed)
            or (ruling.shows_the_report and candidate.standing <= Standing.ASIDE and not target.passed)
        ):
            reason = ruling.reason or note(f"It fails on {target.build}.")
            can_be_mended = ruling.status in (Status.NEEDS_REPRODUCER, Status.OUTDATED_REPRODUCER)
            ask = note("{}, whole and with its command, from a current release.", candidate.name)
            what = Note(f"{{}}. {reason.wording}", (candidate.name, *reason.quoted))
            yield LooseEnd(what, ask if can_be_mended else None)


def _unseen(proven: Sequence[Ruling], claims: Claims, runs: Runs) -> Iterator[LooseEnd]:
    """The pasted errors that no run gave."""
    observed = [control for ruling in proven for control in ruling.controls]
    if unseen_failures(observed, claims.shown_failures):
        # The report may show what each of several builds did.
        observed += runs.all(*(Need(ruling.candidate.id, build) for ruling in proven for build in claims.named_builds))
    for failure in unseen_failures(observed, claims.shown_failures):
        if failure.is_vague and failure.kind is not Kind.ERROR:
            what = note(f"The issue also shows a {failure.kind}, which no run gave.")
        else:
            what = note("The issue also shows {}, which no run gave.", failure.summary[:200])
        yield LooseEnd(what, _THE_INPUT)


def _never_run(rulings: Sequence[Ruling], claims: Claims) -> Iterator[LooseEnd]:
    """The inputs, back ends and flags that the report names as failing, and with which no run could be made."""
    by_id = {ruling.candidate.id: ruling for ruling in rulings}
    for said in claims.said_to_fail:
        own = [by_id[number] for number in said.candidates if number in by_id]
        is_listed = any(ruling.candidate.standing is Standing.PRESENTED for ruling in own)  # by `_unfinished`
        if not is_listed and not any(ruling.target.passed for ruling in own):
            what = Note(f"The issue says that {said.what.wording} fails, and it could not be run.", said.what.quoted)
            yield LooseEnd(what, Note(f"The exact input and command for {said.what.wording}.", said.what.quoted))


def _without_its_flags(proven: Sequence[Ruling]) -> Iterator[LooseEnd]:
    for name in (name for ruling in proven for name in ruling.candidate.refused if name.startswith("@")):
        yield LooseEnd(note("It was run without the flags in {}.", name), note("The flags in {}.", name))


def _untied(proven: Sequence[Ruling], claims: Claims) -> Iterator[LooseEnd]:
    """What was run must be the reporter's input, or give the very failure that the reporter shows."""
    for ruling in proven:
        seen = ruling.proof.control.failure if ruling.proof else None
        is_exact = seen is not None and any(pins_down(reported, seen) for reported in claims.failures)
        if not ruling.candidate.is_someone_elses or (is_exact and not claims.failures_are_borrowed):
            return
    what = note("Only someone else's input was run, and nothing ties it to the reporter's failure.")
    yield LooseEnd(what, note("The failing input, or the compiler's output for it."))
