"""The links in an issue that may lead to an input, a log or a script."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote, urlsplit

from bot.report.passages import Passage
from bot.report.prose import Claim, claim_about, claim_in, clauses, words

_URL = re.compile(r"""https?://[^\s<>"'`|\\)\]]{4,2000}""")
_LABEL = re.compile(r"\[([^\[\]\n]{0,200})\]\($")
_SAVED_AS = re.compile(r"(?:-[oO]|--output(?:-document)?)[ =]\"?([^\s\"]+\.\w+)")
_FILE = re.compile(
    r"\.(?:mlir|mlirbc|onnx|txt|log|zip|gz|tgz|tar|xz|bz2|sh|py|tflite|pb|pt2?|safetensors|irpa|7z|npy|bin)$"
)
_SOURCE = re.compile(r"\.(?:cpp|cc|c|h|td|md|cmake|ya?ml|json|bazel|ipynb)$|CMakeLists")
_NO_INPUT = re.compile(r"\.(?:sh|py|tflite|pb|pt2?|safetensors|irpa|npy|bin)$")
_MODEL_HUBS = ("huggingface.co", "kaggle.com")
_FILE_SHARES = (
    "drive.google.",
    "sharepoint.com",
    "dropbox.com",
    *_MODEL_HUBS,
    "1drv.ms",
    "pastebin.",
)
_GIST = re.compile(r"/(?:[\w-]+/)?([0-9a-f]{20,32})(?:/|$)")


@dataclass(frozen=True)
class Link:
    url: str
    passage: Passage
    position: tuple[int, int]  # passage, line
    label: str = ""  # its text, or the name that wget or curl saves it under
    claim: Claim = Claim.NOTHING
    lead: str = ""  # the words that introduce it

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def name(self) -> str:
        return unquote(urlsplit(self.url).path.rstrip("/").rpartition("/")[2])

    @property
    def gist(self) -> str:
        found = _GIST.match(urlsplit(self.url).path) if self.host.startswith("gist.") else None
        return found[1] if found else ""

    @property
    def is_quoted(self) -> bool:
        return any(self.url in line for line in self.passage.quoted)

    @property
    def is_a_model_or_script(self) -> bool:
        return _NO_INPUT.search(self.name) is not None or any(hub in self.host for hub in _MODEL_HUBS)

    @property
    def may_be_an_input(self) -> bool:
        """For a link that could not be read: by its name and its words, it is no log, dump, script or source model."""
        names = re.sub(r"[\W_]", " ", f"{self.label} {'' if self.gist else self.name}")
        if self.claim is Claim.WORKS or claim_in(names) is Claim.WORKS or words("a_log").search(names):
            return False
        if self.is_a_model_or_script:
            return self.claim is Claim.FAILS and words("too").search(self.lead) is not None
        nouns = [*words("a_log").finditer(self.lead), *words("an_input").finditer(self.lead)]
        return not nouns or max(nouns, key=re.Match.end).re is words("an_input")

    @property
    def anchor(self) -> str:
        return urlsplit(self.url).fragment


def find_links(passage: Passage, order: int) -> Iterator[Link]:
    if "://" not in passage.text:
        return
    lines = passage.text.split("\n")
    for number, line in enumerate(lines):
        for found in _URL.finditer(line):
            link = Link(found[0].rstrip(".,;:!?*"), passage, (order, number))
            if _may_hold_a_file(link):
                before, after = line[max(0, found.start() - 400) : found.start()], line[found.end() : found.end() + 200]
                yield _in_context(link, lines[number - 1][-200:] if number else "", before, after)


def _in_context(link: Link, above: str, before: str, after: str) -> Link:
    labelled = _LABEL.search(before)
    saved = _SAVED_AS.search(before + after) if re.search(r"\b(?:wget|curl) ", before) else None
    leading = before[: labelled.start()] if labelled else before
    leading = leading if re.search("[A-Za-z]", leading) else above + leading
    label, lead = saved[1] if saved else labelled[1] if labelled else "", "".join(clauses(_URL.sub("", leading))[-1:])
    return replace(link, label=label, claim=claim_about(leading, after[1:]), lead=lead)


def _may_hold_a_file(link: Link) -> bool:
    try:
        host, name = link.host, link.name
    except ValueError:
        return False
    if _SOURCE.search(name) or (
        name.endswith((".py", ".sh")) and "/blob/" in link.url and not link.passage.by_reporter
    ):
        return False
    is_attachment = host == "github.com" and re.search(r"/files/\d+/", link.url) is not None
    return bool(link.gist or is_attachment or _FILE.search(name) or any(share in host for share in _FILE_SHARES))
