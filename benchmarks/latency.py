"""From a webhook to the posted comment, beside what a maintainer does: a new venv, `pip install` and one compile.

Run as `python -m benchmarks.latency`. Each issue has a new input, and needs a control run on an older release.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.fake_github import fake_github
from tests.support.nightly_page import nightly_page
from tests.support.reports import FIXED, PADDING_IR
from tests.support.service import service_for

TARGET = 0.1


def by_hand(folder: Path) -> float:
    (folder / "model.mlir").write_text(PADDING_IR)
    started = time.perf_counter()
    for command in (
        [sys.executable, "-m", "venv", "venv"],
        ["venv/bin/pip", "install", "--quiet", "iree-base-compiler==3.14.0"],
        ["venv/bin/iree-compile", "model.mlir", "--iree-hal-target-backends=llvm-cpu", "-o", "model.vmfb"],
    ):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def by_the_bot(folder: Path, count: int) -> list[float]:
    with (
        nightly_page({"3.15.0rc20261224": "3.14.0"}) as page,
        fake_github(as_app=True) as github,
        service_for(github, folder, TRIAGE_NIGHTLY_INDEX=page.url, TRIAGE_WRITE_SECONDS="1") as service,
    ):
        service.start("serve")
        service.wait_for_web()
        times = []
        for number in range(count + 1):
            started = time.perf_counter()
            issue = github.repository().open(FIXED[0], FIXED[1].replace("@padding", f"@padding{number}"))
            service.wait_for(lambda issue=issue: issue.comments, 300)
            times.append(time.perf_counter() - started)
            service.wait_for(lambda issue=issue: issue.queue == ["reproducer-fixed"])
            time.sleep(1)  # the pause that the last write calls for
    return times[1:]  # the first installs the compilers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--issues", type=int, default=15)
    with tempfile.TemporaryDirectory() as folder:
        times, manual = by_the_bot(Path(folder), parser.parse_args().issues), by_hand(Path(folder))
    median = statistics.median(times)
    print(f"Webhook to comment: median {median:.2f} s, slowest {max(times):.2f} s, over {len(times)} issues")
    print(f"New venv, pip install and one compile: {manual:.1f} s. Ratio {median / manual:.3f} (target {TARGET})")
    return 0 if median / manual <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
