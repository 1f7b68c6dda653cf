"""Who owns a file of IREE's: by its live CODEOWNERS, else by the copy last read, else by the shipped table."""

import threading
import time

from sqlalchemy import Engine

from bot.diagnosis.source_files import owners_of, read_rules, shipped_rules
from bot.settings import Settings
from bot.store.marks import Marks

FRESH_SECONDS = 3600  # between two requests, whether or not the first was answered
PATIENCE_SECONDS = 1.5  # from the request's start, which is before the compiles


class Owners:
    """Reads CODEOWNERS beside the compiles, so that a slow GitHub never holds up a triage for long."""

    def __init__(self, settings: Settings, engine: Engine, asks_github: bool = True) -> None:
        self._asks_github = asks_github
        self._settings = settings
        self._codeowners = Marks(engine).codeowners(settings.triage_upstream, settings.github_api_url)
        self._requested_at = Marks(engine).codeowners_requested_at(settings.triage_upstream, settings.github_api_url)
        self._request: threading.Thread | None = None
        self._deadline = 0.0
        self._answers: list[str | None] = []
        self._lock = threading.RLock()  # `run` triages several issues at once on one workbench

    def start_reading(self) -> None:
        """Asks GitHub in the background if that is due, so that the answer is there when it is wanted."""
        with self._lock:
            if self._request or not self._asks_github or self._is_fresh():
                return
            from bot.github_api.upstream import read_codeowners  # slow to import, and needed once an hour

            self._request = threading.Thread(target=lambda: self._answers.append(read_codeowners(self._settings)))
            self._request.daemon, self._deadline = True, time.monotonic() + PATIENCE_SECONDS
            self._request.start()

    def of(self, path: str) -> tuple[str, ...]:
        self.start_reading()
        self.keep_answer(wait=True)
        return owners_of(path, read_rules(self._codeowners.get() or "") or shipped_rules())

    def keep_answer(self, wait: bool) -> None:
        """Store what the request in the background gave. With `wait`, give it until its deadline."""
        with self._lock:
            if not self._request or (self._request.is_alive() and not wait):
                return
            self._request.join(max(0, self._deadline - time.monotonic()))
            answers, self._answers, self._request = self._answers, [], None
            if text := next(iter(answers), None):
                self._codeowners.set(text)
            self._requested_at.set(int(time.time()))

    def _is_fresh(self) -> bool:
        return 0 <= time.time() - (self._requested_at.get() or 0) < FRESH_SECONDS
