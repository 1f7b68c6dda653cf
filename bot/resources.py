"""Files that ship with the package: knowledge of IREE, and templates."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
DATA = _PACKAGE / "data"
# A wheel carries the templates inside the package; a checkout has them beside it.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


@cache
def read_toml(name: str) -> dict[str, Any]:
    """A TOML file of bot/data. It is read once, so callers must not change the result."""
    return tomllib.loads((DATA / name).read_text(encoding="utf-8"))


@cache
def read_table(name: str) -> list[list[str]]:
    """The rows of a generated, tab-separated table."""
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]
