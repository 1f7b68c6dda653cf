"""A bisection over only the releases that `make test` installs. Those over all releases are slow tests."""

import pytest

from bot.comment.bisection_wording import bisection_summary
from bot.followups.bisection import bisect
from bot.followups.findings import Bisection, Commit, Measurement
from bot.followups.search import Search
from bot.model.attempt import Outcome
from bot.model.build import Release
from tests.support.compiling import CPU, GOOD_IR, NEWEST, report, triaged
from tests.support.reports import PADDING_ERROR, PADDING_IR


def test_the_first_release_with_the_fix_is_found(bench, few_releases):
    triage = triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"))

    found = bisect(triage, bench)

    assert (found.before, found.first_good, found.first_bad) == ("3.0.0", "3.1.0", None)


def test_a_build_that_was_started_early_and_not_needed_is_not_among_the_answers(bench):
    triage = triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"))
    search = Search.of(triage.case, triage.failure, bench, is_failing=False)
    fails, passes, also_passes = map(Release, ("3.0.0", "3.1.0", "3.14.0"))

    assert search.first_to_pass([fails, passes, also_passes]) == passes
    assert list(search.measurements) == [fails, passes]


NEW_FLAG = "--iree-stream-affinity-solver-max-iterations"  # which 3.0.0 lacks


def test_a_release_without_the_flag_that_causes_the_failure_shows_no_regression(bench, few_releases):
    issue = report(GOOD_IR, (*CPU, f"{NEW_FLAG}=0"), "failed to solve for affinity analysis", "3.0.0")
    triage = triaged(bench, issue)

    found = bisect(triage, bench, may_reduce=False)

    assert triage.case.controls[0].is_ok and not triage.passes_on_a_control
    assert found.first_bad is None and found.fails_since
    assert found.steps[0] == Measurement("3.0.0", Outcome.NO_ANSWER, f"it passes, but lacks {NEW_FLAG}=0")


def test_a_release_without_a_flag_that_the_failure_does_not_need_counts_as_good(bench):
    flags = (*CPU, "--iree-codegen-gpu-native-math-precision")  # which 3.14.0 lacks
    triage = triaged(bench, report(PADDING_IR, flags, PADDING_ERROR, "3.0.0"))
    search = Search.of(triage.case, triage.failure, bench, is_failing=False)

    assert search.passes(Release(NEWEST)) and search.attempts[Release(NEWEST)].dropped


@pytest.mark.parametrize(
    ("outcome", "words"), [(Outcome.FAILS, "still fails"), (Outcome.FAILS_DIFFERENTLY, "fails in another way")]
)
def test_what_the_parent_of_a_fix_does_is_said_as_it_was_measured(outcome, words):
    parent, fix = "a" * 40, "b" * 40
    steps = Measurement("3.0.0", Outcome.FAILS), Measurement(parent, outcome), Measurement(fix, Outcome.PASSES)
    found = Bisection(steps, "3.1.0", before="3.0.0", commit=Commit(fix, "Fix it"), narrowed_to=(parent, fix))

    assert f"(its parent {words})" in bisection_summary(found)
