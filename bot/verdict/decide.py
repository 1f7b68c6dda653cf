"""The status of an issue, or the attempts that it still takes. Start here to read the rules."""

from collections.abc import Sequence
from dataclasses import replace

from bot.diagnosis.failure import Step
from bot.model.case import Case
from bot.model.status import FAILING, Status
from bot.model.triage import Rule, Triage
from bot.note import Note, note
from bot.verdict.evidence import Claims, Evidence, LooseEnd, MissingAttempts, Need
from bot.verdict.loose_ends import find_loose_ends
from bot.verdict.module_runs import THE_RIGHT_ANSWER, unchecked_runs
from bot.verdict.selection import one_for_each_compile, select_cases

# Raise this when the same runs may give another verdict than before: the next sweep then judges each issue again.
RULES = 6


def decide(undecided: Triage, claims: Claims, evidence: Evidence) -> Triage | tuple[Need, ...]:
    """`undecided` with its cases and its status, or the attempts that `evidence` still lacks.

    Only `claims` and `evidence` are read. The rules ask for an attempt where they need it, as if it had been made.
    If it has not, MissingAttempts ends them, and the caller makes it and asks again.
    """
    try:
        return one_for_each_compile(_decided(undecided, claims, evidence))
    except MissingAttempts as missing:
        return missing.needs


def _decided(undecided: Triage, claims: Claims, evidence: Evidence) -> Triage:
    judged, cases, notes = select_cases(claims, evidence)
    proven = next((case for case in cases if case.has_a_proof), None)
    others = tuple(case for case in judged if case not in cases)
    triage = replace(undecided, cases=tuple(sorted(cases, key=_precedence)), other_cases=others, notes=tuple(notes))

    if not claims.says_it_fails and not any(_was_seen_to_fail(case, claims) for case in cases):
        return replace(triage, status=Status.NOT_APPLICABLE, rule=Rule.SILENCE)
    if triage.case and triage.case.status in FAILING:
        return replace(triage, status=triage.case.status, rule=Rule.FAILS)
    if proven and claims.is_about_something_else:
        return replace(triage, status=Status.NOT_APPLICABLE, rule=Rule.SILENCE)
    if proven:
        return _with_a_proof(triage, proven, claims, evidence)
    return _without_a_proof(triage, judged, claims)


def _precedence(case: Case) -> tuple[bool, bool, int]:
    """A case that fails speaks for the issue, else one with a proof, else the one whose status is listed first."""
    return case.status not in FAILING, not case.has_a_proof, list(Status).index(case.status)


def _was_seen_to_fail(case: Case, claims: Claims) -> bool:
    if case.status in FAILING or case.failing_control:
        return True
    return claims.complains and any(control.failed for control in case.controls)


def _with_a_proof(triage: Triage, proven: Case, claims: Claims, evidence: Evidence) -> Triage:
    """This is the only way for an issue to become `reproducer-fixed` or `fixed`."""
    cases = [*triage.cases, *(case for case in triage.other_cases if not case.has_a_proof)]
    # Beside the proof of a compile, a fault at run time that is only described needs no check of the results.
    is_of_the_compile = proven.failing_control is not None and proven.failing_control.step is Step.COMPILE
    failures = claims.shown_failures if is_of_the_compile else claims.failures
    must_be_checked = any(failure.step is not Step.COMPILE for failure in failures)
    disagreements = [case.second_opinion for case in cases if case.has_a_proof and case.second_opinion]
    found = [
        *find_loose_ends(cases, claims, evidence),
        *unchecked_runs(cases, claims, must_be_checked),
        *(LooseEnd(disagreement, THE_RIGHT_ANSWER) for disagreement in disagreements),
    ]

    if loose_ends := list(dict.fromkeys(found)):
        asks = [loose_end.ask for loose_end in loose_ends if loose_end.ask]
        return replace(
            triage,
            status=Status.NEEDS_REPRODUCER if len(asks) == len(loose_ends) else Status.INCONCLUSIVE,
            rule=Rule.LOOSE_END,
            loose_ends=tuple(loose_end.what for loose_end in loose_ends),
            asks=tuple(dict.fromkeys(asks)),
        )
    if claims.is_confirmed:
        return replace(triage, status=Status.FIXED, rule=Rule.CONFIRMED)
    return replace(triage, status=Status.REPRODUCER_FIXED, rule=Rule.PROVEN)


def _without_a_proof(triage: Triage, judged: Sequence[Case], claims: Claims) -> Triage:
    status = triage.case.status if triage.case else Status.NEEDS_REPRODUCER
    if claims.held_back and status in (Status.NOT_REPRODUCED, Status.NEEDS_REPRODUCER):
        notes = (*triage.notes, *claims.held_back)
        return replace(triage, status=Status.INCONCLUSIVE, rule=Rule.HELD_BACK, notes=notes)

    # With a compiler's error and no case, it is the input that is missing, whatever is said of running it.
    shows_a_compile_failure = any(failure.step is Step.COMPILE for failure in claims.shown_failures)
    has_only_working_runs = not triage.cases and bool(judged) and not shows_a_compile_failure
    would_be_an_all_clear = status is Status.NOT_REPRODUCED or has_only_working_runs
    if would_be_an_all_clear and claims.is_about_running and (doubt := _doubt_about_the_run(triage, judged, claims)):
        return replace(triage, status=Status.INCONCLUSIVE, rule=Rule.NOT_RUN, notes=(*triage.notes, doubt))

    return replace(triage, status=status, rule=Rule.NO_PROOF if triage.cases else Rule.NOTHING_TO_RUN)


def _doubt_about_the_run(triage: Triage, judged: Sequence[Case], claims: Claims) -> Note | None:
    """Why runs that pass do not show that the reported one would."""
    if loose_ends := [*unchecked_runs(judged, claims, must_be_checked=True), *claims.out_of_reach]:
        return loose_ends[0].what
    if claims.elsewhere:
        return claims.elsewhere
    return None if triage.cases else note("The issue gives a command only for a run that works.")
