"""Keeping each issue's ledger, out of sight of the code that the Action shares with the service."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from sqlalchemy import Engine

from bot.action.ledger import Ledger, split_ledger, with_ledger
from bot.github.thread import Thread
from bot.github.visit import Bot
from bot.github_api.repository import Json, Repository
from bot.status import Status
from bot.store.throw_away import restore_spending, spent


@dataclass
class Report:
    """The bot's main comment on one issue."""

    id: int
    text: str  # without the ledger
    ledger: Ledger | None  # as it stands on GitHub


@dataclass(frozen=True)
class KeptRepository(Repository):
    """Takes the ledger off the bot's comment when it is read, and puts it back when it is written.

    Only a run for one issue's event spends quota, so all spending in the database is that issue's.
    """

    engine: Engine
    login: str
    reports: dict[int, Report]
    charged: int | None  # the number of that issue

    def comments(self, number: int) -> list[Json]:
        comments = super().comments(number)
        # This takes the author as well as the marker, which anyone can paste.
        if not (own := Thread({}, comments, self.login).reports):
            self.reports.pop(number, None)
            return comments
        ledger, text = split_ledger(own[0]["body"])
        if ledger and number == self.charged and number not in self.reports:
            restore_spending(self.engine, self.name, ledger.spent)
        self.reports[number] = Report(own[0]["id"], text, ledger)
        return [one | {"body": text} if one is own[0] else one for one in comments]

    def create_comment(self, number: int, body: str) -> Json:
        if not Thread({}, [{"body": body, "user": {"login": self.login}}], self.login).reports:
            return super().create_comment(number, body)
        ledger = self._current(number)
        created = super().create_comment(number, with_ledger(body, ledger))
        self.reports[number] = Report(created["id"], body, ledger)
        return created | {"body": body}

    def edit_comment(self, comment_id: int, body: str) -> None:
        number = next(number for number, report in self.reports.items() if report.id == comment_id)
        self._write(number, body, self._current(number))

    def add_labels(self, number: int, names: list[str]) -> None:
        # Noted first: a label that is on the issue but not in the ledger would never be taken off.
        self.settle(number, *names)
        super().add_labels(number, names)

    def label_events(self, number: int) -> list[Json]:
        """Every workflow acts under the bot's login, so it also takes the ledger, or a queue's name."""
        config, _ = self.config()
        queues = (name.casefold() for status in Status if (name := config.queue_label(status)))
        own = {*self._current(number).labels, *queues}
        return [
            event if event["label"]["name"].casefold() in own else event | {"actor": None}
            for event in super().label_events(number)
        ]

    def settle(self, number: int, *labels: str) -> None:
        """Bring the comment's ledger up to date, if there is a comment."""
        if report := self.reports.get(number):
            ledger = self._current(number)
            ledger = replace(ledger, labels=tuple(dict.fromkeys((*ledger.labels, *map(str.casefold, labels)))))
            was = report.ledger or Ledger()
            # That an entry has expired is not worth an edit.
            if ledger.labels != was.labels or Counter(ledger.spent) - Counter(was.spent):
                self._write(number, report.text, ledger)

    def _write(self, number: int, text: str, ledger: Ledger) -> None:
        report = self.reports[number]
        super().edit_comment(report.id, with_ledger(text, ledger))
        report.text, report.ledger = text, ledger

    def _current(self, number: int) -> Ledger:
        report = self.reports.get(number)
        ledger = (report and report.ledger) or Ledger()
        if number != self.charged:
            return ledger
        # Maintainers have no quota, and leaving them out spares an edit after each of their comments.
        return replace(ledger, spent=tuple(one for one in spent(self.engine) if not self.is_maintainer(one[0])))


@dataclass(frozen=True)
class ActionBot(Bot):
    charged: int | None = None
    reports: dict[int, Report] = field(default_factory=dict)

    @contextmanager
    def repository(self, name: str) -> Iterator[Repository]:
        with super().repository(name) as plain:
            if self.settings.triage_dry_run:
                yield plain
            else:
                kept = self.engine, self.account.login, self.reports, self.charged
                yield KeptRepository(plain.api, plain.name, plain.cache, *kept)
