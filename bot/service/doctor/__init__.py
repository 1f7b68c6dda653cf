"""Checking that the bot can work here, and saying how to mend what would stop it."""

from collections.abc import Iterator, Sequence

from bot.service.doctor.check import Check
from bot.service.doctor.github import check_github
from bot.service.doctor.machine import check_database, check_disk, check_nightly_page, check_sandbox
from bot.settings import Settings


def examine(settings: Settings, repositories: Sequence[str]) -> Iterator[Check]:
    """Writes nothing to GitHub."""
    yield from check_github(settings, repositories)
    yield check_database(settings)
    yield check_sandbox(settings)
    yield check_nightly_page(settings)
    yield from check_disk(settings)
