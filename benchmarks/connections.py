"""The Procfile's processes take a burst of deliveries on 20 connections, while `migrate` runs again and again.

Run as `python -m benchmarks.connections`, with TRIAGE_TEST_POSTGRES set.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.support.postgres import SERVER
from tests.support.small_plan_run import small_plan_run


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deliveries", type=int, default=200)
    parser.add_argument("--web-concurrency", default="2")
    options = parser.parse_args()
    if not SERVER:
        parser.error("set TRIAGE_TEST_POSTGRES to what `.ci/postgres start` prints")
    with tempfile.TemporaryDirectory() as folder:
        outcome = small_plan_run(Path(folder), options.deliveries, WEB_CONCURRENCY=options.web_concurrency)
    refused, failed = options.deliveries - outcome.answers[202], sum(map(bool, outcome.migrations))
    print(
        f"{refused} of {options.deliveries} deliveries refused; "
        f"{failed} of {len(outcome.migrations)} migrations failed; "
        f"at most {outcome.most_connections} connections, {outcome.turned_away} turned away; "
        f"{outcome.answered_issues} issues with one comment"
    )
    return 1 if refused or failed or outcome.turned_away else 0


if __name__ == "__main__":
    sys.exit(main())
