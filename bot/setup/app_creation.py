"""Creates the bot's GitHub App through the manifest flow, and writes the file of settings that comes of it.

A page on loopback sends the browser to GitHub, and GitHub sends it back with a code for the App's credentials.
"""

import hmac
import json
import os
import queue
import re
import secrets
import shlex
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from flask import Flask, Response, make_response, render_template, request
from werkzeug.serving import WSGIRequestHandler, make_server

from bot.errors import TriageError
from bot.github_api.account import EVENTS, PERMISSIONS, Account, web_url
from bot.github_api.client import Api, GitHubError, NotFound, Pace
from bot.github_api.repository import Json
from bot.resources import TEMPLATES
from bot.settings import Settings

MAX_NAME = 34  # GitHub's limit
MAX_URL = 500
WAIT_SECONDS = 3600  # as long as GitHub allows for the flow
INSTALL_SECONDS = 900
POLL_SECONDS = 3


@dataclass(frozen=True)
class AppRequest:
    """The App that set-up asks GitHub for."""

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
        """The path of GitHub's page that creates an App."""
        owner = f"/organizations/{self.organization}" if self.organization else ""
        return f"{owner}/settings/apps/new"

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
    """A new App, with its credentials."""

    id: int
    install_url: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)


def owning_organization(settings: Settings, repository: str) -> str | None:
    """The organization that owns a repository, or None. A private App must belong to it to be installed there."""
    owner = repository.partition("/")[0]
    with closing(Api(settings, Pace(0))) as api, suppress(GitHubError):
        if api.call("GET", f"/users/{owner}").get("type") == "Organization":
            return owner
    return None


def create_app_in_browser(
    settings: Settings, wanted: AppRequest, port: int, show: Callable[[str], object], keep: Callable[[App], object]
) -> App:
    """Serve the flow on loopback until it has created the App.

    `show` is given the page to open. `keep` stores the App before the browser is told that all is well.
    """
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise TriageError(f"cannot listen on port {port}: {str(error.strerror).partition(' (')[0]}") from None
    flow = _Flow(settings, wanted, f"http://127.0.0.1:{listener.getsockname()[1]}", keep)
    with listener:
        server = make_server("127.0.0.1", 0, flow.site(), threaded=True, request_handler=_Quiet, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            show(f"{flow.origin}/?state={flow.state}")
            result = flow.result.get(timeout=WAIT_SECONDS)
        except queue.Empty:
            raise TriageError("no App was created within the hour; run setup again") from None
        finally:
            server.shutdown()
    if isinstance(result, TriageError):
        raise result
    return result


def wait_for_installation(account: Account, name: str) -> None:
    deadline = time.monotonic() + INSTALL_SECONDS
    while time.monotonic() < deadline:
        try:
            with account.repository(name):
                return
        except NotFound:
            time.sleep(POLL_SECONDS)
    raise TriageError(f"the App is still not installed on {name}; when it is, run `iree-triage labels {name}`")


@contextmanager
def new_private_file(path: Path) -> Iterator[TextIO]:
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


class _Flow:
    """The two pages on loopback: one starts the flow, and the other takes its result."""

    def __init__(self, settings: Settings, wanted: AppRequest, origin: str, keep: Callable[[App], object]) -> None:
        self.settings, self.wanted, self.origin, self.keep = settings, wanted, origin, keep
        self.state = secrets.token_urlsafe(32)
        self.result: queue.Queue[App | TriageError] = queue.Queue()
        self._claimed = threading.Lock()

    def site(self) -> Flask:
        site = Flask(__name__, template_folder=TEMPLATES, static_folder=None)
        site.before_request(self._check_state)
        site.add_url_rule("/", view_func=self._start)
        site.add_url_rule("/created", view_func=self._created)
        return site

    def _check_state(self) -> Response | None:
        """Refuse a request without our secret. Any page in the browser could otherwise have us keep its own key."""
        if hmac.compare_digest(request.args.get("state", "").encode(errors="replace"), self.state.encode()):
            return None
        return _page(403, fault="This is not the address that setup printed.")

    def _start(self) -> Response:
        manifest = self.wanted.manifest(f"{self.origin}/created")
        action = f"{web_url(self.settings)}{self.wanted.form_path}?state={self.state}"
        return _page(200, manifest=manifest, manifest_json=json.dumps(manifest), action=action)

    def _created(self) -> Response:
        if not self._claimed.acquire(blocking=False):
            return _page(409, fault="Setup has already had GitHub's answer. See the terminal.")
        result: App | TriageError
        try:
            result = _claim_app(self.settings, request.args.get("code", ""))
            self.keep(result)
            response = _page(200, app=result)
        except (TriageError, OSError) as error:
            result = TriageError(f"{error}; delete the App on GitHub if it was created, and run setup again")
            response = _page(502, fault=str(result))
        response.call_on_close(lambda: self.result.put(result))
        return response


def _claim_app(settings: Settings, code: str) -> App:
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


def _page(status: int, **values: object) -> Response:
    nonce = secrets.token_urlsafe(16)
    response = make_response(render_template("setup/page.html", nonce=nonce, **values), status)
    response.headers["Content-Security-Policy"] = (
        f"default-src 'none'; style-src 'nonce-{nonce}'; frame-ancestors 'none'"
    )
    response.headers["Referrer-Policy"] = "no-referrer"
    response.headers["Cache-Control"] = "no-store"
    return response


class _Quiet(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: object) -> None:
        """Log nothing: an address holds the code, which is as good as the key."""
