"""From a report to its materials: fetches its links, and then the files that it only names."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bot.model.files import Download, File
from bot.report.formats import LFS_POINTER, holds_values
from bot.report.issue import Aspect
from bot.report.links import Link
from bot.report.prose import Claim, claim_in
from bot.report.report import Report
from bot.secrets import file_without_secrets
from bot.triage.materials.archives import Stub
from bot.triage.materials.collector import Collector, rank
from bot.triage.materials.fetching import LinkSource, origin_of
from bot.triage.materials.file_inputs import read_file
from bot.triage.materials.inputs import Materials, Unfetched, names_shared_among
from bot.triage.materials.named_files import Use
from bot.triage.materials.named_inputs import add_named_files, add_named_inputs
from bot.triage.materials.no_file import NoFile, OverLimit, Why

MAX_LINKS = 12


def collect_materials(report: Report, source: LinkSource, unpacked_mb: float) -> Materials:
    """Fetch the report's links and the files that it names, and collect the inputs in them and in its text.

    Strangers' links come last, so that they use up no limit and take no name of the reporter's.
    """
    collector = Collector(report, unpacked_mb)
    materials, links = collector.materials, _links_by_rank(report)
    trusted = [link for link in links if link.passage.is_trusted and not link.is_quoted]
    adder = _LinkAdder(collector, source)
    adder.add(link for link in trusted if not link.is_a_folder)
    adder.add(link for link in trusted if link.is_a_folder and _is_worth_opening(link, materials))
    if not report.correction(Aspect.INPUT):
        add_named_files(collector, source, Use.SCRIPT)
        add_named_inputs(collector, source)
    add_named_files(collector, source, Use.FLAGS)
    add_named_files(collector, source, Use.FLAG)
    adder.add(link for link in links if link not in trusted and (link.may_be_an_input or not link.is_a_folder))
    return materials


def _links_by_rank(report: Report) -> list[Link]:
    """Each address once, in the order in which they count against the limit."""
    links: dict[str, Link] = {}
    for link in sorted(report.links, key=lambda link: (rank(link.passage, link.is_quoted), link.position)):
        links.setdefault(link.url, link)
    return list(links.values())


def _is_worth_opening(folder: Link, materials: Materials) -> bool:
    """A link to a whole repository mostly says where a model is from, so it is opened only for want of an input."""
    return folder.may_be_an_input or not (materials.has_a_whole_input or materials.report.scripts)


class _LinkAdder:
    """Adds what links lead to, up to MAX_LINKS of them."""

    def __init__(self, collector: Collector, source: LinkSource) -> None:
        self._collector = collector
        self._source = source
        self._count = 0

    def add(self, links: Iterable[Link]) -> None:
        """Take each link's files, or note why it gives no input."""
        collector = self._collector
        wanted = frozenset(named.name for named in collector.named(Use.INPUT, Use.FLAG))
        for link in (replace(link, wanted=wanted) for link in links):
            try:
                unfetched = self._add_files(self._fetch(link), link)
            except NoFile as reason:
                unfetched = Unfetched(link, reason)
            if unfetched:
                collector.materials.unfetched.append(unfetched)
        collector.read_texts()

    def _fetch(self, link: Link) -> list[File]:
        """The files behind a link, unpacked and without secrets."""
        self._count += 1
        if self._count > MAX_LINKS:
            raise OverLimit(f"the limit of {MAX_LINKS} links", Why.TOO_MANY)
        return [
            replace(member, content=file_without_secrets(member.content), origin=_origin(member, file, link))
            for file in self._source.files(link)
            for member in self._collector.unpacker.unpack(file)
        ]

    def _add_files(self, files: list[File], link: Link) -> Unfetched | None:
        """Add each file as an input, as text to read, or for a flag. Returns what they are, if that needs a word."""
        collector, materials = self._collector, self._collector.materials
        whole = [file for file in files if not isinstance(file, Stub) and not file.content.startswith(LFS_POINTER)]
        is_only_file, gave_an_input, gave_text = len(whole) == 1, False, False
        if link.passage.is_trusted:
            materials.shared_names |= names_shared_among(whole)
        for file in whole:
            if materials.files.setdefault(file.safe_name, file) is file and not link.passage.is_trusted:
                materials.files_of_strangers.add(file.safe_name)
            input, text = read_file(file, [link.label] if is_only_file else [])
            if input:
                claim = _claim(file, link, is_only_file)
                collector.add_input(replace(input, passage=link.passage, position=link.position, claim=claim))
                gave_an_input = True
            if text:
                collector.add_text(input.file if input else file, text, link.passage)
                gave_text = True
        if gave_an_input or any(map(self._is_for_a_flag, whole)):
            return None
        unfetched = replace(Unfetched.holding(link, files), gave_text=gave_text)
        return unfetched if unfetched.other or not gave_text else None

    def _is_for_a_flag(self, file: File) -> bool:
        is_named = any(named.name == file.name for named in self._collector.named(Use.FLAG))
        return is_named or (self._collector.needs_values and holds_values(file.name))


def _origin(member: File, download: File, link: Link) -> Download:
    """Where anyone can download a linked file, or the archive that holds it."""
    if isinstance(download.origin, Download):
        return replace(download.origin, is_packed=member is not download)
    return origin_of(link, is_packed=member is not download)


def _claim(file: File, link: Link, is_only_file: bool) -> Claim:
    """What is said of a link is said of its only file, or of the one that it points into. Otherwise the name tells."""
    if link.anchor.startswith("file-"):
        return Claim.FAILS if link.claim is Claim.NOTHING else link.claim
    if is_only_file and link.claim is not Claim.NOTHING:
        return link.claim
    return claim_in(re.sub(r"[\W_]", " ", file.name))
