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
from bot.report.snippets import Snippet, starts_as_mlir
from bot.report.text import decode, is_text, tidy
from bot.report.topic import Topic
from bot.secrets import file_without_secrets
from bot.triage.archives import NoFile, Unpacker, Why
from bot.triage.fetching import LinkSource, origin_of

MAX_LINKS = 12
MAX_TEXT_FILES = 20
LOG_ENDS = 1024 * 1024  # how much of each end of a large log is read

_WORTH_READING = re.compile(r"error: |Stack dump|iree-compile ")
_VALUES = re.compile(r"\.(?:npy|bin|raw|irpa|safetensors|gguf)(?:\.txt)?$")


@dataclass(frozen=True)
class Unfetched:
    link: Link
    reason: NoFile

    @property
    def name(self) -> str:
        return self.link.label if "." in self.link.label else self.link.name or self.link.url


@dataclass
class Materials:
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


def gather(report: Report, source: LinkSource, unpacked_mb: float) -> Materials:
    materials, passages = Materials(report), list[Passage]()
    is_run = bool(report.links) and (bool(report.running.commands) or report.topic in (Topic.NUMERICS, Topic.RUNTIME))
    unpacker = Unpacker(unpacked_mb, with_arrays=is_run)
    links: dict[str, Link] = {}
    for link in sorted(report.links, key=lambda link: (_rank(link.passage, link.is_quoted), link.position)):
        links.setdefault(link.url, link)
    for place, link in enumerate(links.values()):
        try:
            if place >= MAX_LINKS:
                raise NoFile(Why.TOO_LARGE, f"the limit of {MAX_LINKS} links")
            files = [
                File(member.name, file_without_secrets(member.content), origin_of(link, is_packed=member is not file))
                for file in source.files(link)
                for member in unpacker.unpack(file)
            ]
            if all(not file.content or file.content.startswith(b"version https://git-lfs") for file in files):
                raise NoFile(Why.EMPTY)
        except NoFile as reason:
            materials.unfetched.append(Unfetched(link, reason))
            continue
        found = len(materials.inputs) + len(passages)
        for file in files:
            materials.files.setdefault(file.safe_name, file)
            linked, text = _read(file, link, only=len(files) == 1)
            materials.inputs += filter(None, [linked])
            if text and link.passage.is_trusted:
                materials.cut_off += _cut_off(file, text, is_one_too_many=len(passages) >= MAX_TEXT_FILES)
            if text and len(passages) < MAX_TEXT_FILES:
                name, text = linked.file.name if linked else file.name, tidy(_ends(text))
                passages.append(
                    replace(link.passage, text=text, is_code=True, file=name, heading="", before="", after="")
                )
        holds_values = is_run and any(_VALUES.search(file.name) for file in files)
        materials.unusable += [link] * (found == len(materials.inputs) + len(passages) and not holds_values)
    materials.report = report.including(passages)
    whole = {linked.file.name for linked in materials.inputs}
    inline = filter(None, (_inline(one) for one in materials.report.snippets if one.passage.file not in whole))
    materials.inputs = _once_each([*inline, *materials.inputs])
    return materials


def _once_each(inputs: list[Input]) -> list[Input]:
    """An input that appears twice is the reporter's if they give it, and otherwise that of whoever was first."""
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
    is_wrapped = is_fragment(snippet.text)
    text = (None if snippet.is_cut else wrapped(snippet.text)) if is_wrapped else snippet.text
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


def _read(file: File, link: Link, only: bool) -> tuple[Input | None, str]:
    """A linked file as an input, if it is one, and the text in it that may hold commands and errors."""
    if file.is_bytecode or _is_onnx(file):
        return _linked(file, link, only), ""
    if not is_text(file.content[:HEAD]) or _VALUES.search(file.name):
        return None, ""
    head = tidy(decode(file.content[:HEAD]))
    lines = head.split("\n")
    is_log = head.count("IR Dump") > 1 or any(
        is_diagnostic(line) for line in lines if not line.startswith((" ", "//", "#"))
    )
    if not is_log and (starts_as_mlir(head) or (file.name.endswith(".mlir") and "{" in head)):
        comments = "\n".join(line for line in lines[:200] if line.lstrip().startswith("//"))
        linked = _linked(_as_utf8(file), link, only)
        return replace(linked, is_dump="IR Dump" in comments), comments
    return None, decode(file.content)


def _linked(file: File, link: Link, only: bool) -> Input:
    names = set(_names(file.name)) | (set(_names(link.label)) if only else set())
    claim = claim_in(re.sub(r"[\W_]", " ", file.name))
    if link.anchor.startswith("file-"):
        claim = Claim.FAILS if link.claim is Claim.NOTHING else link.claim
    elif only and link.claim is not Claim.NOTHING:
        claim = link.claim
    suffix = ".onnx" if _is_onnx(file) else ".mlirbc" if file.is_bytecode else ".mlir"
    name = next((name for name in sorted(names) if name.endswith(suffix)), f"input{suffix}")
    return Input(replace(file, name=name), link.passage, link.position, frozenset(names), claim, is_linked=True)


def _names(name: str) -> Iterator[str]:
    """GitHub accepts few extensions, so people add .txt to the name, or put it in place of .mlir."""
    name = name.strip("`* ")
    if re.fullmatch(r"[^/\s]+\.\w+", name):
        bare = re.sub(r"\.(?:txt|log|zip|gz)$", "", name)
        yield from (name, bare if re.search(r"\.(?:mlir|mlirbc|onnx)$", bare) else f"{bare}.mlir")


def _is_onnx(file: File) -> bool:
    return ".onnx" in file.name and file.content.startswith(b"\x08")


def _as_utf8(file: File) -> File:
    """What editors and shells do to a file is undone; a large plain one is left alone, to spare memory."""
    if len(file.content) <= 16 * HEAD or not file.content.isascii() or b"\0" in file.content[:4]:
        content = tidy(decode(file.content)).encode()
        return file if content == file.content else File(file.name, content, Edit(file, r"\r{1,2}\n|\r", r"\n"))
    return file


def with_the_corrected_input(materials: Materials) -> Materials:
    """The issue's other links still give their logs, scripts and the files that flags name."""
    if not materials.report.correction(Aspect.INPUT):
        return materials
    return replace(
        materials,
        inputs=[one for one in materials.inputs if one.passage.place == PLACE],
        unfetched=[one for one in materials.unfetched if one.link.passage.place == PLACE],
        unusable=[link for link in materials.unusable if link.passage.place == PLACE],
    )
