"""The issues in tests/cases, and how an answer is checked against a case's expected.json."""

import json
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from bot.model.triage import Request
from bot.report.issue import Comment, Issue
from bot.report.report import read_report
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.fetching import Folder
from bot.triage.pipeline import triage_issue
from bot.triage.workbench import Workbench

CASES = Path(__file__).parent.parent / "cases"
TARGET = "3.14.0"  # the answers were measured with it
ALL_CLEAR = {"fixed", "reproducer-fixed", "not-reproduced"}
# The cases say which of these applies, and nothing of the other signatures.
LABELLED_SIGNATURES = {"scatter", "convolution-legalization", "stream-cmd-dispatch", "sitofp"}

# The keys of expected.json. docs/extending.md says what each means.
REQUIRED_KEYS = {"form", "status"}
OPTIONAL_KEYS = {
    # How the case is run
    "created_at", "env", "quick",
    # What its answer must be
    "also_ok", "valid_controls", "error_contains", "reported_version", "component", "signature", "symptom", "cases",
    "comment_has", "comment_lacks", "labels_lack", "runs_lack", "known_misses",
    # For benchmarks.accuracy
    "first_good", "first_bad",
}  # fmt: skip


@dataclass(frozen=True)
class Case:
    """One folder: an issue, the files that it links to, and its right answer."""

    folder: Path

    @cached_property
    def expected(self):
        return json.loads((self.folder / "expected.json").read_text())

    @property
    def accepted_statuses(self):
        return [self.expected["status"], *self.expected.get("also_ok", ())]

    @property
    def issue(self):
        comments = [Comment(*_heading_and_rest(path)) for path in sorted(self.folder.glob("comment-*.md"))]
        day = self.expected.get("created_at")
        opened = datetime.fromisoformat(f"{day}T12:00:00Z") if day else None
        return Issue(*_heading_and_rest(self.folder / "issue.md"), "reporter", tuple(comments), created_at=opened)

    def workbench(self, settings, engine):
        """A workbench with the case's own settings, whose links lead to the case's files."""
        overrides = {name.lower(): float(value) for name, value in self.expected.get("env", {}).items()}
        settings = settings.model_copy(update=overrides)
        return Workbench(settings, engine, links=self._links(settings))

    def triage(self, bench):
        return triage_issue(self.issue, bench, Request(TARGET))

    def reading(self, settings):
        """What the bot finds in the issue and its files before it compiles anything, one finding a line."""
        materials = collect_materials(read_report(self.issue), self._links(settings), settings.triage_unpacked_mb)
        report = materials.report
        lines = [f"topic: {report.topic}"]
        lines += [f"version, {name}: {value}" for name, value in vars(report.versions).items() if value]
        lines += [f"input in {found.passage.place}: {_describe_file(found.file)}" for found in materials.inputs]
        lines += [f"not fetched: {unfetched.name}" for unfetched in materials.unfetched]
        for command in report.commands:
            words = [command.tool, command.input_name, *command.flags]
            lines.append(f"command in {command.passage.place}: {' '.join(filter(None, words))}")
        lines += [f"flags in {passage.place}: {' '.join(flags)}" for passage, flags in report.loose_flags]
        lines += [f"named in a sentence: {variation.name}" for variation in report.variations]
        lines += [f"run: {' '.join([command.tool, *command.flags])}" for command in report.running.commands]
        lines += [f"reported {failure.kind}: {failure.summary}" for failure in report.failures]
        return "".join(f"{line.rstrip()}\n" for line in lines)

    def checks(self, answer):
        """Yields each key of an answer, as --json gives it, with whether its value is right."""
        expected = self.expected
        yield "status", self._is_right_status(answer)
        if expected["status"] == "not-applicable":
            return
        yield "labels", set(answer["labels"]).isdisjoint(expected.get("labels_lack", ()))
        yield "comment", not any(unwanted in answer["comment"] for unwanted in expected.get("comment_lacks", ()))
        yield "comment", all(wanted in answer["comment"] for wanted in expected.get("comment_has", ()))
        yield "runs", not any(run["compiler"] in expected.get("runs_lack", ()) for run in answer["runs"])
        if "signature" in expected:
            yield "signature", _if_labelled(answer["signature"]) == _if_labelled(expected["signature"])
        if "cases" in expected:
            yield "cases", len(answer["cases"]) == expected["cases"]
        if "symptom" in expected and expected["status"] != "inconclusive":
            yield "symptom", answer["symptom"] == expected["symptom"]
        if component := expected.get("component"):
            choices = [component] if isinstance(component, str) else component
            yield "component", answer["component"] in choices
        if version := expected.get("reported_version"):
            yield "reported_version", answer["reported_version"] == version

    def _is_right_status(self, answer):
        status = answer["status"]
        if status not in self.accepted_statuses:
            return False
        if status == "reproducer-fixed":
            failing_builds = {run["compiler"] for run in answer["runs"] if run["outcome"] != "ok"}
            return not failing_builds.isdisjoint(self.expected.get("valid_controls", ()))
        if status == self.expected["status"] and status in ("reproduced", "different-failure"):
            return (self.expected.get("error_contains") or "") in answer["error"]
        return True

    def _links(self, settings):
        files = self.folder / "files"
        return Folder(files if files.is_dir() else self.folder, settings)


def all_cases():
    return [Case(path.parent) for path in sorted(CASES.glob("*/expected.json"))]


def case_named(name):
    return Case(CASES / name)


def _heading_and_rest(path):
    heading, _, rest = path.read_bytes().decode().partition("\n")
    return heading.removeprefix("# ").strip(), rest.lstrip("\r\n")


def _describe_file(file):
    return f"{file.name} ({len(file.content)} bytes, {file.digest[:8]})"


def _if_labelled(signature):
    return signature if signature in LABELLED_SIGNATURES else None
