"""Builds an issue's materials a file at a time, reading each log and script into its report."""

import re
from dataclasses import replace

from bot.mlir.fragments import is_fragment, wrapped
from bot.model.files import File
from bot.model.reproducer import Input
from bot.note import Note, note
from bot.report.formats import SCRIPTS
from bot.report.passages import Passage
from bot.report.report import Report
from bot.report.reported_failures import Topic
from bot.report.snippets import Snippet
from bot.report.text import tidy
from bot.secrets import file_without_secrets
from bot.triage.materials.archives import Unpacker
from bot.triage.materials.inputs import Materials
from bot.triage.materials.named_files import NamedFile, Use, named_files

MAX_TEXT_FILES = 20
LOG_ENDS = 1024 * 1024  # how much of each end of a large log is read

_WORTH_READING = re.compile(r"error: |Stack dump|iree-compile ")


class Collector:
    """An issue's materials while they grow. What is added shows in them after the next `read_texts`."""

    def __init__(self, report: Report, unpacked_mb: float) -> None:
        self.materials = Materials(report)
        self._posts = report
        self._named_files = named_files(report)
        self._inputs: list[Input] = []  # those in files
        self._texts: list[Passage] = []  # logs, scripts and the comments of linked IR
        self._counted: tuple[int, int] | None = None  # of those two, when the inputs were last listed
        is_about_a_run = bool(report.running.commands) or report.topic in (Topic.NUMERICS, Topic.RUNTIME)
        self.needs_values = is_about_a_run or bool(self.named(Use.FLAG))
        self.unpacker = Unpacker(unpacked_mb, with_values=self.needs_values)

    def named(self, *uses: Use) -> list[NamedFile]:
        """The files that the texts so far name in one of these ways."""
        return [named for named in self._named_files if named.use in uses]

    def admitted(self, file: File) -> File:
        """A file that comes from no link, counted against the issue's allowance and without its secrets."""
        self.unpacker.spend(len(file.content))
        return File(file.name, file_without_secrets(file.content), file.origin)

    def add_input(self, input: Input) -> None:
        self._inputs.append(input)

    def add_text(self, file: File, text: str, passage: Passage) -> None:
        """Add a file's text as if it stood in the passage that gives the file."""
        has_room = len(self._texts) < MAX_TEXT_FILES
        if passage.is_trusted:
            self.materials.cut_off += _cut_off(file, text, is_one_too_many=not has_room)
        if has_room:
            in_a_file = replace(passage, is_code=True, file=file.name, heading="", before="", after="")
            self._texts.append(replace(in_a_file, text=tidy(_ends(text))))

    def read_texts(self) -> None:
        """Read the new texts into the report, and list the inputs anew."""
        materials, counted = self.materials, (len(self._inputs), len(self._texts))
        if counted == self._counted:
            return
        self._counted = counted
        if len(materials.report.passages) < len(self._posts.passages) + len(self._texts):
            materials.report = self._posts.including(self._texts)
            self._named_files = named_files(materials.report)
        in_files = {input.file.name for input in self._inputs}
        snippets = (snippet for snippet in materials.report.snippets if snippet.passage.file not in in_files)
        materials.inputs = _once_each([*filter(None, map(_inline, snippets)), *self._inputs])


def _once_each(inputs: list[Input]) -> list[Input]:
    """The inputs without repeats.

    One that appears twice is the reporter's if they give it, and otherwise that of whoever was first.
    """
    best: dict[str, Input] = {}
    for input in sorted(inputs, key=lambda input: rank(input.passage, input.passage.is_quoted)):
        best.setdefault(input.file.digest, input)
    return [input for input in inputs if best[input.file.digest] is input]


def rank(passage: Passage, is_quoted: bool) -> int:
    """The reporter comes first, then the maintainers, then strangers, and last whoever only quotes another."""
    if is_quoted:
        return 3
    if passage.by_reporter:
        return 0
    return 1 if passage.by_member else 2


def _ends(text: str) -> str:
    return text if len(text) <= 2 * LOG_ENDS else f"{text[:LOG_ENDS]}\n{text[-LOG_ENDS:]}"


def _cut_off(file: File, text: str, is_one_too_many: bool) -> list[Note]:
    """What a limit keeps from being read of a log or script, where that could be an error or a command."""
    if is_one_too_many and _WORTH_READING.search(text):
        return [note(f"{{}} was not read: the limit is {MAX_TEXT_FILES} logs and scripts.", file.name)]
    if _WORTH_READING.search(text, LOG_ENDS, max(0, len(text) - LOG_ENDS)):
        return [note(f"The middle of {{}} was not read: the limit is {LOG_ENDS >> 20} MB from each end.", file.name)]
    return []


def _inline(snippet: Snippet) -> Input | None:
    """A snippet as an input. None for bare operations that no function can be put around."""
    is_wrapped = is_fragment(snippet.text)
    if is_wrapped and snippet.is_cut:
        return None
    text = wrapped(snippet.text) if is_wrapped else snippet.text
    if text is None:
        return None
    in_a_log = bool(snippet.passage.file) and not snippet.passage.file.endswith((*SCRIPTS, ".md"))
    return Input(
        File(snippet.name or "input.mlir", text.encode()),
        snippet.passage,
        snippet.position,
        frozenset(filter(None, [snippet.name])),
        snippet.claim,
        is_dump=snippet.is_dump or in_a_log,
        is_cut=snippet.is_cut,
        is_wrapped=is_wrapped,
    )
