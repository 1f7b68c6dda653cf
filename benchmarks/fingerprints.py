"""Whether each case in tests/cases keeps its fingerprint on the releases where it fails alike.

python -m benchmarks.fingerprints
"""

import itertools
from collections import defaultdict
from dataclasses import replace

from bot.triage.trial import Trial

from bot.diagnosis.fingerprint import fingerprint
from bot.diagnosis.sameness import Likeness, likeness
from bot.model.build import Release
from bot.settings import Settings
from bot.store.database import open_database
from tests.support.cases import all_cases

RELEASES = [Release(version) for version in ("20240410.859", "3.0.0", "3.4.0", "3.8.0", "3.10.0", "3.11.0", "3.14.0")]


def failures_by_case():
    settings, seen = Settings(triage_nightly_index="off", triage_hang_seconds=10, triage_compile_seconds=20), set()
    engine = open_database(settings)
    for case in all_cases():
        with case.workbench(settings, engine) as bench:
            for one in case.triage(bench).cases:
                key, own = (one.reproducer.input.digest, one.reproducer.flags), [one.target, *one.controls]
                if key not in seen and any(attempt and attempt.failure and not attempt.for_hang for attempt in own):
                    seen.add(key)
                    attempts = [*own, *map(Trial(one.reproducer, (), bench).on, RELEASES)]
                    yield case.folder.name, {a.release: a.failure for a in attempts if a and a.failure}


def _fail_alike(one, other):
    """By their root errors: a release that meets another error first has another bug."""
    return likeness(replace(one, later_errors=()), replace(other, later_errors=())) is Likeness.SAME


def main():
    pairs, split, sharing = 0, 0, defaultdict(list)
    for name, failures in failures_by_case():
        alike = [pair for pair in itertools.combinations(failures.values(), 2) if _fail_alike(*pair)]
        differing = [prints for pair in alike if len(prints := frozenset(map(fingerprint, pair))) > 1]
        pairs, split = pairs + len(alike), split + len(differing)
        for prints in set(differing):
            print(f"{name}: two fingerprints", *sorted(prints), sep="\n    ", flush=True)
        for failure in failures.values():
            sharing[fingerprint(failure)].append(failure)
    merged = [
        shared
        for shared, failures in sharing.items()
        if any(likeness(*pair) is Likeness.DIFFERENT for pair in itertools.combinations(failures, 2))
    ]
    print(*(f"shared by different failures: {shared}" for shared in merged), sep="\n")
    print(f"| Pairs that fail alike and share a fingerprint | {pairs - split} of {pairs} |")
    print(f"| Fingerprints that no two different failures share | {len(sharing) - len(merged)} of {len(sharing)} |")


if __name__ == "__main__":
    main()
