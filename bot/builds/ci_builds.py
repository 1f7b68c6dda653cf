"""The builds that IREE's CI makes of commits and pull requests: which they are, their order, and unpacking them."""

import base64
import csv
import hashlib
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from bot.builds.build_names import in_words
from bot.builds.catalog import Catalog
from bot.builds.install_cache import BuildFiles, Damaged
from bot.errors import TriageError
from bot.github_api import artifacts
from bot.github_api import upstream as history
from bot.github_api.artifacts import Artifact, Forbidden
from bot.github_api.client import NotFound, RateLimited
from bot.github_api.upstream import NotInUpstream, PullRequest, Upstream, UpstreamCommit, pull_request
from bot.model.build import Build, Order, Release, parse_release, release_at
from bot.settings import MB

MAX_ENTRIES = 20_000
MAX_UNPACKED_MB = 2048  # the two wheels of 3.14.0 hold 400

_WHEEL = re.compile(r"iree(?:_base)?_(compiler|runtime)-[^/]*\.whl")
_KEPT = re.compile(r"iree(?:\w*\.libs)?/")
_RECORD = "iree_base_compiler-0.dist-info/RECORD"
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)

TAG_LAG = timedelta(days=5)  # a nightly is cut from the newest green commit, which has been four days old
MAX_COMPARED = 10


@dataclass(frozen=True)
class Unpacked:
    """What is known of the artifact from which a folder was unpacked."""

    digest: str  # our own, of the archive as it came
    commit: str  # the one that its wheel is named for, which may be forged


@dataclass(frozen=True)
class CommitBuild(Build):
    """CI's build of a commit on main."""

    version: str  # its full hash
    place: Order = field(compare=False)
    made: date | None = field(default=None, compare=False)

    @property
    def order(self) -> Order:
        return self.place

    @property
    def day(self) -> date | None:
        return self.made

    def __str__(self) -> str:
        return in_words(self.version)


@dataclass(frozen=True)
class PullRequestBuild(Build):
    """CI's build of a pull request's head, merged onto main."""

    version: str  # pr:NUMBER
    artifact: Artifact
    pull: PullRequest = field(compare=False)
    place: Order = field(compare=False)

    @property
    def order(self) -> Order:
        return self.place

    @property
    def is_foreign(self) -> bool:
        return True

    def __str__(self) -> str:
        return in_words(self.version)


class CiBuilds:
    """Looks up and installs CI's builds for one job."""

    def __init__(self, upstream: Upstream, catalog: Catalog) -> None:
        self.upstream, self._catalog = upstream, catalog
        self._commits: dict[str, CommitBuild] = {}
        self.refusal: TriageError | None = None  # one that every further download of this job would meet too

    def commit(self, ref: str) -> Build:
        """The build of a commit. One that a release was made from is that release, whose wheel does not expire."""
        if release := release_at(ref):
            return release
        found = history.commit_named(self.upstream, ref)
        if found.sha not in self._commits:
            self._commits[found.sha] = CommitBuild(found.sha, self._place(found), _day(found))
        return self._commits[found.sha]

    def following(self, earlier: Build, commits: Sequence[UpstreamCommit]) -> list[CommitBuild]:
        """The builds of commits that are known to follow a build, in this order."""
        return [CommitBuild(commit.sha, (*earlier.order, step), _day(commit)) for step, commit in enumerate(commits, 1)]

    def pull_request(self, number: int, forks: bool) -> PullRequestBuild:
        """The build of a pull request. Without `forks`, one from a fork is refused."""
        pull = pull_request(self.upstream, number)
        if pull.is_from_fork and not forks:
            raise TriageError(f"pull request {number} comes from a fork, and the Action does not run a fork's build")
        artifact = artifacts.artifact_of_pull_request(self.upstream, pull)
        return PullRequestBuild(f"pr:{number}", artifact, pull, (*self.commit(pull.base).order, 0))

    def base_of(self, build: PullRequestBuild, claimed: str) -> Build:
        """The commit of main that it was merged onto. `claimed` is the merge commit that its wheel is named for."""
        for merge in filter(None, (claimed, build.pull.merge)):
            with suppress(NotInUpstream):
                parents = history.commit_named(self.upstream, merge).parents
                if parents[1:] == (build.pull.head,):
                    return self.commit(parents[0])
        return self.commit(build.pull.base)

    def folder_name(self, build: Build) -> str:
        """Its folder in the cache. The name covers the source, so that a mirror's is never taken for IREE's own."""
        source = f"{self.upstream.settings.github_api_url} {self.upstream.name}"
        own = f"pull-{build.artifact.id}" if isinstance(build, PullRequestBuild) else f"commit-{build.version}"
        return f"{own}-{hashlib.sha256(source.encode()).hexdigest()[:12]}"

    def install(self, build: Build, progress: Callable[[str], None], site: Path) -> None:
        """Download a build and unpack it into `site`."""
        if self.upstream.is_anonymous:
            self.refusal = Forbidden(self.upstream)  # known beforehand, which saves some of only 60 calls an hour
        if self.refusal:
            raise self.refusal
        try:
            self._download(build, progress, site)
        except (Forbidden, RateLimited) as error:
            self.refusal = error
            raise

    def digest_in(self, site: Path) -> str:
        """The digest of the artifact that was unpacked into `site`."""
        return unpacked_in(site).digest

    def _download(self, build: Build, progress: Callable[[str], None], site: Path) -> None:
        if isinstance(build, PullRequestBuild):
            artifact = build.artifact
        else:
            artifact = artifacts.artifact_of_commit(self.upstream, build.version)

        def downloaded(size: int) -> None:
            progress(f"Downloading {build}: {size // MB} of {max(size, artifact.size) // MB} MB")

        progress(f"Installing {build}")
        archive = site / "artifact.zip"
        digest = artifacts.download_artifact(self.upstream, artifact, str(build), archive, downloaded)
        progress(f"Unpacking {build}")
        unpack(archive, site, digest)
        archive.unlink()

    def _place(self, commit: UpstreamCommit) -> Order:
        """A commit's order: past the newest release or nightly among its ancestors, guessed by date and confirmed."""
        day = _day(commit) or date.max - TAG_LAG
        near = [release for release in self._tagged if (release.day or date.max) <= day + TAG_LAG]
        for release in reversed(near[-MAX_COMPARED:]):
            with suppress(NotInUpstream):
                if (ahead := history.distance(self.upstream, release.ref, commit.sha)) is not None:
                    return (*release.order, ahead)
        # A mirror may lack the tags. The date then places it among the releases, and ancestry among other commits.
        earlier = [release for release in near if (release.day or date.max) <= day]
        dated = max(earlier, default=self._tagged[0])
        return self._among_the_others(commit.sha, (*dated.order, 0))

    def _among_the_others(self, sha: str, place: Order) -> Order:
        """Move a place that was guessed by date until it agrees with the ancestry of the job's other commits."""
        for other in list(self._commits.values()):
            with suppress(NotInUpstream):
                if history.distance(self.upstream, other.version, sha) is not None:
                    place = max(place, (*other.order, 1))
                elif place >= other.order and history.distance(self.upstream, sha, other.version) is not None:
                    place = (*other.order[:-1], -1 - len(self._commits))
        return place

    @cached_property
    def _tagged(self) -> list[Release]:
        """Every release and nightly, oldest first. Nightlies leave their page, but their tags stay."""
        tags: list[str] = []
        with suppress(NotFound):
            tags = history.nightly_tags(self.upstream)
        nightlies = (release for release in map(parse_release, tags) if release and release.is_nightly)
        return sorted({*self._catalog.releases(), *self._catalog.nightlies(), *nightlies})


def _day(commit: UpstreamCommit) -> date | None:
    return commit.moment.date() if commit.moment else None


def unpack(archive: Path, site: Path, digest: str) -> None:
    """Unpack an artifact's wheels into `site`: `iree/` and its libraries, with a list of their hashes."""
    rows: list[_RecordRow] = []
    try:
        with zipfile.ZipFile(archive) as outer:
            wheels = {found[1]: entry for entry in _entries(outer) if (found := _WHEEL.fullmatch(entry.filename))}
            if "compiler" not in wheels:
                raise TriageError("the artifact is refused: it holds no wheel of the compiler")
            wheel = site / "wheel.zip"
            for entry in wheels.values():
                _copy(outer, entry, wheel)
                rows += _unpack_wheel(wheel, site, used=sum(row.size for row in rows))
                wheel.unlink()
    except _DAMAGED as error:
        raise TriageError(f"the artifact is refused: it is no sound zip file ({type(error).__name__})") from None
    (site / _RECORD).parent.mkdir()
    with (site / _RECORD).open("w", newline="") as record:
        by_path = {row.path: row for row in rows}  # a file that both wheels have is the later one's
        csv.writer(record).writerows([*by_path.values(), (_RECORD, "", "")])
    named = re.search(r"\+([0-9a-f]{40})-", wheels["compiler"].filename)
    (site / "artifact").write_text(f"{digest} {named[1] if named else ''}")
    BuildFiles(site, site).accept()


def unpacked_in(site: Path) -> Unpacked:
    try:
        digest, _, commit = (site / "artifact").read_text().partition(" ")
    except OSError:
        raise Damaged("its digest is missing") from None
    return Unpacked(digest, commit)


class _RecordRow(NamedTuple):
    path: str
    hash: str
    size: int


def _unpack_wheel(wheel: Path, site: Path, used: int) -> list[_RecordRow]:
    """`used` is how many bytes of the limit earlier wheels took."""
    with zipfile.ZipFile(wheel) as archive:
        kept = [entry for entry in _entries(archive, used) if _KEPT.match(entry.filename)]
        return [
            _RecordRow(entry.filename, _copy(archive, entry, site / entry.filename), entry.file_size) for entry in kept
        ]


def _entries(archive: zipfile.ZipFile, used: int = 0) -> Iterator[zipfile.ZipInfo]:
    """A zip file's files. One bad entry refuses the whole, whether or not it would have been kept."""
    if len(archive.filelist) > MAX_ENTRIES:
        raise TriageError(f"the artifact is refused: it has more than {MAX_ENTRIES:,} files")
    for entry in archive.filelist:
        used += entry.file_size
        if fault := _fault(entry, used):
            raise TriageError(f"the artifact is refused: {entry.filename[:100]!a} {fault}")
        if not entry.is_dir():
            yield entry


def _fault(entry: zipfile.ZipInfo, used: int) -> str | None:
    path, kind = PurePosixPath(entry.filename), stat.S_IFMT(entry.external_attr >> 16)
    if path.is_absolute() or ".." in path.parts or "\\" in entry.filename:
        return "has a path that leaves its folder"
    if not entry.filename.isprintable():
        return "has a control character in its name"
    if kind not in (0, stat.S_IFREG, stat.S_IFDIR):
        return "is a link" if kind == stat.S_IFLNK else "is no plain file"
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed by a method that cannot be unpacked in bounded memory"
    if used > MAX_UNPACKED_MB * MB:
        return f"takes it past the limit of {MAX_UNPACKED_MB} MB unpacked"
    return None


def _copy(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> str:
    """Extract an entry, and return its hash as a wheel's RECORD writes it. zipfile reads only the declared size."""
    target.parent.mkdir(parents=True, exist_ok=True)
    digest = hashlib.sha256()
    with archive.open(entry) as source, target.open("wb") as file:
        while chunk := source.read(MB):
            file.write(chunk)
            digest.update(chunk)
    target.chmod(0o755 if target.name.startswith("iree-") else 0o644)
    return "sha256=" + base64.urlsafe_b64encode(digest.digest()).decode().rstrip("=")
