"""Decides which of an issue's runs may have a GPU, whose driver is a large attack surface."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.model.files import File
from bot.model.reproducer import Reproducer
from bot.report.issue import Issue
from bot.report.links import Link
from bot.report.report import Report, read_report
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.fetching import LinkSource
from bot.triage.materials.inputs import with_the_corrected_input
from bot.triage.materials.named_files import NamedFile
from bot.triage.materials.no_file import NoFile, Why
from bot.triage.planning.reproducers import pair_up
from bot.triage.workbench import Workbench

_QUOTED_LINE = re.compile(r"(?m)^ {0,3}>.*$")
_ATTACHMENT = re.compile(r"https://github\.com/(?:user-attachments|[\w.-]+/[\w.-]+)/files/\d+/[^/]+")


@dataclass(frozen=True)
class _Attachments:
    """Answers only links to attached files. What any other link leads to can be changed by someone else."""

    source: LinkSource

    def files(self, link: Link) -> list[File]:
        if not _ATTACHMENT.fullmatch(link.url):
            raise NoFile(Why.EMPTY)
        return self.source.files(link)

    def named(self, named: NamedFile, report: Report) -> File | None:
        return None


def with_consent(reproducers: Sequence[Reproducer], issue: Issue, bench: Workbench) -> list[Reproducer]:
    """The reproducers, with those marked that a maintainer gave or has asked to run on a GPU."""
    needed = {reproducer.gpu.digest for reproducer in reproducers if reproducer.gpu}
    if not needed:
        return list(reproducers)
    consent = bench.gpu_consent()
    allowed = needed if consent.is_for_everything else set(consent.digests)
    if needed - allowed:
        allowed |= _given_by_maintainers(issue, consent.reporter_is_a_maintainer, bench)

    def marked(reproducer: Reproducer) -> Reproducer:
        call = reproducer.call
        if call is None or call.gpu is None or call.gpu.digest not in allowed:
            return reproducer
        if reproducer.added and not (consent.is_for_everything or consent.is_for_added_flags):
            return reproducer
        return replace(reproducer, call=replace(call, gpu=replace(call.gpu, has_consent=True)))

    return list(map(marked, reproducers))


def _given_by_maintainers(issue: Issue, reporter_is_a_maintainer: bool, bench: Workbench) -> set[str]:
    """The digests of the GPU runs that the issue would have if nobody but maintainers had written in it.

    Reading it anew is what shows that no alias, shell variable or file of a run is someone else's.
    """
    comments = tuple(
        replace(comment, author=issue.author, body=_QUOTED_LINE.sub("", comment.body))
        for comment in issue.comments
        if comment.from_member or (reporter_is_a_maintainer and comment.author == issue.author)
    )
    theirs = replace(
        issue,
        title=issue.title if reporter_is_a_maintainer else "",
        body=_QUOTED_LINE.sub("", issue.body) if reporter_is_a_maintainer else "",
        comments=comments,
        corrections=tuple(correction for correction in issue.corrections if correction.by_maintainer),
    )
    materials = collect_materials(read_report(theirs), _Attachments(bench.links), bench.settings.triage_unpacked_mb)
    return {reproducer.gpu.digest for reproducer in pair_up(with_the_corrected_input(materials)) if reproducer.gpu}
