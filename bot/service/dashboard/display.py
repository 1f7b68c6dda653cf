"""How values are written on a page, and as JSON."""

import json
import re
import shlex
from datetime import UTC, datetime

import jinja2
from flask import Response, url_for

from bot.note import CONTROL
from bot.resources import TEMPLATES

_UNITS = (("d", 86400), ("h", 3600), ("min", 60))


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
    environment.globals["url_for"] = url_for
    return environment


def as_json(values: object, status: int = 200) -> Response:
    return Response(json.dumps(values, default=datetime.isoformat), status, mimetype="application/json")


def _visible(value: object) -> object:
    return CONTROL.sub("\ufffd", value) if type(value) is str else value


def _ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    return next((f"{seconds // size:.0f} {unit} ago" for unit, size in _UNITS if seconds >= size), "just now")


def _readable(fingerprint: str) -> str:
    """Without the version that it starts with."""
    return re.sub(r"^v\d+ ", "", fingerprint)
