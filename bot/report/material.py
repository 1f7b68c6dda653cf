"""What the reporter and the maintainers have given to run, in a form that shows when they add to it."""

import hashlib
from collections.abc import Iterable

from bot.issue.confirmation import Material
from bot.report.report import Report


def material_in(report: Report) -> Material:
    """It is read from the text alone, so that a download which fails is not taken for a change."""
    snippets = [snippet.text for snippet in report.snippets if snippet.passage.is_trusted]
    links = [link.url for link in report.links if link.passage.is_trusted]
    compiles = [(command.tool, *command.flags) for command in report.commands if command.passage.is_trusted]
    runs = [(command.tool, *command.flags) for command in report.running.commands]
    return Material(_digests([*snippets, *links]), _digests(" ".join(words) for words in (*compiles, *runs)))


def _digests(texts: Iterable[str]) -> tuple[str, ...]:
    """Spacing is ignored, since a reply that quotes an input may change it."""
    squeezed = ("".join(text.split()).encode(errors="replace") for text in texts)
    return tuple(sorted({hashlib.blake2b(text, digest_size=6).hexdigest() for text in squeezed}))
