"""The wheels that IREE's CI keeps of a commit or a pull request: finding them, and downloading them."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit

import requests
import urllib3

from bot.errors import TriageError
from bot.github_api.client import GitHubError, NotFound, Unavailable
from bot.github_api.repository import Json
from bot.github_api.upstream import PullRequest, Upstream
from bot.settings import MB, Settings

WORKFLOW, NAME = "pkgci.yml", "linux_x86_64_release_packages"
MAX_RUNS = 5  # looked into for one commit
MAX_ARTIFACT_MB = 512  # one has about 100
DOWNLOAD_SECONDS = 900
_TRIES = 3


class NoArtifact(TriageError):
    """There is none, or it has expired."""


class Forbidden(TriageError):
    def __init__(self, upstream: Upstream) -> None:
        super().__init__(
            f"reading the artifacts of {upstream.name} is forbidden: "
            "it takes the permission Actions: read, or a TRIAGE_UPSTREAM_TOKEN that has it"
        )


@dataclass(frozen=True)
class Artifact:
    id: int
    size: int
    digest: str  # as GitHub gives it; empty for some


def artifact_of_commit(upstream: Upstream, sha: str) -> Artifact:
    def is_of_main(run: Json) -> bool:
        # A fork's branch may be called main too.
        return run.get("head_branch") == upstream.default_branch and _built_from(run) == upstream.id

    return _find(upstream, sha, "push", is_of_main, f"commit {sha[:7]}")


def artifact_of_pull_request(upstream: Upstream, pull: PullRequest) -> Artifact:
    def is_its_own(run: Json) -> bool:
        # Anyone can push the same commit to a fork, and have it merged onto other workflow files.
        return _built_from(run) == pull.head_repository

    return _find(upstream, pull.head, "pull_request", is_its_own, f"pull request {pull.number} at {pull.head[:7]}")


def newest_artifact(upstream: Upstream) -> Artifact | None:
    with _refusals(upstream, "the newest build"):
        listed = upstream.get(f"/actions/artifacts?name={NAME}&per_page=1")["artifacts"]
    return next((_artifact(record) for record in listed if not record.get("expired")), None)


def address_of(upstream: Upstream, artifact: Artifact, what: str) -> str:
    """It is signed, lasts a minute, and must reach no log."""
    with _refusals(upstream, what):
        address = upstream.redirect(f"/actions/artifacts/{artifact.id}/zip")
    if not _is_store(address, upstream.settings):
        raise TriageError(f"the artifact of {what} lies on a host that is not in TRIAGE_ARTIFACT_HOSTS")
    return address


def download(upstream: Upstream, artifact: Artifact, what: str, target: Path, on_bytes: Callable[[int], None]) -> str:
    """Returns the SHA-256 of what came."""
    for _ in range(_TRIES):
        try:
            digest = _fetch(address_of(upstream, artifact, what), target, on_bytes)
        except (requests.RequestException, urllib3.exceptions.HTTPError):
            continue
        if artifact.digest.lower() not in ("", f"sha256:{digest}"):
            raise TriageError(f"the artifact of {what} is refused: its digest is not the one that GitHub lists")
        return digest
    raise Unavailable(f"the artifact of {what} could not be downloaded in {_TRIES} tries")


def _find(upstream: Upstream, sha: str, event: str, counts: Callable[[Json], bool], what: str) -> Artifact:
    """A run that failed or is still going may have uploaded its wheels, so its status is not asked."""
    has_expired = False
    with _refusals(upstream, what):
        listed = upstream.get(f"/actions/workflows/{WORKFLOW}/runs?head_sha={sha}&event={event}&per_page=100")
        runs = [run for run in listed["workflow_runs"] if (run["head_sha"], run["event"]) == (sha, event)]
        runs = sorted(filter(counts, runs), key=lambda run: -run["id"])
        for run in runs[:MAX_RUNS]:
            named = upstream.get(f"/actions/runs/{run['id']}/artifacts?name={NAME}")["artifacts"]
            named = [record for record in named if record["name"] == NAME]
            if alive := [record for record in named if not record.get("expired")]:
                return _artifact(max(alive, key=lambda record: record["id"]))
            has_expired |= bool(named)
    if has_expired:
        raise NoArtifact(f"the artifact of {what} has expired")
    if runs:
        raise NoArtifact(f"the artifact of {what} is missing: its build failed, or has not finished")
    ran = "it is not on main, or its run is gone, as after 90 days" if event == "push" else "no run has built it"
    raise NoArtifact(f"the artifact of {what} is missing: {ran}")


def _fetch(address: str, target: Path, on_bytes: Callable[[int], None]) -> str:
    digest, size, deadline = hashlib.sha256(), 0, time.monotonic() + DOWNLOAD_SECONDS
    # With no `auth`, requests would send what it finds in .netrc.
    with requests.get(address, allow_redirects=False, stream=True, timeout=30, auth=lambda r: r) as response:
        if response.status_code != 200:
            raise requests.HTTPError
        with target.open("wb") as file:
            while chunk := response.raw.read1(MB, decode_content=True):
                if (size := size + len(chunk)) > MAX_ARTIFACT_MB * MB:
                    raise TriageError(f"the artifact is refused: it is larger than {MAX_ARTIFACT_MB} MB")
                if time.monotonic() > deadline:
                    raise TriageError(f"the artifact did not download in {DOWNLOAD_SECONDS} s")
                file.write(chunk)
                digest.update(chunk)
                on_bytes(size)
    return digest.hexdigest()


def _is_store(address: str, settings: Settings) -> bool:
    try:
        # As requests will read it: urlsplit finds another host in some addresses.
        parts = urllib3.util.parse_url(address)
    except ValueError:
        return False
    api, host = urlsplit(settings.github_api_url), (parts.host or "").strip("[]")
    is_listed = parts.scheme == "https" and any(fnmatchcase(host, listed) for listed in settings.triage_artifact_hosts)
    return is_listed or (parts.scheme, host) == (api.scheme, api.hostname)


def _built_from(run: Json) -> int | None:
    return (run.get("head_repository") or {}).get("id")


def _artifact(record: Json) -> Artifact:
    return Artifact(int(record["id"]), int(record.get("size_in_bytes") or 0), str(record.get("digest") or ""))


@contextmanager
def _refusals(upstream: Upstream, what: str) -> Iterator[None]:
    try:
        yield
    except NotFound as error:
        raise NoArtifact(f"the artifact of {what} {'has expired' if error.status == 410 else 'is missing'}") from None
    except GitHubError as error:
        if isinstance(error, Unavailable) or error.status not in (401, 403):
            raise
        raise Forbidden(upstream) from None
