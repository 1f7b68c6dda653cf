"""The issues in tests/cases, and how an answer is checked against a case's expected.json."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from bot.model.triage import Request
from bot.report.issue import Comment, Issue
from bot.triage.fetching import Folder
from bot.triage.pipeline import triage_issue
from bot.triage.workbench import Workbench

CASES = Path(__file__).parent.parent / "cases"
TARGET = "3.14.0"  # the answers were measured with it
ALL_CLEAR = {"fixed", "reproducer-fixed", "not-reproduced"}
# The cases say which of these applies, and nothing of the other signatures.
LABELLED_SIGNATURES = {"scatter", "convolution-legalization", "stream-cmd-dispatch", "sitofp"}


@dataclass(frozen=True)
class Case:
    folder: Path

    @property
    def expected(self):
        return json.loads((self.folder / "expected.json").read_text())

    @property
    def issue(self):
        comments = (Comment(*_heading_and_rest(path)) for path in sorted(self.folder.glob("comment-*.md")))
        day = self.expected.get("created_at")
        opened = datetime.fromisoformat(f"{day}T12:00:00Z") if day else None
        return Issue(*_heading_and_rest(self.folder / "issue.md"), "reporter", tuple(comments), created_at=opened)

    def workbench(self, settings, engine):
        files = self.folder / "files"
        own = {name.lower(): float(value) for name, value in self.expected.get("env", {}).items()}
        settings = settings.model_copy(update=own)
        return Workbench(settings, engine, links=Folder(files if files.is_dir() else self.folder, settings))

    def triage(self, bench):
        return triage_issue(self.issue, bench, Request(TARGET))

    def checks(self, answer):
        """Whether each part of an answer, as --json gives it, is right."""
        expected = self.expected
        yield "status", self._status_is_right(answer)
        if expected["status"] == "not-applicable":
            return
        signature = answer["signature"] if answer["signature"] in LABELLED_SIGNATURES else None
        if "signature" in expected:
            yield (
                "signature",
                signature == (expected["signature"] if expected["signature"] in LABELLED_SIGNATURES else None),
            )
        yield "labels", not set(answer["labels"]) & set(expected.get("labels_lack", ()))
        yield "comment", not any(unwanted in answer["comment"] for unwanted in expected.get("comment_lacks", ()))
        yield "runs", not {run["compiler"] for run in answer["runs"]} & set(expected.get("runs_lack", ()))
        yield "cases", len(answer["cases"]) == expected.get("cases", len(answer["cases"]))
        if "symptom" in expected and expected["status"] != "inconclusive":
            yield "symptom", answer["symptom"] == expected["symptom"]
        if components := expected["component"]:
            yield "component", answer["component"] in ([components] if isinstance(components, str) else components)
        if expected.get("reported_version"):
            yield "reported_version", answer["reported_version"] == expected["reported_version"]

    def _status_is_right(self, answer):
        expected, status = self.expected, answer["status"]
        if status == "reproducer-fixed":
            failed = {run["compiler"] for run in answer["runs"] if run["outcome"] != "ok"}
            return bool(failed & set(expected.get("valid_controls", ())))
        if status == expected["status"] and status in ("reproduced", "different-failure"):
            return (expected.get("error_contains") or "") in answer["error"]
        return status in (expected["status"], *expected["also_ok"])


def all_cases():
    return [Case(path.parent) for path in sorted(CASES.glob("*/expected.json"))]


def case_named(name):
    return Case(CASES / name)


def _heading_and_rest(path):
    heading, _, rest = path.read_bytes().decode().partition("\n")
    return heading.removeprefix("# ").strip(), rest.lstrip("\r\n")
