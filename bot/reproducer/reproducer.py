from dataclasses import dataclass

from bot.compiler.compiler import KNOWN_GOOD
from bot.compiler.files import File
from bot.compiler.release import Release, parse_release, release_at
from bot.note import Note
from bot.report.report import Report
from bot.reproducer.call import Call
from bot.reproducer.standing import Standing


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
