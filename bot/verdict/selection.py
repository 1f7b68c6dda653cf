"""Which reproducers are worth judging, and which of their cases are what the issue is about."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from bot.diagnosis.failure import Step
from bot.diagnosis.sameness import Match, in_same_stage, is_of_the_input, match
from bot.model.attempt import Obstacle, Setup
from bot.model.case import Case
from bot.model.reproducer import Reproducer, Role
from bot.model.status import FAILING, Status
from bot.model.triage import Triage
from bot.note import Note, note
from bot.verdict.case_status import first_needs, is_about_its_output, judge_case
from bot.verdict.evidence import Claims, Evidence
from bot.verdict.loose_ends import said_to_fail, unseen_failures


def select_cases(claims: Claims, evidence: Evidence) -> tuple[list[Case], list[Case], list[Note]]:
    """All cases that were judged, those of them that stand for the issue, and notes on inputs of the bot's making."""
    # Added flags make an experiment, which counts only where nothing else was asked for.
    reproducers = [reproducer for reproducer in evidence.reproducers if not reproducer.added] or evidence.reproducers
    judged = _judge_what_the_issue_gives(reproducers, claims, evidence)
    chosen = _choose(judged, claims)

    has_nothing_to_run = all(case.status is Status.NEEDS_REPRODUCER and not case.failing_control for case in chosen)
    if claims.says_it_fails and has_nothing_to_run:
        made_up = [judge_case(reproducer, claims, evidence) for reproducer in reproducers if reproducer.is_rebuilt]
        standing_in = [case for case in made_up if _stands_in_for_the_input(case, claims, evidence)]
        passing = [case for case in made_up if case.reproducer.is_one_operation and case.attempt.passed]
        notes = [_note_on_the_operation(case) for case in passing if case not in standing_in]
        return judged + made_up, standing_in or chosen, notes

    if any(case.has_a_proof for case in chosen) and all(map(is_of_the_input, claims.failures)):
        # A smaller stand-in may be fixed while the operation that the log quotes is not.
        quoted = [reproducer for reproducer in reproducers if reproducer.provenance.is_in_no_input]
        made_up = [judge_case(reproducer, claims, evidence, thorough=False) for reproducer in quoted]
        reproduced = [case for case in made_up if case.status is Status.REPRODUCED]
        standing_in = [case for case in reproduced if _stands_in_for_the_input(case, claims, evidence)]
        return judged + made_up, chosen + standing_in, []

    return judged, chosen, []


def one_for_each_compile(triage: Triage) -> Triage:
    """The triage with the cases merged that differ only in their call, where it is the compile that fails or failed."""
    first: dict[Hashable, Case] = {}
    for case in triage.all_cases:
        first.setdefault(_failing_compile(case) or case, case)
    kept = set(first.values())
    # A repeat whose module was run still says what was tested.
    others = [case for case in triage.all_cases if case not in kept and case.attempt.step is Step.RUN]
    return replace(
        triage,
        cases=tuple(case for case in triage.cases if case in kept),
        other_cases=(*others, *(case for case in triage.other_cases if case in kept)),
    )


def _failing_compile(case: Case) -> Hashable:
    """A value that is equal for cases whose status rests on the same compile's failure. None for any other case."""
    deciding = case.failing_control if case.has_a_proof else case.attempt
    if deciding is None or deciding.is_ok or deciding.step is not Step.COMPILE or not deciding.was_made:
        return None
    reproducer = case.reproducer
    return case.status, reproducer.tool, reproducer.prelude, reproducer.flags, reproducer.input.digest


def _judge_what_the_issue_gives(reproducers: Sequence[Reproducer], claims: Claims, evidence: Evidence) -> list[Case]:
    """All that the issue names is run. More controls, then guesses, follow only while a reported failure is unseen."""
    named = [reproducer for reproducer in reproducers if reproducer.role.is_in_the_issue]
    evidence.require(*(need for reproducer in named for need in first_needs(reproducer, evidence)))

    blamed = {reproducer for runners in said_to_fail(reproducers).values() for reproducer in runners}
    blamed.update(reproducer for reproducer in named if reproducer.role is Role.SAID_TO_FAIL)
    cases = [judge_case(reproducer, claims, evidence, thorough=reproducer in blamed) for reproducer in named]
    if _leaves_the_report_unexplained(cases, claims):
        cases = [judge_case(reproducer, claims, evidence) for reproducer in named]
    if _leaves_the_report_unexplained(cases, claims):
        guesses = [reproducer for reproducer in reproducers if reproducer.role is Role.GUESSED]
        cases += [judge_case(reproducer, claims, evidence) for reproducer in guesses]
    return cases


def _leaves_the_report_unexplained(cases: Sequence[Case], claims: Claims) -> bool:
    if any(case.status is Status.REPRODUCED and case.shows_the_report for case in cases):
        return False
    if any(is_about_its_output(case, claims) for case in cases):
        return False
    if not claims.failures:
        return claims.says_it_fails and not any(case.has_a_proof or case.status in FAILING for case in cases)
    attempts = [attempt for case in cases for attempt in (case.attempt, *case.controls)]
    return bool(unseen_failures(attempts, claims.failures))


def _choose(judged: Sequence[Case], claims: Claims) -> list[Case]:
    """The cases that give a reported failure, or else the best of those that are said to fail."""
    blamed = [case for case in judged if case.reproducer.role is Role.SAID_TO_FAIL]
    if claims.failures:
        showing = [case for case in judged if case.shows_the_report]
    else:
        showing = [case for case in judged if _fails_and_counts(case, is_any_blamed=bool(blamed))]
    # Reporters show what a pass made of their input, too. That it is invalid says nothing once the input itself ran.
    valid = [case for case in showing if not _is_rejected_everywhere(case)]
    complete = [case for case in blamed if case.status is not Status.NEEDS_REPRODUCER or case.ask]
    runnable = [case for case in complete if case.status is not Status.OUTDATED_REPRODUCER]
    chosen = valid or showing or runnable or complete or blamed[:1]

    if any(case.status in FAILING for case in chosen) or not any(case.attempt.passed for case in chosen):
        return chosen
    # A second bug need not have its error pasted: no all-clear is given while an input that counts fails.
    return chosen + [case for case in judged if case.reproducer.role.any_failure_counts and case.status in FAILING]


def _is_rejected_everywhere(case: Case) -> bool:
    return all(attempt.obstacle is Obstacle.REJECTED_INPUT for attempt in (case.attempt, *case.controls))


def _fails_and_counts(case: Case, is_any_blamed: bool) -> bool:
    """With no reported error to compare with, any real failure of what the reporter supplied counts."""
    if case.status not in FAILING and case.failing_control is None:
        return False
    return case.reproducer.role <= Role.SHOWN or not (is_any_blamed or case.reproducer.provenance.is_excerpt)


def _stands_in_for_the_input(case: Case, claims: Claims, evidence: Evidence) -> bool:
    """Whether an input of our making gives the very failure, in the same stage, and not by a fault of our wrapper's."""
    failing = case.failing_control if case.has_a_proof else case.attempt
    if failing is None or not failing.failed or (seen := failing.comparable_failure) is None:
        return False
    if not any(match(reported, seen) is Match.EXACT and in_same_stage(reported, seen) for reported in claims.failures):
        return False
    if not case.reproducer.is_one_operation:
        return True
    if case.has_a_proof:
        # An operation that passes made may be gone while the input still fails.
        if not all(map(is_of_the_input, claims.failures)):
            return False
        # Where a release nearer to the reporter's compiles the operation, their failure is not the operation's own.
        if any(control.passed and control.build > failing.build for control in case.controls):
            return False
    return evidence.attempt(case.reproducer, failing.build, Setup.WRAPPER_ALONE).passed


def _note_on_the_operation(case: Case) -> Note:
    """For an operation that compiles on its own, but cannot stand in for the reporter's input."""
    result = f"compiles on {case.attempt.build}"
    if case.has_a_proof and case.failing_control:
        result = f"fails on {case.failing_control.build} and {result}"
    return note(f"On its own, the operation in the error {result}.")
