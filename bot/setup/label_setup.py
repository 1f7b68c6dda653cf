"""Creating all of a repository's labels ahead of their first use."""

from bot.errors import TriageError
from bot.github_api.account import Account
from bot.github_api.client import NotFound
from bot.github_api.repository import CONFIG_PATH


def create_labels(account: Account, name: str) -> str:
    """Create the labels that are missing, and return a line on what was done. The others keep their style."""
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
