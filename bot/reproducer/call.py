"""How a compiled module is run, and what it should give."""

from dataclasses import dataclass

from bot.compiler.build import Build
from bot.compiler.files import File
from bot.diagnosis.tensor import Tensor
from bot.note import Note
from bot.report.stated import Stated


@dataclass(frozen=True)
class GoodCommand:
    """One that the reporter says gives the right results, without showing them."""

    flags: tuple[str, ...]
    input: File
    run_flags: tuple[str, ...]
    builds: tuple[Build, ...] = ()  # the first of these that runs it gives the reference for all builds


@dataclass(frozen=True)
class Reference:
    """The right answer, in one of four forms."""

    source: str  # in our own words, to follow "as given by"
    values: tuple[Tensor | None, ...] = ()  # by result
    stated: tuple[Stated, ...] = ()  # sentences, which are fitted to the results once their sizes are known
    good: GoodCommand | None = None
    is_checks: bool = False  # the function's `check` operations
    allowed: float = 0  # the reporter's own absolute tolerance
    flags: tuple[str, ...] = ()  # with which the reporter has the runtime compare the results
    files: tuple[File, ...] = ()  # that those name
    changes: tuple[Note, ...] = ()  # how those flags differ from what the reporter gave


@dataclass(frozen=True)
class Call:
    flags: tuple[str, ...] = ()  # screened, without the module
    files: tuple[File, ...] = ()
    outputs: tuple[str, ...] = ()  # the reporter's own --output flags
    reference: Reference | None = None
    shown: tuple[Tensor | None, ...] = ()  # by result: what the reporter got
    obstacle: Note | None = None  # why it cannot be run here
    ask: Note | None = None  # what the reporter could supply to remove that
    mistake: Note | None = None  # of the reporter's, which the runtime does not notice
    needs_another_machine: bool = False  # and nothing else is in the way
    is_refused: bool = False  # the obstacle is a flag that the bot does not pass
    is_said_right: bool = False

    def values(self, name: str) -> list[str]:
        return [flag.partition("=")[2] for flag in self.flags if flag.startswith(f"--{name}=")]

    @property
    def function(self) -> str:
        return "".join(self.values("function")[-1:])

    @property
    def on_the_cpu(self) -> tuple[str, ...]:
        """Its flags, with the CPU for a device that is not."""
        return tuple(flag for flag in self.flags if not flag.startswith("--device=") or "=local" in flag)
