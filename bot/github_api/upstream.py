"""IREE's own repository, which is only read."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, date, datetime

from bot.errors import TriageError
from bot.github_api.account import Account
from bot.github_api.client import Api, Pace
from bot.github_api.errors import NotFound
from bot.settings import Settings


@contextmanager
def upstream_api(settings: Settings) -> Iterator[Api]:
    """With the token meant for it, else the bot's own credentials, else none."""
    token = settings.triage_upstream_token
    with ExitStack() as stack:
        api = None
        if not token:
            with suppress(NotFound):  # an App that is not installed there
                api = stack.enter_context(Account(settings).repository(settings.triage_upstream)).api
        secret = token.get_secret_value().strip() if token else None
        yield api or stack.enter_context(closing(Api(settings, Pace(0), lambda _: secret)))


def commit_day(settings: Settings, commit: str) -> date | None:
    """None where the commit is not there, or GitHub does not answer at once: a triage can do without."""
    try:
        with upstream_api(settings) as api:
            found = api.try_once(f"/repos/{settings.triage_upstream}/commits/{commit}")
        return datetime.fromisoformat(found["commit"]["committer"]["date"]).astimezone(UTC).date()
    except (TriageError, KeyError, TypeError, ValueError):
        return None
