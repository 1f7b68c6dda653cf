"""The App that set-up asks GitHub for, and the file of settings that comes of it."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from bot.errors import TriageError
from bot.github_api.account import EVENTS, PERMISSIONS
from bot.github_api.client import Api, GitHubError, Pace
from bot.github_api.repository import Json
from bot.settings import Settings

MAX_NAME = 34  # GitHub's limit
MAX_URL = 500


@dataclass(frozen=True)
class Plan:
    url: str  # where the service will be reached
    name: str
    organization: str | None = None

    def __post_init__(self) -> None:
        if len(self.url) > MAX_URL or not re.fullmatch(r"https?://[\w.-]+(:\d{1,5})?(/[\w./~-]*)?", self.url):
            raise TriageError("--url must be where the service will be reached, such as https://triage.example.org")
        if not 0 < len(self.name.strip()) <= MAX_NAME:
            raise TriageError(f"--name must have 1 to {MAX_NAME} characters")
        if self.organization and not re.fullmatch(r"[A-Za-z0-9][\w-]{0,38}", self.organization, re.ASCII):
            raise TriageError("--org must be an organization's login")

    @property
    def form_path(self) -> str:
        return (f"/organizations/{self.organization}" if self.organization else "") + "/settings/apps/new"

    def manifest(self, redirect_url: str) -> Json:
        home = self.url.rstrip("/").removesuffix("/webhook")
        return {
            "name": self.name,
            "description": "Re-runs reported IREE compile failures and says whether they still fail.",
            "url": home,
            "hook_attributes": {"url": f"{home}/webhook", "active": True},
            "redirect_url": redirect_url,
            "public": False,
            "default_permissions": PERMISSIONS,
            "default_events": list(EVENTS),
        }


@dataclass(frozen=True)
class App:
    id: int
    install_url: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)


def owning_organization(settings: Settings, repository: str) -> str | None:
    """A private App can be installed only on its owner's repositories, so theirs must own it."""
    owner = repository.partition("/")[0]
    with closing(Api(settings, Pace(0))) as api, suppress(GitHubError):
        if api.call("GET", f"/users/{owner}").get("type") == "Organization":
            return owner
    return None


def claim_app(settings: Settings, code: str) -> App:
    """Trade the code for the App's credentials, which GitHub gives only once."""
    if not re.fullmatch(r"[\w-]{1,200}", code, re.ASCII):
        raise TriageError("GitHub sent no code")
    with closing(Api(settings, Pace(0))) as api:
        found = api.create(f"/app-manifests/{code}/conversions", None)
    try:
        install_url = f"{found['html_url']}/installations/new"
        return App(int(found["id"]), install_url, str(found["pem"]), str(found["webhook_secret"] or ""))
    except (KeyError, TypeError, ValueError):
        raise GitHubError("GitHub's answer holds no App") from None


@contextmanager
def reserved(path: Path) -> Iterator[TextIO]:
    """A new file that only its owner can read. It is made before the App is, whose key cannot be asked for twice."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise TriageError(f"{path} exists, and may hold an App's only key; move it or give another --output") from None
    except OSError as error:
        raise TriageError(f"cannot write {path}: {error.strerror}") from None
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        try:
            yield file
        finally:
            if not file.tell():
                path.unlink()


def write_settings(file: TextIO, app: App, settings: Settings) -> None:
    values = {
        "GITHUB_APP_ID": str(app.id),
        "GITHUB_PRIVATE_KEY": app.private_key.replace("\n", "\\n"),
        "GITHUB_WEBHOOK_SECRET": app.webhook_secret,
        "GITHUB_API_URL": settings.github_api_url,
    }
    file.writelines(f"{name}={shlex.quote(value)}\n" for name, value in values.items())
    file.flush()
    os.fsync(file.fileno())
