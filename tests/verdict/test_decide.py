"""Properties of `decide`, on generated evidence. No compiler runs: a table says what each attempt would show."""

from dataclasses import dataclass, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.diagnosis.failure import Failure, Frame, Kind, Step
from bot.model.attempt import Attempt, Obstacle, Setup
from bot.model.build import Release
from bot.model.files import File
from bot.model.reproducer import Basis, Controls, Input, Provenance, Reproducer, Role
from bot.model.run import Invocation, Run
from bot.model.triage import Triage
from bot.note import note
from bot.report.issue import Issue
from bot.report.reported_failures import Topic
from bot.verdict.decide import decide
from bot.verdict.evidence import Claims, Evidence, LooseEnd, Need

OLD, MIDDLE, CURRENT, ELSEWHERE = (Release(f"3.{minor}.0") for minor in range(4))
UNDECIDED = Triage(Issue("It fails", ""), Topic.COMPILE_FAILURE)

PASSES = "passes"
TAN, SOLVE = (
    Failure(Kind.ERROR, f"failed to legalize operation '{name}'", operation=name) for name in ("a.tan", "a.solve")
)
FOLD, TILE = (Failure(Kind.CRASH, "", frames=(Frame(name), Frame(f"{name}Caller"))) for name in ("fold", "tile"))
HANG = Failure(Kind.HANG, "")

FAILURES = st.sampled_from([TAN, SOLVE, FOLD, TILE, HANG])
UNFINISHED = st.sampled_from([obstacle for obstacle in Obstacle if obstacle is not Obstacle.REJECTED_COMMAND])
RESULTS = st.just(PASSES) | FAILURES | UNFINISHED


@dataclass(frozen=True)
class FailedRun(Run):
    """A compile whose log would read as the given failure, in a pass."""

    reads_as: Failure | None = None
    rejected_input = False

    @property
    def failure(self):
        return self.reads_as


def attempt_with(result, need, seconds=1):
    """An attempt that passes, gives a failure, or meets an obstacle."""
    reproducer, build = need.reproducer, need.build
    invocation = Invocation(reproducer.tool, reproducer.flags, reproducer.input)
    passing = Run(build, invocation.argv, 0, seconds, "")
    if isinstance(result, Failure):
        run = FailedRun(build, invocation.argv, 1, seconds, "", reads_as=result)
    elif result is Obstacle.REJECTED_INPUT:
        run = replace(passing, exit_code=1, log="in.mlir:1:1: error: expected operation name in quotes")
    elif result is Obstacle.HIT_A_LIMIT:
        run = replace(passing, exit_code=-9, limit="the memory limit")
    elif result is Obstacle.OUR_FAULT:
        run = replace(passing, exit_code=127, log="error: libm.so cannot be loaded")
    elif result == PASSES:
        run = passing
    else:
        return Attempt.not_made(reproducer, build, result)
    return Attempt(reproducer, build, invocation, steps=(run,), setup=need.setup)


@dataclass(frozen=True)
class Row:
    """A reproducer, and what each build does with it."""

    role: Role
    on_old: object
    on_current: object = PASSES
    on_middle: object = PASSES
    basis: Basis = Basis.REPORTED
    added: tuple = ()
    on_repeat: object = None
    seconds: float = 1
    refused: tuple = ()
    said_to_fail: tuple = ()

    def reproducer(self, number):
        input = File(f"input{number}.mlir", b"%d" % number)
        provenance = Provenance(Input(input), role=self.role, said_to_fail=self.said_to_fail)
        controls = Controls((OLD,), self.basis)
        return Reproducer(
            "iree-compile", (), input, provenance, controls=controls, added=self.added, refused=self.refused
        )

    def attempt(self, need):
        result = {OLD: self.on_old, MIDDLE: self.on_middle}.get(need.build, self.on_current)
        if self.on_repeat and need.setup is Setup.THIRD_TIME:
            result = self.on_repeat
        return attempt_with(result, need, self.seconds)


def no_attempts(rows):
    return Evidence(CURRENT, tuple(row.reproducer(number) for number, row in enumerate(rows)))


def gathered(claims, rows, evidence=None):
    evidence = evidence or no_attempts(rows)
    row_of = dict(zip(evidence.reproducers, rows, strict=True))
    while not isinstance(answer := decide(UNDECIDED, claims, evidence), Triage):
        assert answer and not set(answer) & set(evidence.attempts)
        evidence = evidence.including({need: row_of[need.reproducer].attempt(need) for need in answer})
    return answer, evidence


def status(claims, *rows):
    return gathered(claims, rows)[0].status


def verdict_of(triage):
    cases = [(case.reproducer.name, case.status, case.reason) for case in triage.all_cases]
    return triage.status, triage.rule, triage.loose_ends, triage.notes, cases


NAMED = st.sampled_from([role for role in Role if role is not Role.MADE_UP])
ROWS = st.builds(Row, NAMED, RESULTS, RESULTS, RESULTS, st.sampled_from(Basis))
CLAIMS = st.builds(
    Claims,
    says_it_fails=st.booleans(),
    failures=st.lists(FAILURES, max_size=2, unique=True).map(tuple),
    named_builds=st.sampled_from([(), (MIDDLE,)]),
)
ANY_ISSUE = st.tuples(CLAIMS, st.lists(ROWS, max_size=4))
SOUND = st.builds(Row, NAMED, st.just(PASSES))


@st.composite
def proven(draw):
    failures = draw(st.lists(FAILURES, min_size=1, max_size=3, unique=True))
    rows = [Row(Role.SAID_TO_FAIL, failure) for failure in failures] + draw(st.lists(SOUND, max_size=2))
    return Claims(failures=tuple(failures)), draw(st.permutations(rows))


@given(UNFINISHED)
def test_an_attempt_names_its_obstacle(obstacle):
    attempt = attempt_with(obstacle, Need(FIXED.reproducer(0), CURRENT))
    assert (attempt.obstacle, attempt.passed, attempt.failed, attempt.outcome([TAN])) == (
        obstacle,
        False,
        False,
        "cannot run it",
    )


@given(proven())
def test_a_proof_with_no_loose_end_is_fixed(issue):
    assert status(issue[0], *issue[1]) == "reproducer-fixed"


@given(proven() | ANY_ISSUE)
def test_taking_an_attempt_away_leaves_no_verdict_and_that_attempt_is_asked_for(issue):
    _, evidence = gathered(*issue)
    for taken in evidence.attempts:
        others = {need: attempt for need, attempt in evidence.attempts.items() if need != taken}
        assert decide(UNDECIDED, issue[0], replace(evidence, attempts=others)) == (taken,)


@given(proven(), st.data())
def test_an_attempt_of_the_proof_that_does_not_end_withholds_fixed(issue, data):
    triage, evidence = gathered(*issue)
    own = [case.reproducer for case in triage.cases]
    lost = data.draw(st.sampled_from([need for need in evidence.attempts if need.reproducer in own]))
    obstacle = data.draw(UNFINISHED)
    attempts = {need: attempt_with(obstacle, need) for need in (lost, lost._replace(setup=Setup.PORTED))}
    assert gathered(*issue, replace(evidence, attempts=attempts))[0].status != "reproducer-fixed"


@given(proven() | ANY_ISSUE, st.sampled_from([role for role in Role if role.is_the_reporters]), RESULTS, FAILURES)
def test_an_input_of_the_reporters_that_fails_never_leaves_or_makes_fixed(issue, role, then, now):
    assert status(issue[0], *issue[1], Row(role, then, now)) != "reproducer-fixed"


@given(proven() | ANY_ISSUE, st.sampled_from([Role.SAID_TO_FAIL, Role.SHOWN]), RESULTS, UNFINISHED)
def test_an_input_that_was_not_run_to_an_end_never_leaves_or_makes_fixed(issue, role, then, now):
    assert status(issue[0], *issue[1], Row(role, then, now)) != "reproducer-fixed"


@given(proven() | ANY_ISSUE, st.data())
def test_the_order_of_inputs_and_of_attempts_changes_nothing(issue, data):
    triage, evidence = gathered(*issue)
    other = gathered(issue[0], data.draw(st.permutations(issue[1])))[0]
    assert (other.status, other.rule, len(other.loose_ends)) == (triage.status, triage.rule, len(triage.loose_ends))
    shuffled = dict(data.draw(st.permutations(list(evidence.attempts.items()))))
    assert verdict_of(decide(UNDECIDED, issue[0], replace(evidence, attempts=shuffled))) == verdict_of(triage)


@given(proven() | ANY_ISSUE.filter(lambda issue: issue[1]), ROWS, st.data())
def test_an_experiment_changes_nothing(issue, extra, data):
    claims, rows = issue
    with_flags = replace(extra, added=("--a-flag",))
    evidence = no_attempts([*rows, with_flags])
    on_another_build = [Need(reproducer, ELSEWHERE) for reproducer in evidence.reproducers]
    with_added_flags = [Need(evidence.reproducers[-1], build) for build in (OLD, CURRENT)]
    evidence = evidence.including({need: data.draw(ROWS).attempt(need) for need in on_another_build + with_added_flags})
    assert verdict_of(gathered(claims, [*rows, with_flags], evidence)[0]) == verdict_of(gathered(claims, rows)[0])


@given(ANY_ISSUE)
def test_fixed_always_rests_on_a_control_that_failed_and_a_later_build_that_passed(issue):
    triage, _ = gathered(*issue)
    if triage.status == "reproducer-fixed":
        control, current = triage.failing_control, triage.current
        assert control.failed and current.passed and control.build < current.build
        assert not triage.loose_ends


FIXED = Row(Role.SAID_TO_FAIL, TAN)


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"failures": (TAN, FOLD)}, "needs-reproducer"),
        ({"failures": (TAN, replace(HANG, is_described=True))}, "reproducer-fixed"),
        ({"out_of_reach": (LooseEnd(note("a dead link"), note("a copy")),)}, "needs-reproducer"),
        ({"out_of_reach": (LooseEnd(note("a wrong result")),)}, "inconclusive"),
    ],
)
def test_each_loose_end(more, expected):
    verdict, _ = gathered(Claims(**{"failures": (TAN,)} | more), [FIXED])
    assert (verdict.status, len(verdict.loose_ends)) == (expected, expected != "reproducer-fixed")


def test_a_flag_that_is_said_to_fail_and_was_refused_is_a_loose_end():
    refused = replace(FIXED, refused=("--a-flag",), said_to_fail=(note("the compile with {}", "--a-flag"),))
    triage, _ = gathered(Claims(failures=(TAN,)), [refused])
    assert triage.status == "needs-reproducer"
    assert list(map(str, triage.asks)) == ["The exact input and command for the compile with --a-flag."]


def test_a_second_pasted_error_is_accounted_for_by_another_build_that_the_issue_names():
    claims = Claims(failures=(TAN, SOLVE), named_builds=(MIDDLE,))
    assert status(claims, replace(FIXED, on_middle=SOLVE)) == "reproducer-fixed"
    assert status(claims, FIXED) == "needs-reproducer"


@given(proven() | ANY_ISSUE)
def test_nothing_but_a_persons_word_gives_fixed_and_that_only_with_a_proof(issue):
    claims, inputs = issue
    unconfirmed, confirmed = status(claims, *inputs), status(replace(claims, is_confirmed=True), *inputs)
    assert unconfirmed != "fixed"
    assert confirmed == ("fixed" if unconfirmed == "reproducer-fixed" else unconfirmed)


def test_a_crash_must_pass_steadily_and_a_hang_by_a_wide_margin():
    assert status(Claims(failures=(FOLD,)), Row(Role.SAID_TO_FAIL, FOLD, on_repeat=FOLD)) == "inconclusive"
    assert status(Claims(failures=(HANG,)), Row(Role.SAID_TO_FAIL, HANG, seconds=30)) == "inconclusive"


def test_a_failure_known_only_by_its_kind_takes_that_kind_and_a_control_near_the_reporters_build():
    told = Claims(failures=(Failure(Kind.CRASH, ""),))
    assert status(told, Row(Role.SAID_TO_FAIL, FOLD, basis=Basis.DATED)) == "reproducer-fixed"
    assert status(told, Row(Role.SAID_TO_FAIL, FOLD, basis=Basis.GUESSED)) == "not-reproduced"
    assert status(told, Row(Role.SAID_TO_FAIL, TAN)) == "not-reproduced"


def test_the_bot_speaks_when_someone_says_that_it_fails_or_a_build_was_seen_to():
    silent, sound = Claims(says_it_fails=False), Row(Role.SAID_TO_FAIL, PASSES)
    assert status(silent, sound) == "not-applicable"
    assert status(silent, Row(Role.SAID_TO_FAIL, TAN, TAN)) == "reproduced"
    assert status(Claims(), sound) == "not-reproduced"


def test_a_compile_error_with_no_input_needs_one_whatever_is_told_of_a_run():
    claims = Claims(failures=(TAN, Failure(Kind.ERROR, "", step=Step.RUN, is_described=True)))
    assert status(claims, Row(Role.GUESSED, Obstacle.REJECTED_INPUT, Obstacle.REJECTED_INPUT)) == "needs-reproducer"
