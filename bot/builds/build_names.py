"""The names by which people ask for a build."""

import re
from dataclasses import dataclass
from enum import StrEnum

from bot.errors import TriageError
from bot.model.build import Release, parse_release

MAX_NAME = 4096

_ON_GITHUB = r"https?://[^/\s]{1,200}/(?P<repository>[\w.-]{1,100}/[\w.-]{1,100})"
_REST = r"(?:[/?#]\S*)?"
_COMMIT = r"(?P<id>[0-9a-f]{7,40})"
_NUMBER = r"(?P<id>[1-9]\d{0,8})"


class BuildKind(StrEnum):
    """The ways to name a build."""

    ALIAS = "alias"  # nightly, stable or reported
    RELEASE = "release"  # or a nightly by its number
    COMMIT = "commit"
    PULL_REQUEST = "pull request"
    FOLDER = "folder"


_FORMS = (
    (BuildKind.COMMIT, _COMMIT),
    (BuildKind.COMMIT, rf"{_ON_GITHUB}/commit/{_COMMIT}{_REST}"),
    (BuildKind.PULL_REQUEST, rf"(?:#|pr:#?){_NUMBER}"),
    (BuildKind.PULL_REQUEST, rf"{_ON_GITHUB}/pull/{_NUMBER}{_REST}"),
)


@dataclass(frozen=True)
class BuildName:
    """A name as a person typed it, before any build is looked up."""

    kind: BuildKind
    value: str  # the alias, version, hash, number or path
    repository: str = ""  # where a URL named one

    @property
    def spec(self) -> str:
        """One spelling for all the ways to type it."""
        return f"pr:{self.value}" if self.kind is BuildKind.PULL_REQUEST else self.value


def parse_build(text: str) -> BuildName:
    """Read a name of any kind, or raise a TriageError that lists the kinds."""
    typed = text.strip()[:MAX_NAME]
    if (lower := typed.lower()) in ("nightly", "stable", "reported"):
        return BuildName(BuildKind.ALIAS, lower)
    if release := parse_release(lower):
        return BuildName(BuildKind.RELEASE, release.version)
    for kind, pattern in _FORMS:
        if found := re.fullmatch(pattern, lower, re.ASCII):
            return BuildName(kind, found["id"], found.groupdict().get("repository") or "")
    if ("/" in typed and "://" not in typed and "\0" not in typed) or typed in (".", ".."):
        return BuildName(BuildKind.FOLDER, typed)
    raise TriageError(
        f"{text[:40]!r} names no compiler: use nightly, stable, reported, a version like 3.14.0, "
        "a commit's hash, a pull request like pr:123, or a path with a / in it"
    )


def in_words(version: str) -> str:
    """A build's stored `version`, as a sentence names it. No `#`, which GitHub would link to an issue."""
    if re.fullmatch(r"[0-9a-f]{40}", version):
        return f"commit {version[:7]}"
    if version.startswith("pr:"):
        return f"pull request {version[3:]}"
    return "the local build" if version.startswith("/") else str(Release(version))
