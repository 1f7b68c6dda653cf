"""Whether each case in tests/cases keeps its fingerprint on the releases where it fails alike.

python -m benchmarks.fingerprints
"""

import itertools
from collections import defaultdict
from dataclasses import replace

from bot.diagnosis.fingerprint import fingerprint
from bot.diagnosis.sameness import Likeness, likeness
from bot.model.build import Release
from bot.settings import Settings
from bot.store.database import open_database
from bot.triage.runner import Runner
from tests.support.cases import all_cases

RELEASES = [Release(version) for version in ("20240410.859", "3.0.0", "3.4.0", "3.8.0", "3.10.0", "3.11.0", "3.14.0")]


def failures_by_case():
    settings, seen = Settings(triage_nightly_index="off", triage_hang_seconds=10, triage_compile_seconds=20), set()
    engine = open_database(settings)
    for case in all_cases():
        with case.workbench(settings, engine) as bench:
            for judged in case.triage(bench).cases:
                reproducer, own = judged.reproducer, [judged.attempt, *judged.controls]
                key = reproducer.input.digest, reproducer.flags
                if key not in seen and any(attempt.failed and not attempt.for_hang for attempt in own):
                    seen.add(key)
                    attempts = [*own, *(Runner(bench).attempt(reproducer, release) for release in RELEASES)]
                    yield case.folder.name, {attempt.build: attempt.failure for attempt in attempts if attempt.failed}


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
