"""What the issue shows and no run covered. Each of these blocks a proof; what is only described in words does not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.sameness import gives, match, pins_down
from bot.model.attempt import Attempt, Obstacle
from bot.model.case import Case
from bot.model.reproducer import Reproducer, Role
from bot.model.status import Status
from bot.note import Note, note
from bot.verdict.evidence import Claims, Evidence, LooseEnd, Need


def find_loose_ends(cases: Sequence[Case], claims: Claims, evidence: Evidence) -> list[LooseEnd]:
    """The loose ends of an issue, given that one of its cases is proven."""
    proven = [case for case in cases if case.has_a_proof]
    return [
        *_unfinished_cases(cases),
        *_unexplained_errors(proven, claims, evidence),
        *_named_but_never_run(cases, evidence),
        *_only_someone_elses_input(proven, claims),
        *_missing_flag_files(proven),
        *claims.out_of_reach,
    ]


def unseen_failures(attempts: Sequence[Attempt], reported: Sequence[Failure]) -> list[Failure]:
    """Those of the reported failures that none of the attempts gave."""
    seen = [attempt.comparable_failure for attempt in attempts if attempt.comparable_failure]
    unseen = [failure for failure in reported if not any(match(failure, ours) for ours in seen)]
    # One log may list several errors, each a bug of its own.
    later_errors = [error for failure in reported if failure not in unseen for error in failure.later_errors]
    unseen_later = [error for error in later_errors if not any(gives(ours, error) for ours in seen)]
    return unseen + [Failure(Kind.ERROR, error) for error in unseen_later]


def said_to_fail(reproducers: Sequence[Reproducer]) -> dict[Note, list[Reproducer]]:
    """Each input, back end or flag that the reporter or a maintainer says fails, with the reproducers that run it."""
    running: dict[Note, list[Reproducer]] = defaultdict(list)
    for reproducer in reproducers:
        if not reproducer.provenance.is_trusted:
            continue
        for what in reproducer.provenance.said_to_fail:
            runners = running[what]
            # A flag that was refused was not run, whatever became of the rest of its command.
            flags = set(" ".join(what.quoted).split())
            if not (what.quoted and reproducer.refused and flags <= set(reproducer.refused)):
                runners.append(reproducer)
    return running


def _unfinished_cases(cases: Sequence[Case]) -> Iterator[LooseEnd]:
    """The reporter's inputs and commands that were not run to an end."""
    passing_inputs = {case.reproducer.input.digest for case in cases if case.attempt.passed}
    for case in cases:
        reproducer, current = case.reproducer, case.attempt
        if case.has_a_proof or case.status is Status.NOT_REPRODUCED:
            continue
        is_owed = reproducer.provenance.is_trusted and reproducer.role.is_in_the_issue
        if current.obstacle is Obstacle.OVER_BUDGET and is_owed:
            yield LooseEnd(note(f"{{}} was not run: {current.detail}.", reproducer.name))
        elif _must_pass(case, passes_with_another_command=reproducer.input.digest in passing_inputs):
            what = note("{}.", reproducer.name).then(case.reason or note(f"It fails on {current.build}."))
            if case.ask:
                yield LooseEnd(what, case.ask)
            elif case.status in (Status.NEEDS_REPRODUCER, Status.OUTDATED_REPRODUCER):
                yield LooseEnd(what, note("{}, whole and with its command, from a current release.", reproducer.name))
            else:
                yield LooseEnd(what)


def _must_pass(case: Case, passes_with_another_command: bool) -> bool:
    """Whether this case, which ended in neither a proof nor a clean pass, stands in the way of another's proof."""
    role, current = case.reproducer.role, case.attempt
    if role is Role.SAID_TO_FAIL or (role.is_the_reporters and current.failed):
        return True
    # Words in passing may make a command that no compiler takes, and that leaves nothing open.
    was_cut_short = current.obstacle in (Obstacle.HIT_A_LIMIT, Obstacle.NOT_TRIED)
    if role is Role.SHOWN and (was_cut_short or not passes_with_another_command):
        return True
    return case.shows_the_report and role.is_in_the_issue and not current.passed


def _unexplained_errors(proven: Sequence[Case], claims: Claims, evidence: Evidence) -> Iterator[LooseEnd]:
    """The pasted errors that no run gave."""
    attempts = [control for case in proven for control in case.controls]
    if unseen_failures(attempts, claims.shown_failures):
        # The issue may show what each of several builds did.
        attempts += evidence.require(
            *(Need(case.reproducer, build) for case in proven for build in claims.named_builds)
        )
    for failure in unseen_failures(attempts, claims.shown_failures):
        if failure.is_vague and failure.kind is not Kind.ERROR:
            what = note(f"The issue also shows a {failure.kind}, which no run gave.")
        else:
            what = note("The issue also shows {}, which no run gave.", failure.summary[:200])
        yield LooseEnd(what, note("The input that gives it, with its command."))


def _named_but_never_run(cases: Sequence[Case], evidence: Evidence) -> Iterator[LooseEnd]:
    """The inputs, back ends and flags that the issue names as failing, and with which no run could be made."""
    for what, reproducers in said_to_fail(evidence.reproducers).items():
        own = [case for case in cases if case.reproducer in reproducers]
        is_listed_as_unfinished = any(case.reproducer.role is Role.SAID_TO_FAIL for case in own)
        if not is_listed_as_unfinished and not any(case.attempt.passed for case in own):
            yield LooseEnd(
                what.within("The issue says that {} fails, and it could not be run."),
                what.within("The exact input and command for {}."),
            )


def _missing_flag_files(proven: Sequence[Case]) -> Iterator[LooseEnd]:
    """The `@file`s of a proven command that the issue does not supply, and its parts that were not read."""
    for case in proven:
        for name in case.reproducer.refused:
            if name.startswith("@"):
                yield LooseEnd(note("It was run without the flags in {}.", name), note("The flags in {}.", name))
        for part in case.reproducer.provenance.command.unread:
            yield LooseEnd(note("It was run without {}, which was not read, as the bot starts no shell.", part[:200]))


def _only_someone_elses_input(proven: Sequence[Case], claims: Claims) -> Iterator[LooseEnd]:
    if not any(_is_tied_to_the_reporter(case, claims) for case in proven):
        what = note("Only someone else's input was run, and nothing ties it to the reporter's failure.")
        yield LooseEnd(what, note("The failing input, or the compiler's output for it."))


def _is_tied_to_the_reporter(case: Case, claims: Claims) -> bool:
    """Whether the input is the reporter's, or gives the very failure that the reporter shows."""
    if not case.reproducer.provenance.is_someone_elses:
        return True
    seen = case.failing_control.comparable_failure if case.failing_control else None
    if seen is None or claims.failures_are_borrowed:
        return False
    return any(pins_down(reported, seen) for reported in claims.failures)
