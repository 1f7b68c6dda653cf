"""Everything in an issue that might be the compiler's input: inline, attached, linked or named by a path."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.model.files import File, safe_name
from bot.model.reproducer import Input
from bot.note import Note, note
from bot.report.formats import LFS_POINTER, Format, format_named, format_of
from bot.report.issue import Aspect
from bot.report.links import Link
from bot.report.prose import Claim
from bot.report.python_scripts import PythonScript
from bot.report.report import PLACE, Report
from bot.triage.materials.no_file import NoFile, Why


@dataclass(frozen=True)
class Unfetched:
    """A link or a path that gave no input, and why: it could not be fetched, or what came was of no use."""

    link: Link
    reason: NoFile
    other: tuple[str, Format] | None = None  # the name and the format of what it gave instead
    gave_text: bool = False  # beside that, it gave a log or a script, which was read

    @staticmethod
    def holding(link: Link, files: Sequence[File]) -> "Unfetched":
        """Says what a link gave, where that is no input. Of several formats, a model is the one to name."""
        others = [(file.name, format) for file in files if (format := format_of(file.content))]
        if other := max(others, key=lambda other: bool(other[1].recipe), default=None):
            name, format = other
            what = note(f"it is {format.name}") if name == link.name else note(f"it holds {{}}, {format.name}", name)
            return Unfetched(link, NoFile(Why.NO_INPUT, what), other)
        if any(file.content.startswith(LFS_POINTER) for file in files):
            return Unfetched(link, NoFile(Why.POINTER))
        is_empty = bool(files) and not any(file.content for file in files)
        return Unfetched(link, NoFile(Why.EMPTY if is_empty else Why.NO_INPUT))

    @property
    def name(self) -> str:
        """What the reporter would call the file."""
        return self.link.title

    @property
    def in_another_format(self) -> tuple[str, Format] | None:
        """The name and the format of a file that the compiler would not read, even if it could be fetched."""
        format = format_named(self.link.name)
        return self.other or ((self.link.name, format) if format else None)


@dataclass(frozen=True)
class ScriptRun:
    """What came of one of the issue's Python scripts."""

    script: PythonScript
    inputs: frozenset[str]  # the digests of those that it gave
    problem: Note | None  # why it gave none, or may not have given all
    is_needed: bool  # the issue has no IR that stands for it
    hit_a_limit: bool
    stopped_early: Note | None  # where it raised an error after it gave an input, so that it may have had more


@dataclass
class Materials:
    """An issue's report, with its inputs and all else that its links gave."""

    report: Report  # with the linked logs and scripts read into it
    inputs: list[Input] = field(default_factory=list)
    files: dict[str, File] = field(default_factory=dict)  # every linked file, by its safe name
    files_of_strangers: set[str] = field(default_factory=set)  # the names of those that only a stranger links
    shared_names: set[str] = field(default_factory=set)  # each is that of different files in one archive or script
    unfetched: list[Unfetched] = field(default_factory=list)
    cut_off: list[Note] = field(default_factory=list)  # of the reporter's and the maintainers' files
    remarks: list[Note] = field(default_factory=list)  # which commit each file of a repository is from
    scripts: tuple[ScriptRun, ...] = ()

    @property
    def has_strangers(self) -> bool:
        """Whether anyone but the reporter and the maintainers gives a file, an input, a command or an error."""
        return bool(self.files_of_strangers) or not (
            all(input.passage.is_trusted for input in self.inputs)
            and all(command.passage.is_trusted for command in self.report.commands)
            and all(pasted.passage.is_trusted for pasted in self.report.pasted)
        )

    @property
    def trusted_files(self) -> dict[str, File]:
        """The files that the reporter and the maintainers give."""
        return {name: file for name, file in self.files.items() if name not in self.files_of_strangers}

    @property
    def whole_inputs(self) -> list[Input]:
        """The reporter's and the maintainers' inputs that are no excerpts, and are not said to work."""
        trusted = (input for input in self.inputs if input.passage.is_trusted and input.claim is not Claim.WORKS)
        return [input for input in trusted if input.is_whole and not input.is_dump and not input.is_dispatch_body]

    @property
    def has_a_whole_input(self) -> bool:
        return bool(self.whole_inputs)

    def supplies(self, name: str) -> bool:
        """Whether the reporter or a maintainer gives a file of that name, or an input that they call so."""
        if name and safe_name(name) in self.trusted_files:
            return True
        return any(name in input.names and input.passage.is_trusted for input in self.inputs)

    def without_strangers(self) -> "Materials":
        inputs = [input for input in self.inputs if input.passage.is_trusted]
        report = self.report.without_strangers
        return replace(self, report=report, inputs=inputs, files=self.trusted_files, files_of_strangers=set())

    def with_trusted_files(self, more: Mapping[str, File]) -> "Materials":
        """With further files of the reporter's or a maintainer's. They replace only a stranger's of the same name."""
        files = {**self.files, **more, **self.trusted_files}
        return replace(self, files=files, files_of_strangers=self.files_of_strangers - more.keys())


def names_shared_among(files: Sequence[File]) -> set[str]:
    """The names that files of different content have."""
    first: dict[str, bytes] = {}
    return {file.safe_name for file in files if first.setdefault(file.safe_name, file.content) != file.content}


def with_the_corrected_input(materials: Materials) -> Materials:
    """The materials with only the input that a correction gives, if one does.

    The issue's other links still give their logs, scripts and the files that flags name.
    """
    if not materials.report.correction(Aspect.INPUT):
        return materials
    return replace(
        materials,
        inputs=[input for input in materials.inputs if input.passage.place == PLACE],
        unfetched=[unfetched for unfetched in materials.unfetched if unfetched.link.passage.place == PLACE],
    )
