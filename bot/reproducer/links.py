"""Where a link's files come from: the web, or a local folder."""

import json
import time
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Protocol
from urllib.parse import urljoin, urlsplit

from bot.compiler.files import File
from bot.report.links import Link
from bot.settings import MB, Settings

if TYPE_CHECKING:
    import requests

MAX_REDIRECTS = 5
MAX_GIST_FILES = 20
DOWNLOAD_SECONDS = 120


class Why(Enum):
    DEAD = "the link is dead"
    EMPTY = "it is empty, or only a pointer to Git LFS"
    UNLISTED = "files are not fetched from that host"
    TOO_LARGE = "it passes a limit"
    UNREADABLE = "it is damaged or encrypted"
    FOR_NOW = "it could not be fetched just now"


class NoFile(Exception):
    def __init__(self, why: Why, limit: str = "") -> None:
        self.why = why
        super().__init__(f"it passes {limit}" if limit else why.value)


class LinkSource(Protocol):
    def files(self, link: Link) -> list[File]:
        """Raises NoFile."""


class Copies(Protocol):
    def get(self, url: str) -> bytes | None: ...
    def put(self, url: str, content: bytes) -> None: ...


@dataclass(frozen=True)
class Folder:
    """Answers a link by its last path segment, and a gist by its id."""

    path: Path
    settings: Settings

    def files(self, link: Link) -> list[File]:
        entries = {entry.name: entry for entry in self.path.iterdir()}
        entry = entries.get(link.gist) or entries.get(link.name) or entries.get(link.url.rpartition("/")[2])
        if entry is None:
            raise NoFile(Why.DEAD if _is_listed(link.url, self.settings) else Why.UNLISTED)
        paths = sorted(path for path in entry.iterdir() if path.is_file()) if entry.is_dir() else [entry]
        limit = self.settings.triage_unpacked_mb
        if sum(path.stat().st_size for path in paths) > limit * MB:
            raise NoFile(Why.TOO_LARGE, f"the limit of {limit:g} MB of input")
        return [File(path.name, path.read_bytes()) for path in paths]


@dataclass(frozen=True)
class Web:
    """Downloads from listed hosts only, and keeps a copy for when the link has died."""

    settings: Settings
    copies: Copies
    prefer_copies: bool = False

    def files(self, link: Link) -> list[File]:
        if not _is_listed(link.url, self.settings):
            raise NoFile(Why.UNLISTED)
        if link.gist and "/raw" not in link.url:
            return self._gist(link)
        # An attachment never changes, so its copy is as good as a download.
        return [File(link.name, self._content(_raw(link.url), unchanging="/files/" in link.url))]

    def _gist(self, link: Link) -> list[File]:
        try:
            listing = json.loads(self._content(f"{self.settings.github_api_url.rstrip('/')}/gists/{link.gist}"))
        except NoFile as missing:
            if missing.why is not Why.FOR_NOW:
                raise
            # Without a token the API allows 60 calls an hour. The page itself still gives the first file.
            return [File(link.gist, self._content(link.url.partition("#")[0].rstrip("/") + "/raw"))]
        except ValueError:
            raise NoFile(Why.FOR_NOW) from None
        return [
            File(
                name, self._content(file["raw_url"]) if file.get("truncated") else (file.get("content") or "").encode()
            )
            for name, file in list(listing.get("files", {}).items())[:MAX_GIST_FILES]
        ]

    def _content(self, url: str, unchanging: bool = False) -> bytes:
        if (self.prefer_copies or unchanging) and (copy := self.copies.get(url)) is not None:
            return copy
        try:
            content = self._download(url)
        except NoFile as missing:
            copy = self.copies.get(url) if missing.why in (Why.DEAD, Why.FOR_NOW) else None
            if copy is None:
                raise
            return copy
        self.copies.put(url, content)
        return content

    def _download(self, url: str) -> bytes:
        import requests  # slow to import, and most local runs need none
        import urllib3

        gists = f"{self.settings.github_api_url.rstrip('/')}/gists/"
        try:
            for _ in range(MAX_REDIRECTS + 1):
                if not url.startswith(gists) and not _is_listed(url, self.settings):
                    raise NoFile(Why.UNLISTED)
                # With no `auth`, requests would send what it finds in .netrc.
                with requests.get(url, allow_redirects=False, stream=True, timeout=30, auth=lambda r: r) as response:
                    if not response.is_redirect:
                        return self._body(response)
                    url = urljoin(url, response.headers["Location"])
        except (requests.RequestException, urllib3.exceptions.HTTPError):
            raise NoFile(Why.FOR_NOW) from None
        raise NoFile(Why.DEAD)

    def _body(self, response: "requests.Response") -> bytes:
        if response.status_code != 200:
            raise NoFile(Why.FOR_NOW if response.status_code in (403, 429) or response.status_code >= 500 else Why.DEAD)
        limit, deadline, body = self.settings.triage_download_mb, time.monotonic() + DOWNLOAD_SECONDS, bytearray()
        while chunk := response.raw.read1(1 << 20, decode_content=True):
            body += chunk
            if len(body) > limit * MB:
                raise NoFile(Why.TOO_LARGE, f"the download limit of {limit:g} MB")
            if time.monotonic() > deadline:
                raise NoFile(Why.FOR_NOW)
        return bytes(body)


def _is_listed(url: str, settings: Settings) -> bool:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return False
    # URL parsers disagree on where the host is when there is a backslash or a user name.
    if "\\" in url or "@" in parts.netloc or parts.hostname not in settings.triage_download_hosts:
        return False
    return parts.hostname in ("127.0.0.1", "localhost") or (parts.scheme == "https" and port in (None, 443))


def _raw(url: str) -> str:
    """The address of a repository file's content, given that of its page."""
    parts = urlsplit(url)
    owner, repository, kind, rest = (*parts.path[1:].split("/", 3), "", "", "")[:4]
    if parts.hostname == "github.com" and kind == "blob":
        return f"https://raw.githubusercontent.com/{owner}/{repository}/{rest}"
    return url.partition("#")[0]
