"""The user's pip settings, read as pip documents them. Asking pip itself takes as long as half an install."""

import configparser
import os
import sys
from contextlib import suppress
from pathlib import Path


def read_pip_settings() -> dict[str, str]:
    """The options that `pip install` would have, by their long names."""
    parser = configparser.RawConfigParser()
    with suppress(configparser.Error, UnicodeError):
        parser.read(_files())
    options = [
        item for section in ("global", "install") if parser.has_section(section) for item in parser.items(section)
    ]
    options += [(name[4:], value) for name, value in os.environ.items() if name.startswith("PIP_") and value]
    return {name.lower().replace("_", "-").removeprefix("--"): value for name, value in options}


def _files() -> list[Path]:
    """Later ones override earlier ones."""
    chosen = os.environ.get("PIP_CONFIG_FILE")
    if chosen == os.devnull:
        return []
    shared = [Path(folder, "pip") for folder in (os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")]
    own = [Path.home() / ".pip", Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "pip")]
    replaces_own = chosen is not None and Path(chosen).exists()
    folders = [*shared, Path("/etc"), *([] if replaces_own else own), Path(sys.prefix)]
    return [*(folder / "pip.conf" for folder in folders), *([Path(chosen)] if chosen else [])]
