"""Properties of `decide`, on generated evidence. No compiler runs: a table says what each run would show."""

from dataclasses import dataclass, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from bot.diagnosis.failure import Failure, Frame, Kind, Step
from bot.model.reproducer import Standing
from bot.note import note
from bot.verdict.claims import Claims, LooseEnd, SaidToFail
from bot.verdict.decide import Verdict, decide
from bot.verdict.evidence import Basis, Build, Candidate, Evidence, Need, Observation, Result, Setup

OLD, MIDDLE, TARGET, ELSEWHERE = (Build(rank, f"build {rank}") for rank in range(4))
TAN, SOLVE = (
    Failure(Kind.ERROR, f"failed to legalize operation '{name}'", operation=name) for name in ("a.tan", "a.solve")
)
FOLD, TILE = (Failure(Kind.CRASH, "", frames=(Frame(name), Frame(f"{name}Caller"))) for name in ("fold", "tile"))
HANG = Failure(Kind.HANG, "")
FAILURES = st.sampled_from([TAN, SOLVE, FOLD, TILE, HANG])
UNFINISHED = st.sampled_from(
    [Result.UNREAD, Result.STOPPED, Result.UNTRIED, Result.OVER_THE_LIMIT, Result.OUR_FAULT, Result.UNINSTALLED]
)
OUTCOMES = st.just(Result.PASSED) | FAILURES | UNFINISHED


@dataclass(frozen=True)
class Input:
    """A candidate, and what each build does with it: a `Result`, or the failure."""

    standing: Standing
    on_old: object
    on_target: object = Result.PASSED
    on_middle: object = Result.PASSED
    basis: Basis = Basis.REPORTED
    added: tuple = ()
    on_repeat: object = None
    seconds: float = 1

    def observe(self, need):
        outcome = {OLD: self.on_old, MIDDLE: self.on_middle}.get(need.build, self.on_target)
        outcome = self.on_repeat if self.on_repeat and need.setup is Setup.ONCE_MORE else outcome
        result, failure = (Result.FAILED, outcome) if isinstance(outcome, Failure) else (outcome, None)
        return Observation(need, result, failure, seconds=self.seconds)


def gathered(claims, inputs, observations=()):
    candidates = tuple(
        Candidate(n, f"input {n}", str(n), one.standing, (OLD,), one.basis, added=one.added)
        for n, one in enumerate(inputs)
    )
    evidence = Evidence(TARGET, candidates, tuple(observations))
    while not isinstance(answer := decide(claims, evidence), Verdict):
        assert answer and not set(answer) & {run.of for run in evidence.observations}
        evidence = evidence.including([inputs[need.candidate].observe(need) for need in answer])
    return answer, evidence


def status(claims, *inputs):
    return gathered(claims, inputs)[0].status


NAMED = st.sampled_from([one for one in Standing if one is not Standing.MADE_UP])
INPUTS = st.builds(Input, NAMED, OUTCOMES, OUTCOMES, OUTCOMES, st.sampled_from(Basis))
CLAIMS = st.builds(
    Claims,
    says_it_fails=st.booleans(),
    failures=st.lists(FAILURES, max_size=2, unique=True).map(tuple),
    named_builds=st.sampled_from([(), (MIDDLE,)]),
)
ANY_ISSUE = st.tuples(CLAIMS, st.lists(INPUTS, max_size=4))
SOUND = st.builds(Input, NAMED, st.just(Result.PASSED))


@st.composite
def proven(draw):
    failures = draw(st.lists(FAILURES, min_size=1, max_size=3, unique=True))
    inputs = [Input(Standing.PRESENTED, failure) for failure in failures] + draw(st.lists(SOUND, max_size=2))
    return Claims(failures=tuple(failures)), draw(st.permutations(inputs))


@given(proven())
def test_a_proof_with_no_loose_end_is_fixed(issue):
    assert status(issue[0], *issue[1]) == "reproducer-fixed"


@given(proven() | ANY_ISSUE)
def test_taking_a_run_away_leaves_no_verdict_and_that_run_is_asked_for(issue):
    _, evidence = gathered(*issue)
    for run in evidence.observations:
        others = tuple(other for other in evidence.observations if other is not run)
        assert decide(issue[0], replace(evidence, observations=others)) == (run.of,)


@given(proven(), st.data())
def test_a_run_of_the_proof_that_does_not_end_withholds_fixed(issue, data):
    verdict, evidence = gathered(*issue)
    own = {case.candidate.id for case in verdict.cases}
    run = data.draw(st.sampled_from([run for run in evidence.observations if run.of.candidate in own]))
    result = data.draw(UNFINISHED)
    lost = [Observation(need, result) for need in (run.of, replace(run.of, setup=Setup.PORTED))]
    assert gathered(*issue, lost)[0].status != "reproducer-fixed"


@given(
    proven() | ANY_ISSUE, st.sampled_from([Standing.PRESENTED, Standing.SHOWN, Standing.WORKING]), OUTCOMES, FAILURES
)
def test_an_input_of_the_reporters_that_fails_never_leaves_or_makes_fixed(issue, standing, then, now):
    assert status(issue[0], *issue[1], Input(standing, then, now)) != "reproducer-fixed"


@given(proven() | ANY_ISSUE, st.sampled_from([Standing.PRESENTED, Standing.SHOWN]), OUTCOMES, UNFINISHED)
def test_an_input_that_was_not_run_to_an_end_never_leaves_or_makes_fixed(issue, standing, then, now):
    assert status(issue[0], *issue[1], Input(standing, then, now)) != "reproducer-fixed"


@given(proven() | ANY_ISSUE, st.data())
def test_the_order_of_inputs_and_of_runs_changes_nothing(issue, data):
    verdict, evidence = gathered(*issue)
    other = gathered(issue[0], data.draw(st.permutations(issue[1])))[0]
    assert (other.status, other.rule, len(other.loose_ends)) == (verdict.status, verdict.rule, len(verdict.loose_ends))
    shuffled = (tuple(data.draw(st.permutations(part))) for part in (evidence.candidates, evidence.observations))
    assert decide(issue[0], Evidence(TARGET, *shuffled)) == verdict


@given(proven() | ANY_ISSUE.filter(lambda issue: issue[1]), INPUTS, st.data())
def test_an_experiment_changes_nothing(issue, extra, data):
    claims, inputs = issue
    elsewhere = [data.draw(INPUTS).observe(Need(number, ELSEWHERE)) for number in range(len(inputs))]
    with_flags = replace(extra, added=("--a-flag",))
    made = [with_flags.observe(Need(len(inputs), build)) for build in (OLD, TARGET)]
    assert gathered(claims, [*inputs, with_flags], elsewhere + made)[0] == gathered(claims, inputs)[0]


@given(ANY_ISSUE)
def test_fixed_always_rests_on_a_control_that_failed_and_a_target_that_passed(issue):
    verdict, _ = gathered(*issue)
    if verdict.status == "reproducer-fixed":
        proof = verdict.cases[0].proof
        assert proof.control.failed and proof.target.passed and proof.control.build < proof.target.build
        assert not verdict.loose_ends


@given(proven() | ANY_ISSUE)
def test_stored_evidence_gives_the_same_verdict(issue):
    (verdict, evidence), stored = gathered(*issue), TypeAdapter(Evidence)
    assert decide(issue[0], stored.validate_json(stored.dump_json(evidence))) == verdict


MENDED = Input(Standing.PRESENTED, TAN)


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"failures": (TAN, FOLD)}, "needs-reproducer"),
        ({"failures": (TAN, replace(HANG, is_told=True))}, "reproducer-fixed"),
        ({"out_of_reach": (LooseEnd(note("a dead link"), note("a copy")),)}, "needs-reproducer"),
        ({"out_of_reach": (LooseEnd(note("a wrong result")),)}, "inconclusive"),
        ({"said_to_fail": (SaidToFail(note("a flag"), ()),)}, "needs-reproducer"),
    ],
)
def test_each_loose_end(more, expected):
    verdict, _ = gathered(Claims(**{"failures": (TAN,)} | more), [MENDED])
    assert (verdict.status, len(verdict.loose_ends)) == (expected, expected != "reproducer-fixed")


def test_a_second_pasted_error_is_accounted_for_by_another_build_that_the_issue_names():
    claims = Claims(failures=(TAN, SOLVE), named_builds=(MIDDLE,))
    assert status(claims, replace(MENDED, on_middle=SOLVE)) == "reproducer-fixed"
    assert status(claims, MENDED) == "needs-reproducer"


@given(proven() | ANY_ISSUE)
def test_nothing_but_a_persons_word_gives_fixed_and_that_only_with_a_proof(issue):
    claims, inputs = issue
    unconfirmed, confirmed = status(claims, *inputs), status(replace(claims, is_confirmed=True), *inputs)
    assert unconfirmed != "fixed"
    assert confirmed == ("fixed" if unconfirmed == "reproducer-fixed" else unconfirmed)


def test_a_crash_must_pass_steadily_and_a_hang_by_a_wide_margin():
    assert status(Claims(failures=(FOLD,)), Input(Standing.PRESENTED, FOLD, on_repeat=FOLD)) == "inconclusive"
    assert status(Claims(failures=(HANG,)), Input(Standing.PRESENTED, HANG, seconds=30)) == "inconclusive"


def test_a_failure_known_only_by_its_kind_takes_that_kind_and_a_control_near_the_reporters_build():
    told = Claims(failures=(Failure(Kind.CRASH, ""),))
    assert status(told, Input(Standing.PRESENTED, FOLD, basis=Basis.DATED)) == "reproducer-fixed"
    assert status(told, Input(Standing.PRESENTED, FOLD, basis=Basis.GUESSED)) == "not-reproduced"
    assert status(told, Input(Standing.PRESENTED, TAN)) == "not-reproduced"


def test_the_bot_speaks_when_someone_says_that_it_fails_or_a_build_was_seen_to():
    silent, sound = Claims(says_it_fails=False), Input(Standing.PRESENTED, Result.PASSED)
    assert status(silent, sound) == "not-applicable"
    assert status(silent, Input(Standing.PRESENTED, TAN, TAN)) == "reproduced"
    assert status(Claims(), sound) == "not-reproduced"


def test_a_compile_error_with_no_input_needs_one_whatever_is_told_of_a_run():
    claims = Claims(failures=(TAN, Failure(Kind.ERROR, "", step=Step.RUN, is_told=True)))
    assert status(claims, Input(Standing.GUESSED, Result.UNREAD, Result.UNREAD)) == "needs-reproducer"
