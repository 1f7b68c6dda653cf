"""A connection to GitHub's REST API, and the errors that the rest of the bot sees.

PyGithub does the authentication, paging and retries. What is added here is what it lacks, and each piece says why.
"""

import itertools
import json
import math
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urljoin

import requests
import urllib3
from cachetools import TLRUCache, cached
from github import Auth, GithubException, GithubRetry
from github.GithubObject import NonCompletableGithubObject
from github.PaginatedList import PaginatedList
from github.Repository import Repository as RemoteRepository
from github.Requester import Requester

from bot.errors import TriageError
from bot.settings import Settings

T = TypeVar("T")

PAUSES = (0.1, 0.4, 1.5)  # between the tries of one call
PAGE_SIZE = 100  # the most that GitHub gives

# PyGithub's default includes POST, and would post a comment twice.
_REPEATABLE = frozenset({"GET", "PATCH", "DELETE"})
_REDIRECTS = (302, 307, 308)  # PyGithub follows 301
_MAX_REDIRECTS = 3
_OTHER_HOST = "GitHub redirected to another host; check GITHUB_API_URL"
_SECONDARY_LIMIT_SECONDS = 60
_LONGEST_LIMIT_SECONDS = 3600


class GitHubError(TriageError):
    """GitHub refused a call. `status` is 0 where no answer came."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class NotFound(GitHubError):
    """What was asked for is deleted, was never there, or is hidden from the bot."""


class ReadOnly(GitHubError):
    """The issue is locked or the repository archived."""


class Unavailable(GitHubError):
    """A fault that should pass. A write that met it may have taken effect."""

    def __init__(self, message: str, status: int = 0, seconds: float = 0) -> None:
        super().__init__(message, status)
        self.seconds = seconds  # the least time to wait before trying again


class RateLimited(Unavailable):
    """The account has reached one of GitHub's rate limits, which ends in `seconds`."""


class OverQuota(TriageError):
    """A user or a repository has used up the bot's own hourly quota of tasks, for another `seconds`."""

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
        """The answer under `key`, from `fetch` if there is none. With 0 seconds it is always fetched."""
        if isinstance(key, tuple) and key[0] in self._lasting:
            seconds = math.inf
        if not seconds:
            self.forget(key)

        @cached(self._answers, key=lambda: key, lock=self._lock)
        def entry() -> tuple[float, T]:
            return seconds, fetch()

        return entry()[1]

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._answers.pop(key, None)


@dataclass(frozen=True)
class Allowance:
    """How many calls an account has in an hour, and how many of them are left."""

    limit: int
    remaining: int


@dataclass
class Pace:
    """How soon one account may call again.

    PyGithub spaces writes and counts calls for each connection, but GitHub's limits are on the account. So all the
    connections of a process share this.
    """

    between_writes: float
    allowance: Allowance | None = None  # as the latest answer gave it
    _next_write: float = 0
    _limited_until: float = 0
    _limits_in_a_row: int = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @cached_property
    def of_searches(self) -> "Pace":
        """The pace of searches, which GitHub limits apart from other calls."""
        return Pace(0)

    def wait_for_turn(self, verb: str) -> None:
        """Sleep until a write is due. During a rate limit, raise RateLimited: calling on would risk a ban."""
        if (left := self._limited_until - time.monotonic()) > 0:
            raise RateLimited(f"GitHub's rate limit ends in {left:.0f} s", seconds=left)
        if verb == "GET":
            return
        with self._lock:
            wait = max(0.0, self._next_write - time.monotonic())
            self._next_write = time.monotonic() + wait + self.between_writes
        time.sleep(wait)

    def record_allowance(self, headers: Mapping[str, str]) -> None:
        limit, remaining = headers.get("x-ratelimit-limit", ""), headers.get("x-ratelimit-remaining", "")
        if limit.isdecimal() and remaining.isdecimal():
            self.allowance = Allowance(int(limit), int(remaining))

    def start_limit(self, headers: Mapping[str, str]) -> float:
        """Stop all calls for as long as a rate-limited answer asks, and return the seconds."""
        if headers.get("retry-after", "").isdecimal():
            seconds = float(headers["retry-after"])
        elif headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
            seconds = max(0.0, int(headers["x-ratelimit-reset"]) - time.time()) + 1
        else:
            seconds = self._back_off()
        seconds = min(seconds, _LONGEST_LIMIT_SECONDS)
        self._limited_until = time.monotonic() + seconds
        return seconds

    def _back_off(self) -> float:
        """The wait for a limit that names no time. It doubles each time that one closely follows another."""
        if self._limited_until and time.monotonic() < self._limited_until + _SECONDARY_LIMIT_SECONDS:
            self._limits_in_a_row += 1
        else:
            self._limits_in_a_row = 0
        return float(_SECONDARY_LIMIT_SECONDS * 2 ** min(self._limits_in_a_row, 6))


@dataclass(frozen=True)
class Page:
    """One page of a listing."""

    body: list[Any]
    next: str | None  # the path of the following page, which may be stored to resume from


class RenewableAuth(Auth.Auth):
    """Credentials whose token can be replaced when GitHub refuses it."""

    def renew(self) -> None:
        raise NotImplementedError


class Api(Requester):
    """A connection to GitHub as one account. PyGithub's objects make their calls through it.

    It is lazy: an object costs a call only when it is completed, or is asked for an attribute that it lacks.
    """

    def __init__(self, settings: Settings, pace: Pace, auth: Auth.Auth | None = None) -> None:
        self._retry = _BriefRetry(
            total=len(PAUSES),
            allowed_methods=_REPEATABLE,
            max_rate_limit_wait=0,  # a job waits in the queue, where it holds no thread
            respect_retry_after_header=False,
        )
        super().__init__(
            auth=auth,
            base_url=settings.github_api_url.rstrip("/"),
            timeout=settings.triage_github_seconds,
            user_agent="iree-triage",
            per_page=PAGE_SIZE,
            verify=True,
            retry=self._retry,
            pool_size=None,
            lazy=True,
        )
        self._seconds = settings.triage_github_seconds
        self._pace = pace
        self._turn = threading.RLock()  # threads that share a PyGithub connection can get each other's answers

    @property
    def is_anonymous(self) -> bool:
        return self.auth is None

    @property
    def allowance(self) -> Allowance | None:
        return self._pace.allowance

    def repository(self, name: str) -> RemoteRepository:
        """PyGithub's object for a repository. Making it costs no call."""
        return RemoteRepository(self, url=f"/repos/{name}")

    def call(self, verb: str, path: str, body: object = None) -> Any:
        """The JSON answer to a call that is safe to repeat, even if it is a POST."""
        with self.repeating_posts():
            return self.requestJsonAndCheck(verb, path, input=body)[1]

    def create(self, path: str, body: object) -> Any:
        """The JSON answer to a POST that is sent once."""
        return self.requestJsonAndCheck("POST", path, input=body)[1]

    def pages(self, path: str) -> Iterator[Page]:
        """A listing as JSON, fetched a page at a time."""
        for records in PaginatedList(_Record, self, path).pages():
            following = self._next_page(records[0].raw_headers) if records else None
            yield Page([record.raw_data for record in records], following)

    def items(self, path: str) -> Iterator[Any]:
        """The records of a listing as JSON."""
        return itertools.chain.from_iterable(page.body for page in self.pages(path))

    def redirect(self, path: str) -> str:
        """The address to which a download is redirected. It is not followed here, as the token must not go along."""
        with self.without_retries():
            answer = self._send("GET", path, None, None)
        if answer.status not in _REDIRECTS or "location" not in answer.headers:
            raise self._error_for("GET", path, answer)
        return urljoin(self.base_url + path, answer.headers["location"])

    def repeating_posts(self) -> AbstractContextManager[None]:
        """Retry a POST too within the block. For those that change nothing the second time, such as adding a label."""
        return self._retrying(allowed_methods=_REPEATABLE | {"POST"})

    def without_retries(self) -> AbstractContextManager[None]:
        """Try each call once within the block. For answers that are not worth waiting for."""
        return self._retrying(total=0)

    def doubting_404(self, call: Callable[[], T]) -> T:
        """Run `call` with a 404 retried too. GitHub gives passing ones, and some callers would act on one for good."""
        with self._retrying(status_forcelist=[*self._retry.status_forcelist, 404]):
            return call()

    def requestJsonAndCheck(
        self,
        verb: str,
        url: str,
        parameters: dict[str, Any] | None = None,
        headers: dict[str, str] | None = None,
        input: Any = None,
        follow_302_redirect: bool = False,
    ) -> tuple[dict[str, Any], Any]:
        """Make a call, and return its headers and JSON or raise a GitHubError. Every object of PyGithub's calls this.

        PyGithub's own version takes a 307, as for a write to a renamed repository, for success. It would also send
        the token to other hosts of GitHub's.
        """
        path = first_path = url if url.startswith("/") else self._own_path(url)
        for _ in range(_MAX_REDIRECTS + 1):
            answer = self._send(verb, path, parameters, input)
            if answer.status < 300:
                return answer.headers, _parse(answer.text, _describe(verb, first_path))
            if answer.status not in _REDIRECTS or "location" not in answer.headers:
                raise self._error_for(verb, first_path, answer)
            path, parameters = self._own_path(answer.headers["location"]), None
        raise GitHubError(f"GitHub redirected {_describe(verb, first_path)} too often")

    @contextmanager
    def _retrying(self, **policy: object) -> Iterator[None]:
        """Change the retry policy for a block. PyGithub has one for a connection, and reads it anew at each call."""
        with self._turn:
            before = {name: getattr(self._retry, name) for name in policy}
            vars(self._retry).update(policy)
            try:
                yield
            finally:
                vars(self._retry).update(before)

    def _send(self, verb: str, path: str, parameters: dict[str, Any] | None, body: object) -> "_Answer":
        answer = self._request(verb, path, parameters, body)
        if answer.status != 401:
            return answer
        # PyGithub renews a token only by the clock, and one can be revoked. A refused call had no effect.
        if isinstance(self.auth, RenewableAuth):
            self.auth.renew()
        return self._request(verb, path, parameters, body)

    def _request(self, verb: str, path: str, parameters: dict[str, Any] | None, body: object) -> "_Answer":
        pace = self._pace_of(path)
        pace.wait_for_turn(verb)
        try:
            with self._turn:
                accept = {"Accept": "application/vnd.github+json"}
                answer = _Answer(*self.requestJson(verb, path, parameters, accept, body))
        except GithubException as refusal:  # GithubRetry raises for a 403 that it does not retry
            headers = {name.lower(): value for name, value in (refusal.headers or {}).items()}
            answer = _Answer(refusal.status, headers, json.dumps(refusal.data, default=str))
        except requests.ReadTimeout:
            # GitHub may still be at work on it, and a check made at once would miss the effect.
            raise Unavailable(f"GitHub did not answer in {self._seconds} s", seconds=self._seconds) from None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise Unavailable(f"cannot reach GitHub at {self.base_url}: {type(error).__name__}") from None
        except RuntimeError:  # how PyGithub refuses a 301
            raise GitHubError(_OTHER_HOST) from None
        pace.record_allowance(answer.headers)
        return answer

    def _pace_of(self, path: str) -> Pace:
        return self._pace.of_searches if path.startswith("/search/") else self._pace

    def _error_for(self, verb: str, path: str, answer: "_Answer") -> GitHubError:
        """PyGithub's exceptions go by the message, and so miss a 429 and the 404 for a label that is already off."""
        status, reason = answer.status, answer.reason
        message = f"GitHub answered {status} to {_describe(verb, path)}: {reason}"
        if answer.is_rate_limit:
            return RateLimited(message, status, self._pace_of(path).start_limit(answer.headers))
        if status >= 500:
            return Unavailable(message, status)
        if status in (404, 410):
            return NotFound(message, status)
        if status == 403 and ("is locked" in reason or "archived" in reason):
            return ReadOnly(message, status)
        return GitHubError(message, status)

    def _next_page(self, headers: Mapping[str, Any]) -> str | None:
        """PyGithub follows this link itself, but does not show it, and a long listing must be resumable."""
        for link in requests.utils.parse_header_links(headers.get("link", "")):
            if link.get("rel") == "next":
                return self._own_path(link["url"])
        return None

    def _own_path(self, url: str) -> str:
        """The path of an address of the API. The token goes with every call, so any other address is refused."""
        if not url.startswith(self.base_url + "/"):
            raise GitHubError(_OTHER_HOST)
        return url.removeprefix(self.base_url)


class _BriefRetry(GithubRetry):
    """GithubRetry that never waits for long, and never resends what may still take effect."""

    def is_retry(self, method: str, status_code: int, has_retry_after: bool = False) -> bool:
        if status_code == 403 and has_retry_after:  # a rate limit that `max_rate_limit_wait` does not cover
            return False
        if not self.total:  # urllib3 would discard the last try's answer, with its status and reason
            return False
        return super().is_retry(method, status_code, has_retry_after)

    def increment(  # type: ignore[override]
        self, method: str, url: str, response: Any = None, error: Exception | None = None, **rest: Any
    ) -> urllib3.Retry:
        # After a time-out the call may yet take effect. And urllib3 would resend a POST after an error in TLS.
        is_timeout = isinstance(error, urllib3.exceptions.ReadTimeoutError)
        if error and (is_timeout or method not in (self.allowed_methods or ())):
            raise error
        return super().increment(method, url, response, error, **rest)

    def get_backoff_time(self) -> float:
        return PAUSES[len(self.history) - 1]


class _Record(NonCompletableGithubObject):
    """An entry of a listing, as JSON. `raw_data` of a listed issue or comment of PyGithub's costs a call each."""

    def _initAttributes(self) -> None:
        pass

    def _useAttributes(self, attributes: Any) -> None:
        pass


@dataclass(frozen=True)
class _Answer:
    status: int
    headers: dict[str, Any]  # with names in lower case
    text: str

    @property
    def reason(self) -> str:
        """GitHub's message for a refusal, as one short line."""
        try:
            return " ".join(str(json.loads(self.text)["message"]).split())[:200]
        except (ValueError, KeyError, TypeError):
            return "no reason given"

    @property
    def is_rate_limit(self) -> bool:
        if self.status != 403:
            return self.status == 429
        is_spent = self.headers.get("x-ratelimit-remaining") == "0"
        return is_spent or "retry-after" in self.headers or "rate limit" in self.reason.lower()


def _describe(verb: str, path: str) -> str:
    return f"{verb} {path.partition('?')[0]}"


def _parse(text: str, call: str) -> Any:
    try:
        return json.loads(text) if text else None
    except ValueError:
        raise Unavailable(f"GitHub's answer to {call} is not JSON") from None
