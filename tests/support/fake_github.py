"""GitHub as a loopback server: it checks credentials, counts calls, signs deliveries, and fails on request."""

import hashlib
import hmac
import json
import re
import socket
import threading
import time
import uuid
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache

import jwt
import requests
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, g, make_response, request
from werkzeug.serving import WSGIRequestHandler, make_server

from tests.support import github_description
from tests.support.github_limits import Allowance
from tests.support.github_routes import BY_ID, REPOSITORY, refuse, resolve, routes
from tests.support.github_state import INSTALLATION, Repository, stamp
from tests.support.search_routes import search_routes
from tests.support.upstream_routes import upstream_routes

APP_ID, TOKEN, SECRET = 12345, "token-of-the-bot", "secret-of-the-webhook"
EVERYTHING = {"issues": "write", "contents": "read", "metadata": "read", "actions": "read", "pull_requests": "read"}
ACTIONS_LOGIN = "github-actions[bot]"
_FOR_THE_APP = re.compile(r"/app\b|/repos.*/installation$")
_NOT_THE_API = re.compile(r"/files/|/store/|.*/settings/apps/new$")


@dataclass
class Fault:
    """Spoils the next `times` calls that match `call`, a pattern for "VERB /path"."""

    call: str = ""
    status: int = 502  # 0 drops the connection; 200 answers truly, which suits a stall
    after_effect: bool = False
    times: int = 1
    stall: float = 0
    message: str = "Server Error"
    headers: dict = field(default_factory=dict)
    reached: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)  # ends the stall early


@dataclass(frozen=True)
class Delivery:
    event: str
    payload: dict
    guid: str = field(default_factory=lambda: str(uuid.uuid4()))

    def request(self, secret=SECRET):
        body = json.dumps(self.payload).encode()
        headers = {"X-GitHub-Event": self.event, "X-GitHub-Delivery": self.guid, "Content-Type": "application/json"}
        return body, headers | {"X-Hub-Signature-256": sign(body, secret)}


def sign(body, secret=SECRET):
    return "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()


@cache
def app_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class FakeGitHub:
    """With `webhook` set, events are sent there. Otherwise they gather in `outbox`.

    An installation's token covers the repositories whose `installation` it is of. With the login of Actions, TOKEN
    covers `workflow_repository`; with any other, every repository. Elsewhere a token may only read what is public.
    """

    app_id = APP_ID

    def __init__(self, as_app=False, login=None):
        self.as_app = as_app
        self.login = login or ("triage[bot]" if as_app else "triage-account")
        self.repositories, self.attachments = {}, {}
        self.granted, self.tokens = dict(EVERYTHING), {TOKEN: EVERYTHING}
        self.events = ["issues", "issue_comment", "pull_request", "workflow_run"]
        self.workflow_repository = "acme/widget"
        self.installation_of = {}  # by token
        self.spent = Counter()  # calls by token; "" is nobody
        self.calls_an_hour, self.allowances = 5000, {}
        self.searches, self.search_allowance = [], Allowance(30, seconds=60, resource="search")
        self.mismatches = set()  # between answers and GitHub's description of them
        self.calls, self.faults, self.outbox, self.deliveries = [], [], [], []
        self.chaos = lambda: None  # gives a Fault for a call that no listed one matches
        self.webhook = None
        self.page_size = 100
        self.lock = threading.RLock()
        self.server = make_server("127.0.0.1", 0, self._application(), threaded=True, request_handler=_Quiet)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def repository(self, name="acme/widget", **fields):
        return self.repositories.setdefault(name, Repository(self, name, **fields))

    def environment(self):
        """The settings that make the bot talk to this server."""
        common = {"GITHUB_API_URL": self.url, "GITHUB_WEBHOOK_SECRET": SECRET}
        if not self.as_app:
            return common | {"GITHUB_TOKEN": TOKEN}
        form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        return common | {"GITHUB_APP_ID": str(APP_ID), "GITHUB_PRIVATE_KEY": app_key().private_bytes(*form).decode()}

    def fail(self, call, status=502, **how):
        self.faults.append(fault := Fault(call, status, **how))
        return fault

    def stall(self, call, seconds=60, **how):
        return self.fail(call, 200, stall=seconds, **how)

    def attach(self, name, text):
        self.attachments[name] = text.encode()
        return f"{self.url}/files/{name}"

    def issue_token(self, permissions, installation=INSTALLATION):
        self.tokens[token := f"ghs_{uuid.uuid4().hex}"] = permissions
        self.installation_of[token] = installation
        return token

    def covers(self, token, repository):
        """Whether a token may write to a repository, and see it if it is private."""
        if token in self.installation_of:
            return self.installation_of[token] == repository.installation
        if token == TOKEN and self.login == ACTIONS_LOGIN:
            return repository is self.repositories.get(self.workflow_repository)
        return bool(token)

    def allowance(self, token=TOKEN):
        """The hour's calls of a token, or of nobody for "". The tokens of one installation share theirs."""
        limit = 1000 if token == TOKEN and self.login == ACTIONS_LOGIN else self.calls_an_hour
        return self.allowances.setdefault(self.installation_of.get(token, token), Allowance(limit if token else 60))

    def called(self, pattern):
        return [call for call in self.calls if re.search(pattern, call)]

    @property
    def writes(self):
        return self.called(r"^(?!GET)\w+ /repos(itories)?/")

    def emit(self, event, payload):
        delivery = Delivery(event, payload)
        if not self.webhook:
            self.outbox.append(delivery)
        elif (payload["sender"] or {}).get("login") == self.login:
            self.send_soon(delivery)
        else:
            self.send(delivery)
        return delivery

    def send(self, delivery):
        body, headers = delivery.request()
        try:
            status = requests.post(self.webhook, body, headers=headers, timeout=10).status_code
        except requests.RequestException:
            status = 0
        with self.lock:
            facts = {"id": len(self.deliveries), "guid": delivery.guid, "event": delivery.event, "status_code": status}
            self.deliveries.append(facts | {"delivered_at": stamp(), "delivery": delivery})
        return status

    def send_soon(self, delivery):
        threading.Thread(target=self.send, args=(delivery,), daemon=True).start()

    def _application(self):
        application = Flask(__name__)
        application.register_blueprint(routes)
        application.register_blueprint(upstream_routes)
        application.register_blueprint(search_routes)
        for rule in list(application.url_map.iter_rules()):
            if rule.rule.startswith(REPOSITORY):
                application.add_url_rule(rule.rule.replace(REPOSITORY, BY_ID), rule.endpoint, methods=rule.methods)
        application.before_request(self._before)
        application.after_request(self._after)
        application.teardown_request(lambda _: g.pop("locked", False) and self.lock.release())
        return application

    def _before(self):
        g.github, call = self, f"{request.method} {request.path}"
        request.get_data()  # so that a call takes effect even if its sender has given up
        with self.lock:
            self.calls.append(call)
            g.fault = (
                next((fault for fault in self.faults if fault.times and re.search(fault.call, call)), None)
                or self.chaos()
            )
            if g.fault:
                g.fault.times -= 1
        if g.fault and not g.fault.after_effect and (spoiled := _spoil(g.fault)):
            g.is_spoiled = True
            return spoiled
        g.locked = self.lock.acquire()
        self._authenticate()
        self._count()
        resolve(request.view_args or {})
        return None

    def _after(self, response):
        if "allowance" in g:
            response.headers.update(g.allowance.headers())
        if g.pop("locked", False):
            self.lock.release()
        is_an_answer = request.url_rule and "is_spoiled" not in g and not _NOT_THE_API.match(request.path)
        if is_an_answer and github_description.IS_INSTALLED:
            # The description leaves out the addresses by id, which answer as those by name do.
            path = re.sub(r"^/repositories/\d+", "/repos/owner/name", request.path)
            body = response.get_json(silent=True)
            self.mismatches.update(github_description.mismatches(request.method, path, response.status_code, body))
        return (g.fault and g.fault.after_effect and _spoil(g.fault)) or response

    def _authenticate(self):
        g.caller = request.headers.get("Authorization", "").partition(" ")[2]
        g.permissions = self.tokens.get(g.caller, EVERYTHING)
        if _FOR_THE_APP.match(request.path):
            try:
                claims = jwt.decode(g.caller, app_key().public_key(), algorithms=["RS256"], issuer=str(APP_ID))
            except jwt.PyJWTError:
                refuse(401, "A JSON web token could not be decoded")
            assert claims["exp"] <= time.time() + 600
        elif g.caller not in self.tokens and (g.caller or request.method != "GET"):
            refuse(401, "Bad credentials")

    def _count(self):
        if _FOR_THE_APP.match(request.path) or _NOT_THE_API.match(request.path):
            return
        self.spent[g.caller] += 1
        g.allowance = self.search_allowance if request.path.startswith("/search/") else self.allowance(g.caller)
        if not g.allowance.spend():
            refuse(403, "API rate limit exceeded")


def _spoil(fault):
    fault.reached.set()
    fault.released.wait(fault.stall)
    if fault.status == 0:
        request.environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
    return (
        None if fault.status == 200 else make_response({"message": fault.message}, fault.status or 500, fault.headers)
    )


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def serving(github):
    threading.Thread(target=github.server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield github
    finally:
        for fault in github.faults:
            fault.released.set()
        github.server.shutdown()
        github.server.server_close()
    assert not github.mismatches, "GitHub does not answer so:\n" + "\n".join(sorted(github.mismatches)[:20])


def fake_github(as_app=False, login=None):
    return serving(FakeGitHub(as_app, login))
