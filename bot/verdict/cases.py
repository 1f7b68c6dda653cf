"""Which candidates are worth a ruling, and which of those turn out to be the issue's cases."""

from collections.abc import Sequence

from bot.diagnosis.sameness import Match, in_same_stage, is_of_the_input, match
from bot.model.reproducer import Standing
from bot.model.status import FAILING, Status
from bot.note import Note, note
from bot.verdict.claims import Claims
from bot.verdict.evidence import Candidate, Result, Runs, Setup
from bot.verdict.loose_ends import unseen_failures
from bot.verdict.ruling import Ruling, first_needs, rule_on


def rule_on_all(candidates: Sequence[Candidate], claims: Claims, runs: Runs) -> list[Ruling]:
    """All that the report names is run on the target. Guesses follow only while a reported failure is unseen."""
    named = [candidate for candidate in candidates if candidate.standing <= Standing.ASIDE]
    runs.all(*(need for candidate in named for need in first_needs(candidate, runs)))
    vouched = {number for said in claims.said_to_fail for number in said.candidates}
    rulings = [rule_on(one, claims, runs, one.standing is Standing.PRESENTED or one.id in vouched) for one in named]
    if _is_unexplained(rulings, claims):
        rulings = [rule_on(candidate, claims, runs) for candidate in named]
    if _is_unexplained(rulings, claims):
        rulings += [rule_on(one, claims, runs) for one in candidates if one.standing is Standing.GUESSED]
    return rulings


def choose_cases(rulings: Sequence[Ruling], claims: Claims) -> list[Ruling]:
    presented = [ruling for ruling in rulings if ruling.candidate.standing is Standing.PRESENTED]
    confirmed = [
        ruling
        for ruling in rulings
        if ruling.shows_the_report or (not claims.failures and _fails_somewhere(ruling, presented))
    ]
    # Reporters show what a pass made of their input, too. That it is invalid says nothing once the input itself ran.
    confirmed = [ruling for ruling in confirmed if not _is_invalid_as_given(ruling)] or confirmed
    usable = [ruling for ruling in presented if ruling.status is not Status.NEEDS_REPRODUCER]
    ran = [ruling for ruling in usable if ruling.status is not Status.OUTDATED_REPRODUCER]
    cases = confirmed or ran or usable or presented[:1]
    if any(case.status in FAILING for case in cases) or not any(case.target.passed for case in cases):
        return cases
    # A second bug need not have its error pasted: no all-clear is given while an input of the reporter's fails.
    return cases + [one for one in rulings if one.candidate.standing.is_the_reporters and one.status in FAILING]


def made_up_cases(rulings: Sequence[Ruling], claims: Claims, runs: Runs) -> tuple[list[Ruling], list[Note]]:
    """The inputs of our own making that stand for the report, and what is worth saying of the others."""
    cases, notes = [], []
    for ruling in rulings:
        if _stands_for_the_report(ruling, claims, runs):
            cases.append(ruling)
        elif ruling.candidate.is_wrapped and ruling.target.passed:
            then = f"fails on {ruling.proof.control.build} and " if ruling.proof else ""
            notes.append(note(f"On its own, the operation in the error {then}compiles on {runs.target}."))
    return cases, notes


def _is_unexplained(rulings: Sequence[Ruling], claims: Claims) -> bool:
    if any(ruling.status is Status.REPRODUCED for ruling in rulings if ruling.shows_the_report):
        return False
    if not claims.failures:
        return claims.says_it_fails and not any(ruling.proof or ruling.status in FAILING for ruling in rulings)
    return bool(
        unseen_failures([run for ruling in rulings for run in (ruling.target, *ruling.controls)], claims.failures)
    )


def _is_invalid_as_given(ruling: Ruling) -> bool:
    return all(run.result is Result.UNREAD for run in (ruling.target, *ruling.controls))


def _fails_somewhere(ruling: Ruling, presented: Sequence[Ruling]) -> bool:
    """With no reported error to compare with, any real failure of what the reporter supplied counts."""
    fails = ruling.status in FAILING or ruling.witness is not None
    counts = ruling.candidate.standing <= Standing.SHOWN or (not presented and not ruling.candidate.is_excerpt)
    return fails and counts


def _stands_for_the_report(ruling: Ruling, claims: Claims, runs: Runs) -> bool:
    """It must give the very failure, in the same stage, and not through a fault of our wrapper's."""
    shown = ruling.proof.control if ruling.proof else ruling.target
    seen = shown.failure
    if seen is None or not shown.failed:
        return False
    if not any(match(one, seen) is Match.EXACT and in_same_stage(one, seen) for one in claims.failures):
        return False
    if not ruling.candidate.is_wrapped:
        return True
    # An operation that passes made may be gone while the input still fails. And where a release nearer to the
    # reporter's compiles the operation, their failure is not the operation's own.
    is_nearest = not any(control.passed and control.build > shown.build for control in ruling.controls)
    if ruling.proof and not (is_nearest and all(map(is_of_the_input, claims.failures))):
        return False
    return runs.one(ruling.candidate, shown.build, Setup.WRAPPER_ALONE).passed
