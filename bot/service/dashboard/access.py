"""Who may see private repositories, the limit on wrong passwords, and the headers that every answer carries.

The database is no place for this: while it took no writes, guesses would go uncounted.
"""

import hashlib
import hmac
import logging
import math
import multiprocessing
import secrets
import time
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import NoReturn

from flask import Response, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import TooManyRequests, Unauthorized

from bot.settings import Settings

WINDOW_SECONDS = 600
MAX_FROM_ONE_CLIENT = 10
MAX_FROM_ALL = 100  # a guesser may have many addresses, or be able to make them up
_SLOTS = 2**16  # each client is hashed to one, so the memory has a fixed size

log = logging.getLogger(__name__)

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


class Guesses:
    """Counts wrong passwords in memory that the web processes share. Create it before they are forked."""

    def __init__(self) -> None:
        self._salt = secrets.token_bytes(16)
        self._lock = multiprocessing.Lock()
        self._window_end = multiprocessing.RawValue("d", 0)
        self._total = multiprocessing.RawValue("i", 0)
        self._wrong = multiprocessing.RawArray("B", _SLOTS)
        self._has_signed_in = multiprocessing.RawArray("B", _SLOTS)

    def seconds_to_wait(self, client: str, is_right: bool, now: float) -> int:
        """Count a password, and return 0. Over a limit, return how long until one counts again, right or wrong."""
        slot = int.from_bytes(hashlib.blake2b(client.encode(), key=self._salt, digest_size=4).digest()) % _SLOTS
        # A process that was killed while it held the lock must not make threads wait for ever.
        if not self._lock.acquire(timeout=1):
            return WINDOW_SECONDS
        try:
            if now >= self._window_end.value:
                self._window_end.value, self._total.value = now + WINDOW_SECONDS, 0
                self._wrong[:] = bytes(_SLOTS)
            if self._is_over_a_limit(slot):
                return math.ceil(float(self._window_end.value) - now)
            if is_right:
                self._has_signed_in[slot] = True
                return 0
            self._wrong[slot] += 1
            self._total.value += 1
            facts = {"client": client, "in_all": self._total.value, "is_now_refused": self._is_over_a_limit(slot)}
        finally:
            self._lock.release()
        log.warning("wrong dashboard password", extra=facts)
        return 0

    def _is_over_a_limit(self, slot: int) -> bool:
        if self._wrong[slot] >= MAX_FROM_ONE_CLIENT:
            return True
        # A browser sends its password to every page, so other people's guesses must not shut it out.
        return self._total.value >= MAX_FROM_ALL and not self._has_signed_in[slot]


def client_of(peer: str, forwarded_for: str) -> str:
    """The address to count a request under. For IPv6 that is its /64 network, all of which one host may have.

    A peer on a private network is taken for a proxy. It appends the address that it saw to X-Forwarded-For, and
    whatever stands before that is the client's own word.
    """
    try:
        address = ip_address(peer)
    except ValueError:
        return "unknown"
    if address.is_private:
        with suppress(ValueError):
            address = ip_address(forwarded_for.rpartition(",")[2].strip())
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)


def is_signed_in(settings: Settings, guesses: Guesses) -> bool:
    """Whether the request has the password. A wrong one is refused, so that nobody takes a part for the whole."""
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
