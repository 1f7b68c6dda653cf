"""A bisection over only the releases that `make test` installs. Those over all releases are slow tests."""

from bot.followups.bisection import bisect
from tests.support.compiling import report, triaged
from tests.support.reports import PADDING_ERROR, PADDING_IR


def test_the_first_release_with_the_fix_is_found(bench, few_releases):
    triage = triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"))

    found = bisect(triage, bench)

    assert (found.before, found.first_good, found.first_bad) == ("3.0.0", "3.1.0", None)
