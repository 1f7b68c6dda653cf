"""Checks of who the bot is on GitHub, and of what it may do there."""

from collections.abc import Iterator, Sequence

from bot.errors import TriageError
from bot.github_api.account import EVENTS, EVENTS_FOR_BUILDS, FOR_BUILDS, PERMISSIONS, Account
from bot.github_api.errors import NotFound, Unavailable
from bot.github_api.repository import CONFIG_PATH, Json, Repository
from bot.service.doctor.check import Check, Health
from bot.service.doctor.upstream import check_upstream
from bot.settings import Settings

_LEVELS = (None, "read", "write", "admin")
_APP_PAGE = "on the App's page under Permissions & events"


def check_github(settings: Settings, repositories: Sequence[str]) -> Iterator[Check]:
    try:
        account = Account(settings)
        account.require_credentials()
        login = account.login
        app = _app(account)
    except Unavailable as error:
        yield Check("credentials", Health.FAULT, str(error), "Check GITHUB_API_URL and the network, then try again.")
    except TriageError as error:
        mend = "Load the file that `iree-triage setup` writes. If the key or token was revoked, make a new one."
        yield Check("credentials", Health.FAULT, str(error), mend)
    else:
        yield Check("credentials", Health.OK, f"GitHub knows the bot as {login}")
        if app is not None:
            yield from _granted("the App", app, f"Add it {_APP_PAGE}.")
        for name in repositories:
            yield from _repository(account, name)
        yield check_upstream(settings)
        if not repositories:
            yield Check("permissions", Health.WARNING, "no repository was checked", "Name one: doctor OWNER/REPO.")
    if settings.github_webhook_secret:
        yield Check("webhook", Health.OK, "a secret is set")
    else:
        mend = "Set GITHUB_WEBHOOK_SECRET to the webhook's secret. The Action and the command line need none."
        yield Check("webhook", Health.WARNING, "there is no secret, so `serve` will not start", mend)


def _app(account: Account) -> Json | None:
    if not account.is_app:
        return None
    with account.app_api() as api:
        return dict(api.call("GET", "/app"))


def _granted(holder: str, record: Json, mend: str) -> Iterator[Check]:
    """`record` is an App or one of its installations."""
    granted = record.get("permissions") or {}
    lacking = [f"{name}: {level}" for name, level in PERMISSIONS.items() if _rank(granted.get(name)) < _rank(level)]
    lacking += [f"the event {event}" for event in EVENTS if event not in (record.get("events") or ())]
    spare = [f"{name}: {level}" for name, level in granted.items() if _rank(level) > _rank(PERMISSIONS.get(name))]
    if lacking:
        # Without these, only the repository's own settings, commits and pull requests are lost.
        optional = {f"{name}: read" for name in ("contents", *FOR_BUILDS)}
        optional |= {f"the event {event}" for event in EVENTS_FOR_BUILDS}
        health = Health.WARNING if set(lacking) <= optional else Health.FAULT
        yield Check("permissions", health, f"{holder} lacks {', '.join(lacking)}", mend)
    if spare:
        found = f"{holder} has more than it needs: {', '.join(spare)}"
        yield Check("permissions", Health.WARNING, found, f"Take it away {_APP_PAGE}.")
    if not (lacking or spare):
        yield Check("permissions", Health.OK, f"{holder} has what it needs and no more")


def _repository(account: Account, name: str) -> Iterator[Check]:
    try:
        if account.is_app:
            with account.app_api() as api:
                installation = api.call("GET", f"/repos/{name}/installation")
            mend = "Accept the App's request for it, in the owner's settings under GitHub Apps."
            yield from _granted(f"the installation on {name}", installation, mend)
        with account.repository(name) as repository:
            if not account.is_app:
                yield _token_rights(repository)
            yield from _usable(account.settings, repository)
    except NotFound:
        mend = "Check the name, and install the App on it." if account.is_app else "Give the token access to it."
        yield Check("permissions", Health.FAULT, f"the bot cannot see {name}", mend)
    except TriageError as error:
        mend = "Give the bot Issues: write, Contents: read and Metadata: read there, and see that it is not suspended."
        yield Check("permissions", Health.FAULT, str(error), mend)


def _token_rights(repository: Repository) -> Check:
    """GitHub tells the rights of a token's account. Those of the token itself show only when it writes."""
    name = repository.name
    rights = repository.api.call("GET", f"/repos/{name}").get("permissions") or {}
    repository.api.call("GET", f"/repos/{name}/issues?per_page=1")
    if rights.get("push"):
        return Check("permissions", Health.OK, f"the token's account may write to {name}; no write was tried")
    health = Health.WARNING if rights.get("triage") or not rights else Health.FAULT
    mend = "Give it the write role, which creating labels and looking up a commenter's role both need."
    return Check("permissions", health, f"the token's account is not seen to have write access to {name}", mend)


def _usable(settings: Settings, repository: Repository) -> Iterator[Check]:
    name = repository.name
    if not settings.serves(name):
        yield Check("repository", Health.FAULT, f"{name} is not served", "Add it to TRIAGE_REPOSITORIES.")
    if repository.about().archived:
        yield Check("repository", Health.FAULT, f"{name} is archived", "Unarchive it, or nothing can be posted.")
    if fault := repository.config()[1]:
        yield Check(
            "repository", Health.WARNING, f"{name} has settings that are ignored: {fault}", f"Edit {CONFIG_PATH}."
        )


def _rank(level: object) -> int:
    return _LEVELS.index(level) if level in _LEVELS else 0
