"""iree-triage: re-runs reported IREE compile failures and says whether they still fail."""

import sys

from bot.moved import OldPaths

sys.meta_path.insert(0, OldPaths())
