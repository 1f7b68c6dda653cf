"""Calls to GitHub's REST API: retries, redirects, paging, rate limits and errors.

PyGithub's own retries are off, since they repeat a POST and sleep through a rate limit.
"""

import json
import math
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urljoin

import requests
from cachetools import TLRUCache, cached
from github import Github

from bot.errors import TriageError
from bot.settings import Settings

T = TypeVar("T")

PAUSES = (0.1, 0.4, 1.5)  # between the tries of one call
_MAX_REDIRECTS = 3
_SECONDARY_LIMIT_SECONDS = 60
_LONGEST_LIMIT_SECONDS = 3600


class GitHubError(TriageError):
    """GitHub refused a call. `status` is 0 where no answer came."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class NotFound(GitHubError):
    """Deleted, never there, or hidden from the bot."""


class ReadOnly(GitHubError):
    """The issue is locked or the repository archived."""


class Unavailable(GitHubError):
    """A fault that should pass. A write that met it may have taken effect."""

    def __init__(self, message: str, status: int = 0, seconds: float = 0) -> None:
        super().__init__(message, status)
        self.seconds = seconds  # the least time to wait before trying again


class RateLimited(Unavailable):
    """Nothing is wrong but the hour."""


class OverQuota(TriageError):
    """A stranger has made the bot spend enough for now."""

    def __init__(self, seconds: float) -> None:
        super().__init__("over the hourly quota")
        self.seconds = seconds


class Cache:
    """Answers from GitHub, each good for as many seconds as it was asked with.

    An answer whose key is a tuple that starts with one of `lasting` never expires.
    """

    def __init__(self, size: int = 2000, lasting: Collection[str] = ()) -> None:
        self._lasting = lasting
        self._answers = TLRUCache[Hashable, tuple[float, Any]](size, ttu=lambda _, answer, now: now + answer[0])
        self._lock = threading.Lock()

    def get(self, key: Hashable, seconds: float, fetch: Callable[[], T]) -> T:
        if isinstance(key, tuple) and key[0] in self._lasting:
            seconds = math.inf
        if not seconds:
            self.forget(key)
        remembered = cached(self._answers, key=lambda: key, lock=self._lock)
        return remembered(lambda: (seconds, fetch()))()[1]

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._answers.pop(key, None)


@dataclass(frozen=True)
class Allowance:
    """The hour's calls."""

    limit: int
    remaining: int


@dataclass
class Pace:
    """How soon one account may call again. All the threads of a process share it."""

    between_writes: float
    allowance: Allowance | None = None  # as the latest answer gave it
    _next_write: float = 0
    _limited_until: float = 0
    _strikes: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def wait_for_turn(self, verb: str) -> None:
        if (left := self._limited_until - time.monotonic()) > 0:
            raise RateLimited(f"GitHub's rate limit ends in {left:.0f} s", seconds=left)
        if verb != "GET":
            with self._lock:
                wait = max(0.0, self._next_write - time.monotonic())
                self._next_write = time.monotonic() + wait + self.between_writes
            time.sleep(wait)

    @cached_property
    def of_searches(self) -> "Pace":
        """GitHub limits searches apart from other calls, and a refused one must not hold those up."""
        return Pace(0)

    def note(self, headers: Mapping[str, str]) -> None:
        limit, remaining = headers.get("x-ratelimit-limit", ""), headers.get("x-ratelimit-remaining", "")
        if limit.isdecimal() and remaining.isdecimal():
            self.allowance = Allowance(int(limit), int(remaining))

    def limit(self, headers: Mapping[str, str]) -> float:
        if headers.get("retry-after", "").isdecimal():
            seconds = float(headers["retry-after"])
        elif headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
            seconds = max(0.0, int(headers["x-ratelimit-reset"]) - time.time()) + 1
        else:
            again = time.monotonic() < self._limited_until + _SECONDARY_LIMIT_SECONDS
            self._strikes = self._strikes + 1 if again and self._limited_until else 0
            seconds = _SECONDARY_LIMIT_SECONDS * 2 ** min(self._strikes, 6)
        seconds = min(seconds, _LONGEST_LIMIT_SECONDS)
        self._limited_until = time.monotonic() + seconds
        return seconds


@dataclass(frozen=True)
class Page:
    body: Any
    next: str | None


class Api:
    """One thread's connection. `token(renew)` gives the bearer token; a new one if `renew`."""

    def __init__(self, settings: Settings, pace: Pace, token: Callable[[bool], str | None]) -> None:
        self._base = settings.github_api_url.rstrip("/")
        self._timeout = settings.triage_github_seconds
        self._pace, self._token = pace, token
        self._client = Github(
            base_url=self._base,
            user_agent="iree-triage",
            timeout=self._timeout,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )

    def close(self) -> None:
        self._client.close()

    @property
    def is_anonymous(self) -> bool:
        return not self._token(False)

    @property
    def allowance(self) -> Allowance | None:
        return self._pace.allowance

    def call(self, verb: str, path: str, body: object = None) -> Any:
        """A call that is safe to repeat."""
        return self._retrying(verb, path, body)[0]

    def doubting_404(self, call: Callable[[], T]) -> T:
        """For a call whose 404 is taken for an answer, and so would never be asked again: GitHub gives passing ones."""
        for pause in PAUSES:
            try:
                return call()
            except NotFound:
                time.sleep(pause)
        return call()

    def try_once(self, path: str) -> Any:
        """A GET whose answer is not worth waiting for."""
        return self._follow("GET", path, None)[0]

    def redirect(self, path: str) -> str:
        """Where a download lies. It is not followed here, as the token must not go along."""
        status, headers, text = self._send("GET", path, None, renew=False)
        if status == 401:
            status, headers, text = self._send("GET", path, None, renew=True)
        if status not in (302, 307) or "location" not in headers:
            raise self._refusal(f"GET {path}", status, headers, text)
        return urljoin(self._base + path, headers["location"])

    def create(self, path: str, body: object) -> Any:
        """A POST that is sent once. After `Unavailable`, look for its effect before sending it again."""
        return self._follow("POST", path, body)[0]

    def pages(self, path: str) -> Iterator[Page]:
        following: str | None = path
        while following:
            body, headers = self._retrying("GET", following, None)
            links = requests.utils.parse_header_links(headers.get("link", ""))
            following = next((self._own_path(link["url"]) for link in links if link.get("rel") == "next"), None)
            yield Page(body, following)

    def items(self, path: str) -> Iterator[Any]:
        for page in self.pages(path):
            yield from page.body

    def _retrying(self, verb: str, path: str, body: object) -> tuple[Any, dict[str, str]]:
        for pause in PAUSES:
            try:
                return self._follow(verb, path, body)
            except Unavailable as error:
                if error.seconds:
                    raise
                time.sleep(pause)
        return self._follow(verb, path, body)

    def _follow(self, verb: str, path: str, body: object) -> tuple[Any, dict[str, str]]:
        call = f"{verb} {path.partition('?')[0]}"
        for _ in range(_MAX_REDIRECTS + 1):
            status, headers, text = self._send(verb, path, body, renew=False)
            if status == 401:
                status, headers, text = self._send(verb, path, body, renew=True)
            if status < 300:
                return _parse(text, call), headers
            if status not in (302, 307, 308) or "location" not in headers:
                raise self._refusal(call, status, headers, text)
            # PyGithub follows only 301, and takes a 307 for success.
            path = self._own_path(headers["location"])
        raise GitHubError(f"GitHub redirected {call} too often")

    def _send(self, verb: str, path: str, body: object, renew: bool) -> tuple[int, dict[str, str], str]:
        token = self._token(renew)
        headers = {"Accept": "application/vnd.github+json"} | ({"Authorization": f"Bearer {token}"} if token else {})
        pace = self._pace_of(path)
        pace.wait_for_turn(verb)
        try:
            status, answered, text = self._client.requester.requestJson(verb, path, headers=headers, input=body)
        except requests.ReadTimeout:
            # GitHub may still be at work on it, and a check made at once would miss the effect.
            raise Unavailable(f"GitHub did not answer in {self._timeout} s", seconds=self._timeout) from None
        except requests.RequestException as error:
            raise Unavailable(f"cannot reach GitHub at {self._base}: {type(error).__name__}") from None
        except RuntimeError:
            raise GitHubError("GitHub redirected to another host; check GITHUB_API_URL") from None
        pace.note(answered)
        return status, answered, text

    def _pace_of(self, path: str) -> Pace:
        return self._pace.of_searches if path.startswith("/search/") else self._pace

    def _refusal(self, call: str, status: int, headers: Mapping[str, str], text: str) -> GitHubError:
        reason = _reason(text)
        message = f"GitHub answered {status} to {call}: {reason}"
        spent = headers.get("x-ratelimit-remaining") == "0" or "retry-after" in headers
        if status == 429 or (status == 403 and (spent or "rate limit" in reason.lower())):
            return RateLimited(message, status, self._pace_of(call.partition(" ")[2]).limit(headers))
        if status >= 500:
            return Unavailable(message, status)
        if status in (404, 410):
            return NotFound(message, status)
        if status == 403 and ("is locked" in reason or "archived" in reason):
            return ReadOnly(message, status)
        return GitHubError(message, status)

    def _own_path(self, url: str) -> str:
        """The token goes with every call, so no other host may be named."""
        if not url.startswith(self._base + "/"):
            raise GitHubError("GitHub redirected to another host; check GITHUB_API_URL")
        return url.removeprefix(self._base)


def _parse(text: str, call: str) -> Any:
    try:
        return json.loads(text) if text else None
    except ValueError:
        raise Unavailable(f"GitHub's answer to {call} is not JSON") from None


def _reason(text: str) -> str:
    try:
        return " ".join(str(json.loads(text)["message"]).split())[:200]
    except (ValueError, KeyError, TypeError):
        return "no reason given"
