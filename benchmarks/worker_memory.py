"""A worker's memory, threads and open files over many jobs, each a new issue with an input of its own.

Run as `python -m benchmarks.worker_memory`.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.support.fake_github import fake_github
from tests.support.reports import solve
from tests.support.service import service_for

SAMPLES = 10
WARM = 2  # samples in which caches and pools are still filling
TARGET = 0.05


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1000)
    batch = max(1, parser.parse_args().jobs // SAMPLES)
    with tempfile.TemporaryDirectory() as folder, fake_github() as github, service_for(github, Path(folder)) as service:
        github.calls_an_hour = 10**9  # hours of work are done in minutes
        service.start("serve", "--no-worker")
        worker, repository, sizes = psutil.Process(service.start("worker").pid), github.repository(), []
        service.wait_for_web()
        service.wait_for(lambda: service.logged("worker ready"))
        started = time.monotonic()
        print(" jobs     MB  threads  files")
        for _ in range(SAMPLES):
            issues = [repository.open(*solve(name=f"f{len(repository.issues)}")) for _ in range(batch)]
            service.wait_for(lambda issues=issues: all(issue.queue == ["reproduced"] for issue in issues), 600)
            service.wait_until_idle()
            sizes.append(worker.memory_info().rss / 2**20)
            print(
                f"{len(repository.issues):5} {sizes[-1]:6.1f} {worker.num_threads():8} {worker.num_fds():6}", flush=True
            )
        rate = len(repository.issues) / (time.monotonic() - started)
    growth = sizes[-1] / sizes[WARM - 1] - 1
    print(f"Growth after job {WARM * batch}: {growth:+.1%} (target under {TARGET:.0%}). {rate:.1f} issues a second.")
    return 0 if growth < TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
