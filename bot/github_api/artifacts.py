"""The wheels that IREE's CI keeps of a commit or a pull request: finding them, and downloading them."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit

import urllib3
from github.Artifact import Artifact as RemoteArtifact
from github.PaginatedList import PaginatedList
from github.WorkflowRun import WorkflowRun

from bot.download import DownloadFailed, TooLarge, TooSlow, download
from bot.errors import TriageError
from bot.github_api.client import GitHubError, NotFound, Unavailable
from bot.github_api.upstream import PullRequest, Upstream
from bot.settings import MB, Settings

WORKFLOW = "pkgci.yml"
NAME = "linux_x86_64_release_packages"
MAX_RUNS = 5  # looked into for one commit
MAX_ARTIFACT_MB = 512  # one has about 100
DOWNLOAD_SECONDS = 900

_TRIES = 3


class NoArtifact(TriageError):
    """CI made no wheels of that commit, or they have expired."""


class Forbidden(TriageError):
    """The bot's credentials may not read artifacts."""

    def __init__(self, upstream: Upstream) -> None:
        super().__init__(
            f"reading the artifacts of {upstream.name} is forbidden: "
            "it takes the permission Actions: read, or a TRIAGE_UPSTREAM_TOKEN that has it"
        )


@dataclass(frozen=True)
class Artifact:
    """The zip file of wheels that one run of CI uploaded."""

    id: int
    size: int
    digest: str  # as GitHub gives it; empty for some


def artifact_of_commit(upstream: Upstream, sha: str) -> Artifact:
    """The artifact of a commit on main, or NoArtifact with the reason."""

    def is_of_main(run: WorkflowRun) -> bool:
        # A fork's branch may be called main too.
        return run.head_branch == upstream.default_branch and _built_from(run) == upstream.id

    return _find(upstream, sha, "push", is_of_main, f"commit {sha[:7]}")


def artifact_of_pull_request(upstream: Upstream, pull: PullRequest) -> Artifact:
    """The artifact of a pull request's head, or NoArtifact with the reason."""

    def is_its_own(run: WorkflowRun) -> bool:
        # Anyone can push the same commit to a fork, and have it merged onto other workflow files.
        return _built_from(run) == pull.head_repository

    return _find(upstream, pull.head, "pull_request", is_its_own, f"pull request {pull.number} at {pull.head[:7]}")


def newest_artifact(upstream: Upstream) -> Artifact | None:
    with _explaining_refusals(upstream, "the newest build"):
        newest = next(iter(upstream.remote.get_artifacts(name=NAME)), None)
    return _artifact(newest) if newest and not newest.expired else None


def address_of(upstream: Upstream, artifact: Artifact, what: str) -> str:
    """Where to download an artifact. The address is signed, lasts a minute, and must reach no log."""
    with _explaining_refusals(upstream, what):
        address = upstream.api.redirect(f"{upstream.path}/actions/artifacts/{artifact.id}/zip")
    if not _is_artifact_host(address, upstream.settings):
        raise TriageError(f"the artifact of {what} lies on a host that is not in TRIAGE_ARTIFACT_HOSTS")
    return address


def download_artifact(
    upstream: Upstream, artifact: Artifact, what: str, target: Path, on_bytes: Callable[[int], None]
) -> str:
    """Write an artifact to `target`, and return its SHA-256. `on_bytes` is told how much has come."""
    # The store is not behind GitHub's client, whose retries are off here: each try needs a newly signed address.
    for _ in range(_TRIES):
        try:
            digest = _save(address_of(upstream, artifact, what), upstream.settings, target, on_bytes)
        except TooLarge:
            raise TriageError(f"the artifact is refused: it is larger than {MAX_ARTIFACT_MB} MB") from None
        except TooSlow:
            raise TriageError(f"the artifact did not download in {DOWNLOAD_SECONDS} s") from None
        except DownloadFailed:
            continue
        if artifact.digest.lower() not in ("", f"sha256:{digest}"):
            raise TriageError(f"the artifact of {what} is refused: its digest is not the one that GitHub lists")
        return digest
    raise Unavailable(f"the artifact of {what} could not be downloaded in {_TRIES} tries")


def _find(upstream: Upstream, sha: str, event: str, counts: Callable[[WorkflowRun], bool], what: str) -> Artifact:
    """The newest artifact of the runs that count. One that failed or is still going may have uploaded its wheels."""
    has_expired = False
    with _explaining_refusals(upstream, what):
        listed = upstream.remote.get_workflow(WORKFLOW).get_runs(head_sha=sha, event=event).get_page(0)
        runs = [run for run in listed if run.head_sha == sha and run.event == event and counts(run)]
        runs.sort(key=lambda run: run.id, reverse=True)
        for run in runs[:MAX_RUNS]:
            uploads = _uploads_of(upstream, run)
            if alive := [upload for upload in uploads if not upload.expired]:
                return _artifact(max(alive, key=lambda upload: upload.id))
            has_expired = has_expired or bool(uploads)
    if has_expired:
        raise NoArtifact(f"the artifact of {what} has expired")
    if runs:
        reason = "its build failed, or has not finished"
    elif event == "push":
        reason = "it is not on main, or its run is gone, as after 90 days"
    else:
        reason = "no run has built it"
    raise NoArtifact(f"the artifact of {what} is missing: {reason}")


def _uploads_of(upstream: Upstream, run: WorkflowRun) -> list[RemoteArtifact]:
    # `run.get_artifacts()` cannot ask by name.
    path = f"{upstream.path}/actions/runs/{run.id}/artifacts"
    listing = PaginatedList(RemoteArtifact, upstream.api, path, {"name": NAME}, list_item="artifacts")
    return [upload for upload in listing.get_page(0) if upload.name == NAME]


def _save(address: str, settings: Settings, target: Path, on_bytes: Callable[[int], None]) -> str:
    digest = hashlib.sha256()
    with target.open("wb") as file:

        def write(chunk: bytes) -> None:
            file.write(chunk)
            digest.update(chunk)
            on_bytes(file.tell())

        download(
            address,
            write,
            max_bytes=MAX_ARTIFACT_MB * MB,
            seconds=DOWNLOAD_SECONDS,
            is_allowed=lambda url: _is_artifact_host(url, settings),
        )
    return digest.hexdigest()


def _is_artifact_host(address: str, settings: Settings) -> bool:
    try:
        # As requests will read it: urlsplit finds another host in some addresses.
        parts = urllib3.util.parse_url(address)
    except ValueError:
        return False
    api, host = urlsplit(settings.github_api_url), (parts.host or "").strip("[]")
    if (parts.scheme, host) == (api.scheme, api.hostname):
        return True
    return parts.scheme == "https" and any(fnmatchcase(host, listed) for listed in settings.triage_artifact_hosts)


def _built_from(run: WorkflowRun) -> int | None:
    """The id of the repository whose commit a run built."""
    return run.head_repository.id if run.head_repository else None


def _artifact(upload: RemoteArtifact) -> Artifact:
    return Artifact(upload.id, upload.size_in_bytes or 0, upload.digest or "")


@contextmanager
def _explaining_refusals(upstream: Upstream, what: str) -> Iterator[None]:
    try:
        yield
    except NotFound as error:
        state = "has expired" if error.status == 410 else "is missing"
        raise NoArtifact(f"the artifact of {what} {state}") from None
    except GitHubError as error:
        if isinstance(error, Unavailable) or error.status not in (401, 403):
            raise
        raise Forbidden(upstream) from None
