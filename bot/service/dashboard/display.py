"""How values are written on a page, and as JSON."""

import json
import re
import shlex
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from typing import Any

import jinja2
from flask import Response, url_for
from markupsafe import Markup, escape

from bot.builds.build_names import in_words
from bot.diagnosis.component import component_labels
from bot.github.weekly_report import json_value
from bot.model.status import PROVEN
from bot.note import CONTROL, Note
from bot.resources import TEMPLATES
from bot.service.dashboard.query import MAX_QUERY
from bot.service.dashboard.queues import QUEUES

_UNITS = (("d", 86400), ("h", 3600), ("min", 60))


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
    environment.globals |= {"address": address, "issue_address": issue_address, "MAX_QUERY": MAX_QUERY}
    environment.globals |= {"QUEUES": QUEUES, "PROVEN": PROVEN, "COMPONENTS": component_labels()}
    return environment


def address(endpoint: str, **values: Any) -> str:
    return url_for(f"dashboard.{endpoint}", **values)


def issue_address(issue: Mapping[str, Any], endpoint: str = "issue", **values: Any) -> str:
    owner, name = issue["repository"].split("/")
    return address(endpoint, owner=owner, name=name, number=issue["number"], **values)


def as_json(values: object, status: int = 200) -> Response:
    return Response(json.dumps(values, default=json_value), status, mimetype="application/json")


def _prose(sentence: str | Note) -> Markup:
    """Our wording marks code with backticks. What a note quotes is code too, and nothing in it has a meaning."""
    note = sentence if isinstance(sentence, Note) else Note(sentence.replace("{}", "{ }"))
    ours = re.sub(r"`([^`]*)`", r"<code>\1</code>", str(escape(_visible(note.wording))))
    return Markup(Note(ours, note.quoted).written(lambda text: f"<code>{escape(_visible(text))}</code>"))


def _visible(value: object) -> object:
    return CONTROL.sub("\ufffd", value) if type(value) is str else value


def _ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    return next((f"{seconds // size:.0f} {unit} ago" for unit, size in _UNITS if seconds >= size), "just now")


def _readable(fingerprint: str) -> str:
    """Without the version that it starts with."""
    return re.sub(r"^v\d+ ", "", fingerprint)
