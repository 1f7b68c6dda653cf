"""An input, the steps to run on it, and where they came from."""

from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum

from bot.diagnosis.phrases import backend_in
from bot.diagnosis.runtime_log import NO_SLACK, Slack, Stated, Tensor
from bot.model.build import Build, Release, parse_release, release_at
from bot.model.files import KNOWN_GOOD, Export, File
from bot.model.gpu import Gpu
from bot.note import Note, note
from bot.report.compile_commands import CompileCommand
from bot.report.passages import Passage
from bot.report.prose import Claim
from bot.report.report import Report

HEAD = 256 * 1024  # how much of a large input is searched

_FOR_A_GPU = ("--device=", "--cuda_", "--hip_", "--vulkan_")

NOWHERE = Passage("", False, "")
NO_COMMAND = CompileCommand("iree-compile", (), NOWHERE, (0, 0))


class Role(IntEnum):
    """What the issue says of an input and command, and so what their runs can prove. The strongest comes first."""

    SAID_TO_FAIL = 1  # given as the one that fails, so even a clean compile says something
    SHOWN = 2  # the reporter's, with no word on it: it must be run to an end, and any failure counts
    SAID_TO_WORK = 3  # the reporter's, given as one that works: any failure counts
    A_MAINTAINERS = 4  # given by a maintainer as one that fails: any failure counts
    MENTIONED = 5  # someone else's, or named in passing: it counts only if it gives a reported failure
    GUESSED = 6  # the same, and tried only while a reported failure has not been seen
    MADE_UP = 7  # the same, and tried only when the issue has nothing to run

    @property
    def is_the_reporters(self) -> bool:
        return self <= Role.SAID_TO_WORK

    @property
    def any_failure_counts(self) -> bool:
        """Whether a failure other than the reported one keeps the issue from passing."""
        return self <= Role.A_MAINTAINERS

    @property
    def is_in_the_issue(self) -> bool:
        """Whether the issue names this input and command, so that the bot neither guessed nor built them."""
        return self <= Role.MENTIONED


@dataclass(frozen=True, eq=False)
class Input:
    """Something in an issue that may be the compiler's input: inline, attached or linked."""

    file: File
    passage: Passage = NOWHERE  # where the issue shows it or links to it
    position: tuple[int, int] = (0, 0)  # passage, line
    names: frozenset[str] = frozenset()  # what the reporter calls it
    claim: Claim = Claim.NOTHING
    is_linked: bool = False  # it is a file of its own, and not pasted
    is_named: bool = False  # the issue gives that file's path, and no link
    doubt: str = ""  # why that file may not be the reporter's
    is_dump: bool = False  # printed from the middle of a compile
    is_cut: bool = False
    is_wrapped: bool = False  # pasted without its function, which the bot added

    @property
    def head(self) -> bytes:
        return self.file.content[:HEAD]

    @property
    def is_whole(self) -> bool:
        return not self.is_cut and not self.is_wrapped

    @property
    def is_dispatch_body(self) -> bool:
        """Whether it is a dispatch's function without the executable around it."""
        head = self.head
        return b"hal.interface." in head and b"hal.executable " not in head and b'"hal.executable"' not in head


@dataclass(frozen=True)
class Provenance:
    """Where a reproducer comes from: an input and a command as the issue has them, and what it says of them."""

    input: Input
    command: CompileCommand = NO_COMMAND  # its flags are untrusted, and never run as they stand
    score: float = 0  # how likely it is that these two give the reported failure
    reasons: tuple[str, ...] = ()  # for that score, in words
    role: Role = Role.SAID_TO_FAIL
    input_role: Role = Role.SAID_TO_FAIL  # what `role` would be with the right command
    doubt: Note | None = None  # why it is not taken as the one that fails
    said_to_fail: tuple[Note, ...] = ()  # the input, command or setting of it that the issue says fails
    changes: tuple[Note, ...] = ()  # how `command` differs from the one that is written out
    is_excerpt: bool = False  # from the middle of a compile, or someone else's: it may fail for that alone
    is_trusted: bool = True  # no part of it comes from a stranger
    printed: tuple[str, ...] = ()  # the IR that the issue shows as this command's output
    is_in_no_input: bool = False  # rebuilt from an operation that none of the issue's inputs has

    @property
    def has_a_command(self) -> bool:
        """Whether the issue gives the command, so that it is not the bot's default."""
        return bool(self.command.passage.place)

    @property
    def is_someone_elses(self) -> bool:
        """Whether the input is not the reporter's, and nobody has corrected the issue to use it."""
        return not self.input.passage.by_reporter and not self.command.is_explicit


@dataclass(frozen=True)
class GoodCommand:
    """A compile and run that the reporter says gives the right results, without showing them."""

    flags: tuple[str, ...]
    input: File
    run_flags: tuple[str, ...]
    builds: tuple[Build, ...] = ()  # the first of these that runs it gives the reference for all builds


@dataclass(frozen=True)
class Reference:
    """The right answer for a run of a module: its `values`, what is `stated`, a `good` command, or its checks."""

    source: str  # in our own words, to follow "as given by"
    values: tuple[Tensor | None, ...] = ()  # by result
    stated: tuple[Stated, ...] = ()  # sentences, which are fitted to the results once their sizes are known
    good: GoodCommand | None = None
    is_checks: bool = False  # the function's `check` operations
    is_inferred: bool = False  # the bot worked out from words that these values are the answer for this run
    slack: Slack = NO_SLACK
    flags: tuple[str, ...] = ()  # with which the reporter has the runtime compare the results
    files: tuple[File, ...] = ()  # that those name
    changes: tuple[Note, ...] = ()  # how those flags differ from what the reporter gave


@dataclass(frozen=True)
class Call:
    """How the compiled module is run, and what it should give."""

    flags: tuple[str, ...] = ()  # screened, without the module
    files: tuple[File, ...] = ()
    outputs: tuple[str, ...] = ()  # the reporter's own --output flags
    reference: Reference | None = None
    shown: tuple[Tensor | None, ...] = ()  # by result: what the reporter got
    gpu: Gpu | None = None  # that it is run on
    obstacle: Note | None = None  # why it cannot be run here
    ask: Note | None = None  # what the reporter could supply to remove that
    mistake: Note | None = None  # of the reporter's, which the runtime does not notice
    needs_another_machine: bool = False  # of a kind that the bot cannot use, and nothing else is in the way
    is_refused: bool = False  # the obstacle is a flag that the bot does not pass
    lacks_files: bool = False  # the obstacle is a file that the bot does not have
    is_said_right: bool = False  # the issue gives this run as one that works

    def values(self, name: str) -> list[str]:
        """The value of each flag of that name."""
        return [flag.partition("=")[2] for flag in self.flags if flag.startswith(f"--{name}=")]

    @property
    def function(self) -> str:
        """The function that is called. Empty if the flags name none."""
        named = self.values("function")
        return named[-1] if named else ""

    @property
    def flags_for_the_cpu(self) -> tuple[str, ...]:
        """Its flags without any --device that is not a CPU, and without the options of a GPU's driver."""
        return tuple(flag for flag in self.flags if not flag.startswith(_FOR_A_GPU) or "=local" in flag)

    @property
    def on_the_cpu(self) -> "Call":
        return replace(self, flags=self.flags_for_the_cpu, gpu=None)


class Basis(StrEnum):
    """How near the controls are to the reporter's build."""

    REPORTED = "the reporter's own"
    DATED = "around the date of the reporter's"
    GUESSED = "guessed"


@dataclass(frozen=True)
class Controls:
    """The older builds on which the reported failure should show, in the order to try them."""

    builds: tuple[Build, ...] = ()
    basis: Basis = Basis.GUESSED


@dataclass(frozen=True, eq=False)
class Reproducer:
    """An input and the steps that may show the reported failure. Its flags are screened, but in no build's spelling."""

    tool: str
    flags: tuple[str, ...]
    input: File
    provenance: Provenance
    written_for: Release | None = None
    extras: tuple[File, ...] = ()  # files that the flags name
    import_flags: tuple[str, ...] = ()  # for iree-import-onnx, when the input is an ONNX model
    prelude: tuple[tuple[str, ...], ...] = ()  # the flags of each iree-opt step that the input goes through first
    call: Call | None = None  # how its module is run, where the issue gives a way
    controls: Controls = field(default_factory=Controls)
    changes: tuple[Note, ...] = ()  # how it differs from what the reporter gave, with those of `provenance`
    added: tuple[str, ...] = ()  # flags that a retest asked for, which make it an experiment
    refused: tuple[str, ...] = ()  # flags left out that may matter
    missing_for_the_compile: Note | None = None  # what the reporter could supply so that none of those is left out
    guessed_target: bool = False  # no flag of the reporter's picks the back end
    foreign_host: bool = False  # relies on a CPU of the reporter's that we could not stand in for
    lacks_its_weights: bool = False  # the input leaves them out, and the bot has the compiler put in zeros

    @property
    def name(self) -> str:
        """The input's name and the back end, such as "model.mlir for llvm-cpu"."""
        backend = backend_in(self.flags)
        return f"{self.input.safe_name} for {backend}" if backend else self.input.safe_name

    @property
    def role(self) -> Role:
        return self.provenance.role

    def with_role(self, role: Role, doubt: Note | None) -> "Reproducer":
        return replace(self, provenance=replace(self.provenance, role=role, doubt=doubt))

    @property
    def tools(self) -> set[str]:
        """The programs that a build must have to run it."""
        return {self.tool, "iree-opt"} if self.prelude else {self.tool}

    @property
    def file_flags(self) -> tuple[str, ...]:
        """The flags that name one of the `extras`, such as a tuning spec."""
        names = [file.safe_name for file in self.extras]
        return tuple(flag for flag in self.flags if any(name in flag.partition("=")[2] for name in names))

    @property
    def is_rebuilt(self) -> bool:
        """Whether the bot made the input: around the operation in the error, or a trivial one."""
        return self.role is Role.MADE_UP

    @property
    def is_trivial(self) -> bool:
        """Whether the input is one that every build compiles, so that only the flags can be at fault."""
        return self.input.content == KNOWN_GOOD.content

    @property
    def is_one_operation(self) -> bool:
        """Whether the input is the operation in the error, in a function of ours."""
        return self.is_rebuilt and not self.is_trivial

    @property
    def holds_a_dispatch(self) -> bool:
        """Whether the input has a dispatch that is bound to its buffers, and so to one release's attributes."""
        return b"interface.binding.subspan" in self.input.content

    @property
    def is_onnx(self) -> bool:
        return self.input.name.endswith(".onnx")

    @property
    def export(self) -> Export | None:
        """How a script made the input. None for any other, and once something else has been put in its place."""
        origin = self.input.origin
        return origin if isinstance(origin, Export) and self.input is self.provenance.input.file else None

    @property
    def is_said_right(self) -> bool:
        """Whether the issue gives the run of its module as one that works."""
        return self.call is not None and self.call.is_said_right

    @property
    def needs_another_machine(self) -> bool:
        """Whether its module is for a device or an architecture on which the bot never runs any."""
        return self.call is not None and self.call.needs_another_machine

    @property
    def gpu(self) -> Gpu | None:
        """The GPU that its module is run on."""
        return self.call.gpu if self.call else None

    @property
    def missing_for_the_run(self) -> Note | None:
        """What the reporter could supply so that its module can be run."""
        return self.call.ask if self.call else None

    @property
    def source(self) -> tuple[Note, ...]:
        """Sentences that say where the input came from, where the command did, and why they were paired."""
        if self.is_one_operation:
            wording = "No input of the issue shows the failure, so one was rebuilt from the operation in the error."
            return (note(wording),)
        if self.is_rebuilt:
            return (note("The error does not depend on the model: a trivial input gives it with these flags."),)
        sentences = [_source_of_input(self.provenance.input), _source_of_command(self.provenance.command)]
        if reasons := self.provenance.reasons[:2]:
            sentences.append(note(f"The input was chosen because {' and '.join(reasons)}."))
        return tuple(sentences)


def reported_release(report: Report) -> Release | None:
    """The reporter's version, whether or not it can still be installed."""
    return parse_release(report.versions.reported) or release_at(report.versions.commit)


def _source_of_input(input: Input) -> Note:
    if isinstance(input.file.origin, Export):
        return note(f"The input is what {{}}, from {input.passage.place}, makes.", input.file.origin.script.file.name)
    if input.is_named:
        return note(f"The input is {{}}, named in {input.passage.place}.", input.file.name)
    if input.is_linked:
        return note(f"The input is {{}}, linked from {input.passage.place}.", input.file.name)
    if input.passage.file:
        return note("The input is the IR in {}.", input.passage.file)
    return note(f"The input is the IR in {input.passage.place}.")


def _source_of_command(command: CompileCommand) -> Note:
    if not command.passage.place:
        return note("The issue gives no command for it.")
    if command.passage.file:
        return note("The command is from {}.", command.passage.file)
    return note(f"The command is from {command.passage.place}.")
