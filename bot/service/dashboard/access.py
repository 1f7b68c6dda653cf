"""Who may see private repositories, and the headers that every answer carries."""

import hmac
import time
from typing import NoReturn

from flask import Response, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import TooManyRequests, Unauthorized

from bot.service.dashboard.guesses import Guesses, client_of
from bot.settings import Settings

_HEADERS = {
    # No script runs at all, and nothing comes from another host.
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def is_signed_in(settings: Settings, guesses: Guesses) -> bool:
    """By HTTP Basic, with any user name. A wrong password is refused, so that nobody takes a part for the whole."""
    password, given = settings.triage_dashboard_password, request.authorization
    if not (password and given and given.type == "basic"):
        return False
    is_right = hmac.compare_digest((given.password or "").encode(), password.get_secret_value().encode())
    client = client_of(request.remote_addr or "", request.headers.get("X-Forwarded-For", ""))
    if seconds := guesses.seconds_to_wait(client, is_right, time.monotonic()):
        reason = f"Too many wrong passwords were tried. Try again in {seconds} s. The public pages need no password."
        raise TooManyRequests(reason, retry_after=seconds)
    if not is_right:
        ask_for_password()
    return True


def ask_for_password() -> NoReturn:
    challenge = WWWAuthenticate("basic", {"realm": "iree-triage", "charset": "UTF-8"})
    raise Unauthorized("This takes the dashboard's password, with any user name.", www_authenticate=challenge)


def with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "dashboard.static":
        response.headers["Cache-Control"] = "no-store"
    return response
