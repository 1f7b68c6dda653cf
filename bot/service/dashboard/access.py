"""Who may see private repositories, and the headers that every answer carries."""

import hmac
from typing import NoReturn

from flask import Response, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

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


def is_signed_in(settings: Settings) -> bool:
    """By HTTP Basic, with any user name. A wrong password is refused, so that nobody takes a part for the whole."""
    password, given = settings.triage_dashboard_password, request.authorization
    if not (password and given and given.type == "basic"):
        return False
    if not hmac.compare_digest((given.password or "").encode(), password.get_secret_value().encode()):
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
