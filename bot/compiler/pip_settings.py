"""The user's pip settings, as pip itself gives them."""

import ast
import re

from bot.compiler.pip import run_pip

_SECTIONS = ("global", "install", ":env:")  # later ones override earlier ones
_SECONDS = 60


def read_pip_settings() -> dict[str, str]:
    """The options that `pip install` would have, by their long names."""
    listing = run_pip("config", "list", seconds=_SECONDS)
    return {
        name: ast.literal_eval(value)
        for section in _SECTIONS
        for name, value in re.findall(rf"(?m)^{section}\.([^=\n]+)=(.+)$", listing)
    }
