"""An input, the steps to run on it, and where they came from."""

from dataclasses import dataclass
from enum import IntEnum

from bot.diagnosis.runtime_log import Stated, Tensor
from bot.model.build import Build, Release, parse_release, release_at
from bot.model.files import KNOWN_GOOD, File
from bot.note import Note
from bot.report.report import Report


class Standing(IntEnum):
    """What a report makes of an input and command, and so what their runs can prove. The strongest comes first."""

    PRESENTED = 1  # given as the one that fails, so even a clean compile says something
    SHOWN = 2  # the reporter's, with no word on it: it must be run to an end, and any failure counts
    WORKING = 3  # the reporter's, given as one that works: any failure counts
    ASIDE = 4  # someone else's, or named in passing: it counts only if it gives a reported failure
    GUESSED = 5  # the same, and tried only while a reported failure has not been seen
    MADE_UP = 6  # the same, and tried only when the report has nothing to run

    @property
    def is_the_reporters(self) -> bool:
        return self <= Standing.WORKING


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


@dataclass(frozen=True)
class Reproducer:
    """An input and a command that may show the reported failure. Its flags are screened, but not yet translated."""

    tool: str
    flags: tuple[str, ...]
    input: File
    written_for: Release | None = None
    extras: tuple[File, ...] = ()  # files that the flags name
    import_flags: tuple[str, ...] = ()  # for iree-import-onnx, when the input is an ONNX model
    source: tuple[Note, ...] = ()  # where the input came from, where the command did, and why they were paired
    changes: tuple[Note, ...] = ()  # how it differs from what the reporter gave
    added: tuple[str, ...] = ()  # flags that a retest asked for
    refused: tuple[str, ...] = ()  # flags left out that may matter
    doubt: Note | None = None  # why it is not taken as the one that fails
    is_cut: bool = False
    is_excerpt: bool = False  # from the middle of a compile, or someone else's: it may fail for that alone
    is_rebuilt: bool = False
    guessed_target: bool = False
    foreign_host: bool = False  # relies on a CPU of the reporter's that we could not stand in for
    standing: Standing = Standing.PRESENTED
    is_someone_elses: bool = False  # the input is not the reporter's
    is_trusted: bool = True  # no part of it comes from a stranger
    has_a_command: bool = False  # the issue gives one for it
    said_to_fail: tuple[Note, ...] = ()  # the input, command or setting of it that the report says fails
    is_in_no_input: bool = False  # rebuilt from an operation that none of the inputs has
    prelude: tuple[tuple[str, ...], ...] = ()  # the flags of each iree-opt step that the input goes through first
    call: Call | None = None  # how its module is run, where the issue gives a way

    @property
    def tools(self) -> set[str]:
        return {self.tool, *["iree-opt"] * bool(self.prelude)}

    @property
    def file_flags(self) -> tuple[str, ...]:
        """The flags that name one of the `extras`."""
        return tuple(
            flag for flag in self.flags if any(file.safe_name in flag.partition("=")[2] for file in self.extras)
        )

    @property
    def is_trivial(self) -> bool:
        return self.input.content == KNOWN_GOOD.content

    @property
    def is_onnx(self) -> bool:
        return self.input.name.endswith(".onnx")


def reported_release(report: Report) -> Release | None:
    """The reporter's version, whether or not it can still be installed."""
    return parse_release(report.versions.reported) or release_at(report.versions.commit)
