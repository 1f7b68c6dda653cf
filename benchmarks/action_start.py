"""The Action's install step beside what a maintainer does by hand, with no cache for either.

python -m benchmarks.action_start
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.action import install_action

ROUNDS = 3
NO_CACHES = {"PIP_NO_CACHE_DIR": "1", "UV_NO_CACHE": "1"}


def by_hand(folder):
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "-qq", "iree-base-compiler"], check=True)


def measured(install):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        install(Path(folder))
        seconds = time.perf_counter() - start
        return seconds, sum(path.lstat().st_size for path in Path(folder).rglob("*")) / 1e6


def main():
    os.environ.update(NO_CACHES)
    rounds = [(*measured(install_action), *measured(by_hand)) for _ in range(ROUNDS)]
    ours, our_size, theirs, their_size = map(statistics.median, zip(*rounds, strict=True))
    print("| Measure | Action | By hand | Ratio |\n|---|---|---|---|")
    print(f"| Time to install | {ours:.1f} s | {theirs:.1f} s | {ours / theirs:.2f} |")
    print(f"| Size | {our_size:.0f} MB | {their_size:.0f} MB | {our_size / their_size:.2f} |")


if __name__ == "__main__":
    main()
