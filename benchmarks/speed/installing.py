"""Work that starts with nothing installed, beside a new venv and `pip install` for each compiler."""

import json
import os
import shutil
import sys
import time
from unittest.mock import patch

from benchmarks.speed.measuring import beside, bot, heading, one_after_another, row, timed
from benchmarks.speed.small_issues import FOR_THE_CPU
from tests.support.action import install_action
from tests.support.cases import TARGET
from tests.support.reports import FIXED, PADDING_IR

NO_CACHES = {"PIP_NO_CACHE_DIR": "1", "UV_NO_CACHE": "1"}


@patch.dict(os.environ, NO_CACHES)
def measure(folder, _options):
    heading("With nothing installed", "Bot", "By hand", "Ratio")
    (folder / "issue.md").write_text("\n".join(FIXED))
    (folder / "model.mlir").write_text(PADDING_IR)
    command = "bisect", folder / "issue.md", "--compiler", TARGET, "--json"
    ours = bot(*command, data=folder / "data", TRIAGE_CACHE_DIR=folder / "cache")
    answer = json.loads(ours.output)
    assert answer["first_good"] == "3.1.0"
    # The newest comes with the bot, so the maintainer is taken to have it too.
    versions = [step["version"] for step in answer["bisection"]["steps"] if step["version"] != TARGET]
    by_hand = one_after_another(cost for version in versions for cost in _install_and_compile(version, folder))
    row(f"`bisect`, which installs {len(versions)} releases", *beside(ours.seconds, by_hand.seconds))

    started = time.perf_counter()
    (folder / "action").mkdir()
    install_action(folder / "action")
    seconds = time.perf_counter() - started
    row("The Action's install step, beside one such release", *beside(seconds, by_hand.seconds / len(versions)))


def _install_and_compile(version, folder):
    """One step as IREE's bisect_packages.py takes it, but without the runtime's package."""
    costs = [
        timed([sys.executable, "-m", "venv", "venv"], folder),
        timed(["venv/bin/pip", "install", "--quiet", f"iree-base-compiler=={version}"], folder),
    ]
    assert not any(cost.code for cost in costs), costs
    costs.append(timed(["venv/bin/iree-compile", "model.mlir", FOR_THE_CPU, "-o", "model.vmfb"], folder))
    shutil.rmtree(folder / "venv")
    return costs
