"""The one way in which the bot downloads: with limits on the size, the time and the hosts that it is led to."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from bot.settings import MB

if TYPE_CHECKING:
    import requests

_SILENCE_SECONDS = 30


class DownloadFailed(Exception):
    """A download did not end well. The message never holds the address, which may be signed."""


class Interrupted(DownloadFailed):
    """The server could not be reached, or the connection broke."""


class BadStatus(DownloadFailed):
    """The server answered with another status than 200."""

    def __init__(self, status: int) -> None:
        super().__init__(f"status {status}")
        self.status = status


class HostRefused(DownloadFailed):
    """The address, or one to which it redirects, is not allowed."""


class NotPublic(DownloadFailed):
    """A host's name leads to this machine or to a private network."""


class TooLarge(DownloadFailed):
    """The content, once decoded, passes the limit. `size` is the length that the server states, if that does too."""

    def __init__(self, size: int | None = None) -> None:
        super().__init__()
        self.size = size


class TooSlow(DownloadFailed):
    """The content was still coming at the time limit."""


@dataclass(frozen=True)
class Downloaded:
    """Where a download came from in the end, and the version that the server gave it."""

    url: str
    etag: str | None


def download(
    url: str,
    write: Callable[[bytes], object],
    *,
    max_bytes: float,
    seconds: float,
    is_allowed: Callable[[str], bool] | None,
    must_be_public: Callable[[str], bool] = lambda _: False,
    max_redirects: int = 0,
    headers: Mapping[str, str] | None = None,
) -> Downloaded:
    """Pass the content at `url` to `write`, a piece at a time, or raise DownloadFailed.

    `is_allowed` is asked about each address before it is called, and no credentials are sent. It is None only for
    an address from the operator's settings, which may hold credentials or use .netrc, and redirect anywhere.
    From the first address that `must_be_public` holds for, no connection is made but to a public IP address.
    """
    import requests  # slow to import, and most local runs need none
    import urllib3
    from requests_hardened.ip_filter import InvalidIPAddress

    options: dict[str, Any] = {"headers": headers, "stream": True, "timeout": _SILENCE_SECONDS}
    if is_allowed:
        options |= {"auth": _without_credentials, "allow_redirects": False}
    try:
        with requests.Session() as session:
            for _ in range(max_redirects + 1):
                if is_allowed and not is_allowed(url):
                    raise HostRefused
                if must_be_public(url):
                    _connect_only_to_public_addresses(session)
                with session.get(url, hooks={"response": _skip_a_redirects_body}, **options) as response:
                    if not response.is_redirect:
                        _read_body(response, write, max_bytes, seconds)
                        return Downloaded(response.url, response.headers.get("ETag"))
                    url = urljoin(url, response.headers["Location"])
                session.cookies.clear()
    except InvalidIPAddress:
        raise NotPublic from None
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError):  # the last, for a garbled redirect
        raise Interrupted from None
    raise BadStatus(response.status_code)  # one redirect too many


def _connect_only_to_public_addresses(session: "requests.Session") -> None:
    """The adapter looks a name up once, and connects to the IP address that it checked. TLS still checks the name."""
    from requests_hardened.ip_filter_adapter import IPFilterAdapter

    session.close()
    session.mount("https://", IPFilterAdapter(is_https_proto=True))
    session.mount("http://", IPFilterAdapter(is_https_proto=False))


def _skip_a_redirects_body(response: "requests.Response", **_: object) -> None:
    """requests would read it into memory, with no limit."""
    if response.is_redirect:
        response.close()


def _without_credentials(request: "requests.PreparedRequest") -> "requests.PreparedRequest":
    """With no `auth` at all, requests would send what it finds in .netrc."""
    return request


def _read_body(
    response: "requests.Response", write: Callable[[bytes], object], max_bytes: float, seconds: float
) -> None:
    if response.status_code != 200:
        raise BadStatus(response.status_code)
    stated = response.raw.length_remaining or 0
    size, deadline = 0, time.monotonic() + seconds
    # read1 returns what has come so far, so a server that sends a byte at a time still meets the deadline.
    while chunk := response.raw.read1(MB, decode_content=True):
        size += len(chunk)
        write(chunk)  # even of a file that is too large, as its start tells what it is
        if stated > max_bytes:
            raise TooLarge(stated)
        if size > max_bytes:
            raise TooLarge
        if time.monotonic() > deadline:
            raise TooSlow
