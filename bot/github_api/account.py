"""Who the bot is on GitHub: an App, the holder of a token, or nobody."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlsplit

from github import Auth
from jwt import PyJWTError
from pydantic import SecretStr

from bot.errors import TriageError
from bot.github_api.client import Api, Cache, GitHubError, NotFound, Pace, RenewableAuth
from bot.github_api.repository import Json, Repository
from bot.settings import Settings

# Asked for by name, so that a token holds no more than this whatever the App was granted.
FOR_BUILDS = {"actions": "read", "pull_requests": "read"}  # without them, no commit or pull request is tested
PERMISSIONS = {"issues": "write", "contents": "read", "metadata": "read"} | FOR_BUILDS
EVENTS_FOR_BUILDS = ("pull_request", "workflow_run")
EVENTS = ("issues", "issue_comment", *EVENTS_FOR_BUILDS)

_FOR_READING = {name: level for name, level in PERMISSIONS.items() if level == "read"}
_NEEDED = ("issues", "metadata")
_TOKEN_SECONDS = 50 * 60  # of the hour that it lasts


class _Grant(NamedTuple):
    installation: int
    token: str


@dataclass(frozen=True)
class _InstallationAuth(RenewableAuth):
    """An installation's token, which the connections of a process share.

    PyGithub's AppInstallationAuth belongs to one connection, so each job would ask for a token of its own. Nor does
    it notice that the App was installed anew, which changes the installation's id.
    """

    cache: Cache
    key: Hashable
    new_grant: Callable[[], _Grant]

    @property
    def grant(self) -> _Grant:
        return self.cache.get(self.key, _TOKEN_SECONDS, self.new_grant)

    @property
    def token_type(self) -> str:
        return "Bearer"

    @property
    def token(self) -> str:
        return self.grant.token

    def renew(self) -> None:
        self.cache.forget(self.key)


class Account:
    """The bot's credentials, from which each thread of a process takes its own connection."""

    def __init__(self, settings: Settings, lasting: Collection[str] = ()) -> None:
        """`lasting` names the kinds of answer that are asked for only once."""
        address = urlsplit(settings.github_api_url)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise TriageError("GITHUB_API_URL must be an http:// or https:// URL")
        if bool(settings.github_app_id) != bool(settings.github_private_key):
            raise TriageError("GITHUB_APP_ID and GITHUB_PRIVATE_KEY must be set together")
        self.settings = settings
        self.is_app = settings.github_app_id is not None
        self._cache = Cache(lasting=lasting)
        self._paces: dict[object, Pace] = defaultdict(lambda: Pace(settings.triage_write_seconds))

    def require_credentials(self) -> None:
        """Raise TriageError unless there is a token, or an App with a usable key. GitHub is not asked."""
        credentials = self._app_auth if self.is_app else self.settings.github_token
        if not credentials:
            raise TriageError("set GITHUB_APP_ID and GITHUB_PRIVATE_KEY, or GITHUB_TOKEN")

    @property
    def login(self) -> str:
        """The name under which the bot's comments appear, in lower case."""
        return (self.settings.triage_bot_login or self._cache.get("login", math.inf, self._ask_login)).lower()

    @contextmanager
    def repository(self, name: str) -> Iterator[Repository]:
        """A repository to read and write. Raises NotFound if the App is not installed on it."""
        api = self._installation_api(name) if self.is_app else self._token_api()
        with closing(api):
            yield Repository(api, name, self._cache)

    @contextmanager
    def reading(self, name: str) -> Iterator[Repository]:
        """A repository that is only read, and so may be a public one on which the App is not installed."""
        with closing(self.reading_api(name)) as api:
            yield Repository(api, name, self._cache)

    def reading_api(self, repository: str) -> Api:
        """The best connection for reading a repository.

        Any installation's token can read a public one, and has 5,000 calls an hour where no token has 60.
        """
        if not self.is_app:
            return self._token_api()
        with suppress(NotFound):
            return self._installation_api(repository)
        with suppress(NotFound):
            return self._granted_api("token for reading", self._grant_for_reading)
        return Api(self.settings, self._paces["nobody"])

    def app_api(self) -> closing[Api]:
        """A connection as the App itself, for its installations and deliveries."""
        return closing(Api(self.settings, self._paces["app"], self._app_auth))

    @cached_property
    def _app_auth(self) -> Auth.AppAuth:
        assert self.settings.github_app_id and self.settings.github_private_key
        # Hosts that allow one line a setting hold the key with written-out line breaks.
        key = self.settings.github_private_key.get_secret_value().replace("\\n", "\n")
        auth = Auth.AppAuth(self.settings.github_app_id, key)
        try:
            auth.create_jwt()
        except (PyJWTError, ValueError, TypeError, AttributeError):
            raise TriageError("GITHUB_PRIVATE_KEY must hold the App's RSA private key as PEM text") from None
        return auth

    def _token_api(self) -> Api:
        return Api(self.settings, self._paces["token"], token_auth(self.settings.github_token))

    def _installation_api(self, repository: str) -> Api:
        return self._granted_api(("token", repository), lambda: self._grant_for(repository))

    def _granted_api(self, key: Hashable, new_grant: Callable[[], _Grant]) -> Api:
        auth = _InstallationAuth(self._cache, key, new_grant)
        return Api(self.settings, self._paces[auth.grant.installation], auth)

    def _grant_for(self, repository: str) -> _Grant:
        with self.app_api() as api:
            return _new_grant(api, api.call("GET", f"/repos/{repository}/installation"), PERMISSIONS)

    def _grant_for_reading(self) -> _Grant:
        with self.app_api() as api:
            for installation in next(api.pages("/app/installations")).body:
                if not installation.get("suspended_at"):
                    return _new_grant(api, installation, _FOR_READING)
        raise NotFound("the App is not installed anywhere")

    def _ask_login(self) -> str:
        if self.is_app:
            with self.app_api() as api:
                return f"{api.call('GET', '/app')['slug']}[bot]"
        with closing(self._token_api()) as api:
            try:
                return str(api.call("GET", "/user")["login"])
            except GitHubError as error:
                if type(error) is GitHubError and error.status == 403:  # as a workflow's token is answered
                    return "github-actions[bot]"
                raise


def token_auth(token: SecretStr | None) -> Auth.Token | None:
    """The credentials for a token from the settings, or None if it is unset or blank."""
    text = token.get_secret_value().strip() if token else ""
    return Auth.Token(text) if text else None


def web_url(settings: Settings) -> str:
    """Where people find the GitHub whose API the bot calls."""
    address = urlsplit(settings.github_api_url)
    # An Enterprise Server has its API under a path, and the others on a host of its own.
    host = address.netloc if address.path.strip("/") else address.netloc.removeprefix("api.")
    return f"{address.scheme}://{host}"


def _new_grant(api: Api, installation: Json, wanted: Mapping[str, str]) -> _Grant:
    """A new token of the installation, with those of the wanted permissions that it has."""
    path = f"/app/installations/{installation['id']}/access_tokens"

    def asking_for(names: Collection[str]) -> _Grant:
        asked = {name: level for name, level in wanted.items() if name in (*names, *_NEEDED)}
        return _Grant(installation["id"], api.call("POST", path, {"permissions": asked})["token"])

    # Asking for one that was not granted is refused. Without contents, a repository's own settings are lost.
    for names in (installation.get("permissions") or wanted, ("contents",)):
        try:
            return asking_for(names)
        except GitHubError as error:
            if error.status != 422:
                raise
    return asking_for(())
