"""Addresses that people get wrong. What can mean only one thing is accepted; the rest is refused with the choices."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from flask import request
from werkzeug.exceptions import HTTPException

_MAX_ECHO = 60


class Mistake(HTTPException):
    def __init__(self, code: int, description: str, choices: Mapping[str, str]) -> None:
        """`choices` has the address to which each leads, or "" where it leads to none."""
        super().__init__(description)
        self.code, self.choices = code, choices


def parameters(*known: str) -> dict[str, str]:
    """The request's, under their right names. An empty one counts as not given."""
    found: dict[str, str] = {}
    for name, value in request.args.items(multi=True):
        key = name.strip().lower()
        if key not in known:
            others = f"{nearest(key, known)}" if known else " This page takes none."
            raise Mistake(400, f"There is no parameter {quoted(name)}.{others}", dict.fromkeys(known, ""))
        if value.strip() and found.setdefault(key, value.strip()) != value.strip():
            raise Mistake(400, f"{quoted(key)} is given twice, with different values. Give one.", {})
    return found


def plain(spelling: str) -> str:
    """Equal for spellings that differ only in letter case, or in what stands between the words."""
    return re.sub(r"[\s_-]+", "-", spelling.strip().casefold())


def nearest(wrong: str, choices: Iterable[str]) -> str:
    close = get_close_matches(wrong[:_MAX_ECHO], list(choices), n=1)
    return f" Did you mean {quoted(close[0])}?" if close else ""


def quoted(text: str) -> str:
    return f"“{text[:_MAX_ECHO]}{'…' * (len(text) > _MAX_ECHO)}”"
