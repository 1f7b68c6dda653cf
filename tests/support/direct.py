"""The bot without the service: events go straight to their tasks, as in the Action."""

from bot.github.task_runner import perform_all
from bot.github.tasks import tasks_for_event
from bot.github.visit import Bot
from bot.settings import Settings
from bot.store.verdicts import Verdicts
from tests.support.service import BRISK


def settings_for(github, **overrides):
    values = {name.lower(): value for name, value in (BRISK | github.environment()).items()}
    return Settings(**values | overrides)


class Direct:
    def __init__(self, github, engine, **overrides):
        self.github, self.engine, self.overrides = github, engine, overrides
        self.restart()

    def restart(self, **overrides):
        """As a new process would start: with nothing cached."""
        self.overrides |= overrides
        self.bot = Bot.create(settings_for(self.github, **self.overrides), self.engine)

    def take_tasks(self):
        deliveries, self.github.outbox = self.github.outbox, []
        settings = self.bot.settings
        return [task for one in deliveries for task in tasks_for_event(one.event, one.payload, one.guid, settings)]

    def run(self, tasks):
        assert perform_all(self.bot, tasks) == {}

    def settle(self):
        """Work until no event is left, the bot's own included. Returns the writes that this took."""
        before = len(self.github.writes)
        while self.github.outbox:
            self.run(self.take_tasks())
        return self.github.writes[before:]

    def verdict(self, issue):
        return Verdicts(self.engine).get(issue.repository.name, issue.number)
