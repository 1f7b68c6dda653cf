"""Everything in an issue that might be the compiler's input: inline, attached or linked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from bot.diagnosis.compiler_log import is_diagnostic
from bot.mlir.fragments import is_fragment, wrapped
from bot.model.files import Edit, File
from bot.model.reproducer import HEAD, Input
from bot.note import Note, note
from bot.report.issue import Aspect
from bot.report.links import Link
from bot.report.passages import Passage
from bot.report.prose import Claim, claim_in
from bot.report.report import PLACE, Report
from bot.report.reported_failures import Topic
from bot.report.snippets import Snippet, starts_as_mlir
from bot.report.text import decode, is_text, tidy
from bot.secrets import file_without_secrets
from bot.triage.archives import NoFile, Unpacker, Why
from bot.triage.fetching import LinkSource, origin_of

MAX_LINKS = 12
MAX_TEXT_FILES = 20
LOG_ENDS = 1024 * 1024  # how much of each end of a large log is read

_WORTH_READING = re.compile(r"error: |Stack dump|iree-compile ")
_VALUES = re.compile(r"\.(?:npy|bin|raw|irpa|safetensors|gguf)(?:\.txt)?$")
_LFS_POINTER = b"version https://git-lfs"


@dataclass(frozen=True)
class Unfetched:
    """A link that gave no usable file, and why: it could not be fetched, or what came was damaged or empty."""

    link: Link
    reason: NoFile

    @property
    def name(self) -> str:
        """What the reporter would call the file."""
        if "." in self.link.label:
            return self.link.label
        return self.link.name or self.link.url


@dataclass
class Materials:
    """An issue's report, with its inputs and all else that its links gave."""

    report: Report  # with the linked logs and scripts read into it
    inputs: list[Input] = field(default_factory=list)
    files: dict[str, File] = field(default_factory=dict)  # every linked file, by its safe name
    unfetched: list[Unfetched] = field(default_factory=list)
    unusable: list[Link] = field(default_factory=list)  # fetched, but holding neither an input nor text
    cut_off: list[Note] = field(default_factory=list)  # of the reporter's and the maintainers' files

    @property
    def has_strangers(self) -> bool:
        """Whether anyone but the reporter and the maintainers gives an input, a command or an error."""
        return not (
            all(input.passage.is_trusted for input in self.inputs)
            and all(command.passage.is_trusted for command in self.report.commands)
            and all(pasted.passage.is_trusted for pasted in self.report.pasted)
        )

    def without_strangers(self) -> "Materials":
        inputs = [input for input in self.inputs if input.passage.is_trusted]
        return replace(self, report=self.report.without_strangers, inputs=inputs)


def collect_materials(report: Report, source: LinkSource, unpacked_mb: float) -> Materials:
    """Fetch the report's links, and collect the inputs in them and in its text."""
    materials = Materials(report)
    logs: list[Passage] = []  # and scripts, and the comments of linked IR
    is_run = bool(report.links) and (bool(report.running.commands) or report.topic in (Topic.NUMERICS, Topic.RUNTIME))
    unpacker = Unpacker(unpacked_mb, with_arrays=is_run)
    for number, link in enumerate(_links_by_rank(report)):
        try:
            if number >= MAX_LINKS:
                raise NoFile(Why.TOO_LARGE, f"the limit of {MAX_LINKS} links")
            files = _fetch(link, source, unpacker)
        except NoFile as reason:
            materials.unfetched.append(Unfetched(link, reason))
            continue
        were_used = [_add_file(materials, logs, file, link, is_only_file=len(files) == 1) for file in files]
        holds_values = is_run and any(_VALUES.search(file.name) for file in files)
        if not any(were_used) and not holds_values:
            materials.unusable.append(link)
    materials.report = report.including(logs)
    linked_names = {linked.file.name for linked in materials.inputs}
    snippets = (snippet for snippet in materials.report.snippets if snippet.passage.file not in linked_names)
    materials.inputs = _once_each([*filter(None, map(_inline, snippets)), *materials.inputs])
    return materials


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
        unusable=[link for link in materials.unusable if link.passage.place == PLACE],
    )


def _links_by_rank(report: Report) -> list[Link]:
    """Each address once, in the order in which they count against the limit."""
    links: dict[str, Link] = {}
    for link in sorted(report.links, key=lambda link: (_rank(link.passage, link.is_quoted), link.position)):
        links.setdefault(link.url, link)
    return list(links.values())


def _fetch(link: Link, source: LinkSource, unpacker: Unpacker) -> list[File]:
    """The files behind a link, unpacked and without secrets. Raises NoFile if none has content."""
    files = [
        File(member.name, file_without_secrets(member.content), origin_of(link, is_packed=member is not file))
        for file in source.files(link)
        for member in unpacker.unpack(file)
    ]
    if all(not file.content or file.content.startswith(_LFS_POINTER) for file in files):
        raise NoFile(Why.EMPTY)
    return files


def _add_file(materials: Materials, logs: list[Passage], file: File, link: Link, is_only_file: bool) -> bool:
    """Add a linked file as an input, as text to read, or both. Returns whether it was either."""
    materials.files.setdefault(file.safe_name, file)
    linked, text = _read(file, link, is_only_file)
    if linked:
        materials.inputs.append(linked)
    has_room = len(logs) < MAX_TEXT_FILES
    if text and link.passage.is_trusted:
        materials.cut_off += _cut_off(file, text, is_one_too_many=not has_room)
    if text and has_room:
        name = linked.file.name if linked else file.name
        logs.append(
            replace(link.passage, text=tidy(_ends(text)), is_code=True, file=name, heading="", before="", after="")
        )
        return True
    return linked is not None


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
    in_a_log = bool(snippet.passage.file) and not snippet.passage.file.endswith((".py", ".sh", ".md"))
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


def _read(file: File, link: Link, is_only_file: bool) -> tuple[Input | None, str]:
    """A linked file as an input, if it is one, and the text in it that may hold commands and errors."""
    if file.is_bytecode or _is_onnx(file):
        return _linked(file, link, is_only_file), ""
    if not is_text(file.content[:HEAD]) or _VALUES.search(file.name):
        return None, ""
    head = tidy(decode(file.content[:HEAD]))
    lines = head.split("\n")
    outermost = (line for line in lines if not line.startswith((" ", "//", "#")))
    is_log = head.count("IR Dump") > 1 or any(map(is_diagnostic, outermost))
    if not is_log and (starts_as_mlir(head) or (file.name.endswith(".mlir") and "{" in head)):
        comments = "\n".join(line for line in lines[:200] if line.lstrip().startswith("//"))
        linked = _linked(_as_utf8(file), link, is_only_file)
        return replace(linked, is_dump="IR Dump" in comments), comments
    return None, decode(file.content)


def _linked(file: File, link: Link, is_only_file: bool) -> Input:
    """A linked file as an input, under a name that the compiler can tell its kind by."""
    names = set(_names(file.name))
    if is_only_file:
        names.update(_names(link.label))
    suffix = _suffix(file)
    name = next((name for name in sorted(names) if name.endswith(suffix)), f"input{suffix}")
    claim = _claim(file, link, is_only_file)
    return Input(replace(file, name=name), link.passage, link.position, frozenset(names), claim, is_linked=True)


def _claim(file: File, link: Link, is_only_file: bool) -> Claim:
    """What is said of a link is said of its only file, or of the one that it points into. Otherwise the name tells."""
    if link.anchor.startswith("file-"):
        return Claim.FAILS if link.claim is Claim.NOTHING else link.claim
    if is_only_file and link.claim is not Claim.NOTHING:
        return link.claim
    return claim_in(re.sub(r"[\W_]", " ", file.name))


def _suffix(file: File) -> str:
    if _is_onnx(file):
        return ".onnx"
    return ".mlirbc" if file.is_bytecode else ".mlir"


def _names(name: str) -> Iterator[str]:
    """The names that a command may use for a file.

    GitHub accepts few extensions, so people add .txt, or put it in place of .mlir.
    """
    name = name.strip("`* ")
    if re.fullmatch(r"[^/\s]+\.\w+", name):
        bare = re.sub(r"\.(?:txt|log|zip|gz)$", "", name)
        yield from (name, bare if re.search(r"\.(?:mlir|mlirbc|onnx)$", bare) else f"{bare}.mlir")


def _is_onnx(file: File) -> bool:
    return ".onnx" in file.name and file.content.startswith(b"\x08")


def _as_utf8(file: File) -> File:
    """The file with what editors and shells do to text undone. A large plain one is left alone, to spare memory."""
    if len(file.content) <= 16 * HEAD or not file.content.isascii() or b"\0" in file.content[:4]:
        content = tidy(decode(file.content)).encode()
        return file if content == file.content else File(file.name, content, Edit(file, r"\r{1,2}\n|\r", r"\n"))
    return file
