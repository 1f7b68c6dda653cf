"""A failure as a value: what the readers of logs give, and what all else compares."""

from dataclasses import dataclass
from enum import StrEnum

from bot.diagnosis.phrases import is_error_of_kind


class Kind(StrEnum):
    """How a compile or a run goes wrong."""

    ERROR = "error"
    CRASH = "crash"
    HANG = "hang"
    WRONG = "wrong result"


class Step(StrEnum):
    """Which program fails: the compiler, or the compiled module."""

    COMPILE = "compile"
    RUN = "run"
    EITHER = "either"  # for a failure that is described without saying whose it is

    def may_be(self, other: "Step") -> bool:
        return self is other or Step.EITHER in (self, other)


@dataclass(frozen=True)
class Frame:
    """One function of a stack trace."""

    function: str  # qualified, without arguments or templates
    file: str = ""

    @property
    def short_name(self) -> str:
        """The function with its class or innermost namespace."""
        return "::".join(self.function.removeprefix("mlir::iree_compiler::").split("::")[-2:])


@dataclass(frozen=True)
class Pass:
    """A compiler pass, as a log or a stack trace names it."""

    name: str  # its class
    argument: str = ""  # its name in a pipeline

    def __str__(self) -> str:
        return self.argument or self.name


@dataclass(frozen=True)
class Failure:
    """One failed compile or run, read from its output: ours, or what a reporter pasted."""

    kind: Kind
    error: str  # the root diagnostic or assertion, without its location; empty for a silent crash
    later_errors: tuple[str, ...] = ()
    wrappers: tuple[str, ...] = ()
    file: str = ""
    line: int = 0
    source_line: str = ""
    current_operation: str = ""  # the text of the "see current operation" note
    operation: str = ""
    operator: str = ""  # what a torch.operator stands for, such as onnx.Resize
    assertion: Frame | None = None  # where the failed assertion stands
    frames: tuple[Frame, ...] = ()  # innermost first, only those that mean something
    passes: tuple[Pass, ...] = ()  # innermost first
    backend: str = ""
    quoted: bool = False  # words from an error in a sentence or title, and not the compiler's own line
    is_described: bool = False  # only described in words, with no output shown
    log: str = ""  # the lines that all this was read from
    step: Step = Step.COMPILE
    got: tuple[str, ...] = ()  # of a wrong result: the start of each result, as the runtime prints one
    wrong_at: tuple[int, ...] = ()  # and which of those elements are wrong, in the first result that has any

    @property
    def is_vague(self) -> bool:
        """Whether nothing here tells this failure from another of its kind."""
        return not self.error and not self.frames

    @property
    def is_about_the_command(self) -> bool:
        """Whether the compiler refused its flags, and so never judged the input."""
        return is_error_of_kind(self.error, "bad_commands")

    @property
    def headline(self) -> str:
        """The summary, without the whole operation that newer releases append."""
        is_legalization = self.error.startswith("failed to legalize operation")
        return self.error.partition(": %")[0] if is_legalization else self.summary

    @property
    def summary(self) -> str:
        """The root diagnostic, or for a crash or hang without one, where it happened."""
        if self.error:
            return self.error
        if self.kind is Kind.WRONG:
            return str(self.kind)
        if self.kind is Kind.ERROR:
            return self.wrappers[0] if self.wrappers else "failed without a message"
        return f"{self.kind} in {self.frames[0].short_name}" if self.frames else f"{self.kind} without a message"
