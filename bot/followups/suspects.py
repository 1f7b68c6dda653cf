"""Guesses which commits of a range brought or fixed a failure, where none could be measured.

A word that the failure shares with a commit's message counts by how rare it is in the range, and so does a change
to the file in which the failure arises. The weights were set once, and not fitted to any set of issues.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from bot.diagnosis.failure import Failure
from bot.diagnosis.source_files import Clue, Location
from bot.errors import TriageError
from bot.followups.commit_search import MAX_TITLE
from bot.followups.findings import Commit
from bot.github_api.upstream import Span, Upstream, commit_named, commits_changing
from bot.model.triage import Triage
from bot.report.issue import Issue

SHOWN = 3
MAX_LOOKED_AT = 30  # commits whose files are asked for, at a request each
MAX_LOOKED_AT_ANONYMOUSLY = 6  # of 60 requests an hour
MAX_MESSAGE = 8000
MAX_INPUT = 256 * 1024

IN_BODY = 0.3  # of a word's weight in a commit's title
AROUND = 0.5  # for a word of the input's operations or the issue's title, against 1 for one of the failure
FOR_THE_FILE = {Clue.FRAME: 3, Clue.PASS: 3, Clue.TEXT: 2}
SMALL_COMMIT = 4  # files; a larger one matches more by chance

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*")
_ENDING = re.compile(r"(?<=\w{4})(?:ations?|ates?|ions?|ing|ed|es|e|s)$")
_OPERATION = re.compile(r'(?:= |^[ \t]*|operator )"?[a-z_]{2,20}\.([A-Za-z_][\w.]{1,60})', re.MULTILINE)
_BUILT = re.compile(r"(?:compiler|runtime|tools|third_party|llvm-external-projects)/(?!.*\b(?:tests?/|md$))")
_CLOSING = r"\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? {1,3}"


class Described(Protocol):
    """A commit, as far as its message goes."""

    @property
    def sha(self) -> str: ...
    @property
    def message(self) -> str: ...


class Changes(Protocol):
    """Which commits changed what. Each answer costs a request, and is empty where it cannot be had."""

    def commits_changing(self, path: str) -> Collection[str]: ...
    def paths_changed_by(self, sha: str) -> Sequence[str]: ...


@dataclass(frozen=True)
class Clues:
    """What a commit that has to do with the failure may show: words with their weights, a file, the issue's number."""

    words: Mapping[str, float]
    location: Location | None = None
    reference: str = ""  # a pattern for the ways in which a commit names the issue


def clues_of(failure: Failure | None, location: Location | None, issue: Issue, input: str, upstream: str) -> Clues:
    around = [issue.title[:300], *dict.fromkeys(_OPERATION.findall(input[:MAX_INPUT]))]
    own = []
    if failure:
        frames = (*filter(None, [failure.assertion]), *failure.frames[:3])
        own += [failure.headline[:400] if failure.error else "", failure.operator or failure.operation]
        own += [frame.short_name for frame in frames]
        own += [f"{failed.name} {failed.argument}" for failed in failure.passes[:1]]
    words = dict.fromkeys(_words(around), AROUND) | dict.fromkeys(_words(own), 1.0)
    return Clues(words, location, _reference_to(issue, upstream))


def suspects(
    clues: Clues, commits: Sequence[Described], changes: Changes, count: int = SHOWN, looks: int = MAX_LOOKED_AT
) -> list[str]:
    """The hashes of the likeliest commits, the likeliest first. One that names the issue goes before any other."""
    scores = _scores(clues, commits, changes)
    naming = {commit.sha: _names(clues, commit.message[:MAX_MESSAGE]) for commit in commits}

    def rank(sha: str) -> tuple[int, float]:
        return naming[sha], scores[sha]

    # Knowing its files can only lower a commit's score, so those of the few at the top are all that is asked for.
    looked_at = set[str]()
    while True:
        best = sorted((sha for sha in scores if any(rank(sha))), key=rank, reverse=True)[:count]
        unknown = next((sha for sha in best if sha not in looked_at and not naming[sha]), None)
        if unknown is None or len(looked_at) == looks:
            return best
        looked_at.add(unknown)
        if paths := changes.paths_changed_by(unknown):
            scores[unknown] *= _weight_of_its_files(paths)


def _weight_of_its_files(paths: Sequence[str]) -> float:
    """0 for a commit that changes nothing that is built, and otherwise less than 1 the more files it changes."""
    if not any(map(_BUILT.match, paths)):
        return 0
    return 1 / (1 + math.log(max(1, len(paths) / SMALL_COMMIT)))


def _scores(clues: Clues, commits: Sequence[Described], changes: Changes) -> dict[str, float]:
    shared = {}
    for commit in commits:
        title, _, body = commit.message[:MAX_MESSAGE].partition("\n")
        places = dict.fromkeys(_words([body]), IN_BODY) | dict.fromkeys(_words([title]), 1.0)
        shared[commit.sha] = {word: places[word] * clues.words[word] for word in clues.words if word in places}
    uses = Counter(word for words in shared.values() for word in words)

    def rarity(commits_with_it: int) -> float:
        return math.log((len(commits) + 1) / commits_with_it)  # above zero even for the only commit of a range

    scores = {sha: sum(weight * rarity(uses[word]) for word, weight in words.items()) for sha, words in shared.items()}
    if clues.location and commits:
        changing = scores.keys() & set(changes.commits_changing(clues.location.path))
        for sha in changing:
            scores[sha] += FOR_THE_FILE[clues.location.clue] * rarity(len(changing))
    return scores


def _words(texts: Iterable[str]) -> list[str]:
    """Split at capitals and punctuation, and without endings, so that `distribute` meets `GPUDistribution`."""
    found = (word.lower() for text in texts for word in _WORD.findall(text) if 2 < len(word) <= 40)
    return sorted({_ENDING.sub("", word) for word in found})


def _reference_to(issue: Issue, upstream: str) -> str:
    """A pattern for the ways in which a commit's message names the issue."""
    if issue.number is None:
        return ""
    repository = re.escape(issue.repository or upstream)
    ways = [rf"https://[\w.-]{{1,100}}/{repository}/issues/", rf"(?<![\w-]){repository}#"]
    if issue.repository in ("", upstream.lower()):  # a bare number means an issue of the commit's own repository
        ways.append(r"(?<![\w/])(?:#|GH-)")
    return rf"(?:{'|'.join(ways)}){issue.number}\b"


def _names(clues: Clues, message: str) -> int:
    """2 for a commit that says it closes the issue, 1 for one that only mentions it."""
    patterns = (clues.reference, _CLOSING + clues.reference) if clues.reference else ()
    return sum(re.search(pattern, message, re.IGNORECASE) is not None for pattern in patterns)


def guesses(span: Span, triage: Triage, upstream: Upstream) -> tuple[Commit, ...]:
    """The commits of a range that are likeliest to have brought or fixed the triage's failure."""
    if not span.commits:
        return ()
    input = triage.case.reproducer.input if triage.case else None
    text = input.content[:MAX_INPUT].decode(errors="replace") if input and not input.is_bytecode else ""
    location = triage.source.location if triage.source else None
    clues = clues_of(triage.failure, location, triage.issue, text, upstream.name)
    by_hash = {commit.sha: commit for commit in span.commits}
    looks = MAX_LOOKED_AT_ANONYMOUSLY if upstream.is_anonymous else MAX_LOOKED_AT
    likeliest = (by_hash[sha] for sha in suspects(clues, span.commits, _UpstreamChanges(upstream, span), looks=looks))
    return tuple(Commit(commit.sha, commit.title[:MAX_TITLE], (), commit.pull_request) for commit in likeliest)


@dataclass
class _UpstreamChanges:
    """After one request fails no more are made: the words alone give most of the ranking."""

    upstream: Upstream
    span: Span
    answers: bool = True

    def commits_changing(self, path: str) -> Collection[str]:
        try:
            return commits_changing(self.upstream, path, self.span)
        except TriageError:
            self.answers = False
            return ()

    def paths_changed_by(self, sha: str) -> Sequence[str]:
        try:
            return commit_named(self.upstream, sha).paths if self.answers else ()
        except TriageError:
            self.answers = False
            return ()
