"""Who the bot is on GitHub: an App, the holder of a token, or nobody."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

from github import Auth
from jwt import PyJWTError

from bot.errors import TriageError
from bot.github_api.cache import Cache
from bot.github_api.client import Api, Pace
from bot.github_api.errors import GitHubError
from bot.github_api.repository import Repository
from bot.settings import Settings

# Asked for by name, so that a token holds no more than this whatever the App was granted.
FOR_BUILDS = {"actions": "read", "pull_requests": "read"}  # without them, no commit or pull request is tested
PERMISSIONS = {"issues": "write", "contents": "read", "metadata": "read"} | FOR_BUILDS
EVENTS_FOR_BUILDS = ("pull_request", "workflow_run")
EVENTS = ("issues", "issue_comment", *EVENTS_FOR_BUILDS)
_NEEDED = ("issues", "metadata")
_TOKEN_SECONDS = 50 * 60  # of the hour that it lasts
_JWT_SECONDS = 4 * 60  # of five minutes


class Account:
    """Shared by a process's threads; each takes its own connection from it."""

    def __init__(self, settings: Settings) -> None:
        address = urlsplit(settings.github_api_url)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise TriageError("GITHUB_API_URL must be an http:// or https:// URL")
        if bool(settings.github_app_id) != bool(settings.github_private_key):
            raise TriageError("GITHUB_APP_ID and GITHUB_PRIVATE_KEY must be set together")
        self.settings = settings
        self.is_app = settings.github_app_id is not None
        self._cache = Cache()
        self._paces: dict[object, Pace] = defaultdict(lambda: Pace(settings.triage_write_seconds))

    def require_credentials(self) -> None:
        if self.is_app:
            self._jwt(renew=False)
        elif not self.settings.github_token:
            raise TriageError("set GITHUB_APP_ID and GITHUB_PRIVATE_KEY, or GITHUB_TOKEN")

    @property
    def login(self) -> str:
        return (self.settings.triage_bot_login or self._cache.get("login", math.inf, self._ask_login)).lower()

    @contextmanager
    def repository(self, name: str) -> Iterator[Repository]:
        with closing(self._installation_api(name) if self.is_app else self._token_api()) as api:
            yield Repository(api, name, self._cache)

    def app_api(self) -> closing[Api]:
        return closing(Api(self.settings, self._paces["app"], self._jwt))

    def _token_api(self) -> Api:
        token = self.settings.github_token
        return Api(self.settings, self._paces["token"], lambda _: token.get_secret_value().strip() if token else None)

    def _installation_api(self, repository: str) -> Api:
        def grant(renew: bool) -> tuple[int, str]:
            if renew:
                self._cache.forget(("token", repository))
            return self._cache.get(("token", repository), _TOKEN_SECONDS, lambda: self._grant(repository))

        return Api(self.settings, self._paces[grant(renew=False)[0]], lambda renew: grant(renew)[1])

    def _grant(self, repository: str) -> tuple[int, str]:
        """The installation's id and a new token. The id is asked for each time, as installing anew changes it."""
        with self.app_api() as api:
            installation = api.call("GET", f"/repos/{repository}/installation")
            path = f"/app/installations/{installation['id']}/access_tokens"

            def token(names: Collection[str]) -> tuple[int, str]:
                asked = {name: level for name, level in PERMISSIONS.items() if name in (*names, *_NEEDED)}
                return installation["id"], api.call("POST", path, {"permissions": asked})["token"]

            # Asking for one that was not granted is refused. Without contents, a repository's own settings are lost.
            for names in (installation.get("permissions") or PERMISSIONS, ("contents",)):
                try:
                    return token(names)
                except GitHubError as error:
                    if error.status != 422:
                        raise
            return token(())

    def _jwt(self, renew: bool) -> str:
        if renew:
            self._cache.forget("jwt")
        return self._cache.get("jwt", _JWT_SECONDS, self._sign)

    def _sign(self) -> str:
        assert self.settings.github_app_id and self.settings.github_private_key
        # Hosts that allow one line a setting hold the key with written-out line breaks.
        key = self.settings.github_private_key.get_secret_value().replace("\\n", "\n")
        try:
            return Auth.AppAuth(self.settings.github_app_id, key).create_jwt()
        except (PyJWTError, ValueError, TypeError, AttributeError):
            raise TriageError("GITHUB_PRIVATE_KEY must hold the App's RSA private key as PEM text") from None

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


def web_url(settings: Settings) -> str:
    """Where people find the GitHub whose API the bot calls."""
    address = urlsplit(settings.github_api_url)
    # An Enterprise Server has its API under a path, and the others on a host of its own.
    host = address.netloc if address.path.strip("/") else address.netloc.removeprefix("api.")
    return f"{address.scheme}://{host}"
