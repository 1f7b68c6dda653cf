"""A bisection over only the releases that `make test` installs. Those over all releases are slow tests."""

from bot.followups.bisection import bisect
from bot.followups.search import Search
from bot.model.build import Release
from tests.support.compiling import report, triaged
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
