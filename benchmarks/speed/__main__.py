"""Times every command, the webhook and the pages, beside what a maintainer would do by hand.

    python -m benchmarks.speed [PART...] [--layers 3] [--issues 12] [--seed N] [--against PROGRAM]

Inputs are generated anew, at the size given and at ten times that. The service runs on PostgreSQL too where
TRIAGE_TEST_POSTGRES is set. Each part prints a table in Markdown.
"""

import argparse
import os
import random
import tempfile
from pathlib import Path

from benchmarks.speed import installing, model, pages, reading, service, small_issues, webhook

PARTS = {
    "issues": small_issues.measure,
    "model": model.measure,
    "installing": installing.measure,
    "service": service.measure,
    "webhook": webhook.measure,
    "pages": pages.measure,
    "reading": reading.measure,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    parser.add_argument("--layers", type=int, default=3, help="of the small PyTorch model")
    parser.add_argument("--issues", type=int, default=12, help="in the small set of issues")
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    parser.add_argument("--against", metavar="PROGRAM", help="another version's iree-triage, for the cached run")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {min(unknown)}")

    os.environ |= {"TRIAGE_NIGHTLY_INDEX": "off", "GITHUB_API_URL": "http://127.0.0.1:9"}
    for name in ("DATABASE_URL", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    print(f"Seed {options.seed}")
    for name in options.parts or PARTS:
        random.seed(options.seed)
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder), options)


if __name__ == "__main__":
    main()
