"""Fetches a file that an issue names by its path in IREE's repository, or in the issue's own."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, time
from typing import TYPE_CHECKING
from urllib.parse import quote

from bot.errors import TriageError
from bot.model.files import Download, File
from bot.note import Note, note
from bot.report.checkouts import path_in, path_in_iree
from bot.report.issue import Issue
from bot.report.report import Report
from bot.secrets import file_without_secrets
from bot.settings import MB, Settings
from bot.triage.materials.downloader import Copies
from bot.triage.materials.named_files import NamedFile
from bot.triage.materials.no_file import NoFile, OverLimit, Why

if TYPE_CHECKING:
    from bot.github_api.files import Tree


@dataclass(frozen=True)
class Version:
    """Which file of which commit was taken. It is stored with the copy."""

    repository: str
    path: str
    commit: str
    day: str  # on which that commit was the newest; empty if the issue names it
    url: str  # where anyone can download it; empty in a private repository

    @property
    def sentence(self) -> Note:
        which = f"the newest as of {self.day}" if self.day else "the reported one"
        return note(f"{{}} is from {{}} at commit {{}}, {which}.", self.path, self.repository, self.commit[:10])


@dataclass(frozen=True, kw_only=True)
class RepositoryFile(File):
    """A file, and the commit that it is from."""

    version: Version


@dataclass(frozen=True)
class _Search:
    """All that decides which file is taken, and who may see it."""

    asker: str  # the issue's repository; empty for an issue in a local file
    paths: tuple[tuple[str, str], ...]  # each repository to look in, and the path there
    commit: str
    moment: datetime


def from_a_repository(named: NamedFile, report: Report, settings: Settings, copies: Copies) -> RepositoryFile | None:
    """The file at the reported commit, or else at the issue's date.

    It raises NoFile only for a path that looks like one of IREE's. Most others are of the reporter's own machine.
    """
    own, upstream = report.issue.repository, settings.triage_upstream.lower()
    in_iree = path_in_iree(named.path)
    in_own = path_in(own, named.path) if own not in ("", upstream) else None
    paths = tuple((name, path) for name, path in ((upstream, in_iree), (own, in_own)) if path)
    if not paths:
        return None
    search = _Search(own, paths, report.versions.commit.lower(), _moment_of(named, report.issue))

    # The copy keeps a retest on the same content. Its key is no address, so no link can lead to it.
    key = f"file {settings.github_api_url} {search.asker} {search.paths} {search.commit} {search.moment.timestamp()}"
    if (copy := copies.get(key)) is None:
        try:
            version, content = _fetch(search, settings)
        except NoFile:
            if in_iree:
                raise
            return None
        copy = json.dumps(asdict(version)).encode() + b"\n" + file_without_secrets(content)
        copies.put(key, copy)
    stored, _, content = copy.partition(b"\n")
    version = Version(**json.loads(stored))
    return RepositoryFile(named.name, content, Download(version.url) if version.url else None, version=version)


def _moment_of(named: NamedFile, issue: Issue) -> datetime:
    """When the file was first named. For an issue with no date, that is the end of today."""
    dates = [] if named.name in issue.body else [post.created_at for post in issue.comments if named.name in post.body]
    end_of_today = datetime.combine(datetime.now(UTC), time.max, UTC)
    return next(filter(None, (*dates, issue.created_at)), end_of_today)


def _fetch(search: _Search, settings: Settings) -> tuple[Version, bytes]:
    from bot.github_api.account import web_url  # slow to import, and few issues need it
    from bot.github_api.files import FileTooLarge

    searched: dict[str, str] = {}
    try:
        with ExitStack() as connections:
            trees = list(_readable_trees(search, settings, connections))
            for tree, path, commit, day in _places(search, trees):
                searched[tree.name] = commit
                if (content := tree.read(path, commit, settings.triage_download_mb * MB)) is not None:
                    url = f"{web_url(settings)}/{tree.name}/raw/{commit}/{quote(path)}" if tree.is_public else ""
                    return Version(tree.name, path, commit, day, url), content
    except FileTooLarge:
        raise OverLimit(f"the download limit of {settings.triage_download_mb:g} MB") from None
    except (TriageError, KeyError, TypeError, ValueError):
        # To go on to the next place would make the content depend on a passing fault.
        raise NoFile(Why.FOR_NOW) from None
    if not searched:
        raise NoFile(Why.NOT_IN_THE_TREE)
    name, commit = next(iter(searched.items()))
    raise NoFile(Why.NOT_IN_THE_TREE, note("it is not in {} at commit {}", name, commit[:10]))


def _readable_trees(search: _Search, settings: Settings, connections: ExitStack) -> Iterator[tuple["Tree", str]]:
    """The repositories whose files may be shown on the issue: its own, and public ones."""
    from bot.github_api.files import open_tree

    for name, path in search.paths:
        tree = open_tree(settings, name)
        connections.enter_context(closing(tree.api))
        # What is said of an issue in a local file goes only to the owner of the token.
        if search.asker in ("", name) or tree.is_public:
            yield tree, path


def _places(search: _Search, trees: list[tuple["Tree", str]]) -> Iterator[tuple["Tree", str, str, str]]:
    """Each tree and path with a commit to try, and the day that chose it unless it is the reported one."""
    for tree, path in trees:
        if search.commit and (commit := tree.commit_named(search.commit)):
            yield tree, path, commit, ""
    for tree, path in trees:
        if commit := tree.commit_at(search.moment):
            yield tree, path, commit, f"{search.moment:%Y-%m-%d}"
