"""How the pages word things: what each status means and calls for, and values as HTML and as JSON."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

import jinja2
from flask import Response, url_for
from markupsafe import Markup, escape

from bot.builds.build_names import in_words
from bot.comment.next_step import CLOSE
from bot.followups.findings import Finding, PullRequestCheck
from bot.github.current_step import HELD
from bot.github.weekly_report import json_value
from bot.model.record import IssueRecord, NextStep, Who
from bot.model.status import FAILING, PROVEN, Status
from bot.note import Note, literally
from bot.resources import TEMPLATES
from bot.service.dashboard.markup import blocks, highlighted, inline, marked, visible
from bot.store.listings import Fields, Sort

MAINTAINER, REPORTER, NOBODY = "A maintainer", "The reporter", "Nobody"
_PEOPLE = {Who.MAINTAINER: MAINTAINER, Who.REPORTER: REPORTER, None: NOBODY}

_UNITS = (("d", 86400), ("h", 3600), ("min", 60))


@dataclass(frozen=True)
class Advice:
    """What a status means, and who should do what about it."""

    means: str
    who: str
    how: str  # backticks mark code
    task: str = ""  # in a few words, for a tile


# In the order of the overview: what a maintainer can settle soonest comes first.
QUEUES = {
    Status.FIXED: Advice(
        "The reproducer is fixed, and a person has confirmed that this settles the issue.",
        MAINTAINER,
        CLOSE.text,
        "Close",
    ),
    Status.REPRODUCED: Advice(
        "The tested build still fails on an input from the report.",
        MAINTAINER,
        "Hand it to the component's owners. Its page names the commands that can narrow it down.",
        "Assign and fix",
    ),
    Status.DIFFERENT_FAILURE: Advice(
        "The input still fails on the tested build, but not as it was reported.",
        MAINTAINER,
        "Compare the errors, and decide whether this is still the reported bug or a new one.",
        "Compare the errors",
    ),
    Status.INCONCLUSIVE: Advice(
        "Something kept the runs from settling the matter.",
        MAINTAINER,
        "Its page says what stood in the way. Run it by hand, or comment `/retest` to try again.",
        "Run by hand",
    ),
    Status.REPRODUCER_FIXED: Advice(
        "An older build fails as reported, and the tested one does not. Nobody has confirmed that this is all.",
        REPORTER,
        "Close the issue or comment `/triage confirm`. After a reply, or after two weeks, a maintainer decides.",
        "Confirm the fix",
    ),
    Status.NEEDS_REPRODUCER: Advice(
        "The report has nothing that could be run to show its failure.",
        REPORTER,
        "Add the input and the command to the issue, which is then run again.",
        "Add the input",
    ),
    Status.OUTDATED_REPRODUCER: Advice(
        "The tested build no longer takes the input or the command. That says nothing about the bug itself.",
        REPORTER,
        "Add an input and a command that fail on a current release.",
        "Update the input",
    ),
    Status.NOT_REPRODUCED: Advice(
        "The tested build does not fail, but no build failed as reported either, so there is no proof of a fix.",
        REPORTER,
        "Say whether it still fails, and with which input, command and version.",
        "Say if it still fails",
    ),
    Status.NOT_APPLICABLE: Advice(
        "The bot found no report of a failure in it, and saw no build fail.",
        NOBODY,
        "If IREE does fail, add its error and the input to the issue.",
        "Not a failure",
    ),
}


def advice_for(issue: Fields, step: NextStep) -> Advice:
    """What an issue's status means, and who should take its next step."""
    means = QUEUES[Status(issue["status"])].means
    if issue["is_partly_fixed"]:
        means = "What was run is fixed, but the report shows more that could not be tested."
    return Advice(means, "Whoever runs the bot" if step == HELD else _PEOPLE[step.who], step.text)


def lead_towards_a_fix(issue: Fields, record: IssueRecord, checks: Sequence[PullRequestCheck]) -> str:
    """Where to start on an open, failing issue, if more is known than that it fails."""
    is_overruled = issue["pending"] or issue["is_stopped"] or issue["queue"] != issue["status"]
    if issue["status"] not in FAILING or issue["state"] != "open" or is_overruled:
        return ""
    for check in checks:
        if check.finding is Finding.FIXES and not check.is_overtaken:
            return f"Review pull request {check.number}, with which it passes."
    if any(other.relation == "duplicate" and other.state == "open" for other in record.related):
        return ""
    if issue["is_regression"] and issue["commit"]:
        return f"Take it to the author of commit `{issue['commit'][:7]}`, which broke it."
    if issue["status"] == Status.REPRODUCED and issue["owners"]:
        return "To have it fixed, hand it to the file's owners, whom `/triage cc` pings."
    return ""


@cache
def html_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES / "dashboard"),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"ago": _ago, "shell": shlex.join, "thousands": "{:,}".format, "readable": _readable}
    environment.filters |= {"prose": _prose, "build": in_words}
    environment.filters |= {"inline": inline, "blocks": blocks, "highlighted": highlighted, "marked": marked}
    environment.globals |= {"address": address, "issue_address": issue_address, "SORTS": list(Sort)}
    environment.globals |= {"QUEUES": QUEUES, "PROVEN": PROVEN}
    return environment


def address(endpoint: str, **values: Any) -> str:
    return url_for(f"dashboard.{endpoint}", **values)


def issue_address(issue: Mapping[str, Any], endpoint: str = "issue", **values: Any) -> str:
    owner, name = issue["repository"].split("/")
    return address(endpoint, owner=owner, name=name, number=issue["number"], **values)


def as_json(values: object, status: int = 200) -> Response:
    return Response(json.dumps(values, default=json_value), status, mimetype="application/json")


def _prose(sentence: str | Note) -> Markup:
    """A sentence as HTML. Our wording marks code with backticks; what a note quotes is code, and inert."""
    note = sentence if isinstance(sentence, Note) else Note(literally(sentence))
    ours = re.sub(r"`([^`]*)`", r"<code>\1</code>", str(escape(_visible(note.wording))))
    return Markup(Note(ours, note.quoted).written(lambda text: f"<code>{escape(_visible(text))}</code>"))


def _visible(value: object) -> object:
    return visible(value) if type(value) is str else value


def _ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    return next((f"{seconds // size:.0f} {unit} ago" for unit, size in _UNITS if seconds >= size), "just now")


def _readable(fingerprint: str) -> str:
    """A fingerprint without the version that it starts with."""
    return re.sub(r"^v\d+ ", "", fingerprint)
