"""The manifest flow: a page on loopback sends the browser to GitHub, and GitHub sends it back with a code."""

import hmac
import json
import queue
import secrets
import socket
import threading
from collections.abc import Callable

from flask import Flask, Response, make_response, render_template, request
from werkzeug.serving import WSGIRequestHandler, make_server

from bot.errors import TriageError
from bot.github_api.account import web_url
from bot.resources import TEMPLATES
from bot.settings import Settings
from bot.setup.manifest import App, Plan, claim_app

WAIT_SECONDS = 3600  # as long as GitHub allows for the flow


def create_app_in_browser(
    settings: Settings, plan: Plan, port: int, show: Callable[[str], object], keep: Callable[[App], object]
) -> App:
    """`show` is given the page to open. `keep` stores the App before the browser is told that all is well."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise TriageError(f"cannot listen on port {port}: {str(error.strerror).partition(' (')[0]}") from None
    flow = _Flow(settings, plan, f"http://127.0.0.1:{listener.getsockname()[1]}", keep)
    with listener:
        server = make_server("127.0.0.1", 0, flow.site(), threaded=True, request_handler=_Quiet, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            show(f"{flow.origin}/?state={flow.state}")
            ending = flow.ending.get(timeout=WAIT_SECONDS)
        except queue.Empty:
            raise TriageError("no App was created within the hour; run setup again") from None
        finally:
            server.shutdown()
    if isinstance(ending, TriageError):
        raise ending
    return ending


class _Flow:
    def __init__(self, settings: Settings, plan: Plan, origin: str, keep: Callable[[App], object]) -> None:
        self.settings, self.plan, self.origin, self.keep = settings, plan, origin, keep
        self.state = secrets.token_urlsafe(32)
        self.ending: queue.Queue[App | TriageError] = queue.Queue()
        self._claimed = threading.Lock()

    def site(self) -> Flask:
        site = Flask(__name__, template_folder=TEMPLATES, static_folder=None)
        site.before_request(self._check_state)
        site.add_url_rule("/", view_func=self._start)
        site.add_url_rule("/created", view_func=self._created)
        return site

    def _check_state(self) -> Response | None:
        """Without it, any page open in the browser could have us keep the key of an App of its own."""
        if hmac.compare_digest(request.args.get("state", "").encode(errors="replace"), self.state.encode()):
            return None
        return _page(403, fault="This is not the address that setup printed.")

    def _start(self) -> Response:
        manifest = self.plan.manifest(f"{self.origin}/created")
        action = f"{web_url(self.settings)}{self.plan.form_path}?state={self.state}"
        return _page(200, manifest=manifest, manifest_json=json.dumps(manifest), action=action)

    def _created(self) -> Response:
        if not self._claimed.acquire(blocking=False):
            return _page(409, fault="Setup has already had GitHub's answer. See the terminal.")
        ending: App | TriageError
        try:
            ending = claim_app(self.settings, request.args.get("code", ""))
            self.keep(ending)
            response = _page(200, app=ending)
        except (TriageError, OSError) as error:
            ending = TriageError(f"{error}; delete the App on GitHub if it was created, and run setup again")
            response = _page(502, fault=str(ending))
        response.call_on_close(lambda: self.ending.put(ending))
        return response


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
        """An address holds the code, which is as good as the key."""
