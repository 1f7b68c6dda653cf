"""Whole texts of the bot's, kept as files. `make snapshots` writes them anew."""

import os
from pathlib import Path

SNAPSHOTS = Path(__file__).parents[1] / "comment" / "snapshots"


def assert_is_as_kept(text, name):
    if os.environ.get("TRIAGE_TEST_WRITE_SNAPSHOTS"):
        (SNAPSHOTS / name).write_text(text)
    assert text == (SNAPSHOTS / name).read_text(), (
        "if the change is meant, run `make snapshots` and read the difference"
    )
