"""From a delivery to its comment, and sweeping the issues that the service then knows."""

import statistics
import time

import requests

from benchmarks.speed.measuring import beside, bot, first_time, growth, heading, one_after_another, row
from benchmarks.speed.small_issues import generated
from tests.support.fake_github import fake_github
from tests.support.service import service_for

SWEPT_ON = "3.13.0"


def measure(folder, options):
    sizes = options.issues, 10 * options.issues
    small, large = (_served(generated(count), folder / str(count)) for count in sizes)
    columns = (column for count in sizes for column in (f"{count} issues", "Bare compiles", "Ratio"))
    heading("Work", *columns, "Growth of time, memory")
    name = "From a delivery to its comment, median"
    row(name, *beside(*small.pop("waits")), *beside(*large.pop("waits")), "")
    for name in small:
        (few, few_by_hand), (many, many_by_hand) = small[name], large[name]
        figures = *beside(few.seconds, few_by_hand.seconds), *beside(many.seconds, many_by_hand.seconds)
        row(name, *figures, growth(few, many))


def _served(issues, folder):
    with fake_github() as github, service_for(github, folder) as service:
        github.calls_an_hour = 10**9  # hours of work are done in minutes
        service.start("serve")
        service.wait_for_web()
        service.wait_for(lambda: service.logged("worker ready"))
        waits = [_seconds_to_comment(issue, github, service) for issue in issues]
        service.wait_until_idle()
        (folder / "suite.tar.gz").write_bytes(requests.get(f"{service.url}/reproducers.tar.gz", timeout=60).content)

        some = issues[:12]
        one_issue = statistics.median(issue.compile_by_hand(folder).seconds for issue in some)
        by_hand = one_after_another(issue.compile_by_hand(folder, [SWEPT_ON]) for issue in issues)
        sweep = bot("sweep", "--compiler", SWEPT_ON, data=folder / "data", **service.settings)
        assert f"{len(issues)} swept" in sweep.output, sweep.output
    suite, _ = first_time(folder, "sweep", "--suite", folder / "suite.tar.gz", "--compiler", SWEPT_ON)
    assert f"of {len(issues)} issues" in suite.output, suite.output
    return {
        "waits": (statistics.median(waits), one_issue),
        "`sweep`": (sweep, by_hand),
        "`sweep --suite`": (suite, by_hand),
    }


def _seconds_to_comment(issue, github, service):
    started = time.perf_counter()
    opened = github.repository().open(issue.title, issue.body)
    service.wait_for(lambda: opened.comments, 300)
    return time.perf_counter() - started
