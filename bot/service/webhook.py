"""POST /webhook: verify, filter, enqueue, and answer 202 once the work is stored."""

import hashlib
import hmac
import json
import logging
import re
from urllib.parse import parse_qs

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from bot.errors import TriageError
from bot.service.deadline import Deadline
from bot.service.queue import Queue
from bot.settings import Settings
from bot.store.repositories import Repositories
from bot.tasks.events import repository_in, tasks_for_event
from bot.tasks.task import Task

log = logging.getLogger(__name__)


def webhook_secret(settings: Settings) -> bytes:
    if settings.github_webhook_secret is None:
        raise TriageError("set GITHUB_WEBHOOK_SECRET to the secret of the App's or the repository's webhook")
    return settings.github_webhook_secret.get_secret_value().encode()


def is_signed(secret: bytes, body: bytes, signature: str) -> bool:
    expected = "sha256=" + hmac.new(secret, body, hashlib.sha256).hexdigest()
    # As bytes, since comparing text that is not ASCII raises.
    return hmac.compare_digest(expected.encode(), signature.encode(errors="replace"))


def webhook_routes(settings: Settings, queue: Queue, deadline: Deadline | None = None) -> Blueprint:
    routes, secret = Blueprint("webhook", __name__), webhook_secret(settings)

    deadline = deadline or Deadline()

    @deadline
    def settings_for(payload: object) -> Settings:
        """A listed repository that has been renamed is known by its id."""
        repository = repository_in(payload)
        if repository is None or settings.serves(repository[1]):
            return settings
        known = Repositories(queue.engine)
        known.note_alias(*repository)
        is_listed = any(map(settings.serves, known.names_of(repository[1])))
        return settings.model_copy(update={"triage_repositories": (repository[1],)}) if is_listed else settings

    @deadline
    def submit(tasks: list[Task]) -> None:
        for task in tasks:
            queue.submit(task)

    @routes.post("/webhook")
    def receive() -> ResponseReturnValue:
        body, event = request.get_data(), request.headers.get("X-GitHub-Event", "")[:40]
        delivery = re.sub(r"[^A-Za-z0-9-]", "", request.headers.get("X-GitHub-Delivery", ""))[:64]
        if not is_signed(secret, body, request.headers.get("X-Hub-Signature-256", "")):
            log.warning("bad signature", extra={"delivery": delivery})
            return {"error": "the signature is missing or wrong"}, 401
        delivery = delivery or hashlib.sha256(body).hexdigest()[:32]
        try:
            payload = _payload(body)
            tasks = tasks_for_event(event, payload, delivery, settings_for(payload))
        except TriageError as error:
            log.warning("bad delivery", extra={"delivery": delivery, "reason": str(error)})
            return {"error": str(error)}, 400
        if tasks:
            submit(tasks)
        log.info("delivery", extra={"delivery": delivery, "type": event, "jobs": [task.key for task in tasks]})
        return {"queued": len(tasks)}, 200 if event == "ping" else 202

    return routes


def _payload(body: bytes) -> object:
    """A hook made through the API sends a form by default."""
    try:
        return json.loads(parse_qs(body.decode())["payload"][0] if body.startswith(b"payload=") else body)
    except (ValueError, KeyError, RecursionError):
        raise TriageError("the body is not JSON") from None
