"""Creating all of a repository's labels ahead of their first use."""

import time
from urllib.parse import quote

from bot.errors import TriageError
from bot.github_api.account import Account
from bot.github_api.client import NotFound
from bot.github_api.repository import CONFIG_PATH, Repository

INSTALL_SECONDS, POLL_SECONDS = 900, 3
_MAX_DESCRIPTION = 100  # GitHub's limit


def create_labels(account: Account, name: str) -> str:
    """A label that exists keeps its colour and description. Returns a line on what was done."""
    try:
        with account.repository(name) as repository:
            repository.about()
            config, fault = repository.config()
            if fault:
                raise TriageError(f"{CONFIG_PATH} of {name} cannot be used: {fault}")
            styles = config.label_styles()
            missing = [label for label in styles if not _has_label(repository, label)]
            for label in missing:
                color, description = styles[label]
                definition = {"name": label, "color": color, "description": description[:_MAX_DESCRIPTION]}
                repository.api.create(f"/repos/{repository.about().name}/labels", definition)
    except NotFound:
        raise TriageError(f"{name} does not exist, or the bot has not been given access to it") from None
    return f"{name}: {len(missing)} labels created, {len(styles) - len(missing)} already there."


def wait_for_installation(account: Account, name: str) -> None:
    deadline = time.monotonic() + INSTALL_SECONDS
    while time.monotonic() < deadline:
        try:
            with account.repository(name):
                return
        except NotFound:
            time.sleep(POLL_SECONDS)
    raise TriageError(f"the App is still not installed on {name}; when it is, run `iree-triage labels {name}`")


def _has_label(repository: Repository, label: str) -> bool:
    try:
        repository.api.call("GET", f"/repos/{repository.name}/labels/{quote(label, safe='')}")
    except NotFound:
        return False
    return True
