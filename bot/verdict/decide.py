"""The verdict on an issue, or the runs that it still takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from bot.diagnosis.failure import Step
from bot.diagnosis.sameness import is_of_the_input
from bot.model.reproducer import Standing
from bot.model.status import FAILING, Status
from bot.note import Note, note
from bot.verdict.cases import choose_cases, made_up_cases, rule_on_all
from bot.verdict.claims import Claims, LooseEnd
from bot.verdict.evidence import Evidence, Lacking, Need, Runs
from bot.verdict.loose_ends import find_loose_ends
from bot.verdict.proof import Proof
from bot.verdict.ruling import Ruling, rule_on
from bot.verdict.running import is_about_running, unchecked_runs

# Raise this when the same runs may give another verdict than before: the next sweep then judges each issue again.
RULES = 4

_THE_RIGHT_ANSWER = note("The results that the run should give, as {}.", "--expected_output")


class Rule(StrEnum):
    SILENCE = "nobody says that the compiler fails, and the target does not"
    FAILS = "an input of the issue fails on the target"
    PROVEN = "a control fails as reported, the target passes, and there is no loose end"
    CONFIRMED = "there is a proof, and a person has confirmed that it settles the issue"
    LOOSE_END = "there is a proof, but also a loose end"
    HELD_BACK = "a limit or a fault of the bot's kept back something that could change the verdict"
    NO_PROOF = "nothing fails on the target, and there is no proof of a fix"
    NOT_RUN = "what was run passes, but the run that is said to go wrong was not made"
    NOTHING_TO_RUN = "the issue has no input that can be run"


@dataclass(frozen=True)
class Verdict:
    status: Status
    rule: Rule
    cases: tuple[Ruling, ...] = ()  # the one that decides first
    set_aside: tuple[Ruling, ...] = ()
    loose_ends: tuple[LooseEnd, ...] = ()
    notes: tuple[Note, ...] = ()


def decide(claims: Claims, evidence: Evidence) -> Verdict | tuple[Need, ...]:
    try:
        return _verdict(claims, evidence)
    except Lacking as lacking:
        return lacking.needs


def grant(loose_ends: Sequence[LooseEnd], is_confirmed: bool) -> tuple[Status, Rule]:
    """The verdict on an issue with a proof. This is the only way to `reproducer-fixed` and to `fixed`."""
    if loose_ends:
        can_be_supplied = all(loose_end.ask for loose_end in loose_ends)
        return Status.NEEDS_REPRODUCER if can_be_supplied else Status.INCONCLUSIVE, Rule.LOOSE_END
    if is_confirmed:
        return Status.FIXED, Rule.CONFIRMED
    return Status.REPRODUCER_FIXED, Rule.PROVEN


def _verdict(claims: Claims, evidence: Evidence) -> Verdict:
    runs, candidates = Runs(evidence), sorted(evidence.candidates, key=lambda candidate: candidate.id)
    # Added flags make an experiment, which counts only where nothing else was asked for.
    candidates = [candidate for candidate in candidates if not candidate.added] or candidates
    rulings, notes = rule_on_all(candidates, claims, runs), list[Note]()
    cases = choose_cases(rulings, claims)
    if claims.says_it_fails and not any(case.status is not Status.NEEDS_REPRODUCER or case.witness for case in cases):
        made_up = [rule_on(one, claims, runs) for one in candidates if one.standing is Standing.MADE_UP]
        standing_in, notes = made_up_cases(made_up, claims, runs)
        cases, rulings = standing_in or cases, rulings + made_up
    elif any(case.proof for case in cases) and all(map(is_of_the_input, claims.failures)):
        # A smaller stand-in may be fixed while the operation that the log quotes is not.
        made_up = [rule_on(one, claims, runs, thorough=False) for one in candidates if one.is_in_no_input]
        cases += made_up_cases([one for one in made_up if one.status is Status.REPRODUCED], claims, runs)[0]
        rulings += made_up
    proof = next((case.proof for case in cases if case.proof), None)
    cases.sort(key=lambda case: (case.status not in FAILING, not case.proof, list(Status).index(case.status)))
    set_aside = tuple(ruling for ruling in rulings if ruling not in cases)

    loose_ends: list[LooseEnd] = []
    if not claims.says_it_fails and not any(_was_seen_to_fail(case, claims) for case in cases):
        status, rule = Status.NOT_APPLICABLE, Rule.SILENCE
    elif cases and cases[0].status in FAILING:
        status, rule = cases[0].status, Rule.FAILS
    elif proof and claims.is_about_something_else:
        status, rule = Status.NOT_APPLICABLE, Rule.SILENCE
    elif proof:
        considered = [*cases, *(ruling for ruling in set_aside if not ruling.proof)]
        loose_ends = [*find_loose_ends(considered, claims, runs), *_of_runs(considered, claims, proof)]
        loose_ends = list(dict.fromkeys(loose_ends))
        status, rule = grant(loose_ends, claims.is_confirmed)
    elif claims.held_back and (not cases or cases[0].status in (Status.NOT_REPRODUCED, Status.NEEDS_REPRODUCER)):
        status, rule, notes = Status.INCONCLUSIVE, Rule.HELD_BACK, [*notes, *claims.held_back]
    else:
        status, rule = (cases[0].status, Rule.NO_PROOF) if cases else (Status.NEEDS_REPRODUCER, Rule.NOTHING_TO_RUN)
        # With a compiler's error and no case, it is the input that is missing, whatever is said of running it.
        has_only_working_runs = not cases and bool(rulings) and not _shows_a_compile_failure(claims)
        is_all_clear = status is Status.NOT_REPRODUCED or has_only_working_runs
        if is_all_clear and is_about_running(claims.failures) and (why := _not_cleared(rulings, cases, claims)):
            status, rule, notes = Status.INCONCLUSIVE, Rule.NOT_RUN, [*notes, why]
    return Verdict(status, rule, tuple(cases), set_aside, tuple(loose_ends), tuple(notes))


def _of_runs(rulings: Sequence[Ruling], claims: Claims, proof: Proof | None = None) -> list[LooseEnd]:
    """Beside the proof of a compile, a fault at run time that is only told needs no check of the results."""
    is_of_the_compile = proof is not None and proof.control.step is Step.COMPILE
    must_be_checked = is_about_running(claims.shown_failures if is_of_the_compile else claims.failures)
    unchecked = unchecked_runs([(ruling.candidate, ruling.target) for ruling in rulings], claims, must_be_checked)
    disagreements = (ruling.finding for ruling in rulings if ruling.proof and ruling.finding)
    return [*unchecked, *(LooseEnd(finding, _THE_RIGHT_ANSWER) for finding in disagreements)]


def _not_cleared(rulings: Sequence[Ruling], cases: Sequence[Ruling], claims: Claims) -> Note | None:
    """Why runs that pass do not show that the reported one would."""
    doubts = [loose_end.what for loose_end in (*_of_runs(rulings, claims), *claims.out_of_reach)]
    if claims.elsewhere:
        doubts.append(claims.elsewhere)
    return next(iter(doubts), None if cases else note("The issue gives a command only for a run that works."))


def _was_seen_to_fail(case: Ruling, claims: Claims) -> bool:
    on_a_guess = claims.complains and any(control.failed for control in case.controls)
    return case.status in FAILING or case.witness is not None or on_a_guess


def _shows_a_compile_failure(claims: Claims) -> bool:
    return any(failure.step is Step.COMPILE for failure in claims.shown_failures)
