"""Takes weights, locations and names out of a failing compile, as far as it still fails in the same way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from bot.check.scrubbing import Part, Scrubber
from bot.check.vocabulary import Vocabulary
from bot.errors import TriageError
from bot.flag import Flags
from bot.followups.reduction.oracle import Oracle
from bot.followups.reduction.variants import CUSTOM, reprint
from bot.model.attempt import Attempt
from bot.model.files import File
from bot.model.run import Invocation
from bot.triage.materials.file_inputs import read_file
from bot.triage.workbench import Workbench

INPUT_NAME = "input.mlir"
MAX_TRIES = 100


@dataclass(frozen=True)
class Anonymous:
    """A compile that was seen to fail as the original does, and what remains in it that could be private."""

    command: Invocation
    kept: tuple[Part, ...]  # without any one of these, the failure changes
    unchangeable: tuple[str, ...]  # names of operations and settings that the compiler does not know
    withheld: tuple[str, ...]  # files that the flags name and that are no IR, so that nothing can be taken out


def anonymize(failing: Attempt, bench: Workbench, good_build_compiles: Callable[[Attempt], bool]) -> Anonymous:
    """The attempt's compile with stand-ins. Its input must be text. Raises TriageError if none fails alike."""
    search = _Search(failing, bench, good_build_compiles, Vocabulary(bench.compilers.get(failing.build)))
    everything = search.all_parts()
    search.kept = set(everything)
    search.remove(everything)
    scrubber, command = search.scrubbed(search.kept)
    if not search.fails_alike(scrubber, command):
        raise TriageError("no report was written, as the failure changes once comments and names are taken out")

    if not Flags(command.flags).has("split-input-file") or b"// -----" not in command.input.content:
        for printed in reprint(bench.compilers.with_bindings(failing.build), command.input, CUSTOM).variants:
            tidier = replace(command, input=File(INPUT_NAME, printed.input.content))
            command = tidier if search.fails_alike(scrubber, tidier) else command
    kept = tuple(part for part in scrubber.parts if part in search.kept)
    withheld = tuple(file.name for file in command.extras if _as_text(file) is None)
    return Anonymous(command, kept, tuple(scrubber.unchangeable), withheld)


@dataclass
class _Search:
    """Looks for the fewest parts that the failure needs."""

    failing: Attempt
    bench: Workbench
    good_build_compiles: Callable[[Attempt], bool]
    vocabulary: Vocabulary
    kept: set[Part] = field(default_factory=set)
    tries: int = 0

    def all_parts(self) -> list[Part]:
        """Also those that show only while another is kept, such as the file names in locations."""
        outermost = self.scrubbed(set())[0].parts
        return list(outermost | self.scrubbed(set(outermost))[0].parts)

    def remove(self, parts: Sequence[Part]) -> None:
        """Take these parts out if the failure stays the same, and otherwise try each half."""
        self.tries += 1
        if self.tries > MAX_TRIES:
            raise TriageError(f"no report was written, as {MAX_TRIES} compiles did not show what the failure needs")
        if self.fails_alike(*self.scrubbed(self.kept - set(parts))):
            self.kept -= set(parts)
        elif len(parts) > 1:
            self.remove(parts[: len(parts) // 2])
            self.remove(parts[len(parts) // 2 :])

    def scrubbed(self, kept: set[Part]) -> tuple[Scrubber, Invocation]:
        scrubber, original = Scrubber(self.vocabulary, kept), self.failing.invocation
        input = File(INPUT_NAME, scrubber.ir(original.input.content.decode(errors="replace")).encode())
        extras = []
        for file in original.named_extras:
            text = _as_text(file)
            content = file.content if text is None else scrubber.ir(text).encode()
            extras.append(File(scrubber.file_name(file.name), content))
        flags = tuple(scrubber.flag(flag, original.tool) for flag in Flags(original.flags))
        return scrubber, Invocation(original.tool, flags, input, tuple(extras))

    def fails_alike(self, scrubber: Scrubber, command: Invocation) -> bool:
        """Whether the command gives the original's error, in which a name may have become its stand-in."""
        run = self.failing.run
        for log in dict.fromkeys((run.log, scrubber.log(run.log))):
            oracle = Oracle(
                self.failing.with_compile(command, replace(run, log=log)), self.bench, self.good_build_compiles
            )
            if oracle.failing_run(command.input, command.flags):
                return True
        return False


def _as_text(file: File) -> str | None:
    """The IR in a file that a flag names, or None if it is anything else."""
    input, _ = read_file(file)
    return input.file.content.decode() if input and input.file.name.endswith(".mlir") else None
