"""Runs at the start of each Python that a quick test starts, as this folder is then on PYTHONPATH."""

import build_limit

build_limit.enforce()
