"""How long one worker takes to sweep small issues on a new nightly that changes no verdict.

Run as `python -m benchmarks.sweep`.
"""

import argparse
import tempfile
from pathlib import Path

from tests.support.fake_github import fake_github
from tests.support.nightly_page import nightly_page
from tests.support.reports import solve
from tests.support.service import service_for

OLD, NEW = ("3.1.0rc20241201", "3.0.0"), ("3.2.0rc20250110", "3.1.0")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--issues", type=int, default=200)
    count = parser.parse_args().issues
    with (
        tempfile.TemporaryDirectory() as folder,
        nightly_page(dict([OLD])) as page,
        fake_github() as github,
        service_for(github, Path(folder), TRIAGE_NIGHTLY_INDEX=page.url) as service,
    ):
        github.calls_an_hour = 10**9  # hours of work are done in minutes
        service.start("serve", TRIAGE_SWEEP="true", TRIAGE_CHORE_SECONDS="5")
        service.wait_for_web()
        service.wait_for(lambda: service.logged("swept"), 300)
        for number in range(count):
            github.repository().open(*solve(OLD[1], f"solve{number}"))
        service.wait_until_idle(600 + count)
        writes = len(github.writes)
        page.add(*NEW)
        [swept] = service.wait_for(lambda: service.logged("swept", compiler=NEW[0]), 600 + 2 * count)
        print(
            f"{swept['issues']} issues swept in {swept['seconds']} s, {swept['seconds'] / swept['issues']:.2f} s each; "
            f"{swept['changes']} changed, {len(github.writes) - writes} writes"
        )


if __name__ == "__main__":
    main()
