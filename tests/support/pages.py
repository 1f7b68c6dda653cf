"""A triage as the dashboard shows it, and whether page, JSON and comment agree."""

import html
import re
from dataclasses import dataclass, replace

from flask import Flask

from bot.followups.findings import Findings
from bot.github.live_issue import LiveIssue
from bot.github.state import IssueState
from bot.github.thread import Thread
from bot.github.visit import Bot
from bot.github_api.repository import About
from bot.repository_config import RepositoryConfig
from bot.service.dashboard.routes import dashboard_routes
from bot.service.queue import Queue

REPOSITORY = "acme/cases"


@dataclass
class Shown:
    html: str
    json: dict

    @property
    def details(self):
        return self.json["details"]

    @property
    def strip(self):
        return {one["version"]: one["result"] for one in self.details["releases"] if one["result"] != "not tried"}

    @property
    def text(self):
        """Without the copy of the comment, which would agree with anything."""
        return text_of(re.sub(r'(?s)<details id="comment">.*?</details>', "", self.html))

    def texts(self, pattern):
        return [text_of(found) for found in re.findall(pattern, self.html, re.DOTALL)]


class Pages:
    """The dashboard in this process."""

    def __init__(self, settings, engine):
        self.bot, app = Bot(settings, engine, account=None), Flask(__name__, static_folder=None)
        app.register_blueprint(dashboard_routes(settings, engine, Queue(settings, engine), "https://github.example"))
        self.get = app.test_client().get

    def show(self, path):
        page, data = self.get(path), self.get(f"/api{path}")
        assert (page.status_code, data.status_code) == (200, 200), page.text
        return Shown(page.text, data.json)

    def store(self, triage, findings=None, state=None, number=1):
        """Stores it as a worker does, and returns its page."""
        issue = {"number": number, "title": triage.issue.title, "body": "", "repository_url": f"/{REPOSITORY}"}
        about = About(REPOSITORY, private=False, archived=False, id=1)
        live = LiveIssue(self.bot.store_for(REPOSITORY, number), None, about, Thread(issue, [], ""))
        record = live.new_record(triage, findings or Findings(), RepositoryConfig())
        live.save_verdict(triage, replace(state or IssueState(), record=record))
        return self.show(f"/issues/{REPOSITORY}/{number}")


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def assert_they_agree(shown, answer):
    """`answer` is what --json gives. The comment is read as text, so that it is a witness of its own."""
    comment, details = answer["comment"], shown.details
    assert shown.json["issue"]["status"] == answer["status"] == shown.texts(r'class="badge ([\w-]+)"')[0]
    heading = re.search(r"(?m)^### (.*)", comment)[1]
    assert [details["heading"]] == shown.texts(r'id="verdict">\s*<h2>(.*?)</h2>') == [heading]
    if answer["status"] == "not-applicable":
        assert (details["comment"], details["errors"], shown.json["issue"]["posted"]) == (None, [], False)
        return

    errors = [" ".join(error["text"].split()) for error in details["errors"]]
    assert errors == shown.texts(r'<figure class="error">.*?<pre>(.*?)</pre>')
    in_comment = _errors_in(comment)
    if details["errors"] and details["errors"][0]["source"] == "limit":
        assert errors.pop(0) in comment
    assert [error[:200] for error in errors] == [error[:200] for error in in_comment]

    runs = _runs_in(comment)
    badges = shown.texts(r'<details class="run">\s*<summary>(.*?)</span>')
    assert badges == [f"{run['compiler']} {run['says']}" for run in details["runs"]]
    assert len(badges) == len(runs) == len(answer["runs"]) and all(map(str.startswith, runs, badges))

    tried = [f"{one['version']}: {one['says']}" for one in details["releases"] if one["result"] != "not tried"]
    assert tried == [title for title in shown.texts(r'<li class="\w+" title="(.*?)"') if "not tried" not in title]
    of_the_case = [
        run for run, one in zip(runs, details["runs"], strict=True) if one["input"] == details["runs"][0]["input"]
    ]
    assert all(any(run.startswith(build.replace(": ", " ", 1)) for run in of_the_case) for build in tried)
    target = {"reproduced": "fails", "different-failure": "fails in another way", "reproducer-fixed": "compiles"}
    if answer["status"] in target:
        assert shown.strip[answer["compiler"]] == target[answer["status"]]
    if answer["status"] == "reproducer-fixed":
        measured, tested = re.search(r"(?m)^### .*\n(.*)", comment)[1], re.search(r"\*\*Tested:\*\* (.*)", comment)[1]
        assert shown.strip[re.search(r"fails on (?:nightly )?([\w.]*\w)", measured)[1]] == "fails"
        assert measured.replace("`", "") in shown.text and tested.replace("`", "") in shown.text
    assert details["loose_ends"] == answer["loose_ends"]
    _assert_same_next_step(shown, answer)


def _assert_same_next_step(shown, answer):
    step = answer["next_step"]
    assert shown.json["next_step"] == step
    who = {"reporter": "The reporter", "maintainer": "A maintainer", None: "Nobody"}[step["who"]]
    [advice] = shown.texts(r"<h3>What to do</h3>\s*<p>(.*?)</p>")
    if shown.details["asks"]:
        assert advice.startswith(f"{who}: ") and "What the bot needs" in shown.text
    else:
        in_comment = re.search(r"(?m)^\*\*Next:\*\* (.*)", answer["comment"])[1]
        assert advice == f"{who}: {in_comment.replace('`', '')}"


def _errors_in(comment):
    block = re.search(r"(?ms)^### [^\n]*\n(?:`[^`\n][^\n]*\n)?(`{3,})\n(.*?)\n\1$", comment)
    earlier = re.search(r"(?m)^\*\*(?:On [^*]*|Reported:)\*\* (`+) ?(.*?) ?\1(?!`)", comment)
    return [" ".join(found[2].split()) for found in (block, earlier) if found]


def _runs_in(comment):
    fold = comment.partition("<summary>Runs</summary>")[2].partition("\n</details>")[0]
    return [f"{build} {says}" for build, says in re.findall(r"(?m)^- \*\*(?:nightly )?([^*]+)\*\* (.*)", fold)]
