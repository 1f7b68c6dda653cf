from collections import namedtuple
from dataclasses import dataclass, field

import pytest

from bot.diagnosis.failure import Failure, Frame, Kind, Pass
from bot.diagnosis.source_files import Clue, Location
from bot.followups.suspects import MAX_LOOKED_AT, clues_of, suspects
from bot.report.issue import Issue

Commit = namedtuple("Commit", "sha message paths", defaults=[("compiler/Other.cpp",)])
UPSTREAM, FILE = "iree-org/iree", "compiler/Tile.cpp"
FAILURE = Failure(Kind.ERROR, "failed to legalize operation 'stablehlo.fft'", operation="stablehlo.fft")
NOISE = [Commit(f"noise{n}", f"Handle one more operation, number {n}") for n in range(40)]


@dataclass
class Changes:
    commits: list
    asked: list = field(default_factory=list)

    def commits_changing(self, path):
        return [commit.sha for commit in self.commits if path in commit.paths]

    def paths_changed_by(self, sha):
        self.asked.append(sha)
        return next(commit.paths for commit in self.commits if commit.sha == sha)


def ranked(*commits, failure=FAILURE, location=None, input="", noise=NOISE, title="", **issue):
    commits = [*noise, *commits]
    return suspects(clues_of(failure, location, Issue(title, "", **issue), input, UPSTREAM), commits, Changes(commits))


def test_a_rare_word_outweighs_a_common_one_and_a_title_a_body():
    found = ranked(Commit("body", "Tidy\n\nAlso touches the FFT."), Commit("title", "Lower FFTs and fft2d as FFT"))
    assert found == ["title", "body", "noise0"]


def test_names_are_split_at_capitals_and_lose_their_endings():
    crash = Failure(Kind.CRASH, "", frames=(Frame("mlir::iree_compiler::GPUDistributeLanes"),))
    assert ranked(Commit("frame", "Fix lane distribution"), failure=crash) == ["frame"]
    hang = Failure(Kind.HANG, "", passes=(Pass("", "iree-stream-elide-timepoints"),))
    assert ranked(Commit("pass", "Speed up ElideTimepointsPass"), failure=hang) == ["pass"]


def test_the_inputs_operations_and_the_title_count_less_than_the_error():
    commits = Commit("input", "Fold gather"), Commit("title", "Pad winograd"), Commit("error", "Lower fft")
    assert ranked(*commits, input="%0 = tensor.gather %a", title="Winograd") == ["error", "input", "title"]


def test_a_change_to_the_located_file_counts_without_a_shared_word():
    commits = Commit("words", "Lower fft"), Commit("file", "Tidy", (FILE,))
    assert ranked(*commits, location=Location(FILE, Clue.FRAME))[:2] == ["file", "words"]


def test_a_sweeping_commit_counts_less_and_one_that_builds_nothing_not_at_all():
    sweeping = Commit("sweeping", "Rename fft", tuple(f"compiler/{n}.cpp" for n in range(90)))
    unbuilt = Commit("unbuilt", "Explain fft", ("docs/fft.md", "compiler/README.md", "compiler/Ops/test/fft.mlir"))
    assert ranked(unbuilt, sweeping, Commit("small", "Lower fft"), noise=[]) == ["small", "sweeping"]


@pytest.mark.parametrize(
    ("message", "repository", "is_first"),
    [
        ("Fixes #123", UPSTREAM, True),
        ("See https://github.com/iree-org/iree/issues/123.", "", True),
        ("closes acme/widget#123", "acme/widget", True),
        ("Fixes #1234", UPSTREAM, False),
        ("Fixes llvm/llvm-project#123", UPSTREAM, False),
        ("Fixes #123", "acme/widget", False),
    ],
)
def test_a_commit_that_names_the_issue_goes_first(message, repository, is_first):
    commits = Commit("words", "Lower fft"), Commit("naming", f"Tidy\n\n{message}")
    assert (ranked(*commits, number=123, repository=repository)[0] == "naming") is is_first


def test_closing_the_issue_goes_before_mentioning_it():
    assert ranked(Commit("a", "Lower fft, for #7"), Commit("b", "Tidy\n\nResolves: #7"), number=7)[:2] == ["b", "a"]


def test_nothing_in_common_gives_no_guess():
    assert ranked(Commit("a", "Bump a dependency"), noise=[]) == []
    assert ranked(failure=None, noise=[]) == []


def test_files_are_asked_for_only_of_the_commits_at_the_top():
    clues = clues_of(FAILURE, None, Issue("", ""), "", UPSTREAM)
    suspects(clues, NOISE, changes := Changes(NOISE))
    assert len(changes.asked) == 3
    docs = [commit._replace(paths=("docs/a.md",)) for commit in NOISE]
    suspects(clues, docs, changes := Changes(docs))
    assert len(changes.asked) == MAX_LOOKED_AT
