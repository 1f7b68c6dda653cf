"""IREE's CODEOWNERS as it is today."""

import base64

from bot.errors import TriageError
from bot.github_api.upstream import upstream_api
from bot.settings import Settings

PATH = ".github/CODEOWNERS"
MAX_BYTES = 256 * 1024


def read_codeowners(settings: Settings) -> str | None:
    """None where it is not there, is too large, or GitHub does not answer at once."""
    try:
        with upstream_api(settings) as api:
            content = base64.b64decode(api.try_once(f"/repos/{settings.triage_upstream}/contents/{PATH}")["content"])
    except (TriageError, KeyError, TypeError, ValueError):
        return None
    return content.decode(errors="replace").replace("\0", "") if 0 < len(content) <= MAX_BYTES else None
