"""Deliveries through kills and a failing GitHub: every issue must end with one comment and the right labels.

Run as `python -m benchmarks.faults`. It uses PostgreSQL too where TRIAGE_TEST_POSTGRES is set.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from tests.support.fault_run import fault_run
from tests.support.postgres import DATABASES, empty_database


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deliveries", type=int, default=200)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--failing", type=float, default=0.2, help="the share of GitHub's calls that fail")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--database", choices=DATABASES)
    options = parser.parse_args()
    sound = True
    for kind in [options.database] if options.database else DATABASES:
        started = time.monotonic()
        with empty_database(kind) as database, tempfile.TemporaryDirectory() as folder:
            outcome = fault_run(
                Path(folder), database, options.deliveries, options.kills, options.failing, options.seed
            )
        print(f"{kind}: {len(outcome.wrong)} issues wrong, in {time.monotonic() - started:.0f} s")
        for name, count in sorted(outcome.counts.items()):
            print(f"  {count:6} {name}")
        for number, reports, replies, labels in outcome.wrong:
            print(f"  issue {number}: {reports} comments, {replies} replies, labels {labels}")
        sound &= not outcome.wrong and not outcome.counts["parked"]
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())
