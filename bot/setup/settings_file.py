"""The file of settings that set-up writes, in the form that a shell, systemd and Docker all read."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from bot.errors import TriageError
from bot.settings import Settings
from bot.setup.manifest import App


@contextmanager
def reserved(path: Path) -> Iterator[TextIO]:
    """A new file that only its owner can read. It is made before the App is, whose key cannot be asked for twice."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise TriageError(f"{path} exists, and may hold an App's only key; move it or give another --output") from None
    except OSError as error:
        raise TriageError(f"cannot write {path}: {error.strerror}") from None
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        try:
            yield file
        finally:
            if not file.tell():
                path.unlink()


def write_settings(file: TextIO, app: App, settings: Settings) -> None:
    values = {
        "GITHUB_APP_ID": str(app.id),
        "GITHUB_PRIVATE_KEY": app.private_key.replace("\n", "\\n"),
        "GITHUB_WEBHOOK_SECRET": app.webhook_secret,
        "GITHUB_API_URL": settings.github_api_url,
    }
    file.writelines(f"{name}={shlex.quote(value)}\n" for name, value in values.items())
    file.flush()
    os.fsync(file.fileno())
