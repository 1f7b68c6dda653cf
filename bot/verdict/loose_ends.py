"""Whatever was reported that the runs do not account for."""

from collections.abc import Iterator, Sequence

from bot.diagnosis.failure import Failure, Kind
from bot.note import Note, note
from bot.reproducer.standing import Standing
from bot.status import Status
from bot.verdict.claims import Claims, LooseEnd
from bot.verdict.corrected import swapped_by_the_author
from bot.verdict.evidence import Need, Observation, Result, Runs
from bot.verdict.ruling import Ruling
from bot.verdict.sameness import gives, match, pins_down

_THE_INPUT = note("The input that gives it, with its command.")
_WHAT_DIFFERS = note("The input or flags with which it still fails, where they differ from those that were run.")
_UNTOLD = LooseEnd(
    note("The issue does not say that the compile fails, so it may be about something else."),
    note("The compiler's error, if that is what the issue is about."),
)


def find_loose_ends(rulings: Sequence[Ruling], claims: Claims, runs: Runs) -> list[LooseEnd]:
    """`rulings` has one with a proof among them."""
    proven = [ruling for ruling in rulings if ruling.proof]
    found = [
        *_unfinished(rulings),
        *_unseen(proven, claims, runs),
        *_never_seen_to_fail(rulings, claims),
        *_disputed(proven, claims, runs),
        *_untied(proven, claims),
        *_without_its_flags(proven),
        *swapped_by_the_author(proven, claims.uncorrected),
        *claims.out_of_reach,
        *[_UNTOLD] * (not (claims.failures or claims.says_it_fails or claims.complains)),
    ]
    return list(dict.fromkeys(_with_disputes_once(found)))


def _with_disputes_once(found: Sequence[LooseEnd]) -> Iterator[LooseEnd]:
    """The words of a dispute also tell of a failure that is not shown. One input would settle both."""
    disputes = [one.what.quoted for one in found if one.ask == _WHAT_DIFFERS]
    for one in found:
        if not disputes or one.ask in (None, _WHAT_DIFFERS) or (one.ask and one.ask.quoted):
            yield one
        elif one.what.quoted not in disputes:
            yield LooseEnd(one.what, _WHAT_DIFFERS)


def unseen_failures(observations: Sequence[Observation], claims: Claims) -> list[Failure]:
    """The reported failures that no run gave."""
    seen = [run.failure for run in observations if run.failure]
    unseen = [reported for reported in claims.failures if not any(match(reported, failure) for failure in seen)]
    # One log may list several errors, each a bug of its own.
    later = (error for one in claims.failures if one not in unseen for error in one.later_errors)
    return unseen + [Failure(Kind.ERROR, error) for error in later if not any(gives(one, error) for one in seen)]


def _unfinished(rulings: Sequence[Ruling]) -> Iterator[LooseEnd]:
    """The reporter's inputs and commands that were not run to an end."""
    finished = {ruling.candidate.input for ruling in rulings if ruling.target.passed}
    for ruling in rulings:
        candidate, target = ruling.candidate, ruling.target
        if ruling.proof or ruling.status is Status.NOT_REPRODUCED:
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
            what = Note(f"{{}} is not settled. {reason.wording}", (candidate.name, *reason.quoted))
            yield LooseEnd(what, ask if can_be_mended else None)


def _unseen(proven: Sequence[Ruling], claims: Claims, runs: Runs) -> Iterator[LooseEnd]:
    observed = [control for ruling in proven for control in ruling.controls]
    if unseen_failures(observed, claims):
        # The report may show what each of several builds did.
        builds = [said.build for said in claims.fails_on if said.build < runs.target]
        observed += runs.all(*(Need(ruling.candidate.id, build) for ruling in proven for build in builds))
    for failure in unseen_failures(observed, claims):
        if failure.is_vague and failure.kind is not Kind.ERROR:
            what = note(f"The issue also tells of a {failure.kind}, which no run gave.")
        else:
            what = note("The issue also shows {}, which no run gave.", failure.summary[:200])
        yield LooseEnd(what, _THE_INPUT)


def _never_seen_to_fail(rulings: Sequence[Ruling], claims: Claims) -> Iterator[LooseEnd]:
    by_id = {ruling.candidate.id: ruling for ruling in rulings}
    for said in claims.said_to_fail:
        own = [by_id[number] for number in said.candidates if number in by_id]
        mended = any(one.target.passed and (one.witness or any(run.failed for run in one.controls)) for one in own)
        is_listed = any(one.candidate.standing is Standing.PRESENTED and not one.target.passed for one in own)
        if not mended and not is_listed:
            outcome = "no run of it failed" if any(one.target.passed for one in own) else "it could not be run"
            what = Note(f"The issue says that {said.what.wording} fails, and {outcome}.", said.what.quoted)
            yield LooseEnd(what, Note(f"The exact input and command for {said.what.wording}.", said.what.quoted))


def _disputed(proven: Sequence[Ruling], claims: Claims, runs: Runs) -> Iterator[LooseEnd]:
    """Word that it fails on a build which passes what we ran means that we ran something else."""
    failed_on = max(ruling.proof.control.build for ruling in proven if ruling.proof)
    for said in claims.fails_on:
        if said.build <= failed_on:
            continue
        needs = [Need(ruling.candidate.id, said.build) for ruling in proven if said.build < runs.target]
        if not any(run.failed or (run.failure and run.result is Result.UNREAD) for run in runs.all(*needs)):
            what = note(f"It is said to fail still ({{}}), though what was run compiles on {said.build}.", said.words)
            yield LooseEnd(what, _WHAT_DIFFERS)


def _without_its_flags(proven: Sequence[Ruling]) -> Iterator[LooseEnd]:
    for name in (name for ruling in proven for name in ruling.candidate.refused if name.startswith("@")):
        yield LooseEnd(note("It was run without the flags in {}.", name), note("The flags in {}.", name))


def _untied(proven: Sequence[Ruling], claims: Claims) -> Iterator[LooseEnd]:
    """What was run must be the reporter's failing input, or give the very failure that the reporter shows."""
    vouched = {number for said in claims.said_to_fail for number in said.candidates}
    for ruling in proven:
        candidate, seen = ruling.candidate, ruling.proof.control.failure if ruling.proof else None
        is_exact = seen is not None and any(pins_down(reported, seen) for reported in claims.failures)
        is_theirs = not candidate.is_someone_elses and (not claims.withholds_the_input or candidate.id in vouched)
        if is_theirs or (is_exact and not claims.failures_are_borrowed):
            return
    whose = "someone else's input" if proven[0].candidate.is_someone_elses else "a stand-in for the failing input"
    what = note(f"Only {whose} was run, and nothing ties it to the reporter's failure.")
    yield LooseEnd(what, note("The failing input, or the compiler's output for it."))
