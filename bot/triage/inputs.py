"""Everything in an issue that might be the compiler's input: inline, attached or linked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from bot.mlir.fragments import is_fragment, wrapped
from bot.model.files import Download, File, safe_name
from bot.model.reproducer import Input
from bot.note import Note, note
from bot.report.formats import SCRIPTS, Format, format_named, format_of, holds_values
from bot.report.issue import Aspect
from bot.report.links import Link
from bot.report.passages import Passage
from bot.report.prose import Claim, base_name, claim_in
from bot.report.python_scripts import PythonScript
from bot.report.report import PLACE, Report
from bot.report.reported_failures import Topic
from bot.report.snippets import Snippet
from bot.report.text import decode, tidy
from bot.secrets import file_without_secrets
from bot.triage.archives import Stub, Unpacker
from bot.triage.fetching import LFS_POINTER, LinkSource, origin_of
from bot.triage.file_inputs import read_file
from bot.triage.named_files import NamedFile, Use, named_files
from bot.triage.no_file import NoFile, OverLimit, Why
from bot.triage.repository_files import RepositoryFile

MAX_LINKS = 12
MAX_NAMED_INPUTS = 12
MAX_TEXT_FILES = 20
LOG_ENDS = 1024 * 1024  # how much of each end of a large log is read

_IS_CHANGED = "that version lacks the line that the error quotes"
_WORTH_READING = re.compile(r"error: |Stack dump|iree-compile ")


@dataclass(frozen=True)
class Unfetched:
    """A link or a path that gave no input, and why: it could not be fetched, or what came was of no use."""

    link: Link
    reason: NoFile
    other: tuple[str, Format] | None = None  # the name and the format of what it gave instead
    gave_text: bool = False  # beside that, it gave a log or a script, which was read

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


@dataclass
class Materials:
    """An issue's report, with its inputs and all else that its links gave."""

    report: Report  # with the linked logs and scripts read into it
    inputs: list[Input] = field(default_factory=list)
    files: dict[str, File] = field(default_factory=dict)  # every linked file, by its safe name
    unfetched: list[Unfetched] = field(default_factory=list)
    cut_off: list[Note] = field(default_factory=list)  # of the reporter's and the maintainers' files
    remarks: list[Note] = field(default_factory=list)  # which commit each file of a repository is from
    scripts: tuple[ScriptRun, ...] = ()

    @property
    def has_strangers(self) -> bool:
        """Whether anyone but the reporter and the maintainers gives an input, a command or an error."""
        return not (
            all(input.passage.is_trusted for input in self.inputs)
            and all(command.passage.is_trusted for command in self.report.commands)
            and all(pasted.passage.is_trusted for pasted in self.report.pasted)
        )

    @property
    def whole_inputs(self) -> list[Input]:
        """The reporter's and the maintainers' inputs that are no excerpts, and are not said to work."""
        trusted = (input for input in self.inputs if input.passage.is_trusted and input.claim is not Claim.WORKS)
        return [input for input in trusted if input.is_whole and not input.is_dump and not input.is_dispatch_body]

    @property
    def has_a_whole_input(self) -> bool:
        return bool(self.whole_inputs)

    def supplies(self, name: str) -> bool:
        """Whether there is a file of that name, or an input that the reporter or a maintainer calls so."""
        if name and safe_name(name) in self.files:
            return True
        return any(name in input.names and input.passage.is_trusted for input in self.inputs)

    def without_strangers(self) -> "Materials":
        inputs = [input for input in self.inputs if input.passage.is_trusted]
        return replace(self, report=self.report.without_strangers, inputs=inputs)


def collect_materials(report: Report, source: LinkSource, unpacked_mb: float) -> Materials:
    """Fetch the report's links and the files that it names, and collect the inputs in them and in its text."""
    collector = _Collector(report, source, unpacked_mb)
    links = _links_by_rank(report)
    for link in links:
        if not link.is_a_folder:
            collector.add_link(link)
    collector.read_texts()
    # A link to a whole repository mostly says where a model is from, so it is opened only for want of an input.
    for link in links:
        if link.is_a_folder and (link.may_be_an_input or not collector.materials.has_a_whole_input):
            collector.add_link(link)
            collector.read_texts()
    if not report.correction(Aspect.INPUT):
        collector.add_named_files(Use.SCRIPT)
        collector.add_named_inputs()
    collector.add_named_files(Use.FLAGS)
    collector.add_named_files(Use.FLAG)
    return collector.materials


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


class _Collector:
    """Builds an issue's materials, a link or a path at a time."""

    def __init__(self, report: Report, source: LinkSource, unpacked_mb: float) -> None:
        self.materials = Materials(report)
        self._report = report  # of the posts alone
        self._source = source
        self._is_run = bool(report.links) and _is_about_a_run(report)
        self._unpacker = Unpacker(unpacked_mb, with_values=self._is_run)
        self._named_files = named_files(report)
        self._links = 0
        self._inputs: list[Input] = []  # those in files
        self._texts: list[Passage] = []  # logs, scripts and the comments of linked IR

    def add_link(self, link: Link) -> None:
        """Take all that a link leads to, or note why it gives no input."""
        self._links += 1
        link = replace(link, wanted=frozenset(named.name for named in self._named(Use.INPUT, Use.FLAG)))
        try:
            if self._links > MAX_LINKS:
                raise OverLimit(f"the limit of {MAX_LINKS} links", Why.TOO_MANY)
            files = self._fetch(link)
        except NoFile as reason:
            self.materials.unfetched.append(Unfetched(link, reason))
            return
        inputs, texts = len(self._inputs), len(self._texts)
        whole = [file for file in files if not isinstance(file, Stub)]
        for file in whole:
            self._add_linked_file(file, link, is_only_file=len(whole) == 1)
        if len(self._inputs) > inputs or (self._is_run and any(holds_values(file.name) for file in whole)):
            return
        unfetched = _without_an_input(link, files, gave_text=len(self._texts) > texts)
        if unfetched.other or not unfetched.gave_text:
            self.materials.unfetched.append(unfetched)

    def add_named_inputs(self) -> None:
        """Take the inputs that the issue names by a path, and does not give."""
        missing = []
        for named in self._named(Use.INPUT, Use.MENTION):
            if self.materials.supplies(named.name) or self.materials.supplies(named.made_from):
                continue
            is_needless = self.materials.has_a_whole_input or not self.materials.report.topic.may_be_compile_failure
            if named.use is Use.MENTION and is_needless:
                continue
            try:
                unfetched = self._add_named_input(named)
            except NoFile as reason:
                unfetched = Unfetched(_as_a_link(named), reason)
            if unfetched and named.use is Use.INPUT:
                missing.append(unfetched)
        if all(input.is_named for input in self.materials.whole_inputs):  # any other may be that very file
            self.materials.unfetched += [entry for entry in missing if not self.materials.supplies(entry.name)]

    def add_named_files(self, use: Use) -> None:
        """Take the scripts, or the files of flags, that the issue names and does not give."""
        for named in self._named(use):
            try:
                file = None if self.materials.supplies(named.name) else self._fetch_named(named)
            except NoFile:
                continue  # whatever needs the file says that it is missing
            if file:
                self._keep_named(file)
            if file and use is not Use.FLAG:
                self._add_text(file, decode(file.content), named.passage)
                self.read_texts()

    def read_texts(self) -> None:
        """Read the logs and scripts so far into the report, and list the inputs anew."""
        materials = self.materials
        if len(materials.report.passages) < len(self._report.passages) + len(self._texts):
            materials.report = self._report.including(self._texts)
            self._named_files = named_files(materials.report)
        in_files = {input.file.name for input in self._inputs}
        snippets = (snippet for snippet in materials.report.snippets if snippet.passage.file not in in_files)
        materials.inputs = _once_each([*filter(None, map(_inline, snippets)), *self._inputs])

    def _named(self, *uses: Use) -> list[NamedFile]:
        return [named for named in self._named_files if named.use in uses]

    def _fetch(self, link: Link) -> list[File]:
        """The files behind a link, unpacked and without secrets."""
        return [
            replace(_without_secrets(member), origin=_origin(file, link, is_packed=member is not file))
            for file in self._source.files(link)
            for member in self._unpacker.unpack(file)
        ]

    def _fetch_named(self, named: NamedFile) -> File | None:
        file = self._source.named(named, self.materials.report)
        if file is None:
            return None
        self._unpacker.spend(len(file.content))
        return _without_secrets(file)

    def _add_linked_file(self, file: File, link: Link, is_only_file: bool) -> None:
        """Add a linked file as an input, as text to read, or both."""
        self.materials.files.setdefault(file.safe_name, file)
        if file.content.startswith(LFS_POINTER):
            return
        input, text = read_file(file, [link.label] if is_only_file else [])
        if input:
            claim = _claim(file, link, is_only_file)
            self._inputs.append(replace(input, passage=link.passage, position=link.position, claim=claim))
        if text:
            self._add_text(input.file if input else file, text, link.passage)

    def _add_named_input(self, named: NamedFile) -> Unfetched | None:
        """Add the input at a path. Returns what stands there instead, if it is none."""
        if sum(input.is_named for input in self._inputs) == MAX_NAMED_INPUTS:
            raise OverLimit(f"the limit of {MAX_NAMED_INPUTS} inputs that are named by a path", Why.TOO_MANY)
        file = self._fetch_named(named)
        if file is None:
            return None
        input, comments = read_file(File(file.name, file.content, file.origin))
        if input is None:
            return _without_an_input(_as_a_link(named), [file])
        doubt = _doubt_about(file, named, self.materials) if isinstance(file, RepositoryFile) else ""
        self._keep_named(file, doubt)
        self._inputs.append(replace(input, passage=named.passage, position=named.position, is_named=True, doubt=doubt))
        # A test's RUN lines say how to run it, unless the issue does.
        if comments and not any(command.input_name == named.name for command in self.materials.report.commands):
            run_lines = [line for line in comments.split("\n") if "RUN:" in line]
            self._add_text(input.file, "\n".join(run_lines), named.passage)
        self.read_texts()
        return None

    def _keep_named(self, file: File, doubt: str = "") -> None:
        self.materials.files[file.safe_name] = File(file.name, file.content, file.origin)
        if isinstance(file, RepositoryFile):
            self.materials.remarks.append(file.version.sentence)
        if doubt == _IS_CHANGED:
            self.materials.remarks.append(note(f"{doubt.capitalize()}."))

    def _add_text(self, file: File, text: str, passage: Passage) -> None:
        has_room = len(self._texts) < MAX_TEXT_FILES
        if passage.is_trusted:
            self.materials.cut_off += _cut_off(file, text, is_one_too_many=not has_room)
        if has_room:
            in_a_file = replace(passage, is_code=True, file=file.name, heading="", before="", after="")
            self._texts.append(replace(in_a_file, text=tidy(_ends(text))))


def _is_about_a_run(report: Report) -> bool:
    return bool(report.running.commands) or report.topic in (Topic.NUMERICS, Topic.RUNTIME)


def _doubt_about(file: RepositoryFile, named: NamedFile, materials: Materials) -> str:
    """Why a repository's file may not be what the reporter compiled. People change a test, and keep its path."""
    quoted = [failure.source_line for failure in materials.report.failures if base_name(failure.file) == named.name]
    if any(line.strip()[:60].encode() not in file.content for line in quoted):
        return _IS_CHANGED
    if named.use is Use.MENTION:
        return "it is only named in a sentence"
    if any(not input.is_named for input in materials.whole_inputs):
        return "the issue gives an input of its own"
    return ""


def _as_a_link(named: NamedFile) -> Link:
    return Link(quote(named.name), named.passage, named.position)


def _without_secrets(file: File) -> File:
    return replace(file, content=file_without_secrets(file.content))


def _origin(file: File, link: Link, is_packed: bool) -> Download:
    """Where anyone can download a linked file, or the archive that holds it."""
    return Download(file.origin.url, is_packed) if isinstance(file.origin, Download) else origin_of(link, is_packed)


def _without_an_input(link: Link, files: Sequence[File], gave_text: bool = False) -> Unfetched:
    """Says what a link gave, where that is no input. Of several formats, a model is the one to name."""
    others = [(file.name, format) for file in files if (format := format_of(file.content))]
    if other := max(others, key=lambda other: bool(other[1].recipe), default=None):
        name, format = other
        what = note(f"it is {format.name}") if name == link.name else note(f"it holds {{}}, {format.name}", name)
        return Unfetched(link, NoFile(Why.NO_INPUT, what), other, gave_text)
    if any(file.content.startswith(LFS_POINTER) for file in files):
        return Unfetched(link, NoFile(Why.POINTER), gave_text=gave_text)
    is_empty = bool(files) and not any(file.content for file in files)
    return Unfetched(link, NoFile(Why.EMPTY if is_empty else Why.NO_INPUT), gave_text=gave_text)


def _links_by_rank(report: Report) -> list[Link]:
    """Each address once, in the order in which they count against the limit."""
    links: dict[str, Link] = {}
    for link in sorted(report.links, key=lambda link: (_rank(link.passage, link.is_quoted), link.position)):
        links.setdefault(link.url, link)
    return list(links.values())


def _once_each(inputs: list[Input]) -> list[Input]:
    """The inputs without repeats.

    One that appears twice is the reporter's if they give it, and otherwise that of whoever was first.
    """
    best: dict[str, Input] = {}
    for input in sorted(inputs, key=lambda input: _rank(input.passage, input.passage.is_quoted)):
        best.setdefault(input.file.digest, input)
    return [input for input in inputs if best[input.file.digest] is input]


def _rank(passage: Passage, is_quoted: bool) -> int:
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


def _claim(file: File, link: Link, is_only_file: bool) -> Claim:
    """What is said of a link is said of its only file, or of the one that it points into. Otherwise the name tells."""
    if link.anchor.startswith("file-"):
        return Claim.FAILS if link.claim is Claim.NOTHING else link.claim
    if is_only_file and link.claim is not Claim.NOTHING:
        return link.claim
    return claim_in(re.sub(r"[\W_]", " ", file.name))
