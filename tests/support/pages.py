"""A triage as the dashboard shows it, and whether comment, JSON, page and weekly report agree."""

import html
import re
from dataclasses import dataclass, replace

from flask import Flask
from markdown_it import MarkdownIt

from bot.followups.findings import Findings
from bot.github.live_issue import LiveIssue
from bot.github.state import IssueState
from bot.github.thread import Thread
from bot.github.visit import Bot
from bot.github.weekly_report import as_markdown, weekly_report
from bot.github_api.repository import About
from bot.repository_config import RepositoryConfig
from bot.service.dashboard.routes import dashboard_routes
from bot.service.queue import Queue
from bot.store.listings import Listings

REPOSITORY = "acme/cases"
# The list of the weekly report that has a new, open issue of each queue.
LISTS = {
    "fixed": "closable",
    "reproducer-fixed": "unconfirmed",
    "reproduced": "unassigned",
    "inconclusive": "not_judged",
}


@dataclass
class Shown:
    html: str
    json: dict
    pages: "Pages"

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
        self.get, self.post = app.test_client().get, app.test_client().post

    def search(self, text):
        """As the box in the header does."""
        answer = self.post("/api/issues", data={"q": text}, follow_redirects=True)
        assert answer.status_code == 200, f"{answer.text}\n{text[:3000]}"
        return answer.json

    def show(self, path):
        page, data = self.get(path), self.get(f"/api{path}".rstrip("/"))
        assert (page.status_code, data.status_code) == (200, 200), page.text
        return Shown(page.text, data.json, self)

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
    assert shown.json["issue"]["status"] == shown.json["status"] == answer["status"]
    assert shown.json["queue"] == answer["queue"] == shown.texts(r'class="badge ([\w-]+)"')[0]
    assert_page_has_the_facts(shown, comment)
    assert_report_agrees(shown.pages, shown)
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


def assert_page_has_the_facts(shown, comment):
    """The sentence below the heading, each line with a label, and every block of IR, in the same words."""
    prose = re.sub(r"(?ms)^(`{3,})\w*\n.*?^\1$", "", comment)
    above = re.split(r"<details><summary>(?!More<)|<sub>", prose)[0]
    for line in above.partition("### ")[2].splitlines():
        # The earlier error and the related issues have places of their own, and other checks.
        if line and not line.startswith(("<", "- ", "**Next", "**On ", "**Reported", "**Related")):
            assert _as_read(line) in shown.text, line
    for block in MarkdownIt().parse(comment):
        if block.info == "mlir":
            assert " ".join(block.content[:300].split()) in shown.text


def assert_report_agrees(pages, shown):
    """The shown issue must be the only one that is stored."""
    issue, page = shown.json["issue"], pages.show("/report")
    is_open = issue["state"] == "open"
    assert {queue: count for queue, count in page.json["queues"].items() if count} == (
        {issue["queue"]: 1} if is_open else {}
    )
    lists = [name for name in LISTS.values() if page.json[name]]
    assert lists == ([LISTS[issue["queue"]]] if is_open and issue["queue"] in LISTS else [])
    markdown = as_markdown(weekly_report(Listings(pages.bot.engine, True), issue["repository"]), pages.bot.settings)
    for name in lists:
        [listed] = page.json[name]
        assert listed["next_step"] == shown.json["next_step"]
        assert all(listed[key] == issue[key] for key in listed.keys() & issue.keys())
        assert f"1 {issue['queue']}." in markdown and f"- [{issue['number']}](" in markdown
        assert name != "not_judged" or listed["next_step"]["text"] in markdown


def _assert_same_next_step(shown, answer):
    step = answer["next_step"]
    assert shown.json["next_step"] == step
    who = {"reporter": "The reporter: ", "maintainer": "A maintainer: ", None: ""}[step["who"]]
    in_comment = re.search(r"(?m)^\*\*Next:\*\* (.*(?:\n- .*)*)", answer["comment"])[1].replace("\n- ", " ")
    assert shown.texts(r"<h3>What to do</h3>\s*<p>(.*?)</p>") == [who + _as_read(in_comment)]


def _as_read(markdown):
    return text_of(MarkdownIt().renderInline(markdown)).replace("\u200b", "")


def _errors_in(comment):
    block = re.search(r"(?ms)^### [^\n]*\n(?:`[^`\n][^\n]*\n)?(`{3,})\n(.*?)\n\1$", comment)
    earlier = re.search(r"(?m)^\*\*(?:On [^*]*|Reported:)\*\* (`+) ?(.*?) ?\1(?!`)", comment)
    return [" ".join(found[2].split()) for found in (block, earlier) if found]


def _runs_in(comment):
    fold = comment.partition("<summary>Runs</summary>")[2].partition("\n</details>")[0]
    return [f"{build} {says}" for build, says in re.findall(r"(?m)^- \*\*(?:nightly )?([^*]+)\*\* (.*)", fold)]
