"""Answering while a search runs. GitHub holds an issue's next run back until this one ends, which may take an hour."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event, Thread

from bot.action.pending import tasks_of_comment
from bot.errors import TriageError
from bot.github.task_runner import perform
from bot.github.visit import Bot
from bot.tasks.task import Task

# Between looks at the comments, each of which costs one of the 1,000 calls an hour that the token may make.
FIRST_WAIT, LONGEST_WAIT = 2.0, 30.0
MAX_TAKEN = 30  # tasks in one run, as each costs several calls more

log = logging.getLogger(__name__)


@dataclass
class Listener:
    """Each comment's own run still follows. It does whatever is slow or has failed here, and finds the rest done."""

    bot: Bot
    seen: set[int] = field(default_factory=set)  # comments, by id
    taken: int = 0

    @contextmanager
    def during(self, task: Task) -> Iterator[None]:
        if not task.is_aside:
            yield
            return
        done = Event()
        listening = Thread(target=self._listen, args=(task, done), daemon=True)
        listening.start()
        try:
            yield
        finally:
            done.set()
            listening.join()  # the search's result is written next, and nothing else may be writing then

    def _listen(self, search: Task, done: Event) -> None:
        seconds = FIRST_WAIT
        while self.taken < MAX_TAKEN and not done.wait(seconds):
            seconds = min(1.5 * seconds, LONGEST_WAIT)
            try:
                for task in self._new_tasks(search)[: MAX_TAKEN - self.taken]:
                    self.taken += 1
                    perform(self.bot, task)
            except TriageError as error:
                log.warning("left to its own run", extra={"reason": str(error)})

    def _new_tasks(self, search: Task) -> list[Task]:
        with self.bot.repository(search.repository) as repository:
            new = [comment for comment in repository.comments(search.number) if comment["id"] not in self.seen]
        self.seen.update(comment["id"] for comment in new)
        issue, settings = (search.repository, search.number), self.bot.settings
        return [task for comment in new for task in tasks_of_comment(*issue, comment, search.delivery, settings)]
