"""How often the component is right on real issues, with the order of the evidence learned on other rows.

python -m benchmarks.components FILE.jsonl...    # each line has "title", "log", "command" and "components"
"""

import json
import sys
from pathlib import Path

from bot.diagnosis.component import Sign, signs_in
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.signatures import built_in_signatures, find_signature
from bot.report.issue import Issue
from bot.report.report import read_report

FOLDS = 10
TRUSTED = 0.6  # a kind of evidence that is right less often names nothing


def rightness(row):
    """For each kind of evidence that the row has, whether it points to a right component."""
    body = "".join(f"```\n{text}\n```\n" for text in (row["log"], row["command"]) if text)
    report = read_report(Issue(row["title"], body))
    failure = report.failure or Failure(Kind.ERROR, "")
    signs = signs_in(failure, find_signature(failure, built_in_signatures()), report.flags, row["title"])
    is_answered = report.topic.may_be_compile_failure
    return {sign: component.name in row["components"] for sign, component in signs.items() if is_answered}


def learned_order(rows):
    # One right and one wrong answer are assumed, so that a rare kind is neither trusted nor dropped on one row.
    precision = {sign: (1 + sum(r.get(sign, 0) for r in rows)) / (2 + sum(sign in r for r in rows)) for sign in Sign}
    return sorted((sign for sign in Sign if precision[sign] >= TRUSTED), key=precision.get, reverse=True)


def answers(rows, order):
    return [next((row[sign] for sign in order if sign in row), None) for row in rows]


def line(name, found):
    named = [right for right in found if right is not None]
    right = f"{sum(named)} of {len(named)} ({sum(named) / len(named):.0%})"
    return f"| {name} | {right} | {len(named)} of {len(found)} ({len(named) / len(found):.0%}) |"


def main(paths):
    print("| | Right | Named |")
    for path in paths:
        rows = [rightness(row) for row in map(json.loads, path.read_text().splitlines()) if row["components"]]
        folds = [rows[start::FOLDS] for start in range(FOLDS)]
        held_out = [
            right
            for fold in folds
            for right in answers(fold, learned_order([row for other in folds if other is not fold for row in other]))
        ]
        print(line(f"{path.name}, as shipped", answers(rows, list(Sign))))
        print(line(f"{path.name}, {FOLDS}-fold cross-validation", held_out))


if __name__ == "__main__":
    main(map(Path, sys.argv[1:]))
