"""The one way in which the bot downloads: with limits on the size, the time and the hosts that it is led to."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING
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


class TooLarge(DownloadFailed):
    """The content, once decoded, passes the limit."""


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
    max_redirects: int = 0,
    headers: Mapping[str, str] | None = None,
) -> Downloaded:
    """Pass the content at `url` to `write`, a piece at a time, or raise DownloadFailed.

    `is_allowed` is asked about each address before it is called, and no credentials are sent. It is None only for
    an address from the operator's settings, which may hold credentials or use .netrc, and redirect anywhere.
    """
    import requests  # slow to import, and most local runs need none
    import urllib3

    is_trusted = is_allowed is None
    auth = None if is_trusted else _without_credentials
    try:
        for _ in range(max_redirects + 1):
            if is_allowed and not is_allowed(url):
                raise HostRefused
            with requests.get(
                url, headers=headers, auth=auth, allow_redirects=is_trusted, stream=True, timeout=_SILENCE_SECONDS
            ) as response:
                if not response.is_redirect:
                    _read_body(response, write, max_bytes, seconds)
                    return Downloaded(response.url, response.headers.get("ETag"))
                url = urljoin(url, response.headers["Location"])
    except (requests.RequestException, urllib3.exceptions.HTTPError):
        raise Interrupted from None
    raise BadStatus(response.status_code)  # one redirect too many


def _without_credentials(request: "requests.PreparedRequest") -> "requests.PreparedRequest":
    """With no `auth` at all, requests would send what it finds in .netrc."""
    return request


def _read_body(
    response: "requests.Response", write: Callable[[bytes], object], max_bytes: float, seconds: float
) -> None:
    if response.status_code != 200:
        raise BadStatus(response.status_code)
    size, deadline = 0, time.monotonic() + seconds
    # read1 returns what has come so far, so a server that sends a byte at a time still meets the deadline.
    while chunk := response.raw.read1(MB, decode_content=True):
        size += len(chunk)
        if size > max_bytes:
            raise TooLarge
        if time.monotonic() > deadline:
            raise TooSlow
        write(chunk)
