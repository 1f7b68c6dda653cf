"""How many of the cases in tests/cases get their measured answer, bisection included.

python -m benchmarks.accuracy
"""

import tempfile
from collections import defaultdict

from bot.comment.render import as_json
from bot.followups.bisection import bisect
from bot.settings import Settings
from bot.store.database import open_database
from tests.support.cases import ALL_CLEAR, all_cases


def checks(case, bench):
    triage, expected = case.triage(bench), case.expected
    right = dict(case.checks(as_json(triage)))
    yield from right.items()
    yield "no false all-clear", right["status"] or triage.status not in ALL_CLEAR
    for boundary in ("first_good", "first_bad"):
        if expected.get(boundary):
            found = bisect(triage, bench) if triage.is_failing or triage.is_proven else None
            yield "bisection", getattr(found, boundary, None) == expected[boundary]


def main():
    tally = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(triage_data_dir=folder, triage_nightly_index="off", triage_hang_seconds=10)
        engine = open_database(settings)
        for case in all_cases():
            with case.workbench(settings, engine) as bench:
                for name, is_right in checks(case, bench):
                    tally[name].append(is_right)
                    if not is_right:
                        print(f"{case.folder.name}: wrong {name}", flush=True)
    for name, rights in tally.items():
        print(f"| {name} | {sum(rights)} of {len(rights)} |")


if __name__ == "__main__":
    main()
