"""A repository that is read but never written to."""

import logging
from dataclasses import dataclass

from bot.github.task import digest
from bot.github_api.repository import Json, Repository
from bot.store.ledgers import Withheld

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SilentRepository(Repository):
    withheld: Withheld
    owner: str  # the issue that is being worked on

    def create_comment(self, number: int, body: str) -> Json:
        marker = body.partition("-->")[0]
        self._withhold(f"#{number} comment {digest(marker)[:6]}", body)
        return {"id": 0, "body": body}

    def edit_comment(self, comment_id: int, body: str) -> None:
        self._withhold(f" edit comment {comment_id}", body)

    def delete_comment(self, comment_id: int) -> None:
        self._withhold(f" delete comment {comment_id}", "")

    def add_labels(self, number: int, names: list[str]) -> None:
        self._withhold(f"#{number} add labels", ", ".join(names))

    def remove_label(self, number: int, name: str) -> None:
        self._withhold(f"#{number} remove label {name}", name)

    def define_label(self, name: str, color: str, description: str) -> None:
        """Not worth a record."""

    def react(self, comment_id: int, content: str) -> None:
        """Not worth a record."""

    def _withhold(self, write: str, text: str) -> None:
        log.info("withheld", extra={"write": self.name + write})
        self.withheld.record(self.name + write, text, self.owner)
