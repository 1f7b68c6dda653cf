"""Creating all of a repository's labels ahead of their first use."""

import time

from bot.errors import TriageError
from bot.github_api.account import Account
from bot.github_api.client import NotFound
from bot.github_api.repository import CONFIG_PATH

INSTALL_SECONDS, POLL_SECONDS = 900, 3


def create_labels(account: Account, name: str) -> str:
    """A label that exists keeps its colour and description. Returns a line on what was done."""
    try:
        with account.repository(name) as repository:
            repository.about()
            config, fault = repository.config()
            if fault:
                raise TriageError(f"{CONFIG_PATH} of {name} cannot be used: {fault}")
            styles = config.label_styles()
            created = [label for label, style in styles.items() if repository.create_label(label, *style)]
    except NotFound:
        raise TriageError(f"{name} does not exist, or the bot has not been given access to it") from None
    return f"{name}: {len(created)} labels created, {len(styles) - len(created)} already there."


def wait_for_installation(account: Account, name: str) -> None:
    deadline = time.monotonic() + INSTALL_SECONDS
    while time.monotonic() < deadline:
        try:
            with account.repository(name):
                return
        except NotFound:
            time.sleep(POLL_SECONDS)
    raise TriageError(f"the App is still not installed on {name}; when it is, run `iree-triage labels {name}`")
