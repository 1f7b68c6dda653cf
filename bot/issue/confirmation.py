"""From a fixed reproducer to a fixed issue: the bot asks the reporter once, and a person confirms."""

from dataclasses import dataclass

REPLY_SECONDS = 14 * 24 * 3600  # after which a maintainer need not wait for the reporter


@dataclass(frozen=True)
class Material:
    """Digests of the inputs and commands that the reporter and the maintainers have given."""

    inputs: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()

    def adds_an_input_to(self, earlier: "Material") -> bool:
        return not set(self.inputs) <= set(earlier.inputs)

    def adds_to(self, earlier: "Material") -> bool:
        return self.adds_an_input_to(earlier) or not set(self.commands) <= set(earlier.commands)


@dataclass(frozen=True)
class Question:
    """The bot's question to the reporter: does the fixed reproducer cover the report?"""

    material: Material
    asked_at: int  # Unix time
    last_comment: int  # the id of the newest comment then; any later one of the reporter's is an answer
    is_answered: bool = False


@dataclass(frozen=True)
class Confirmation:
    """A person's word that the issue is fixed: `/triage confirm`, or closing it as completed."""

    by: str  # a login; empty where a saved issue does not say who closed it
    material: Material | None = None  # what it was given for; None for a close that no proof has met yet
    by_maintainer: bool = False
    reopenings: int = 0  # how often the issue had been reopened by then
    is_closed: bool = False  # the issue has been closed while this stood

    def covers(self, material: Material) -> bool:
        """Whether no input or command has been added since it was given."""
        return self.material is None or not material.adds_to(self.material)


def waits_for_the_reporter(asked_at: int, is_answered: bool, now: float) -> bool:
    return not is_answered and now < asked_at + REPLY_SECONDS
