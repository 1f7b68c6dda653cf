"""How often a real issue gets a source file, and has its fix among the suspects.

python -m benchmarks.source PATH/TO/iree PATH/TO/history

The checkout needs its history and tags. The history is a folder with issues.jsonl, or that file; each line has
"number", "title", "log" and "command". The exit status is 1 if under a third get a file, or under half their fix.
"""

import json
import re
import sys
from collections import Counter, namedtuple
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from bot.diagnosis.source_files import Clue, locate, owners_of, read_rules
from bot.followups.suspects import SHOWN, clues_of, suspects
from bot.report.issue import Issue
from bot.report.report import read_report
from bot.resources import read_table
from scripts.source_table import git

UPSTREAM = "iree-org/iree"
CLOSES = re.compile(r"\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):?\s+(?:\S*/iree(?:/issues/|#)|#)(\d+)", re.I)
NIGHTLY = re.compile(r"candidate-\d{8}\.\d+|iree-[\d.]+rc\d{8}")

Commit = namedtuple("Commit", "sha message paths")


class History:
    """The main branch, oldest first."""

    def __init__(self, checkout):
        log = git(
            checkout, "log", "--first-parent", "--reverse", "--name-only", "--no-renames", "--format=%x1e%H%x1f%B%x1f"
        )
        entries = (entry.split("\x1f") for entry in log.split("\x1e")[1:])
        self.commits = [Commit(sha, message, paths.split()) for sha, message, paths in entries]
        self.places = {commit.sha: place for place, commit in enumerate(self.commits)}
        tags = git(checkout, "for-each-ref", "--format=%(refname:short) %(objectname) %(*objectname)", "refs/tags")
        nightlies = (line.split()[-1] for line in tags.splitlines() if NIGHTLY.fullmatch(line.split()[0]))
        self.releases = self._places_of(row[2] for row in read_table("releases.tsv"))
        self.nightlies = self._places_of(nightlies)
        # Where several commits say that they close an issue, it took the last.
        self.fixes = {int(number): one.sha for one in self.commits for number in CLOSES.findall(one.message)}

    def _places_of(self, commits):
        return sorted({self.places[sha] for sha in commits if sha in self.places})

    def around(self, sha, builds):
        """The commits after the last build without this one, up to the first build with it."""
        place = self.places[sha]
        start = max((build for build in builds if build < place), default=None)
        end = min((build for build in builds if build >= place), default=len(self.commits))
        return [] if start is None else self.commits[start + 1 : end + 1]


@dataclass
class Changes:
    """Answers as GitHub would, and counts the requests."""

    commits: list
    requests: int = 0

    def commits_changing(self, path):
        self.requests += 1
        return [commit.sha for commit in self.commits if path in commit.paths]

    def paths_changed_by(self, sha):
        self.requests += 1
        return next(commit.paths for commit in self.commits if commit.sha == sha)[:300]


@cache
def clues_in(line):
    row = json.loads(line)
    body = "".join(f"```\n{text}\n```\n" for text in (row["log"], row["command"]) if text)
    report = read_report(Issue(row["title"], body, repository=UPSTREAM, number=row["number"]))
    location = locate(report.failure, (" ".join(report.flags), row["title"])) if report.failure else None
    return clues_of(report.failure, location, report.issue, row["log"] or "", UPSTREAM)


def without_title(line):
    return json.dumps(json.loads(line) | {"title": ""})


def count_files(lines, checkout):
    rules = read_rules((checkout / ".github/CODEOWNERS").read_text(encoding="utf-8"))
    found = [location for line in lines if (location := clues_in(line).location)]
    by_clue = Counter(location.clue for location in found)
    print(f"A file for {len(found)} of {len(lines)}: " + ", ".join(f"{by_clue[clue]} by {clue}" for clue in Clue))
    print(f"In the checkout: {sum((checkout / location.path).exists() for location in found)}")
    print(f"With an owner: {sum(bool(owners_of(location.path, rules)) for location in found)}\n")
    return len(found) / len(lines)


def count_suspects(lines, history):
    fixes = {line: history.fixes.get(json.loads(line)["number"]) for line in lines}
    fixes = {line: sha for line, sha in fixes.items() if sha and history.around(sha, history.releases)}
    rankers = {
        "Words and file": lambda line: replace(clues_in(line), reference=""),
        "The same, without the issue's title": lambda line: replace(clues_in(without_title(line)), reference=""),
        "Words alone": lambda line: replace(clues_in(line), reference="", location=None),
        "File alone": lambda line: replace(clues_in(line), reference="", words={}),
        "With the issue's number, by which the fixes were found": clues_in,
    }
    print(f"| The fix is in the first 1 / {SHOWN} / 8, of {len(fixes)} | Between releases | Between nightlies |")
    print("|---|---|---|")
    shares, requests = [], []
    for name, clues in rankers.items():
        cells = []
        for builds in (history.releases, history.nightlies):
            hits = Counter()
            for line, fix in fixes.items():
                commits = history.around(fix, builds)
                for count in (1, SHOWN, 8):
                    hits[count] += fix in suspects(clues(line), commits, changes := Changes(commits), count)
                    requests += [changes.requests] * (count == SHOWN)
            cells.append(" / ".join(str(hits[count]) for count in (1, SHOWN, 8)))
            shares.append(hits[SHOWN] / max(1, len(fixes)))
        print(f"| {name} | {' | '.join(cells)} |")
    print(f"\nRequests beyond the list of commits: at most {max(requests, default=0)}")
    return shares[0]


def main(arguments):
    if len(arguments) != 2 or not Path(arguments[0], ".git").exists() or not Path(arguments[1]).exists():
        sys.exit(__doc__)
    checkout, issues = map(Path, arguments)
    text = (issues / "issues.jsonl" if issues.is_dir() else issues).read_text(encoding="utf-8-sig")
    lines = [line for line in text.split("\n") if line.strip()]
    located, suspected = count_files(lines, checkout), count_suspects(lines, History(checkout))
    sys.exit(located < 1 / 3 or suspected < 1 / 2)


if __name__ == "__main__":
    main(sys.argv[1:])
